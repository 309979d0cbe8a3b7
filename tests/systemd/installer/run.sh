#!/bin/bash
# Runs the real installer in a new, minimal Debian, which is thrown away afterwards.
# As root, with mmdebstrap installed: tests/systemd/installer/run.sh [bookworm|trixie]
set -euo pipefail

HERE=$(dirname "$(readlink -f "$0")")
WORK=$(mktemp -d -p /var/tmp)
trap 'rm -rf --one-file-system "$WORK"' EXIT
chmod 755 "$WORK"
tar -C "$HERE/../../.." -cf "$WORK/project.tar" --exclude __pycache__ \
  pyproject.toml README.md LICENSE device vision web systemd tests/systemd/installer

# The namespaces take every mount and process with them when this ends.
# shellcheck disable=SC2016 # mmdebstrap gives its hooks the new root as $1.
unshare --mount --pid --fork --kill-child --mount-proc \
  mmdebstrap --mode=root --variant=minbase --include=systemd,curl,iproute2 \
  --dpkgopt=force-unsafe-io --aptopt='Acquire::Check-Valid-Until "false"' --aptopt='Acquire::Check-Date "false"' \
  --customize-hook='mkdir "$1/root/project" && touch "$1/throwaway"' \
  --customize-hook="tar-in $WORK/project.tar /root/project" \
  --customize-hook='chroot "$1" env -i PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin LANG=C.UTF-8 \
    /root/project/tests/systemd/installer/inside.sh' \
  "${1:-bookworm}" "$WORK/root"
