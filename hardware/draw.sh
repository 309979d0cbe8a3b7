#!/bin/bash
# Redraws wiring.svg and the pictures in images/ from their sources.
# Needs wireviz from pip, and from apt: graphviz openscad xvfb xauth libgl1-mesa-dri fonts-liberation
set -euo pipefail
cd "$(dirname "$0")"

render() {
  xvfb-run -a openscad --quiet --colorscheme Tomorrow --projection perspective \
    -D "part=\"$1\"" --imgsize "$2" --camera "$3" -o "images/$1.png" tray.scad
}

wireviz --format s wiring.yml
render assembly 1000,1100 0,-15,180,66,0,28,1750
render all_parts 1000,700 62,-25,10,30,0,5,900
render holders 1000,450 75,0,-35,100,0,-22,560
