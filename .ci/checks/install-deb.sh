#!/usr/bin/env bash
# Builds the Linux packages, installs the .deb, uses it as a new user would, and removes it.
set -euo pipefail

if dpkg --status axiom-events >/dev/null 2>&1; then
    echo "axiom-events is installed, and this check would remove it" >&2
    exit 1
fi
as_root=()
((EUID == 0)) || as_root=(sudo)
DIST=$(mktemp -d)
export DIST
trap 'rm -rf "$DIST"; "${as_root[@]}" dpkg --purge axiom-events' EXIT

packaging/linux/tarball.sh
tar -C "$DIST" --strip-components=1 -xzf "$DIST"/*.tar.gz
"$DIST/bin/axiom" --version

packaging/linux/deb.sh
"${as_root[@]}" dpkg --install "$DIST"/*.deb
desktop-file-validate /usr/share/applications/axiom.desktop
export PYTHONPATH=.ci/checks/lib
xvfb-run --auto-servernum --server-args='-ac -nolisten tcp -screen 0 1280x800x24' \
    python -B .ci/checks/install/new_user.py
AXIOM_BIN=/usr/bin/axiom python -B .ci/checks/install/demo.py
