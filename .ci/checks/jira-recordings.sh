#!/usr/bin/env bash
# Recorded Jira sites, polled and verified by the real binary.
set -euo pipefail
PYTHONPATH=.ci/checks/lib python3 -B .ci/checks/jira/recordings.py
