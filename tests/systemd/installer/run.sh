#!/bin/bash
# Builds the package and installs it in a new, minimal Debian, which is thrown away afterwards.
# As root, with mmdebstrap installed: tests/systemd/installer/run.sh [bookworm|trixie]
set -euo pipefail

HERE=$(dirname "$(readlink -f "$0")")
WORK=$(mktemp -d -p /var/tmp)
trap 'rm -rf --one-file-system "$WORK"' EXIT
chmod 755 "$WORK"
"$HERE/../prepare.sh" "$WORK/project"

# The namespaces take every mount and process with them when this ends.
# shellcheck disable=SC2016 # mmdebstrap gives its hooks the new root as $1.
unshare --mount --pid --fork --kill-child --mount-proc \
  mmdebstrap --mode=root --variant=apt --include=curl,iproute2 \
  --dpkgopt=force-unsafe-io --aptopt='Acquire::Check-Valid-Until "false"' --aptopt='Acquire::Check-Date "false"' \
  --customize-hook='touch "$1/throwaway"' \
  --customize-hook="copy-in $WORK/project /srv" \
  --customize-hook='chroot "$1" env -i PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin LANG=C.UTF-8 \
    /srv/project/tests/systemd/installer/inside.sh' \
  "${1:-bookworm}" "$WORK/root"
