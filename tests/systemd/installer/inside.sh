#!/bin/bash
# The life of an installation: install, play, upgrade, resume, uninstall, purge. Started by run.sh.
set -euo pipefail
trap 'echo "FAILED at line $LINENO: $BASH_COMMAND" >&2' ERR

[[ -e /throwaway ]] || {
  echo "This changes the system it runs on. Start it through run.sh." >&2
  exit 1
}
PROJECT=/root/project
UNIT=/etc/systemd/system/cargotray.service

if [[ ${1-} != offline ]]; then
  files_before=$(find "$PROJECT" | sort)
  "$PROJECT/systemd/install.sh"
  [[ $(find "$PROJECT" | sort) == "$files_before" ]]
  # The rest has a network of its own with nothing but loopback, so port 80 is reachable from nowhere else.
  exec unshare --net "$0" offline
fi
ip link set lo up

step() { echo "--- $*"; }
unit_value() { sed -n "s/^$1=//p" "$UNIT"; }
absent() { for path; do [[ ! -e $path && ! -L $path ]]; done; }
post() { curl -fsS -H 'Content-Type: application/json' -d "$2" "http://127.0.0.1:$PORT/api/$1" >/dev/null; }
state() { curl -fsS "http://127.0.0.1:$PORT/api/state"; }
red_total() { state | python3 -c 'import json, sys; print(json.load(sys.stdin)["players"][0]["total"])'; }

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

is_old_version() {
  [[ -e /opt/cargotray/the-old-version ]]
  absent /opt/cargotray.previous
  cmp "$UNIT" "$PROJECT/systemd/cargotray.service"
  start_service
  [[ $(red_total) == 7 ]]
  stop_service
}

step "The unit is valid and enabled"
systemd-analyze verify --recursive-errors=no "$UNIT" /etc/systemd/system/cargotray-hotspot.{service,timer}
[[ $(systemctl is-enabled cargotray-hotspot.timer) == enabled ]]
[[ $(systemctl is-enabled cargotray) == enabled ]]

step "The service's own command line serves a game on port 80"
PORT=80
start_service
curl -fsS http://127.0.0.1/ | grep -i '<html' >/dev/null
post game '{"players": ["Red", "Blue"]}'
post throw '{"faces": [6, 5, 4, 3, 4]}'
post stand '{}'
[[ $(red_total) == 7 ]]
cargotray code
cargotray export | grep Red >/dev/null
stop_service
cargotray export --output /root/games.csv
grep -q Red /root/games.csv
[[ -z $(find /var/lib/cargotray ! -user cargotray) ]]

step "The doctor finds nothing wrong"
cargotray doctor

step "An upgrade with no network keeps the game and the settings"
printf '[server]\r\nport = 8080\r\n[camera]\r\nsource = "none"\r\n' >/etc/cargotray.toml
"$PROJECT/systemd/install.sh"
grep -q '<port>8080</port>' /etc/avahi/services/cargotray.service
PORT=8080
start_service
[[ $(red_total) == 7 ]]
stop_service

step "A mistake in the settings stops an upgrade, and is named"
cp /etc/cargotray.toml /tmp/good.toml
echo 'mains_hz = 55' >>/etc/cargotray.toml
if "$PROJECT/systemd/install.sh" 2>/tmp/errors; then false; fi
grep camera.mains_hz /tmp/errors
cp /tmp/good.toml /etc/cargotray.toml

step "An upgrade that cannot load is taken back"
touch /opt/cargotray/the-old-version
cp -r "$PROJECT" /root/broken
echo 'raise ImportError("broken on purpose")' >/root/broken/device/appliance.py
echo '# broken on purpose' >>/root/broken/systemd/cargotray.service
if /root/broken/systemd/install.sh 2>/tmp/errors; then false; fi
grep 'the version before it is back' /tmp/errors
is_old_version

step "So is one that changes the games and then will not start, with a stand-in for systemctl"
mkdir -p /run/systemd/system
cat >/usr/local/sbin/systemctl <<'STAND_IN'
#!/bin/bash
echo "$*" >>/tmp/systemctl
[[ $1 == restart ]] || exit 0
find /var/lib/cargotray -type f -exec sh -c 'echo a newer format >"$1"' _ {} \;
exit 1
STAND_IN
chmod +x /usr/local/sbin/systemctl
if "$PROJECT/systemd/install.sh" 2>/tmp/errors; then false; fi
rm -r /run/systemd/system /usr/local/sbin/systemctl
grep 'did not start' /tmp/errors
[[ $(tail -n 1 /tmp/systemctl) == "start --no-block cargotray" ]]
is_old_version

step "Uninstalling keeps the game for the next installation"
cargotray-uninstall
absent /opt/cargotray "$UNIT" /etc/systemd/system/multi-user.target.wants/cargotray.service
"$PROJECT/systemd/install.sh"
start_service
[[ $(red_total) == 7 ]]
stop_service

step "Purging leaves nothing, and can be repeated"
cargotray-uninstall --purge
"$PROJECT/systemd/uninstall.sh" --purge
[[ -z $(find /etc /opt /usr/local /var/lib -iname '*cargotray*') ]]
if getent passwd cargotray || getent group cargotray; then false; fi

echo "The installer passed on Debian $(cat /etc/debian_version)."
