#!/bin/bash
# The life of the service under real systemd, over four boots. Started by run.sh.
# A run is slow, so it goes on after a failure.
set -Euo pipefail
exec 2>&1
trap 'echo "FAILED at line $LINENO: $BASH_COMMAND" | tee -a /root/failures; journalctl -n 40 -u cargotray -u board | grep -v █' ERR

[[ -e /throwaway ]] || {
  echo "This changes the system it runs on. Start it with: make test-service"
  exit 1
}
PROJECT=/root/project
STAND=5 UNDO=6 SHIP=17 CAPTAIN=27 CREW=22

step() { echo "--- $*"; }
absent() { for path; do [[ ! -e $path && ! -L $path ]] || return 1; done; }
refused() { if "$@"; then return 1; fi; }
post() { curl -fsS -H 'Content-Type: application/json' -d "$2" "http://127.0.0.1/api/$1" >/dev/null; }
holds() { curl -fs http://127.0.0.1/api/state | jq -e "$1" >/dev/null; }
property() { systemctl show --value --property "$1" cargotray; }
logged() { journalctl --quiet "${@:2}" --grep "$1" >/dev/null; }
line() { echo /sys/devices/platform/gpio-sim.0/gpiochip*/"sim_gpio$1"; }
is_lit() { [[ $(<"$(line "$1")/value") == 1 ]]; }
pull() { for pin in "${@:2}"; do echo "pull-$1" >"$(line "$pin")/pull"; done; }
press() { pull down "$1" && sleep "${2:-0.2}" && pull up "$1" && sleep 0.2; }
as_the_tray() { setpriv --reuid cargotray --regid cargotray --init-groups "$@"; }
in_the_sandbox() { nsenter --target "$(property MainPID)" --mount "$@"; }
has_restarted() { [[ ! $(property MainPID) =~ ^(0|$1)$ && $(property SubState) == running ]]; }
has_a_picture() { [[ $(i2cdump -y -r 0x40-0x5f 1 0x3c b | sed -n 's/^[45]0: \(.\{47\}\).*/\1/p') == *[1-9a-f]* ]]; }
lists_no_unit() { refused grep . < <(systemctl list-units --all --no-legend 'cargotray*'); }
cares() { curl -fs http://127.0.0.1/api/care | jq -e "$1" >/dev/null; }
has_the_game() { holds '.players[0].total == 7'; }

within() {
  local until=$((SECONDS + $1))
  until "${@:2}"; do
    ((SECONDS < until)) || return 1
    sleep 2
  done
}

apt_get() {
  DEBIAN_FRONTEND=noninteractive apt-get -qq -o Dpkg::Use-Pty=0 "$@" >/tmp/output 2>&1 || { cat /tmp/output && return 1; }
}

first_boot() {
  local process
  [[ $(systemctl is-active board) == active ]]
  lists_no_unit
  step "The package starts the service, and the page is on port 80, with no camera"
  apt_get install "$PROJECT/first.deb"
  grep -q 'The tray is running' /tmp/output
  [[ $(property ActiveState) == active && $(property NRestarts) == 0 ]]
  curl -fsS http://127.0.0.1/ | grep -i '<html' >/dev/null
  [[ $(systemctl is-active avahi-daemon) == active ]]

  step "Buttons and lights work through lgpio and the kernel's gpio-sim"
  post game '{"players": ["Red", "Blue"]}'
  post throw '{"faces": [6, 5, 4, 3, 4]}'
  within 5 is_lit $CREW
  is_lit $SHIP
  is_lit $CAPTAIN
  press $STAND
  within 5 has_the_game
  within 5 refused is_lit $CREW

  step "The display is written to, on the kernel's i2c-stub"
  within 15 has_a_picture

  step "The sandbox: its own user, one capability, and nowhere to write but its own folders"
  process=$(property MainPID)
  [[ $(stat -c %U "/proc/$process/task") == cargotray ]]
  grep -qP '^CapBnd:\t0+400$' "/proc/$process/status"
  grep -qP '^NoNewPrivs:\t1$' "/proc/$process/status"
  for folder in /etc /usr/share/cargotray /usr /var/lib /home; do
    refused in_the_sandbox touch "$folder/written" 2>/dev/null
  done
  refused in_the_sandbox test -e "$PROJECT"
  in_the_sandbox touch /tmp/private /var/lib/cargotray/written
  absent /tmp/private
  rm /var/lib/cargotray/written
  [[ $(as_the_tray busctl call org.freedesktop.login1 /org/freedesktop/login1 org.freedesktop.login1.Manager CanReboot) == *yes* ]]
  refused as_the_tray systemctl --no-ask-password stop avahi-daemon 2>/dev/null

  step "The watchdog restarts a tray that hangs, and the game goes on"
  kill -STOP "$process"
  within 120 has_restarted "$process"
  logged 'Watchdog timeout' -u cargotray
  has_the_game

  step "So does a crash"
  process=$(property MainPID)
  kill -KILL "$process"
  within 90 has_restarted "$process"
  has_the_game

  step "Holding both buttons shuts the machine down, through polkit"
  echo second_boot >/root/stage
  pull down $STAND $UNDO
  sleep 60
  false
}

second_boot() {
  local process
  step "It starts at boot with the game, and the log tells of a clean stop"
  within 90 has_the_game
  logged 'cargotray.service: Deactivated successfully' --boot=-1

  step "An upgrade runs the new version, with the same game and settings"
  printf '[camera]\nsource = "none"\n' >/etc/cargotray.toml
  process=$(property MainPID)
  apt_get install "$PROJECT/next.deb"
  has_restarted "$process"
  curl -fsS http://127.0.0.1/static/js/main.js | grep 'the next version' >/dev/null
  has_the_game
  grep -q '"none"' /etc/cargotray.toml
  [[ $(systemctl is-active cargotray-hotspot.timer) == active ]]

  step "The power is cut straight after a throw"
  echo third_boot >/root/stage
  sync
  post throw '{"faces": [6, 1, 1, 2, 2]}'
  echo o >/proc/sysrq-trigger
  sleep 60
  false
}

third_boot() {
  local process
  step "The throw is still there"
  within 90 has_the_game
  within 5 is_lit $SHIP
  holds '.turn.rolls_used == 1'

  step "The doctor stops the tray, finds that this is no Pi OS, and starts it again"
  process=$(property MainPID)
  refused cargotray doctor >/tmp/output 2>&1
  grep -q 'picamera2 cannot be loaded' /tmp/output
  grep -q '80 is free' /tmp/output
  within 90 has_restarted "$process"

  step "A USB camera, the kernel's vivid, gives pictures inside the sandbox"
  printf '[camera]\nsource = "usb:0"\n' >/etc/cargotray.toml
  systemctl restart cargotray
  within 30 holds '.tray.camera == "usb" and .tray.state != "no_camera"'

  step "The care screen gives a bug report and a backup, and restores it, inside the sandbox"
  process=$(property MainPID)
  curl -fsS -o /tmp/report.zip http://127.0.0.1/api/care/report
  python3 -m zipfile --list /tmp/report.zip | grep log.txt >/dev/null
  curl -fsS -o /tmp/backup.zip http://127.0.0.1/api/care/backup
  post game '{"players": ["Green", "Gold"]}'
  refused has_the_game
  post care/upload "$(base64 -w 0 /tmp/backup.zip |
    jq -R "{upload: \"it\", size: $(stat -c %s /tmp/backup.zip), offset: 0, data: .}")"
  post care/restore '{"upload": "it"}'
  within 90 cares .restore.done
  has_the_game

  step "It changes the camera, and systemd sees one process throughout"
  post care/camera '{"camera": "none"}'
  within 90 holds '.tray.camera == "none"'
  [[ $(property MainPID) == "$process" && $(property SubState) == running ]]

  step "It restarts the machine, through polkit"
  echo fourth_boot >/root/stage
  post care/restart '{}'
  sleep 60
  false
}

fourth_boot() {
  step "That was a restart with a clean stop, and the game and the camera are kept"
  logged 'System is rebooting' --boot=-1
  journalctl --boot=-1 -u cargotray -n 5 | grep 'Deactivated successfully' >/dev/null
  within 90 has_the_game
  holds '.tray.camera == "none"'

  step "Removing stops the tray and keeps the games, and purging leaves nothing"
  apt_get remove cargotray
  refused curl -fs http://127.0.0.1/
  [[ $(property LoadState) == not-found ]]
  refused systemctl --quiet is-active cargotray-hotspot.timer
  [[ -s /var/lib/cargotray/journal.sqlite3 ]]
  apt_get purge cargotray
  absent /usr/share/cargotray
  [[ -z $(find /etc /var/lib -iname '*cargotray*') ]]

  step "The package takes over a running tray that the released script installed, in the middle of a game"
  "$PROJECT/released/systemd/install.sh"
  post game '{"players": ["Red", "Blue"]}'
  post throw '{"faces": [6, 5, 4, 3, 4]}'
  post stand '{}'
  apt_get install "$PROJECT/first.deb"
  grep -q /usr/share/cargotray/cargotray "/proc/$(property MainPID)/cmdline"
  has_the_game
  [[ $(systemctl is-enabled cargotray cargotray-hotspot.timer) == $'enabled\nenabled' ]]
  absent /opt/cargotray /etc/systemd/system/cargotray.service

  [[ -e /root/failures ]] || echo "The service passed on Debian $(</etc/debian_version), Linux $(uname -r)."
}

"$(cat /root/stage 2>/dev/null || echo first_boot)"
systemctl poweroff
