#!/usr/bin/env bash
# The pre-commit hook. pre-commit's own Rust support would build without the lock file.
set -euo pipefail
clone=$(cd "$(dirname "$0")/.." && pwd)

# pre-commit keeps one clone for each revision, so a binary that is there is up to date.
if [[ ! -x $clone/target/hook/bin/bob-mcp ]]; then
  # From the clone, so that the project's own toolchain file and cargo settings do not apply.
  (cd "$clone" && cargo install --quiet --locked --path . --root target/hook)
fi
exec "$clone/target/hook/bin/bob-mcp" lint "$@"
