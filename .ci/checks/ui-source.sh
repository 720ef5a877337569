#!/usr/bin/env bash
# The web app's source: types against schemas/openapi.json, lint, format and unit tests.
set -euo pipefail
source .ci/checks/lib/ui.sh

if grep -n '"resolved"' package-lock.json; then
  echo "ui/package-lock.json names a registry; write it with ui/.npmrc in effect" >&2
  exit 1
fi
npm run --silent types
npm run --silent typecheck
npm run --silent lint
npm run --silent test
