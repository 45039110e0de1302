#!/usr/bin/env bash
# The steps of the GitHub Action. action.yml passes its inputs as environment variables.
set -euo pipefail

fail() {
  echo "::error title=bob-mcp::$1"
  exit 2
}

release_target() {
  case "${RUNNER_OS:-}-${RUNNER_ARCH:-}" in
    Linux-X64) echo x86_64-unknown-linux-gnu ;;
    Linux-ARM64) echo aarch64-unknown-linux-gnu ;;
    macOS-X64) echo x86_64-apple-darwin ;;
    macOS-ARM64) echo aarch64-apple-darwin ;;
    Windows-X64) echo x86_64-pc-windows-msvc ;;
    *) return 1 ;;
  esac
}

sha256() {
  if [[ "$RUNNER_OS" == macOS ]]; then shasum -a 256; else sha256sum; fi | cut -d ' ' -f 1
}

# Unpacks the release of the action's own ref into $1, and returns 1 if there is none that runs here.
download() {
  local target archive url expected
  [[ -n "${ACTION_REPOSITORY:-}" && -n "${ACTION_REF:-}" ]] && target=$(release_target) || return 1
  archive="bob-mcp-$target.tar.gz"
  [[ "$RUNNER_OS" == Windows ]] && archive="bob-mcp-$target.zip"
  url="$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/$ACTION_REF/$archive"
  curl --fail --silent --location --retry 2 --max-time 120 --output "$1/$archive" "$url" || return 1
  expected=$(curl --fail --silent --location --retry 2 --max-time 30 "$url.sha256") || return 1
  [[ "$(sha256 <"$1/$archive")" == "${expected:0:64}" ]] || fail "$archive does not match its checksum"
  if [[ "$RUNNER_OS" == Windows ]]; then unzip -q "$1/$archive" -d "$1"; else tar -xzf "$1/$archive" -C "$1"; fi
  "$(binary_in "$1")" --version
}

binary_in() {
  find "$1" -type f \( -name bob-mcp -o -name bob-mcp.exe \) | head -n 1
}

build() {
  command -v cargo >/dev/null || fail "there is no release for this ref and runner, and no cargo to build one with"
  # From the action's folder, so that the project's own toolchain file and cargo settings do not apply.
  (cd "$GITHUB_ACTION_PATH" && cargo install --quiet --locked --force --path . --root "$1") || fail "bob-mcp did not build"
}

# Prints the commit that a pull request is compared with, fetching what a shallow clone lacks.
pull_request_base() {
  local parents base="$PULL_REQUEST_BASE"
  parents=$(git cat-file commit HEAD | sed -n '/^$/q; s/^parent //p')
  if [[ "$(sed -n 2p <<<"$parents")" == "$PULL_REQUEST_HEAD" ]]; then
    # The checkout is GitHub's trial merge, whose first parent may be newer than the event's base.
    base=$(sed -n 1p <<<"$parents")
    git cat-file -e "$base^{commit}" 2>/dev/null || git fetch --quiet --no-tags --depth=1 origin "$base"
  elif [[ "$(git rev-parse --is-shallow-repository)" == true ]]; then
    git fetch --quiet --no-tags --unshallow origin "$base" "$(git rev-parse HEAD)"
  fi
  echo "$base"
}

binary="${INPUT_BINARY:-}"
if [[ -z "$binary" ]]; then
  folder=$(mktemp -d "$RUNNER_TEMP/bob-mcp.XXXXXX")
  mkdir "$folder/release"
  if download "$folder/release"; then
    binary=$(binary_in "$folder/release")
  else
    build "$folder/built"
    binary=$(binary_in "$folder/built")
  fi
fi

against="${INPUT_AGAINST:-auto}"
if [[ "$against" == auto ]]; then
  against=none
  [[ -z "${PULL_REQUEST_BASE:-}" ]] || against=$(pull_request_base)
fi

# What to lint: files, or a running server.
inputs=()
while IFS= read -r path; do
  [[ "$path" != -* ]] || path="./$path"
  [[ -z "$path" ]] || inputs+=("$path")
done <<<"${INPUT_PATHS:-}"
[[ -z "${INPUT_SNAPSHOT:-}" ]] || inputs+=("--snapshot=$INPUT_SNAPSHOT")
# A command such as `cargo run` builds the server before it answers.
[[ -z "${INPUT_COMMAND:-}" ]] || inputs+=(--timeout=600 -- "$BASH" -c "$INPUT_COMMAND")

options=(--format github "--fail-on=${INPUT_FAIL_ON:-error}")
[[ "$against" == none ]] || options+=("--against=$against")

status=0
"$binary" lint "${options[@]}" ${inputs[@]+"${inputs[@]}"} || status=$?

# Code scanning works out for itself which alerts are new, so it gets every finding.
if [[ -n "${INPUT_SARIF_FILE:-}" && "$status" -le 1 ]]; then
  mkdir -p "$(dirname "$INPUT_SARIF_FILE")"
  "$binary" lint --format sarif --fail-on never ${inputs[@]+"${inputs[@]}"} >"$INPUT_SARIF_FILE"
fi
exit "$status"
