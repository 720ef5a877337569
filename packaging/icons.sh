#!/usr/bin/env bash
# Draws the committed axiom.png and axiom.ico again from axiom.svg. Needs ImageMagick.
set -euo pipefail
cd "$(dirname "$0")"

convert -background none -density 1536 axiom.svg -resize 512x512 -strip PNG32:axiom.png
convert axiom.png -define icon:auto-resize=256,48,32,16 windows/axiom.ico
