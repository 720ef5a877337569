# shellcheck shell=bash
# Sourced by the web app's checks: enters ui/ and installs its packages, once for each lock file.

cd ui || exit
if ! cmp -s package-lock.json node_modules/.installed-lock.json; then
  npm ci --no-audit --no-fund --loglevel=error
  cp package-lock.json node_modules/.installed-lock.json
fi
