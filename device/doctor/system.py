"""Checks of the computer: libraries, groups, disk, port, heat and power."""

import errno
import importlib
import importlib.metadata
import os
import platform
import re
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

from device.doctor.finding import Finding, Grade
from device.host.pi import pi_model

OLDEST_VERSIONS = {"numpy": (1, 24), "cv2": (4, 6), "flask": (2, 2), "cheroot": (9, 0), "gpiozero": (1, 6)}
OLDEST_PI_VERSIONS = {"gpiozero": (2, 0), "picamera2": (0, 3, 20)}
"""The first that know lgpio on a Pi 5, and that can cancel a stalled capture."""
DEVICE_GROUPS = ("video", "gpio")
FULL_MEGABYTES = 10
LOW_MEGABYTES = 300
_TRIAL_BYTES = 8192
THERMOMETER = Path("/sys/class/thermal/thermal_zone0/temp")
HOT_DEGREES = 80
"""A Pi slows itself down from here."""
ASK_FIRMWARE = ("vcgencmd", "get_throttled")
LOW_VOLTAGE_NOW, LOW_VOLTAGE_SINCE_START = 1 << 0, 1 << 16
FIRMWARE_SECONDS = 2
NOT_A_PI = "This is measured only on a Raspberry Pi."


def check_versions() -> Finding:
    on_pi = pi_model()
    cure = (
        "Run: sudo apt update && sudo apt full-upgrade && sudo apt install python3-picamera2 python3-lgpio. "
        "Install nothing with pip."
        if on_pi
        else "Install Cargo Tray again in a new virtual environment."
    )
    found = [on_pi or platform.system(), f"Python {platform.python_version()}"]
    for name, oldest in (OLDEST_VERSIONS | (OLDEST_PI_VERSIONS if on_pi else {})).items():
        try:
            version = _version(name)
        except Exception as error:  # A library built for another numpy can raise anything.
            return Finding("versions", Grade.FAILED, f"{name} cannot be loaded: {error}", cure)
        if tuple(int(part) for part in re.findall(r"\d+", version)) < oldest:
            return Finding("versions", Grade.FAILED, f"{name} {version} is too old.", cure)
        found.append(f"{'OpenCV' if name == 'cv2' else name} {version}")
    return Finding("versions", Grade.OK, ", ".join(found))


def _version(name: str) -> str:
    module = importlib.import_module(name)
    # apt's OpenCV has no package metadata.
    return str(module.__version__) if name == "cv2" else importlib.metadata.version(name)


def check_groups() -> Finding:
    if not pi_model():
        return Finding("groups", Grade.SKIPPED, "This is not a Raspberry Pi.")
    import grp  # Windows has neither of these.
    import pwd

    user = pwd.getpwuid(os.getuid()).pw_name
    held = {group.gr_name for group in grp.getgrall() if group.gr_gid in (os.getgid(), *os.getgroups())}
    lacking = [group for group in DEVICE_GROUPS if group not in held]
    if lacking and os.getuid() != 0:
        cure = f"Run: sudo usermod -aG {','.join(lacking)} {user}, and log in again."
        return Finding("groups", Grade.FAILED, f"{user} is not in {' or '.join(lacking)}.", cure)
    return Finding("groups", Grade.OK, f"{user} may use the camera and the pins")


def check_disk(data: Path) -> Finding:
    try:
        # The tray makes its folder when it first runs.
        folder = next(path for path in (data.absolute(), *data.absolute().parents) if path.exists())
        free = shutil.disk_usage(folder).free // 1_000_000
        if free >= FULL_MEGABYTES:
            with tempfile.TemporaryFile(dir=folder) as trial:
                trial.write(bytes(_TRIAL_BYTES))
                trial.flush()
                os.fsync(trial.fileno())
            for journal in data.glob("journal.sqlite3*"):
                if not os.access(journal, os.W_OK):  # opening it would drop SQLite's locks
                    raise PermissionError(errno.EACCES, f"{journal.name} is read-only")
    except OSError as error:
        cure = "Give the folder to this user, or choose another with --data. A card that turns read-only is worn out."
        return Finding("disk", Grade.FAILED, f"{data} cannot be written to: {error.strerror}.", cure)
    text = f"{free:,} MB free for {data}"
    if free >= LOW_MEGABYTES:
        return Finding("disk", Grade.OK, text)
    grade = Grade.FAILED if free < FULL_MEGABYTES else Grade.WARNING
    return Finding("disk", grade, text, "Make room. On a Pi, try: sudo apt clean; sudo journalctl --vacuum-size=20M")


def check_port(host: str, port: int) -> Finding:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        cures = {
            errno.EADDRINUSE: "If the tray is running, that is why. Otherwise stop the other program, which "
            "sudo ss -ltnp names, or set another port under [server].",
            errno.EACCES: "Only the installed service may use a port below 1024. Set a higher one under [server].",
        }
        cure = cures.get(error.errno or 0, "Set host under [server] to 0.0.0.0, or to an address of this computer.")
        reason = (error.strerror or str(error)).partition(" (")[0]
        return Finding("port", Grade.FAILED, f"Port {port} on {host} cannot be used: {reason}.", cure)
    return Finding("port", Grade.OK, f"{port} is free on {host}")


def check_temperature() -> Finding:
    if not pi_model():
        return Finding("heat", Grade.SKIPPED, NOT_A_PI)
    try:
        degrees = round(int(THERMOMETER.read_text()) / 1000)
    except (OSError, ValueError):
        return Finding("heat", Grade.SKIPPED, "The temperature cannot be read.")
    if degrees >= HOT_DEGREES:
        text = f"The temperature is {degrees} °C, so the Pi is slowing down."
        return Finding("heat", Grade.WARNING, text, "Uncover it, keep it out of the sun, or fit a heat sink.")
    return Finding("heat", Grade.OK, f"The temperature is {degrees} °C.")


def check_power() -> Finding:
    if not pi_model():
        return Finding("power", Grade.SKIPPED, NOT_A_PI)
    try:
        answer = subprocess.run(ASK_FIRMWARE, capture_output=True, text=True, timeout=FIRMWARE_SECONDS).stdout
    except (OSError, subprocess.TimeoutExpired):
        answer = ""
    if not (found := re.search("throttled=0x([0-9a-fA-F]+)", answer)):
        return Finding("power", Grade.SKIPPED, "The voltage cannot be read.")
    flags = int(found[1], 16)
    cure = "Use the official power supply, with no extension or hub. Low voltage can stop the camera and harm the card."
    if flags & LOW_VOLTAGE_NOW:
        return Finding("power", Grade.FAILED, "The voltage is too low.", cure)
    if flags & LOW_VOLTAGE_SINCE_START:
        return Finding("power", Grade.WARNING, "The voltage has been too low since the Pi started.", cure)
    return Finding("power", Grade.OK, "The voltage has been good since the Pi started.")
