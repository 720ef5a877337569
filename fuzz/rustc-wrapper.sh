#!/usr/bin/env bash
# cargo fuzz instruments every crate. Leaving out the code that reads none of the input makes the
# build quicker, and each run too, since libFuzzer goes over all counters after every input.
command=()
for argument; do
  case ${CARGO_PKG_NAME:-}:$argument in
    axiom:*src/lib.rs) command+=("$(dirname "$0")/pure.rs") ;;
    axiom:* | axiom-fuzz:* | jiff:* | serde_json:*) command+=("$argument") ;;
    *:-Cpasses=sancov*) ;;
    *) command+=("$argument") ;;
  esac
done
exec "${command[@]}"
