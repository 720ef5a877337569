#!/usr/bin/env bash
# Schemathesis finds no 5xx, and no reply outside schemas/openapi.json.
set -euo pipefail
pip install --quiet --disable-pip-version-check schemathesis==4.32.5
PYTHONPATH="$PWD/.ci/checks/lib:$PWD/.ci/checks/api" python -B .ci/checks/api/contract.py
