# shellcheck shell=bash
# Sourced by each packaging script, which then works in the repository's root.
set -euo pipefail
umask 022
cd "$(dirname "${BASH_SOURCE[0]}")/.."

VERSION=$(sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml | head -n 1)
DIST=${DIST:-dist}
STAGE=$(mktemp -d)
export VERSION
trap 'rm -rf "$STAGE"' EXIT
mkdir -p "$DIST"

# Sets AXIOM_BIN, unless it already names the binary to package.
build_binary() {
    if [[ -z ${AXIOM_BIN:-} ]]; then
        cargo build --release --locked
        AXIOM_BIN=${CARGO_TARGET_DIR:-target}/release/axiom
    fi
}

# Lays out a Linux installation under the prefix $1.
stage_linux_files() {
    local prefix=$1 share=$1/share
    install -D -m 755 "$AXIOM_BIN" "$prefix/bin/axiom"
    install -D -m 644 -t "$share/applications" packaging/linux/axiom.desktop
    install -D -m 644 -t "$share/icons/hicolor/scalable/apps" packaging/axiom.svg
    install -D -m 644 -t "$share/icons/hicolor/512x512/apps" packaging/axiom.png
    install -D -m 644 -t "$share/systemd/user" packaging/linux/axiom.service
    install -D -m 644 LICENSE "$share/doc/axiom-events/copyright"
    mkdir -p "$share"/{bash-completion/completions,fish/vendor_completions.d,zsh/vendor-completions}
    "$AXIOM_BIN" completions bash >"$share/bash-completion/completions/axiom"
    "$AXIOM_BIN" completions fish >"$share/fish/vendor_completions.d/axiom.fish"
    "$AXIOM_BIN" completions zsh >"$share/zsh/vendor-completions/_axiom"
}
