#!/bin/bash
# Writes the parts named, or all of them, to stl/ at the sizes in dimensions.scad. Needs openscad and fonts-liberation.
set -euo pipefail
cd "$(dirname "$0")"

[ $# -gt 0 ] || set -- foot elbow head hood phone_holder webcam_holder pi_mount cover cross light_mount panel
mkdir -p stl
for part in "$@"; do
  echo "$part"
  openscad --export-format binstl -D "part=\"$part\"" -o "stl/$part.stl" tray.scad 2>&1 |
    sed -n '/^\(ECHO\|ERROR\|WARNING\)/s/^/  /p'
done
