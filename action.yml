name: toolvet
description: Lint the tools that LLM agents call, and annotate the pull request.
inputs:
  args:
    description: Arguments for `toolvet check`, split at white space.
    default: .
runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: echo "hash=$(cd "$GITHUB_ACTION_PATH" && git hash-object Cargo.lock $(find crates -type f | sort) | git hash-object --stdin)" >> "$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/toolvet
        key: toolvet-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: cargo install --locked --features local-embedder --path "$GITHUB_ACTION_PATH/crates/toolvet" --root "$RUNNER_TEMP/toolvet"
    - shell: bash
      env:
        ARGS: ${{ inputs.args }}
      run: |
        "$RUNNER_TEMP/toolvet/bin/toolvet" check --format markdown $ARGS </dev/null >> "$GITHUB_STEP_SUMMARY" || true
        "$RUNNER_TEMP/toolvet/bin/toolvet" check --format github $ARGS </dev/null
