#!/bin/bash
# Removes Cargo Tray: sudo cargotray-uninstall [--purge]
# Games and settings stay unless --purge is given. Packages from apt always stay.
set -euo pipefail

fail() {
  echo "cargotray-uninstall: $*" >&2
  exit 1
}

[[ $* == "" || $* == --purge ]] || fail "its only option is --purge, which also deletes the games and settings."
[[ $EUID -eq 0 ]] || fail "it must run as root. Run: sudo $0 $*"

if [[ -f /etc/systemd/system/cargotray.service ]]; then
  [[ ! -d /run/systemd/system ]] || systemctl stop cargotray
  systemctl disable --quiet cargotray
fi
if [[ -f /etc/systemd/system/cargotray-hotspot.timer ]]; then
  [[ ! -d /run/systemd/system ]] || systemctl stop cargotray-hotspot.timer
  systemctl disable --quiet cargotray-hotspot.timer
fi
rm -rf /opt/cargotray /opt/cargotray.previous
rm -f /etc/systemd/system/cargotray.service /etc/avahi/services/cargotray.service \
  /etc/systemd/system/cargotray-hotspot.{service,timer} /etc/systemd/journald.conf.d/90-cargotray.conf \
  /etc/polkit-1/rules.d/50-cargotray.rules /usr/local/bin/cargotray \
  /usr/local/sbin/cargotray-hotspot /usr/local/sbin/cargotray-uninstall
[[ ! -d /run/systemd/system ]] || { systemctl daemon-reload && systemctl reset-failed 'cargotray*'; }

if [[ $* == --purge ]]; then
  rm -rf /var/lib/cargotray /etc/cargotray.toml /etc/cargotray-hotspot.password
  ! id cargotray &>/dev/null || userdel cargotray
  ! getent group cargotray >/dev/null || groupdel cargotray
  echo "Cargo Tray is removed, with its games and settings."
else
  echo "Cargo Tray is removed. Its games are still in /var/lib/cargotray and its settings in /etc/cargotray.toml."
fi

# Last, because it cuts off anyone who is logged in through it.
if nmcli connection show cargotray-hotspot &>/dev/null; then
  nmcli connection delete cargotray-hotspot
fi
