#!/usr/bin/env bash
# `axiom schemas` as people use it: on the demo's events, and on the manual's own repository.
set -euo pipefail

manual=$PWD/docs/schemas.md
AXIOM_BIN=$(realpath "$AXIOM_BIN")
scratch=$(mktemp -d)
cd "$scratch"
export AXIOM_HOME=$scratch/data
axiom() { "$AXIOM_BIN" "$@"; }

# fails_with TEXT COMMAND...: the command exits 1 and says TEXT.
fails_with() {
  local said status=0
  said=$("${@:2}") || status=$?
  echo "$said"
  if [ "$status" != 1 ] || [[ $said != *"$1"* ]]; then
    echo "expected exit 1 and \"$1\" from: ${*:2}" >&2
    exit 1
  fi
}

"$AXIOM_BIN" --demo --port 0 --no-open >demo.log 2>&1 &
demo=$!
trap 'kill "$demo" 2>/dev/null && wait "$demo" || true; rm -rf "$scratch"' EXIT

has_both_sources() {
  [ -e data/instance.json ] && axiom events >events.jsonl && [ "$(wc -l <events.jsonl)" -ge 100 ] &&
    grep -q '"source":"jira"' events.jsonl && grep -q '"source":"github"' events.jsonl
}
until has_both_sources; do
  if [ "$SECONDS" -gt 120 ] || ! kill -0 "$demo"; then
    echo "the demo did not store 100 events, from both sources" >&2
    cat demo.log >&2
    exit 1
  fi
  sleep 1
done

axiom events | axiom schemas validate - | grep -E '^[0-9]{3,} events valid\.$'
sed '50s/"timestamp":"/&at /' events.jsonl |
  fails_with 'stdin: line 50: $.timestamp: must match' axiom schemas validate -

current=repo/ci/build/finished/current.json
mkdir -p "$(dirname $current)"
awk '/^```json/ { inside = 1; next } /^```/ { exit } inside' "$manual" >$current
axiom schemas materialize repo
axiom schemas check repo

sed -i 's/\["status"\]/["status", "seconds"]/; s/1\.0\.0/1.1.0/' $current
fails_with "$(sed -n 's/^    \(repo\/.*: error: \)/\1/p' "$manual")" axiom schemas check repo

sed -i 's/1\.1\.0/2.0.0/' $current
axiom schemas materialize repo
axiom schemas check repo
