#!/bin/bash
# Writes every printed part to stl/, at the sizes in dimensions.scad. Needs openscad and fonts-liberation.
set -euo pipefail
cd "$(dirname "$0")"

mkdir -p stl
for part in foot elbow head pi_mount cover light_mount panel; do
  echo "$part"
  openscad --export-format binstl -D "part=\"$part\"" -o "stl/$part.stl" tray.scad 2>&1 |
    sed -n '/^\(ECHO\|ERROR\|WARNING\)/s/^/  /p'
done
