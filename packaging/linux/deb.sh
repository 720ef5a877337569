#!/usr/bin/env bash
# Builds dist/axiom_VERSION_ARCH.deb. The package is named axiom-events, because Debian's axiom is
# a computer algebra system, which apt would take for a newer version.
source "$(dirname "$0")/../common.sh"
build_binary

root=$STAGE/root
stage_linux_files "$root/usr"
mkdir "$root/DEBIAN" "$root/usr/lib"
mv "$root/usr/share/systemd" "$root/usr/lib/"

architecture=$(dpkg --print-architecture)
glibc=$(objdump -T "$AXIOM_BIN" | grep -o 'GLIBC_[0-9.]*' | sort -V | tail -n 1)
cat >"$root/DEBIAN/control" <<EOF
Package: axiom-events
Version: $VERSION
Architecture: $architecture
Maintainer: ${MAINTAINER:-The Axiom project}
Section: devel
Priority: optional
Installed-Size: $(du -sk "$root/usr" | cut -f 1)
Depends: libc6 (>= ${glibc#GLIBC_}), libgcc-s1, ca-certificates
Recommends: xdg-utils
Conflicts: axiom
Description: Jira and GitHub activity as typed events
 Polls Jira Cloud and GitHub, stores each change as a validated event in one
 local file, and runs subscriptions on the events that match a filter.
EOF
dpkg-deb --root-owner-group -Zxz -z1 --build "$root" "$DIST/axiom_${VERSION}_$architecture.deb"
