#!/bin/bash
# Installed as /usr/local/bin/cargotray. The commands that concern the installed tray get the service's settings
# and games, and doctor and code also run as its user. The others run as whoever typed them.
set -euo pipefail

PROGRAM=/opt/cargotray/bin/cargotray

case "${1-}" in
  doctor | code | export) ;;
  *) exec "$PROGRAM" "$@" ;;
esac

if [[ $EUID -ne 0 ]]; then
  echo "cargotray: this needs the tray's own data. Run: sudo cargotray $*" >&2
  exit 1
fi

if [[ $1 == doctor && -d /run/systemd/system ]]; then
  state=$(systemctl is-active cargotray || true)
  if [[ $state == active || $state == activating ]]; then
    echo "Stopping the tray to free its camera and pins. It resumes afterwards." >&2
    trap 'systemctl start --no-block cargotray' EXIT
    systemctl stop cargotray
  fi
fi

set -a
# shellcheck source=systemd/service.env
source /opt/cargotray/service.env
set +a
# Exporting only reads the games, and may write its file wherever the person asks.
[[ $1 != export ]] || exec "$PROGRAM" "$@"
cd "$CARGOTRAY_DATA"
HOME=$CARGOTRAY_DATA setpriv --reuid cargotray --regid cargotray --init-groups \
  --inh-caps +net_bind_service --ambient-caps +net_bind_service "$PROGRAM" "$@"
