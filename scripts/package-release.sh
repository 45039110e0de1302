#!/usr/bin/env bash
# Packs a built binary as the release asset that the Action downloads, and as npm packages.
# Usage: package-release.sh TARGET BUILD_FOLDER OUTPUT_FOLDER
set -euo pipefail
target=$1
built=$(cd "$2" && pwd)
repository=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "$3"
cd "$3"

if [[ $target == *windows* ]]; then
  asset=bob-mcp-$target.zip
  7z a "$asset" "$built/bob-mcp.exe" "$repository/LICENSE"
else
  asset=bob-mcp-$target.tar.gz
  tar -czf "$asset" -C "$built" bob-mcp -C "$repository" LICENSE
fi
echo "$(openssl dgst -sha256 -r "$asset" | cut -d' ' -f1)  $asset" >"$asset.sha256"

node "$repository/scripts/npm/package.mjs" "$target" "$built"
