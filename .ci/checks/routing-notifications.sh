#!/usr/bin/env bash
# Notifications from the real binary, shown by a real notification server.
set -euo pipefail

PYTHONPATH=.ci/checks/lib python -B .ci/checks/routing/notifications.py
