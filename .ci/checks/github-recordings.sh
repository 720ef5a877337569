#!/usr/bin/env bash
# Real issues and pull requests, served to the real binary.
set -euo pipefail
PYTHONPATH=.ci/checks/lib python -B .ci/checks/github/recordings.py
