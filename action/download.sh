# Downloads the release's program for this runner. Where there is none, it gives the output `source`, a hash of what to build.
set -euo pipefail
cd "$GITHUB_ACTION_PATH"

build_instead() {
  echo "$1, so toolvet is built from source."
  hash=$(find Cargo.lock crates skills -type f | sort | git hash-object --stdin-paths | git hash-object --stdin)
  echo "source=$hash" >>"$GITHUB_OUTPUT"
  exit
}

# Prints the HTTP status.
fetch() {
  curl --silent --show-error --location --retry 3 --output "$2" --write-out '%{http_code}' "$release/$1"
}

fail() {
  echo "::error title=toolvet::$1"
  exit 2
}

[ "$VERSION" != source ] || build_instead "The input asks for it"
[ -n "$REPOSITORY" ] || build_instead "This copy of the Action is local"
tag=${VERSION:-v$(sed -n 's/^version = "\(.*\)".*/\1/p' Cargo.toml)}
release=$GITHUB_SERVER_URL/$REPOSITORY/releases/download/$tag
suffix=$([ "$RUNNER_OS" != Windows ] || echo .exe)
asset=toolvet-$RUNNER_OS-$RUNNER_ARCH$suffix
download=$(mktemp -d "$RUNNER_TEMP/toolvet-download.XXXXXX")

status=$(fetch "$asset" "$download/program")
[ "$status" != 404 ] || [ -n "$VERSION" ] || build_instead "The release $tag has no $asset"
[ "$status" = 200 ] || fail "Cannot download $asset of the release $tag: HTTP $status."
[ "$(fetch SHA256SUMS "$download/sums")" = 200 ] || fail "The release $tag has no checksums, so its program was not run."

wanted=$(awk -v asset="$asset" '$2 == asset { print $1 }' "$download/sums")
# macOS has only the second of these.
actual=$({ sha256sum 2>/dev/null || shasum -a 256; } <"$download/program" | cut -d ' ' -f 1)
[ "$actual" = "$wanted" ] || fail "The checksum of $asset is not that of the release $tag, so it was not run."

mkdir -p "$RUNNER_TEMP/toolvet/bin"
install -m 755 "$download/program" "$RUNNER_TEMP/toolvet/bin/toolvet$suffix"
