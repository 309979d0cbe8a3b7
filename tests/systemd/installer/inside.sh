#!/bin/bash
# The life of the package: install, play, upgrade, remove, purge, take over from the script. Started by run.sh.
set -Eeuo pipefail
trap 'echo "FAILED at line $LINENO: $BASH_COMMAND" >&2' ERR

[[ -e /throwaway ]] || {
  echo "This changes the system it runs on. Start it through run.sh." >&2
  exit 1
}
PROJECT=/srv/project
SETTINGS=/etc/cargotray.toml
ANNOUNCEMENT=/etc/avahi/services/cargotray.service
PASSWORD=/etc/cargotray-hotspot.password
LATER=(lintian python3-pip python3-setuptools python3-waitress python3-wheel) # all but the first for the released script

step() { echo "--- $* (at $SECONDS s)"; }
# Nobody answers, so dpkg fails at a question about a file. One from ucf would show in the output.
apt_get() {
  DEBIAN_FRONTEND=teletype apt-get -qq -o Dpkg::Use-Pty=0 --no-install-recommends "$@" </dev/null >/tmp/output 2>&1 &&
    ! grep -i 'what do you want to do' /tmp/output && return
  tail -n 40 /tmp/output
  return 1
}

if [[ ${1-} != offline ]]; then
  step "Where apt knows the Pi's libraries, it takes them by default"
  printf 'Package: %s\nVersion: 1\nArchitecture: all\nFilename: none.deb\nSize: 1\n\n' python3-{lgpio,picamera2} >/tmp/Packages
  apt-get --simulate -o APT::Install-Recommends=true --with-source /tmp/Packages install "$PROJECT/first.deb" >/tmp/output
  [[ $(grep -cE '^Inst python3-(lgpio|picamera2) ' /tmp/output) == 2 ]]

  step "It installs without them, with nothing but what it depends on"
  apt_get install "$PROJECT/first.deb"
  apt_get --download-only install "${LATER[@]}"
  # The rest has a network of its own with nothing but loopback, so port 80 is reachable from nowhere else.
  exec unshare --net env SECONDS=$SECONDS "$0" offline
fi
ip link set lo up

# As in systemd, a unit in /etc hides the package's.
unit() { find /{etc,usr/lib}/systemd/system -maxdepth 1 -name cargotray.service -print -quit; }
unit_value() { sed -n "s/^$1=//p" "$(unit)"; }
absent() { for path; do [[ ! -e $path && ! -L $path ]]; done; }
post() { curl -fsS -H 'Content-Type: application/json' -d "$2" "http://127.0.0.1:$PORT/api/$1" >/dev/null; }
state() { curl -fsS "http://127.0.0.1:$PORT/api/state"; }
red_total() { state | python3 -c 'import json, sys; print(json.load(sys.stdin)["players"][0]["total"])'; }
is() { [[ $(systemctl is-enabled "$2" || true) == "$1" ]]; }
stand_in() { printf '#!/bin/bash\necho "$*" >>/tmp/%s\n%s\n' "$1" "$2" | install /dev/stdin "/usr/bin/$1"; }

# Does what systemd would, from the installed unit's own lines, and waits for READY=1 and two WATCHDOG=1.
start_service() {
  local user command environment
  user=$(unit_value User)
  read -ra command <<<"$(unit_value ExecStart)"
  mapfile -t environment < <(grep -v '^#' "$(unit_value EnvironmentFile)")
  install -d -o "$user" "/run/$(unit_value RuntimeDirectory)"
  exec {LISTENER}< <(python3 "$PROJECT/tests/systemd/installer/listen.py" cargotray-notify)
  read -r -u "$LISTENER"
  env -C "$(unit_value WorkingDirectory)" "${environment[@]}" NOTIFY_SOCKET=@cargotray-notify WATCHDOG_USEC=4000000 \
    setpriv --reuid "$user" --regid "$(unit_value Group)" --groups "$(unit_value SupplementaryGroups | tr ' ' ,)" \
    --no-new-privs --inh-caps +net_bind_service --ambient-caps +net_bind_service "${command[@]}" >/dev/null &
  SERVICE=$!
  read -r -u "$LISTENER"
  [[ $REPLY == "ready and alive" ]]
  [[ $(stat -c %U "/proc/$SERVICE/task") == cargotray ]]
}

stop_service() {
  kill "$SERVICE"
  wait "$SERVICE"
  read -r -u "$LISTENER"
  [[ $REPLY == stopping ]]
}

play_a_turn() {
  post game '{"players": ["Red", "Blue"]}'
  post throw '{"faces": [6, 5, 4, 3, 4]}'
  post stand '{}'
  [[ $(red_total) == 7 ]]
}

step "The units are valid and enabled, and the program is private"
systemd-analyze verify --recursive-errors=no /usr/lib/systemd/system/cargotray{.service,-hotspot.service,-hotspot.timer}
is enabled cargotray
is enabled cargotray-hotspot.timer
[[ $(cargotray --version) == *" $(dpkg-query -W -f '${Version}' cargotray)" ]]
python3 -c 'import importlib.util; assert not any(map(importlib.util.find_spec, ["device", "vision", "web"]))'
PYTHONPATH=/usr/share/cargotray python3 -c 'import av, luma.oled.device, paho.mqtt.client, smbus2, trustme'
[[ $(stat -c '%U %G %a' $SETTINGS) == "root cargotray 640" ]]
grep -q '<port>80</port>' $ANNOUNCEMENT

step "The service's own command line serves a game on port 80"
PORT=80
start_service
curl -fsS http://127.0.0.1/ | grep -i '<html' >/dev/null
play_a_turn
cargotray code
cargotray export | grep Red >/dev/null
stop_service
cargotray backup --output /root/backup.zip
cargotray restore /root/backup.zip
[[ -z $(find /var/lib/cargotray ! -user cargotray) ]]

step "The doctor finds nothing wrong"
cargotray doctor

step "An upgrade with no network keeps the game and the settings, and switches I2C on with a stand-in for raspi-config"
printf '[server]\r\nport = 8080\r\n[camera]\r\nsource = "none"\r\n' | tee /tmp/settings >$SETTINGS
stand_in raspi-config 'echo 1'
apt_get install "$PROJECT/next.deb"
grep -qx 'nonint do_i2c 0' /tmp/raspi-config
cmp $SETTINGS /tmp/settings
grep -q 'the next version' $SETTINGS.ucf-dist
grep -q '<port>8080</port>' $ANNOUNCEMENT
PORT=8080
start_service
curl -fsS http://127.0.0.1:8080/static/js/main.js | grep 'the next version' >/dev/null
[[ $(red_total) == 7 ]]
stop_service

step "A mistake in the settings is named, and does not hold up apt"
echo 'mains_hz = 55' >>$SETTINGS
dpkg-reconfigure cargotray 2>/tmp/errors
grep camera.mains_hz /tmp/errors
cp /tmp/settings $SETTINGS

step "Removing closes the hotspot, with a stand-in for nmcli, and keeps the game for the next installation"
stand_in nmcli ''
apt_get remove cargotray
grep -qx 'connection delete cargotray-hotspot' /tmp/nmcli
rm /usr/bin/nmcli /tmp/nmcli
absent /usr/share/cargotray /usr/bin/cargotray /usr/lib/systemd/system/cargotray.service $ANNOUNCEMENT
apt_get install "$PROJECT/first.deb"
is enabled cargotray
start_service
[[ $(red_total) == 7 ]]
stop_service

step "Purging leaves nothing"
echo 'an old password' >$PASSWORD
apt_get purge cargotray
[[ -z $(find /etc /opt /usr /var/lib -iname '*cargotray*') ]]
if getent passwd cargotray || getent group cargotray; then false; fi

step "The released script installs a tray, which is played on"
apt_get install "${LATER[@]}"
"$PROJECT/released/systemd/install.sh"
cp /tmp/settings $SETTINGS
echo 'the old password' | install -m 640 -g cargotray /dev/stdin $PASSWORD
systemctl disable --quiet cargotray-hotspot.timer
start_service
play_a_turn
stop_service

step "The package takes it over, with its game, its settings, its hotspot's password and its timer switched off"
stand_in nmcli 'case $* in "radio wifi") echo enabled ;; *status) echo wifi:connected ;; *) exit 10 ;; esac'
apt_get install "$PROJECT/first.deb"
grep -q 'Password: the old password' /tmp/output
if grep delete /tmp/nmcli; then false; fi
[[ $(runuser -u cargotray cat $PASSWORD) == 'the old password' ]]
cmp $SETTINGS /tmp/settings
grep -q '<port>8080</port>' $ANNOUNCEMENT
[[ -z $(find /opt /usr/local /etc/polkit-1 /etc/systemd ! -type l -iname '*cargotray*') ]]
[[ $(readlink -e /etc/systemd/system/multi-user.target.wants/cargotray.service) == /usr/lib/* ]]
is disabled cargotray-hotspot.timer
start_service
[[ $(red_total) == 7 ]]
stop_service

step "lintian finds no error"
lintian --allow-root --fail-on error "$PROJECT/first.deb"

echo "The package passed on Debian $(cat /etc/debian_version), in $SECONDS s."
