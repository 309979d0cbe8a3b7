#!/bin/bash
# Gives the tray a Wi-Fi network of its own, for a table that has none: sudo cargotray-hotspot on [PASSWORD] | off
set -euo pipefail

CONNECTION=cargotray-hotspot
NETWORK="Cargo Tray"
USAGE="Run: sudo cargotray-hotspot on [PASSWORD], or: sudo cargotray-hotspot off"

fail() {
  echo "cargotray-hotspot: $*" >&2
  exit 1
}
exists() { nmcli connection show "$CONNECTION" &>/dev/null; }

# Without 0, 1, i, l and o, which are misread. Some 59 bits.
new_password() { head -c 1024 /dev/urandom | LC_ALL=C tr -dc 'a-hjkmnp-z2-9' | cut -c 1-12; }

switch_on() {
  local password=${1-}
  if [[ -z $password ]] && exists; then
    password=$(nmcli --show-secrets --escape no --get-values 802-11-wireless-security.psk connection show "$CONNECTION")
  fi
  [[ -n $password ]] || password=$(new_password)
  local LC_ALL=C
  [[ $password =~ ^[[:print:]]{8,63}$ ]] || fail "a Wi-Fi password has 8 to 63 letters, digits or ASCII signs."
  [[ $(nmcli radio wifi) == enabled ]] ||
    fail "Wi-Fi is off. Set your country under Localisation Options in: sudo raspi-config"

  echo "The tray now leaves its usual Wi-Fi, which ends any login made through it."
  echo "Join the network \"$NETWORK\" with the password: $password"
  echo "Then open http://10.42.0.1"
  # The login may drop at any moment from here on, and the change must still be finished.
  trap '' HUP PIPE
  ! exists || nmcli connection delete "$CONNECTION" >/dev/null
  # The priority makes it win over known networks at boot. Some Pi radios fail with protected management frames.
  nmcli connection add type wifi ifname wlan0 con-name "$CONNECTION" ssid "$NETWORK" \
    autoconnect no connection.autoconnect-priority 100 wifi.mode ap wifi.band bg ipv4.method shared \
    wifi-sec.key-mgmt wpa-psk wifi-sec.proto rsn wifi-sec.pairwise ccmp wifi-sec.group ccmp \
    wifi-sec.pmf disable wifi-sec.psk "$password" >/dev/null
  if ! nmcli connection up "$CONNECTION" >/dev/null; then
    nmcli connection delete "$CONNECTION" >/dev/null
    fail "the hotspot did not start, so the tray goes back to its usual Wi-Fi."
  fi
  # Only a hotspot that has worked is started at boot.
  nmcli connection modify "$CONNECTION" autoconnect yes
}

switch_off() {
  echo "The hotspot is off. The tray joins its usual Wi-Fi if that is in reach."
  ! exists || nmcli connection delete "$CONNECTION" >/dev/null
}

[[ ${1-} == on && $# -le 2 || $* == off ]] || fail "$USAGE"
[[ $(id -u) -eq 0 ]] || fail "it must run as root. $USAGE"
command -v nmcli >/dev/null || fail "it needs NetworkManager, which Raspberry Pi OS has from Bookworm on."
if [[ $1 == on ]]; then
  switch_on "${2-}"
else
  switch_off
fi
