#!/usr/bin/env bash
# Builds dist/axiom-VERSION-linux-ARCH.tar.gz, which unpacks over a prefix such as ~/.local.
source "$(dirname "$0")/../common.sh"
build_binary

name=axiom-$VERSION-linux-$(uname -m)
stage_linux_files "$STAGE/$name"
# systemd does not look for programs in a user's PATH.
sed -i 's|=/usr/bin/|=%h/.local/bin/|' "$STAGE/$name/share/systemd/user/axiom.service"
tar -C "$STAGE" --owner=0 --group=0 -czf "$DIST/$name.tar.gz" "$name"
