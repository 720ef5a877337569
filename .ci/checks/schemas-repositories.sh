#!/usr/bin/env bash
# Wikimedia's schema repository as it stands and with a breaking edit, and jsonschema-tools' own
# tests on what `materialize` writes.
set -euo pipefail

readonly JUDGE=$CI_CACHE/jsonschema-tools-1.3.0
[[ -x $JUDGE/node_modules/.bin/mocha ]] ||
  npm install --prefix "$JUDGE" --no-audit --no-fund --loglevel=error @wikimedia/jsonschema-tools@1.3.0 mocha@12.0.3

fixtures=$PWD/.ci/checks/schemas
AXIOM_BIN=$(realpath "$AXIOM_BIN")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export AXIOM_HOME=$scratch/data NODE_PATH=$JUDGE/node_modules
schemas() { "$AXIOM_BIN" schemas "$@"; }
judge() { "$JUDGE/node_modules/.bin/mocha" --reporter dot "$fixtures/judge.js" | grep -v '^[ .,]*$'; }

# Enters a fresh copy of the repository.
unpack() {
  mkdir "$scratch/$1" && cd "$scratch/$1"
  tar xzf "$SHARED/recordings/schemas/wikimedia-primary.tar.gz"
}

# fails_with TEXT ARGUMENTS...: the command exits 1 and says TEXT.
fails_with() {
  local said status=0
  said=$(schemas "${@:2}" 2>&1) || status=$?
  if [[ $status != 1 || $said != *"$1"* ]]; then
    printf '%s\nexpected exit 1 and "%s" from: %s\n' "$said" "$1" "${*:2}" >&2
    exit 1
  fi
  grep -F -- "$1" <<<"$said"
}

echo "As it stands"
unpack primary
schemas check . | tail -n 1 | grep 'Checked 83 versions of 53 schemas'
schemas materialize . | grep 'already materialized'
node "$fixtures/examples.js" jsonschema | schemas validate - --schema-dir . | grep -x '71 events valid.'

echo "As a clone on Windows"
unpack windows
find . -type f -name '*.yaml' -exec sed -i 's/$/\r/' {} +
find . -type l -printf '%p %l\n' | while read -r link target; do rm "$link" && printf %s "$target" >"$link"; done
diff <(schemas check .) <(cd ../primary && schemas check .)

echo "With a breaking edit"
unpack broken
current=jsonschema/test/event/current.yaml
sed -i '/^      test:$/{n;s/string/integer/}' $current
fails_with "$current: error: \$.test: retyped from string to integer" check .
sed -i 's|event/1.0.0|event/1.1.0|' $current
fails_with "$current: error: \$.test: retyped from string to integer" check .
fails_with "$current: error: \$.test: retyped" materialize .

echo "With a new version of every schema"
unpack renewed
raise() { find . -name current.yaml -exec sed -i -E "s|($1: \"?/[a-z_/0-9-]+/)[0-9]+\.[0-9]+\.[0-9]+|\19.0.0|" {} +; }
raise '^\$id'
fails_with 'network/probe/current.yaml: error: $: example 1 has the `$schema`' materialize .
raise '\$schema"?'
# The tests that it skips for 1.0.0.
sed -i "s|'/webrequest/1.0.0'|'/webrequest/'|" .jsonschema-tools.yaml
test "$(schemas materialize . | grep -c '9.0.0.yaml$')" = 53
schemas check . | tail -n 1
judge

echo "A second repository that refers to it, in YAML and JSON"
cp -r "$fixtures/second" "$scratch" && cd "$scratch/second"
schemas materialize .
schemas check .
judge
sed -i '/primary/d' .jsonschema-tools.yaml
fails_with 'give the repository that has it with --schema-dir' check .
schemas check . --schema-dir ../primary
