#!/bin/bash
# Fills a new folder with what both test machines install: prepare.sh FOLDER [SED_SCRIPT for device/host/pi.py]
#   first.deb   the package
#   next.deb    a later version of it, with a line added to the page's script and to the default settings
#   released/   release 0.1.0, which a script installed
#   tests/      these tests
set -euo pipefail

RELEASED=f0a03e8
OUT=$(readlink -f "$1")
cd "$(dirname "$(readlink -f "$0")")/../.."

mkdir -p "$OUT"/{source,released,tests}
cp -r tests/systemd "$OUT/tests"
git -c safe.directory="$PWD" archive "$RELEASED" pyproject.toml README.md LICENSE device systemd vision web |
  tar -C "$OUT/released" -x
tar -c --exclude __pycache__ pyproject.toml README.md LICENSE debian device scripts systemd vision web |
  tar -C "$OUT/source" -x
cd "$OUT"
sed -i "${2-}" source/device/host/pi.py
source/scripts/deb.sh
mv source/dist/cargotray_*_all.deb first.deb

dpkg-deb --raw-extract first.deb next
sed -i 's/^Version: .*/&+next/' next/DEBIAN/control
echo '// the next version' >>next/usr/share/cargotray/web/static/js/main.js
echo '# the next version' >>next/usr/share/cargotray/device/settings.toml
rm next/DEBIAN/md5sums
dpkg-deb -Znone --root-owner-group --build next next.deb >/dev/null
rm -r source next
