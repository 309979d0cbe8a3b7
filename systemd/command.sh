#!/bin/bash
# Installed as /usr/bin/cargotray. The commands that concern the installed tray get the service's settings
# and games, and doctor and code also run as its user. The others run as whoever typed them.
set -euo pipefail

PROGRAM=/usr/share/cargotray/cargotray

case "${1-}" in
  doctor | code | export | backup | restore) ;;
  *) exec "$PROGRAM" "$@" ;;
esac

if [[ $EUID -ne 0 ]]; then
  echo "cargotray: this needs the tray's own data. Run: sudo cargotray $*" >&2
  exit 1
fi

if [[ ($1 == doctor || $1 == restore) && -d /run/systemd/system ]]; then
  state=$(systemctl is-active cargotray || true)
  if [[ $state == active || $state == activating ]]; then
    echo "Stopping the tray for a moment. It starts again afterwards." >&2
    trap 'systemctl start --no-block cargotray' EXIT
    systemctl stop cargotray
  fi
fi

set -a
# shellcheck source=systemd/service.env
source /usr/share/cargotray/service.env
set +a
# These stay root, because their file may be wherever the person asks.
if [[ $1 == export || $1 == backup || $1 == restore ]]; then
  status=0
  "$PROGRAM" "$@" || status=$?
  find "$CARGOTRAY_DATA" ! -user cargotray -exec chown --no-dereference cargotray: {} +
  exit "$status"
fi
cd "$CARGOTRAY_DATA"
HOME=$CARGOTRAY_DATA setpriv --reuid cargotray --regid cargotray --init-groups \
  --inh-caps +net_bind_service --ambient-caps +net_bind_service "$PROGRAM" "$@"
