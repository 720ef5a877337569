#!/usr/bin/env bash
# Webhooks from the real binary, judged by the Standard Webhooks and CloudEvents libraries.
set -euo pipefail

python -m pip install --quiet standardwebhooks==1.0.0 cloudevents==1.12.0
PYTHONPATH=.ci/checks/lib python -B .ci/checks/routing/webhooks.py
