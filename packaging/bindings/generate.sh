#!/usr/bin/env bash
# Writes a TypeScript package, a Python package and Java sources to dist/bindings: for Axiom's own
# types, or for those of the schema repository that is given. Needs Node and Python 3.10.
#
#     packaging/bindings/generate.sh [REPOSITORY]
#
# NAME, such as shop-events, names the packages. The generators are installed in GENERATORS.
repository=()
(($# == 0)) || repository=("$(realpath "$1")")
# shellcheck source=packaging/common.sh
source "$(dirname "$0")/../common.sh"

readonly HERE=packaging/bindings OUT=$DIST/bindings
NAME=${NAME:-axiom-events}
GENERATORS=${GENERATORS:-target/generators}
if [[ ! $NAME =~ ^[a-z][a-z0-9]*(-[a-z][a-z0-9]*)*$ ]]; then
    echo "NAME must be lowercase words joined by dashes, such as shop-events" >&2
    exit 1
fi

install_generators() {
    local wanted
    wanted=$(cat "$HERE/package.json" "$HERE/requirements.txt")
    [[ -f $GENERATORS/installed && $(<"$GENERATORS/installed") == "$wanted" ]] && return
    mkdir -p "$GENERATORS"
    cp "$HERE/package.json" "$GENERATORS"
    npm install --prefix "$GENERATORS" --no-audit --no-fund --loglevel=error
    python3 -m venv "$GENERATORS/python"
    "$GENERATORS/python/bin/pip" install --quiet --disable-pip-version-check -r "$HERE/requirements.txt"
    echo "$wanted" >"$GENERATORS/installed"
}

# Copies the template $1 into the folder $2.
fill_in() {
    sed "s/@NAME@/$NAME/; s/@VERSION@/$VERSION/" "$HERE/$1.in" >"$2/$(basename "$1")"
}

typescript() {
    mkdir -p "$OUT/typescript"
    fill_in typescript/package.json "$OUT/typescript"
    "$GENERATORS/node_modules/.bin/json2ts" --maxItems=-1 --ignoreMinAndMaxItems \
        --input "$OUT/bundle.json" --output "$OUT/typescript/index.d.ts"
}

python() {
    local package=$OUT/python/${NAME//-/_}
    mkdir -p "$package"
    fill_in python/pyproject.toml "$OUT/python"
    touch "$package/py.typed"
    "$GENERATORS/python/bin/datamodel-codegen" --input "$OUT/bundle.json" --input-file-type jsonschema \
        --output "$package/__init__.py" --output-model-type pydantic_v2.BaseModel \
        --target-python-version 3.10 --formatters builtin --disable-timestamp \
        --extra-fields allow --snake-case-field --enum-field-as-literal all --use-annotated \
        --collapse-root-models --use-schema-description --use-field-description
}

# Java has no unions, and quicktype would make one class of them all. So each definition is a class.
java() {
    local package=$OUT/java/${NAME//-//}
    mkdir -p "$package"
    "$GENERATORS/node_modules/.bin/quicktype" --quiet --src-lang schema --lang java \
        --package "${NAME//-/.}" --acronym-style camel --array-type list \
        --out "$package/Converter.java" "$OUT/bundle.json#/\$defs/"
    # Debian's build of Jackson declares the wider exception.
    sed 's/ obj) throws JsonProcessingException/ obj) throws IOException/' "$package/Converter.java" >"$STAGE/java"
    mv "$STAGE/java" "$package/Converter.java"
}

build_binary
install_generators
"$AXIOM_BIN" schemas bundle "${repository[@]}" >"$STAGE/bundle.json"
rm -rf "$OUT"
mkdir -p "$OUT"
mv "$STAGE/bundle.json" "$OUT"
typescript
python
java
echo "$OUT"
