name: Release
on:
  push:
    tags: ['v*']
permissions:
  contents: read
defaults:
  run:
    shell: bash
jobs:
  build:
    strategy:
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: '3.11'
      - run: rustup update stable && rustup target add wasm32-unknown-unknown && pip install 'maturin[zig]'
      # zig links against an older glibc than the runner's, so that the program runs on older systems too.
      - run: scripts/build-packages ${{ runner.os == 'Linux' && '--zig --compatibility manylinux_2_28' || '' }}
        env:
          TOOLVET_REPOSITORY: ${{ github.repository }}
      # The Action downloads the bare program under this name.
      - run: cp npm/native/*-*/toolvet* "dist/toolvet-$RUNNER_OS-$RUNNER_ARCH${{ runner.os == 'Windows' && '.exe' || '' }}"
      - uses: actions/upload-artifact@v7
        with:
          name: platform-${{ matrix.os }}
          path: |
            dist/*.whl
            dist/toolvet-${{ runner.os }}-${{ runner.arch }}*
            npm/native/*-*/toolvet*
      # Artifacts are merged, so what every platform builds alike comes from one of them.
      - if: matrix.os == 'ubuntu-24.04'
        uses: actions/upload-artifact@v7
        with:
          name: common
          path: |
            npm/dist
            npm/native/share
            npm/wasm
            npm/LICENSE
  release:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          pattern: platform-*
          merge-multiple: true
      - uses: actions/download-artifact@v8
        with:
          name: common
          path: npm
      # Artifacts lose their modes.
      - run: chmod +x npm/native/*-*/toolvet* && npm pack --pack-destination dist ./npm
      - run: cd dist && sha256sum -- * > ../SHA256SUMS && mv ../SHA256SUMS .
      - run: gh release create "$GITHUB_REF_NAME" --generate-notes dist/*
        env:
          GH_TOKEN: ${{ github.token }}
