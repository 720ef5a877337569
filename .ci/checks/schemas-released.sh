#!/usr/bin/env bash
# schemas/events is released as compatible versions, and no released file has changed.
set -euo pipefail

commit_of() { git rev-parse --quiet --verify "$1^{commit}" 2>/dev/null; }

# Where this branch left main; on main itself, the commit before.
base_commit() {
  local main fork
  for main in origin/main main; do
    if fork=$(git merge-base HEAD "$main" 2>/dev/null) && [ "$fork" != "$(commit_of HEAD)" ]; then
      echo "$fork"
      return
    fi
  done
  commit_of HEAD~1 || commit_of HEAD
}

if ! commit_of HEAD >/dev/null; then
  echo "Not a git checkout, so there is no earlier commit to compare with."
  exec "$AXIOM_BIN" schemas check schemas/released
fi

last_release=$(git describe --tags --abbrev=0 --match 'v*' 2>/dev/null || true)
for base in "${SCHEMA_BASE:-$(base_commit)}" $last_release; do
  echo "Against $base:"
  "$AXIOM_BIN" schemas check schemas/released --base "$base"
done
