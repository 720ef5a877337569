#!/usr/bin/env bash
# Sources and webhooks speak HTTPS, and trust only what the system's store does.
set -euo pipefail

python -m pip install --quiet trustme==1.2.1
PYTHONPATH=.ci/checks/lib python -B .ci/checks/outgoing/https.py
