#!/bin/bash
# Builds dist/cargotray_VERSION_all.deb, on Debian 12 or newer. It works on a copy, and leaves nothing else behind.
set -euo pipefail
umask 022
cd "$(dirname "$(readlink -f "$0")")/.."
# Debian's own Python, even from inside a virtual environment.
PATH=/usr/sbin:/usr/bin:/sbin:/bin

command -v apt-get >/dev/null || {
  echo "The package is built on Debian or Raspberry Pi OS. Copy this folder to the Pi, and build it there." >&2
  exit 1
}
scripts/apt.sh debhelper dh-python python3 python3-pip python3-setuptools python3-wheel

WORK=$(mktemp -d)
trap 'rm -rf "$WORK"' EXIT
mkdir "$WORK/source"
tar -c --exclude __pycache__ pyproject.toml README.md LICENSE debian device systemd vision web |
  tar -C "$WORK/source" -x
VERSION=$(python3 -c 'import tomllib; print(tomllib.load(open("pyproject.toml", "rb"))["project"]["version"])')
cat >"$WORK/source/debian/changelog" <<CHANGELOG
cargotray ($VERSION) unstable; urgency=medium

  * See CHANGELOG.md in the source.

 -- $(sed -n 's/^Maintainer: //p' debian/control)  $(date -R)
CHANGELOG

# Nothing is compiled, so build-essential is not needed.
env -C "$WORK/source" dpkg-buildpackage --build=binary --no-sign --no-pre-clean --check-builddeps \
  --ignore-builtin-builddeps >"$WORK/log" 2>&1 || {
  cat "$WORK/log" >&2
  exit 1
}
install -D -m 644 -t dist "$WORK/cargotray_${VERSION}_all.deb"
echo "Built dist/cargotray_${VERSION}_all.deb"
