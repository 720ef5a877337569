#!/usr/bin/env bash
# The kafka route sends to librdkafka's mock cluster, and librdkafka's client reads it back.
set -euo pipefail

python -m pip install --quiet confluent-kafka==2.16.2 scramp==1.5.0 trustme==1.2.1
PYTHONPATH=.ci/checks/lib python -B .ci/checks/routing/kafka.py
