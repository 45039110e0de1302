#!/usr/bin/env bash
# Makes each language's lock file anew, from a project that uses every feature.
# Run it after changing a dependency in package.json.hbs, Cargo.toml.hbs or Cargo.toml.in.
set -euo pipefail
cd "$(dirname "$0")/.."
templates=$PWD/templates
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cargo build --quiet

cat >"$work/spec.yaml" <<'END'
tools:
  - { name: a, command: [date] }
  - { name: b, http: { baseUrl: "http://127.0.0.1" } }
END
for language in typescript rust; do
  target/debug/bob-mcp new lock --spec "$work/spec.yaml" --lang $language --transport http \
    --dir "$work/$language" --no-lint --no-build >/dev/null 2>&1
done

cd "$work/typescript/lock"
rm package-lock.json
# Without download addresses, a lock file works with any registry mirror.
npm install --package-lock-only --omit-lockfile-registry-resolved --silent
cp package-lock.json "$templates/typescript/"

cd "$work/rust/lock"
cp "$templates/rust/runtime/Cargo.toml.in" src/generated/runtime/Cargo.toml
cargo generate-lockfile --quiet
cp Cargo.lock "$templates/rust/"
