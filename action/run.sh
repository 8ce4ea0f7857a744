# Runs `check`, and `diff` against the base branch. Each annotates the lines and adds to the summary, which needs no token.
set -uo pipefail
toolvet=$RUNNER_TEMP/toolvet/bin/toolvet
base=refs/toolvet/base
worst=0

report() {
  local command=$1 status
  shift
  "$toolvet" "$command" --format markdown "$@" </dev/null >>"$GITHUB_STEP_SUMMARY" 2>/dev/null
  "$toolvet" "$command" --format github "$@" </dev/null
  status=$?
  if [ $status -gt 1 ]; then
    echo "::error title=toolvet::toolvet $command could not finish; the log says why."
    printf '\n**`toolvet %s` could not finish.** The log says why.\n' "$command" >>"$GITHUB_STEP_SUMMARY"
  fi
  echo >>"$GITHUB_STEP_SUMMARY"
  worst=$((status > worst ? status : worst))
}

# Fetches the base branch, with enough history to show where this branch left it.
fetch_base() {
  local branch=${BASE#refs/heads/} depth
  local refspec=+refs/heads/$branch:$base
  if [ "$(git rev-parse --is-shallow-repository)" = false ]; then
    git fetch --quiet --no-tags origin "$refspec" || git update-ref $base "refs/remotes/origin/$branch"
    return
  fi
  for depth in --depth=50 --depth=1000 --unshallow; do
    git fetch --quiet --no-tags $depth origin "$refspec" "$(git rev-parse HEAD)" || return
    git merge-base $base HEAD >/dev/null && return
  done
}

# Takes the paths and the config from the arguments of `check`. It fails for a live source, which has no earlier version.
find_diff_arguments() {
  while [ $# -gt 0 ]; do
    case $1 in
      -- | --mcp* | --url* | --client* | --source | --source=*) return 1 ;;
      --config | --manifest) diff_arguments+=("$1" "$2") && shift ;;
      --config=* | --manifest=* | --no-config | --merge) diff_arguments+=("$1") ;;
      --baseline | --source-root | --judge | --embedder | --select | --ignore | --target) shift ;;
      -*) ;;
      # A glob would miss what this branch has deleted, so the folder around it is compared.
      *[\*\?\[]*) diff_arguments+=("$(dirname "${1%%[\*\?\[]*}x")") ;;
      *) [ ! -e "$1" ] || diff_arguments+=("$1") ;;
    esac
    shift
  done
}

# The inputs are lists of words and globs.
# shellcheck disable=SC2206
arguments=($ARGS) diff_arguments=($DIFF_ARGS)
read -r -d '' -a words <<<"$ARGS"
report check ${arguments[@]+"${arguments[@]}"}

if [ -z "$BASE" ]; then
  echo "There is no base branch, so nothing is compared."
elif [ -z "$DIFF_ARGS" ] && ! find_diff_arguments ${words[@]+"${words[@]}"}; then
  echo "::notice title=toolvet::A live source has no earlier version, so nothing is compared. Name its code in diff-args."
elif fetch_base; then
  report diff --base $base ${diff_arguments[@]+"${diff_arguments[@]}"}
else
  echo "::error title=toolvet::Cannot fetch the base branch. Check out with fetch-depth: 0, or keep the checkout's credentials."
  worst=2
fi
exit $worst
