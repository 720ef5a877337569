#!/usr/bin/env bash
# The GitHub simulator's replies, against GitHub's own OpenAPI description.
set -euo pipefail
version=24.0.0
folder=$CI_CACHE/octokit-openapi-$version
descriptions=(package/generated/{api.github.com,ghes-3.17}.json)
mkdir -p "$folder"
archive=$(cd "$folder" && npm pack --silent "@octokit/openapi@$version")
tar -xzf "$folder/$archive" -C "$folder" "${descriptions[@]}"
pip install --quiet --upgrade --target "$folder/python" jsonschema==4.26.0 rfc3339-validator==0.1.4
PYTHONPATH=.ci/checks/lib:$folder/python python -B .ci/checks/github/simulator.py \
  "${descriptions[@]/#/$folder/}"
