#!/usr/bin/env bash
# The real binary against Tomcat's Jakarta EL: its recorded answers, then its answers to
# generated expressions. Needs java, libtomcat10-embed-java and libgoogle-gson-java.
set -euo pipefail

PYTHONPATH=.ci/checks/lib python -B .ci/checks/filter/compare.py
