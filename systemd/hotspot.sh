#!/bin/bash
# The tray's own Wi-Fi network, for a table that has none: sudo cargotray-hotspot on [PASSWORD] | off | card
# A timer runs `auto`, which opens it if no other Wi-Fi is in use, and tries the others again while nobody is on it.
set -euo pipefail

CONNECTION=cargotray-hotspot
NETWORK="Cargo Tray"
ADDRESS=http://10.42.0.1
PASSWORD_FILE=${CARGOTRAY_HOTSPOT_PASSWORD_FILE:-/etc/cargotray-hotspot.password}
PYTHON=${CARGOTRAY_PYTHON:-/usr/bin/python3}
JOINING_SECONDS=120
SCANNING_SECONDS=20
RADIO_OFF="Wi-Fi is off. Set your country under Localisation Options in: sudo raspi-config"
USAGE="Run: sudo cargotray-hotspot on [PASSWORD], or: sudo cargotray-hotspot off, or: sudo cargotray-hotspot card"

fail() {
  echo "cargotray-hotspot: $*" >&2
  exit 1
}
exists() { nmcli connection show "$CONNECTION" &>/dev/null; }
wifi_states() { LC_ALL=C nmcli --terse --fields TYPE,STATE device status | sed -n 's/^wifi://p'; }

# Without 0, 1, i, l and o, which are misread. Some 59 bits.
new_password() { head -c 1024 /dev/urandom | LC_ALL=C tr -dc 'a-hjkmnp-z2-9' | cut -c 1-12; }

# Sets PASSWORD: the one given, or else the one in use, or else a new one. It is kept, so that the card stays right.
choose_password() {
  PASSWORD=${1-}
  if [[ -z $PASSWORD ]] && exists; then
    PASSWORD=$(nmcli --show-secrets --escape no --get-values 802-11-wireless-security.psk connection show "$CONNECTION")
  fi
  [[ -n $PASSWORD || ! -s $PASSWORD_FILE ]] || PASSWORD=$(<"$PASSWORD_FILE")
  [[ -n $PASSWORD ]] || PASSWORD=$(new_password)
  local LC_ALL=C
  [[ $PASSWORD =~ ^[[:print:]]{8,63}$ ]] || fail "a Wi-Fi password has 8 to 63 letters, digits or ASCII signs."
  [[ -s $PASSWORD_FILE && $(<"$PASSWORD_FILE") == "$PASSWORD" ]] ||
    (umask 077 && printf '%s\n' "$PASSWORD" >"$PASSWORD_FILE")
  # The tray reads it, to show it on its display.
  if chgrp cargotray "$PASSWORD_FILE" 2>/dev/null; then chmod 640 "$PASSWORD_FILE"; fi
}

radio_is_on() { [[ $(LC_ALL=C nmcli radio wifi) == enabled ]]; }
check_radio() { radio_is_on || fail "$RADIO_OFF"; }

open_network() {
  ! exists || nmcli connection delete "$CONNECTION" >/dev/null
  # The priority makes it win over known networks at boot. Some Pi radios fail with protected management frames.
  nmcli connection add type wifi ifname wlan0 con-name "$CONNECTION" ssid "$NETWORK" \
    autoconnect no connection.autoconnect-priority 100 wifi.mode ap wifi.band bg ipv4.method shared \
    wifi-sec.key-mgmt wpa-psk wifi-sec.proto rsn wifi-sec.pairwise ccmp wifi-sec.group ccmp \
    wifi-sec.pmf disable wifi-sec.psk "$PASSWORD" >/dev/null
  if ! nmcli connection up "$CONNECTION" >/dev/null; then
    nmcli connection delete "$CONNECTION" >/dev/null
    fail "the hotspot did not start, so the tray goes back to its usual Wi-Fi."
  fi
}

switch_on() {
  check_radio
  choose_password "$1"
  echo "The tray now leaves its usual Wi-Fi, which ends any login made through it."
  echo "Join the network \"$NETWORK\" with the password: $PASSWORD"
  echo "Then open $ADDRESS"
  # The login may drop at any moment from here on, and the change must still be finished.
  trap '' HUP PIPE
  open_network
  # Only a hotspot that has worked is started at boot.
  nmcli connection modify "$CONNECTION" autoconnect yes
}

switch_off() {
  echo "The hotspot is off. The tray joins its usual Wi-Fi if that is in reach."
  systemctl stop cargotray-hotspot.timer 2>/dev/null || true
  ! exists || nmcli connection delete "$CONNECTION" >/dev/null
}

# Whether it opened by itself, nobody is on it, and there is another network to try.
may_try_home() {
  local setting stations
  setting=$(LC_ALL=C nmcli --get-values connection.autoconnect,GENERAL.STATE connection show "$CONNECTION" 2>/dev/null) &&
    [[ $setting == no*activated ]] &&
    stations=$(iw dev wlan0 station dump) && [[ -z $stations ]] &&
    LC_ALL=C nmcli --terse --fields TYPE,AUTOCONNECT connection show | grep -x '802-11-wireless:yes' >/dev/null
}

open_if_alone() {
  local waited states
  if may_try_home; then
    nmcli connection delete "$CONNECTION" >/dev/null
    sleep "$SCANNING_SECONDS"
  fi
  for ((waited = 0; waited < JOINING_SECONDS; waited += 2)); do
    states=$(wifi_states)
    [[ $states == *connecting* ]] || break
    sleep 2
  done
  if [[ -z $states ]] || grep -qE '^(connected|unmanaged)' <<<"$states"; then
    echo "No hotspot is opened: Wi-Fi is ${states:-not fitted}."
    return
  fi
  check_radio
  choose_password
  open_network
  echo "No known Wi-Fi is in reach, so the network \"$NETWORK\" is open."
}

print_card() {
  if ! radio_is_on; then
    echo "The tray cannot open a Wi-Fi network of its own. $RADIO_OFF. Then run: sudo cargotray-hotspot card"
    return
  fi
  if [[ -z $(wifi_states) ]]; then
    echo "The tray cannot open a Wi-Fi network of its own: no Wi-Fi is fitted."
    return
  fi
  choose_password
  echo "Away from its usual Wi-Fi, the tray opens its own. Photograph or print this card, and keep it with the tray."
  echo
  echo "    Network:  $NETWORK"
  echo "    Password: $PASSWORD"
  echo "    Page:     $ADDRESS"
  echo
  PYTHONIOENCODING=utf-8 NETWORK=$NETWORK PASSWORD=$PASSWORD "$PYTHON" -c 'import os, segno.helpers
segno.helpers.make_wifi(os.environ["NETWORK"], os.environ["PASSWORD"], "WPA").terminal(compact=True, border=2)'
}

[[ ${1-} == on && $# -le 2 || $* == off || $* == card || $* == auto ]] || fail "$USAGE"
[[ $(id -u) -eq 0 ]] || fail "it must run as root. $USAGE"
command -v nmcli >/dev/null || fail "it needs NetworkManager, which Raspberry Pi OS has from Bookworm on."
case $1 in
  on) switch_on "${2-}" ;;
  off) switch_off ;;
  card) print_card ;;
  auto) open_if_alone ;;
esac
