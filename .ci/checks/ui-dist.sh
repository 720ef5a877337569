#!/usr/bin/env bash
# ui-dist/ is the build of ui/, byte for byte, and stays small.
set -euo pipefail
source .ci/checks/lib/ui.sh

limit_kib=600
built=$(mktemp -d)
trap 'rm -rf "$built"' EXIT

npm run --silent build -- --outDir "$built" --logLevel warn
if ! diff -rq "$built" ../ui-dist; then
  echo "ui-dist/ is not the build of ui/; run 'npm run build' in ui/ and commit the result" >&2
  exit 1
fi

bytes=$(find ../ui-dist -type f -exec gzip -c {} + | wc -c)
echo "ui-dist/ is $((bytes / 1024)) KiB gzipped; the limit is $limit_kib"
((bytes < limit_kib * 1024))
