#!/bin/bash
# Installs or upgrades Cargo Tray as a service: sudo systemd/install.sh
# It can be run any number of times, and never touches games or settings that are already there.
set -euo pipefail
umask 022

HERE=$(dirname "$(readlink -f "$0")")
VENV=/opt/cargotray
SETTINGS=/etc/cargotray.toml
DATA=/var/lib/cargotray
DEVICE_GROUPS=(video gpio render)

# Everything comes from apt: picamera2 must match the system's libcamera, and a numpy from pip would break both.
PACKAGES=(
  python3-click python3-flask python3-gpiozero python3-numpy python3-opencv python3-platformdirs python3-segno
  python3-av python3-charset-normalizer python3-filelock python3-pil python3-sdnotify python3-voluptuous
  python3-tqdm python3-waitress python3-setuptools python3-venv python3-wheel avahi-daemon dnsmasq-base polkitd
)
MODULES=(click cv2 flask gpiozero numpy platformdirs segno tqdm waitress)
if grep -qsa '^Raspberry Pi' /proc/device-tree/model; then
  PACKAGES+=(python3-lgpio python3-picamera2)
  MODULES+=(lgpio picamera2)
fi

say() { echo "==> $*"; }
fail() {
  echo "install.sh: $*" >&2
  exit 1
}
systemd_is_running() { [[ -d /run/systemd/system ]]; }

check_system() {
  [[ $# -eq 0 ]] || fail "it takes no options. Run: sudo $0"
  [[ $EUID -eq 0 ]] || fail "it must run as root. Run: sudo $0"
  command -v apt-get >/dev/null || fail "it needs Raspberry Pi OS or Debian."
  local release
  release=$(cat /etc/debian_version)
  [[ ! $release =~ ^([0-9]|10|11)\. ]] || fail "it needs Bookworm (Debian 12) or newer, and this is Debian $release."
  [[ -f $HERE/../pyproject.toml ]] || fail "it must be run from a copy of the whole project."
}

install_packages() {
  local package missing=()
  for package in "${PACKAGES[@]}"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  # With nothing missing, an upgrade needs no network.
  [[ ${#missing[@]} -gt 0 ]] || return 0
  say "Installing system packages. The first time, that is about 500 MB."
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends -o DPkg::Lock::Timeout=600 "${missing[@]}"
}

# Built from a copy, so that root leaves nothing in the checkout, and before the old version is touched.
build_wheel() {
  say "Building Cargo Tray"
  mkdir "$WORK/source"
  cp -r "$HERE"/../{pyproject.toml,README.md,LICENSE,device,vision,web} "$WORK/source"
  /usr/bin/python3 -m venv --system-site-packages "$WORK/builder"
  "$WORK/builder/bin/pip" wheel --isolated --quiet --no-cache-dir --no-deps --no-index --no-build-isolation \
    --wheel-dir "$WORK" "$WORK/source"
}

create_user() {
  local group
  for group in "${DEVICE_GROUPS[@]}" cargotray; do
    groupadd --system --force "$group"
  done
  id cargotray &>/dev/null ||
    useradd --system --gid cargotray --home-dir "$DATA" --no-create-home --shell /usr/sbin/nologin cargotray
  for group in "${DEVICE_GROUPS[@]}"; do
    usermod --append --groups "$group" cargotray
  done
  install -d -m 750 "$DATA"
  chown -R cargotray: "$DATA"
}

install_program() {
  say "Installing it in $VENV"
  if systemd_is_running && [[ -f /etc/systemd/system/cargotray.service ]]; then
    systemctl stop cargotray
  fi
  /usr/bin/python3 -m venv --clear --system-site-packages "$VENV"
  # pip cannot see apt's OpenCV, and without --no-deps would put its own, and a newer numpy, in front of it.
  "$VENV/bin/pip" install --isolated --quiet --no-cache-dir --no-deps --no-index "$WORK"/cargotray-*.whl
  install -m 644 "$HERE/service.env" "$VENV/service.env"
  install -D -m 755 "$HERE/command.sh" /usr/local/bin/cargotray
  install -D -m 755 "$HERE/hotspot.sh" /usr/local/sbin/cargotray-hotspot
  install -D -m 755 "$HERE/uninstall.sh" /usr/local/sbin/cargotray-uninstall
  install -D -m 644 "$HERE/50-cargotray.rules" /etc/polkit-1/rules.d/50-cargotray.rules
  install -D -m 644 "$HERE/cargotray.service" /etc/systemd/system/cargotray.service
  [[ -e $SETTINGS ]] || install -m 644 "$HERE/../device/settings.toml" "$SETTINGS"
  systemctl enable --quiet cargotray
  if systemd_is_running; then
    systemctl daemon-reload
  fi
}

# Prints the port, having proved that the libraries load and that the settings are valid.
check_program() {
  CARGOTRAY_SERVICE=1 "$VENV/bin/python" - "$SETTINGS" "${MODULES[@]}" <<'PYTHON'
import importlib, sys
from device.settings import SettingsError, load_settings
for module in sys.argv[2:]:
    importlib.import_module(module)
try:
    print(load_settings(sys.argv[1]).port)
except SettingsError as error:
    sys.exit(str(error))
PYTHON
}

announce() {
  mkdir -p /etc/avahi/services
  sed "s|<port>80</port>|<port>$1</port>|" "$HERE/cargotray.avahi.xml" >/etc/avahi/services/cargotray.service
}

start() {
  local port=":$1" address
  if ! systemd_is_running; then
    say "Installed. systemd is not running, so the tray starts at the next boot."
    return
  fi
  systemctl restart cargotray || fail "the tray did not start. To see why, run: journalctl -u cargotray -n 20"
  [[ $port != :80 ]] || port=""
  say "The tray is running. On a tablet, open http://$(hostname).local$port"
  for address in $(hostname -I); do
    [[ $address == *:* ]] || echo "    or http://$address$port"
  done
  echo "    To check the camera and the wiring: sudo cargotray doctor"
}

check_system "$@"
WORK=$(mktemp -d)
trap 'rm -rf "$WORK"' EXIT
# lgpio writes in the working directory when it is imported.
cd "$WORK"
install_packages
build_wheel
create_user
install_program
PORT=$(check_program) || fail "the tray cannot start until that is mended. Then run this again."
announce "$PORT"
start "$PORT"
