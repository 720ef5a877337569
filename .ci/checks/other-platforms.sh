#!/usr/bin/env bash
# Type-checks the program for Windows and macOS. Nothing is linked or run.
set -euo pipefail

readonly RUST=1.96.0
toolchain=$CI_CACHE/rust-$RUST
[[ -x $toolchain/bin/rustc ]] || micromamba create -qy -p "$toolchain" -c conda-forge --no-deps \
    rust=$RUST rust-std-{x86_64-unknown-linux-gnu,x86_64-pc-windows-msvc,aarch64-apple-darwin}=$RUST

RUSTC=$toolchain/bin/rustc cargo check --locked --target-dir "$CI_CACHE/other-platforms" \
    --config 'profile.dev.package."*".opt-level=0' \
    --target x86_64-pc-windows-msvc --target aarch64-apple-darwin
