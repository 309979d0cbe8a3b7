"""The unit, the scripts and the messages to systemd. The package is installed by installer/run.sh."""

import io
import os
import re
import socket
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

import pytest
import segno

from device.host.process import Notifier

ROOT = Path(__file__).parents[2]
UNIT = (ROOT / "systemd/cargotray.service").read_text()

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="systemd is Linux's")


@pytest.fixture(params=["path", "abstract"])
def systemd(request, monkeypatch):
    """A real socket of either kind. Gives its name, and a function that empties it."""
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
        name = f"{folder}/notify" if request.param == "path" else f"@{folder}"
        channel.bind(name.replace("@", "\0"))
        monkeypatch.setenv("NOTIFY_SOCKET", name)

        def heard():
            channel.sendto(b"end", channel.getsockname())
            return [message.decode() for message in iter(lambda: channel.recv(100), b"end")]

        yield name, heard


def test_systemd_hears_ready_a_beat_in_each_quarter_of_the_timeout_and_stopping(systemd, clock):
    name, heard = systemd
    notifier = Notifier({"NOTIFY_SOCKET": name, "WATCHDOG_USEC": "30000000"}, clock)
    notifier.ready()
    for _ in range(60):
        notifier.beat()
        clock.sleep(0.5)
    notifier.stopping()
    assert heard() == ["READY=1", *["WATCHDOG=1"] * 4, "STOPPING=1"]


@pytest.mark.parametrize("watchdog", [{}, {"WATCHDOG_USEC": "30000000", "WATCHDOG_PID": "0"}])
def test_no_beats_are_sent_unless_this_process_is_watched(systemd, watchdog):
    name, heard = systemd
    Notifier({"NOTIFY_SOCKET": name, **watchdog}).beat()
    assert heard() == []


@pytest.mark.parametrize(("name", "is_supervised"), [("", False), ("gone", True)])
def test_no_socket_or_one_that_has_gone_does_no_harm(tmp_path, monkeypatch, name, is_supervised):
    monkeypatch.setenv("NOTIFY_SOCKET", name and str(tmp_path / name))
    notifier = Notifier()
    notifier.ready()
    assert notifier.supervised == is_supervised


def test_shellcheck_passes(program):
    patterns = ("systemd/*.sh", "scripts/*.sh", "hardware/*.sh", "tests/**/*.sh", ".ci/run", "debian/p*")
    scripts = [path for pattern in patterns for path in ROOT.glob(pattern)]
    result = subprocess.run([program("shellcheck"), "-x", *scripts], cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


@pytest.mark.parametrize(
    ("unit", "is_valid"), [(UNIT, True), (UNIT.replace("WatchdogSec", "WatchDog"), False)], ids=[0, 1]
)
def test_systemd_accepts_the_unit_and_would_notice_a_misspelling(program, tmp_path, unit, is_valid):
    path = tmp_path / "cargotray.service"
    path.write_text(unit.replace("/usr/share/cargotray/cargotray", sys.executable))
    command = [program("systemd-analyze"), "verify", "--recursive-errors=no", path]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode == 0) == is_valid, result.stderr


def test_the_package_depends_on_every_library():
    wanted = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    packages = {"python3-" + name.partition(">")[0].removesuffix("-python-headless") for name in wanted}
    packages = {name.replace("pillow", "pil") for name in packages}
    depends = re.search(r"^Depends:\n((?: .*\n)+)", (ROOT / "debian/control").read_text(), re.MULTILINE)[1]
    assert packages <= set(depends.replace(",", " ").split())


FAKE_NMCLI = """#!/bin/bash
printf '%s|' "$@" >>"$CALLS"; echo >>"$CALLS"
case "$*" in
  "radio wifi") echo "${RADIO-enabled}" ;;
  *"device status") # Each call takes the next of the states, and the last stays.
    IFS=, read -ra states <<<"${WIFI-}"
    turn=$(grep -c 'device|status' "$CALLS")
    echo ethernet:connected; echo wifi-p2p:disconnected
    [[ -z ${WIFI-} ]] || echo "wifi:${states[turn - 1]:-${states[-1]}}" ;;
  *GENERAL.STATE*) [[ -n ${HOTSPOT-} ]] && printf '%s\\nactivated\\n' "$HOTSPOT" ;;
  *AUTOCONNECT*) echo "802-11-wireless:${HOME_WIFI-yes}" ;;
  --show-secrets*) echo "$SAVED" ;;
  "connection show"*) [[ -n ${SAVED-} ]] ;;
  "connection up"*) exit "${UP-0}" ;;
esac
"""


@pytest.fixture
def hotspot(tmp_path):
    """Runs the script with stand-ins for nmcli and id. Gives its result and the changes it asked for."""
    others = {"id": "echo 0", "sleep": "", "systemctl": "", "iw": 'printf %s "${STATIONS-}"'}
    for name, text in {"nmcli": FAKE_NMCLI, **{name: f"#!/bin/bash\n{text}" for name, text in others.items()}}.items():
        (tmp_path / name).write_text(text)
        (tmp_path / name).chmod(0o755)
    (calls := tmp_path / "calls").touch()

    def hotspot(*arguments, **environ):
        environ |= {"PATH": f"{tmp_path}:{os.environ['PATH']}", "CALLS": str(calls)}
        environ |= {"CARGOTRAY_HOTSPOT_PASSWORD_FILE": str(tmp_path / "password"), "CARGOTRAY_PYTHON": sys.executable}
        result = subprocess.run([ROOT / "systemd/hotspot.sh", *arguments], env=environ, capture_output=True, text=True)
        asked = [line.split("|")[:-1] for line in calls.read_text().splitlines()]
        return result, {call[1]: call for call in asked if call[0] == "connection" and call[1] != "show"}

    return hotspot


def test_the_hotspot_makes_up_a_password_and_starts_at_boot_once_it_has_worked(hotspot):
    result, changes = hotspot("on")
    assert list(changes) == ["add", "up", "modify"]
    assert len(changes["add"][-1]) == 12
    assert f"password: {changes['add'][-1]}\n" in result.stdout


@pytest.mark.parametrize(("given", "used"), [([], "the old one"), (["$(reboot); 'x'"], "$(reboot); 'x'")])
def test_the_hotspot_keeps_its_password_unless_given_another(hotspot, given, used):
    _, changes = hotspot("on", *given, SAVED="the old one")
    assert list(changes) == ["delete", "add", "up", "modify"]
    assert changes["add"][-1] == used


@pytest.mark.parametrize(
    ("arguments", "environ", "message", "changes"),
    [
        (["on", "short"], {}, "8 to 63", []),
        (["on"], {"RADIO": "disabled"}, "Set your country", []),
        (["on"], {"UP": "4"}, "goes back to its usual Wi-Fi", ["add", "up", "delete"]),
        ([], {}, "Run: sudo cargotray-hotspot on", []),
    ],
)
def test_a_hotspot_that_cannot_work_leaves_the_wifi_as_it_was(hotspot, arguments, environ, message, changes):
    result, made = hotspot(*arguments, **environ)
    assert (result.returncode, list(made)) == (1, changes)
    assert message in result.stderr


def test_switching_the_hotspot_off_deletes_it(hotspot):
    result, changes = hotspot("off", SAVED="the old one")
    assert (result.returncode, list(changes)) == (0, ["delete"])


@pytest.mark.parametrize(
    ("wifi", "changes"),
    [
        ("disconnected", ["add", "up"]),
        ("connecting (configuring),disconnected", ["add", "up"]),
        ("connected", []),
        ("connecting (getting IP configuration),connected", []),
        ("unmanaged", []),
        ("", []),
    ],
)
def test_the_hotspot_opens_by_itself_only_when_no_wifi_is_in_use(hotspot, wifi, changes):
    result, made = hotspot("auto", WIFI=wifi)
    assert (result.returncode, list(made)) == (0, changes)


@pytest.mark.parametrize(
    ("environ", "changes"),
    [
        ({"WIFI": "connecting,connected"}, ["delete"]),
        ({"WIFI": "disconnected"}, ["delete", "add", "up"]),
        ({"STATIONS": "Station 02:00:00:00:00:01"}, []),
        ({"HOTSPOT": "yes"}, []),
        ({"HOME_WIFI": "no"}, []),
    ],
    ids=["the router is back", "it is not", "a tablet is on the hotspot", "it was switched on", "no other is known"],
)
def test_a_hotspot_that_nobody_uses_tries_the_home_network_again(hotspot, environ, changes):
    result, made = hotspot("auto", **{"HOTSPOT": "no", "WIFI": "connected"} | environ)
    assert (result.returncode, list(made)) == (0, changes)


@pytest.mark.parametrize("environ", [{"RADIO": "disabled", "WIFI": "unavailable"}, {}])
def test_no_card_promises_a_hotspot_that_cannot_open(hotspot, environ):
    card, _ = hotspot("card", **environ)
    assert (card.returncode, "cannot open" in card.stdout, "Password" in card.stdout) == (0, True, False)


def test_the_card_gives_the_password_that_the_hotspot_later_uses_and_the_log_does_not(hotspot, tmp_path):
    card, changes = hotspot("card", WIFI="disconnected")
    assert (card.returncode, changes) == (0, {})
    result, changes = hotspot("auto", WIFI="disconnected")
    password = changes["add"][-1]
    assert f"Password: {password}\n" in card.stdout
    assert password not in result.stdout
    assert (tmp_path / "password").stat().st_mode & 0o077 == 0
    code = io.StringIO()
    segno.make_qr(f"WIFI:T:WPA;S:Cargo Tray;P:{password};;").terminal(code, compact=True, border=2)
    assert code.getvalue() in card.stdout
