#!/usr/bin/env bash
# Usage: fuzz/run.sh TARGET [libFuzzer options]
set -euo pipefail
cd "$(dirname "$0")"
target=${1:?name a target: filter, adf, timestamp, jira or github}

case $target in
  jira | github) seeds=../fixtures/$target ;;
  *) seeds=seeds/$target ;;
esac
# The versions that the product ships with.
[[ Cargo.lock -nt ../Cargo.lock ]] || cp ../Cargo.lock .
mkdir -p "corpus/$target"
export RUSTC_WRAPPER=$PWD/rustc-wrapper.sh
exec cargo fuzz run --sanitizer none --codegen-units 16 \
  "$target" "corpus/$target" "$seeds" -- \
  -max_total_time=600 -max_len=16384 -timeout=60 -dict=words.dict -print_final_stats=1 "${@:2}"
