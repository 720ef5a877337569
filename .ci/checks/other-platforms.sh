#!/usr/bin/env bash
# Type-checks the program for Windows and macOS. Nothing is linked or run.
set -euo pipefail

readonly RUST=1.96.0
toolchain=$CI_CACHE/rust-$RUST
[[ -x $toolchain/bin/rustc ]] || micromamba create -qy -p "$toolchain" -c conda-forge --no-deps \
    rust=$RUST rust-std-{x86_64-unknown-linux-gnu,x86_64-pc-windows-msvc,aarch64-apple-darwin}=$RUST

# ring's build script needs each platform's C compiler, and its output matters only to the linker.
# Cargo skips a build script when the configuration has a table under the crate's `links` key.
ring=$(cargo pkgid --locked ring)
ring=${ring##*@}
targets=()
for target in x86_64-pc-windows-msvc aarch64-apple-darwin; do
    targets+=(--target "$target" --config "target.$target.ring_core_${ring//./_}_.rustc-link-lib=[]")
done

RUSTC=$toolchain/bin/rustc cargo check --locked --target-dir "$CI_CACHE/other-platforms" \
    --config 'profile.dev.package."*".opt-level=0' "${targets[@]}"
