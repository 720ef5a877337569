#!/usr/bin/env bash
# Drives AXIOM_BIN in Chromium, against the simulators. Each page is also checked with axe.
set -euo pipefail
source .ci/checks/lib/ui.sh

npm run --silent e2e
