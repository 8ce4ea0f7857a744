name: toolvet
description: Check the tools that LLM agents call, fail on changes that break callers, and annotate the pull request.
inputs:
  args:
    description: Arguments for `toolvet check`, split at white space.
    default: .
  diff-args:
    description: Arguments for `toolvet diff`, split at white space. By default they are the paths and the config in `args`.
    default: ''
  base:
    description: The branch to compare with. With none, only `check` runs.
    default: ${{ github.base_ref || github.event.merge_group.base_ref }}
  working-directory:
    description: The folder to run in, such as one project of a monorepo.
    default: .
  version:
    description: The tag of the release to download, or `source` to build this copy of the Action. By default it is this copy's version.
    default: ''
runs:
  using: composite
  steps:
    - id: download
      shell: bash
      env:
        REPOSITORY: ${{ github.action_repository }}
        VERSION: ${{ inputs.version }}
      run: bash "$GITHUB_ACTION_PATH/action/download.sh"
    - id: cache
      if: steps.download.outputs.source != ''
      uses: actions/cache@v6
      with:
        path: ${{ runner.temp }}/toolvet
        key: toolvet-${{ runner.os }}-${{ runner.arch }}-${{ steps.download.outputs.source }}
    - if: steps.download.outputs.source != '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: cargo install --force --locked --features local-embedder --path "$GITHUB_ACTION_PATH/crates/toolvet" --root "$RUNNER_TEMP/toolvet"
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ARGS: ${{ inputs.args }}
        DIFF_ARGS: ${{ inputs.diff-args }}
        BASE: ${{ inputs.base }}
      run: bash "$GITHUB_ACTION_PATH/action/run.sh"
