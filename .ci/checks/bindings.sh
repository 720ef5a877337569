#!/usr/bin/env bash
# tsc, Pydantic and javac each take an event of every type through the generated bindings.
set -euo pipefail
GENERATORS=$CI_CACHE/generators PYTHONPATH=.ci/checks/lib python3 -B .ci/checks/bindings/consumers.py
