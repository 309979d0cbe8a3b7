#!/bin/bash
# Installs or upgrades Cargo Tray as a service: sudo systemd/install.sh
# It can be run any number of times, and never touches games or settings that are already there.
# The version before is kept until the new one is known to run, and is put back if it does not.
set -euo pipefail
umask 022

HERE=$(dirname "$(readlink -f "$0")")
VENV=/opt/cargotray
PREVIOUS=/opt/cargotray.previous
SETTINGS=/etc/cargotray.toml
DATA=/var/lib/cargotray
DEVICE_GROUPS=(video gpio i2c render)
SETTLE_SECONDS=5

# Where each file of this folder goes. Those that end in .sh are programs.
declare -A FILES=(
  [command.sh]=/usr/local/bin/cargotray
  [hotspot.sh]=/usr/local/sbin/cargotray-hotspot
  [uninstall.sh]=/usr/local/sbin/cargotray-uninstall
  [50-cargotray.rules]=/etc/polkit-1/rules.d/50-cargotray.rules
  [cargotray.service]=/etc/systemd/system/cargotray.service
  [cargotray-hotspot.service]=/etc/systemd/system/cargotray-hotspot.service
  [cargotray-hotspot.timer]=/etc/systemd/system/cargotray-hotspot.timer
  [cargotray.avahi.xml]=/etc/avahi/services/cargotray.service
  [journald.conf]=/etc/systemd/journald.conf.d/90-cargotray.conf
)

# Everything comes from apt: picamera2 must match the system's libcamera, and a numpy from pip would break both.
PACKAGES=(
  python3-click python3-flask python3-gpiozero python3-numpy python3-opencv python3-platformdirs python3-segno
  python3-av python3-charset-normalizer python3-filelock python3-paho-mqtt python3-pil python3-sdnotify
  python3-tqdm python3-voluptuous python3-cheroot python3-ifaddr python3-pip python3-setuptools python3-wheel
  python3-luma.oled python3-smbus2 avahi-daemon dnsmasq-base fonts-unifont i2c-tools iw polkitd
)
MODULES=(av charset_normalizer gpiozero luma.oled.device paho.mqtt.client PIL smbus2 tqdm device.commands.run)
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
  /usr/bin/python3 -m pip wheel --isolated --quiet --no-cache-dir --no-deps --no-index --no-build-isolation \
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

# For the optional display. This takes GPIO 2 and 3, so it is left alone where the settings give them to another part.
switch_i2c_on() {
  command -v raspi-config >/dev/null || return 0
  [[ $WANTS_I2C == True && $(raspi-config nonint get_i2c) != 0 ]] || return 0
  say "Switching I2C on, for the display"
  raspi-config nonint do_i2c 0 || say "That failed. The tray works without its display."
}

# A virtual environment only works at the path where it was made, so the old one steps aside for the new.
set_old_version_aside() {
  local path
  [[ -d $VENV ]] || return 0
  ! systemd_is_running || [[ ! -f ${FILES[cargotray.service]} ]] || systemctl stop cargotray
  rm -rf "$VENV/files"
  for path in "${FILES[@]}"; do
    mkdir -p "$VENV/files${path%/*}"
    [[ ! -e $path ]] || cp -a "$path" "$VENV/files$path"
  done
  mv "$VENV" "$PREVIOUS"
}

restore_old_version() {
  local path
  ! systemd_is_running || systemctl stop cargotray || true
  # A new version may have converted the games to a format that the old one cannot read.
  if [[ -f $WORK/games.tar ]]; then
    find "$DATA" -mindepth 1 -maxdepth 1 ! -name recordings -exec rm -rf {} +
    tar -C "$DATA" -xpf "$WORK/games.tar"
  fi
  for path in "${FILES[@]}"; do
    if [[ -e $PREVIOUS/files$path ]]; then
      cp -a "$PREVIOUS/files$path" "$path"
    else
      [[ $path != *.timer ]] || systemctl disable --quiet "${path##*/}" 2>/dev/null || true
      rm -f "$path"
    fi
  done
  rm -rf "$VENV"
  mv "$PREVIOUS" "$VENV"
  if systemd_is_running; then
    systemctl daemon-reload
    systemctl start --no-block cargotray
  fi
  echo "install.sh: the upgrade did not finish, so the version before it is back." >&2
}

# Renamed first, so that a power cut cannot leave half of it to be mistaken for a version to go back to.
forget_old_version() {
  [[ ! -d $PREVIOUS ]] || mv -T "$PREVIOUS" "$VENV/forgotten"
  rm -rf "$VENV/forgotten"
}

finish() {
  [[ ! -d $PREVIOUS ]] || restore_old_version
  rm -rf "$WORK"
}

install_program() {
  local name timer_is_new=
  say "Installing it in $VENV"
  /usr/bin/python3 -m venv --system-site-packages --without-pip "$VENV"
  # pip cannot see apt's OpenCV, and without --no-deps would put its own, and a newer numpy, in front of it.
  "$VENV/bin/python" -m pip install --isolated --quiet --no-cache-dir --no-deps --no-index --root-user-action ignore \
    "$WORK"/cargotray-*.whl
  install -m 644 "$HERE/service.env" "$VENV/service.env"
  [[ -e ${FILES[cargotray-hotspot.timer]} ]] || timer_is_new=yes
  for name in "${!FILES[@]}"; do
    install -D -m "$([[ $name == *.sh ]] && echo 755 || echo 644)" "$HERE/$name" "${FILES[$name]}"
  done
  [[ -e $SETTINGS ]] || install -m 640 -g cargotray "$HERE/../device/settings.toml" "$SETTINGS"
  # An owner who has disabled the automatic hotspot keeps it so.
  systemctl enable --quiet cargotray ${timer_is_new:+cargotray-hotspot.timer}
  if systemd_is_running; then
    systemctl daemon-reload
    systemctl try-restart systemd-journald
  fi
}

# Prints the port and whether a display may be used, having proved that the libraries load and that the settings are valid.
check_program() {
  CARGOTRAY_SERVICE=1 "$VENV/bin/python" - "$SETTINGS" "${MODULES[@]}" <<'PYTHON'
import importlib, sys
from device.settings import SettingsError, load_settings
for module in sys.argv[2:]:
    importlib.import_module(module)
try:
    settings = load_settings(sys.argv[1])
except SettingsError as error:
    sys.exit(str(error))
print(settings.port, settings.has_display)
PYTHON
}

start() {
  local process
  sed -i "s|<port>80</port>|<port>$PORT</port>|" "${FILES[cargotray.avahi.xml]}"
  systemd_is_running || return 0
  if [[ -d $PREVIOUS ]]; then
    tar -C "$DATA" -cf "$WORK/games.part" --exclude ./recordings .
    mv "$WORK/games.part" "$WORK/games.tar"
  fi
  systemctl restart cargotray || fail "the tray did not start. To see why, run: journalctl -u cargotray -n 40"
  process=$(systemctl show --value --property MainPID cargotray)
  sleep "$SETTLE_SECONDS"
  [[ $process != 0 && $(systemctl show --value --property MainPID cargotray) == "$process" ]] ||
    fail "the tray started and then stopped. To see why, run: journalctl -u cargotray -n 40"
}

say_where() {
  local port=":$PORT" address
  ! command -v nmcli >/dev/null || "${FILES[hotspot.sh]}" card
  if ! systemd_is_running; then
    say "Installed. systemd is not running, so the tray starts at the next boot."
    return
  fi
  [[ $port != :80 ]] || port=""
  say "The tray is running. On a tablet, open http://$(hostname).local$port"
  for address in $(hostname -I); do
    [[ $address == *:* ]] || echo "    or http://$address$port"
  done
  echo "    To check the camera and the wiring: sudo cargotray doctor"
}

check_system "$@"
WORK=$(mktemp -d)
trap finish EXIT
# lgpio writes in the working directory when it is imported.
cd "$WORK"
# Left by an upgrade that lost its power.
[[ ! -d $PREVIOUS ]] || restore_old_version
install_packages
build_wheel
create_user
set_old_version_aside
install_program
CHECKED=$(check_program) || fail "the tray cannot start until that is corrected. Then run this again."
read -r PORT WANTS_I2C <<<"$CHECKED"
switch_i2c_on
start
forget_old_version
say_where
