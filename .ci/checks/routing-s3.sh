#!/usr/bin/env bash
# The s3 route writes to MinIO, and boto3 reads back what is there.
set -euo pipefail

readonly MINIO=2025.01.20.14.49.07
export MINIO_BIN=$CI_CACHE/minio-$MINIO/bin/minio
[[ -x $MINIO_BIN ]] || micromamba create -qy -p "$CI_CACHE/minio-$MINIO" -c conda-forge minio-server=$MINIO
python -m pip install --quiet boto3==1.45.10

FAKETIME_LIBRARY=$(dpkg --listfiles libfaketime | grep '/libfaketimeMT.so.1$') \
    PYTHONPATH=.ci/checks/lib python -B .ci/checks/routing/s3.py
