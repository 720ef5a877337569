#!/usr/bin/env bash
# `cargo install` from a package and from a git URL gives a whole program, without Node.
# Both are debug builds in the usual target folder, so that little is compiled again.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work"/{no-node,package,git}
for tool in node npm npx; do ln -s /bin/false "$work/no-node/$tool"; done
target=${CARGO_TARGET_DIR:-$PWD/target}

install_and_try() {
    local source=$1
    shift
    (cd "$work" && PATH=$work/no-node:$PATH \
        cargo install --quiet --locked --debug --force --root installed --target-dir "$target" "$@")
    rm -rf "$source"
    AXIOM_BIN=$work/installed/bin/axiom PYTHONPATH=.ci/checks/lib python -B .ci/checks/install/demo.py
}

cargo package --quiet --locked --no-verify --allow-dirty --target-dir "$work/packed"
# The archive dates every file in the past, which could pass for already built.
tar -C "$work/package" --strip-components=1 --touch -xzf "$work"/packed/package/axiom-*.crate
install_and_try "$work/package" --path package

git archive HEAD | tar -C "$work/git" -x
git -C "$work/git" init --quiet
git -C "$work/git" add --all
git -C "$work/git" -c user.name=CI -c user.email=ci@example.com commit --quiet --message Snapshot
install_and_try "$work/git" --git "file://$work/git" axiom
