#!/usr/bin/env bash
# Makes templates/*/locks anew: one lock file for each language and set of runtime features.
# Run it after changing a dependency in package.json.hbs or Cargo.toml.hbs.
set -euo pipefail
cd "$(dirname "$0")/.."
repository=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cargo build --quiet

for features in base{,-command}{,-http}{,-remote}; do
  {
    echo "tools:"
    echo "  - { name: a }"
    [[ $features != *command* ]] || echo "  - { name: b, command: [date] }"
    [[ $features != *http* ]] || echo "  - { name: c, http: { baseUrl: 'http://127.0.0.1' } }"
  } >"$work/spec.yaml"
  transport=stdio
  [[ $features != *remote* ]] || transport=http

  for language in typescript rust; do
    parent=$work/$features-$language
    target/debug/bob-mcp new lock --spec "$work/spec.yaml" --lang $language --transport $transport \
      --dir "$parent" --no-lint --no-build >/dev/null 2>&1
    (
      cd "$parent/lock"
      rm -f package-lock.json Cargo.lock
      if [[ $language == rust ]]; then
        cargo generate-lockfile --quiet
      else
        # Without download addresses, a lock file works with any registry mirror.
        npm install --package-lock-only --omit-lockfile-registry-resolved --silent
      fi
      mkdir -p "$repository/templates/$language/locks"
      cp ./*lock* "$repository/templates/$language/locks/$features.lock"
    )
  done
done
