#!/usr/bin/env bash
# Builds dist/axiom-VERSION-macos-ARCH.zip, which holds an unsigned Axiom.app. Runs on macOS.
source "$(dirname "$0")/../common.sh"
build_binary

contents=$STAGE/Axiom.app/Contents
mkdir -p "$contents/MacOS" "$contents/Resources"
install -m 755 "$AXIOM_BIN" "$contents/MacOS/axiom"
install -m 755 packaging/macos/launch "$contents/MacOS/launch"
install -m 644 LICENSE "$contents/Resources/LICENSE"
sed "s/@VERSION@/$VERSION/" packaging/macos/Info.plist >"$contents/Info.plist"
sips -s format icns packaging/axiom.png --out "$contents/Resources/axiom.icns"
ditto -c -k --keepParent "$STAGE/Axiom.app" "$DIST/axiom-$VERSION-macos-$(uname -m).zip"
