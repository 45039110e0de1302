#!/usr/bin/env bash
# Builds, lints and tests each runtime as a library, with nothing generated around it.
set -euo pipefail
cd "$(dirname "$0")/.."
templates=$PWD/templates
work=$PWD/target/runtimes
rm -rf "$work/typescript/runtime" "$work/rust"
mkdir -p "$work/typescript"

cd "$work/typescript"
cp -R "$templates/typescript/runtime" "$templates/typescript/package-lock.json" .
node --print 'JSON.stringify({ ...require("./package-lock.json").packages[""], type: "module" })' >package.next
mv package.next package.json
sed 's#src/generated#runtime#' "$templates/typescript/tsconfig.json" >tsconfig.json
npm ci --ignore-scripts --prefer-offline --no-audit --no-fund --silent
node node_modules/typescript/bin/tsc --strict
cp "$templates/typescript/test.mjs" run-tests.mjs
node run-tests.mjs --test-reporter=dot

# The copy keeps its files' times, and shares the tests' build cache.
cp -Rp "$templates/rust/runtime" "$work/rust"
cd "$work/rust"
mv Cargo.toml.in Cargo.toml
cp "$templates/rust/Cargo.lock" .
printf '\n[profile.dev]\ndebug = false\n\n[workspace]\n' >>Cargo.toml
export CARGO_BUILD_BUILD_DIR=$work/../tmp/cache/bob-mcp/cargo
cargo clippy --quiet --all-targets -- -D warnings
cargo test --quiet
