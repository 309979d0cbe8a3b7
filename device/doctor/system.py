"""Checks of the computer: libraries, groups, disk and port."""

import errno
import importlib
import importlib.metadata
import os
import platform
import re
import shutil
import socket
import tempfile
from pathlib import Path

from device.doctor.finding import Finding, Grade
from device.host.pi_model import pi_model

OLDEST_VERSIONS = {"numpy": (1, 24), "cv2": (4, 6), "flask": (2, 2), "cheroot": (9, 0), "gpiozero": (1, 6)}
OLDEST_PI_VERSIONS = {"gpiozero": (2, 0), "picamera2": (0, 3, 20)}
"""The first that know lgpio on a Pi 5, and that can cancel a stalled capture."""
DEVICE_GROUPS = ("video", "gpio")
FULL_MEGABYTES = 10
LOW_MEGABYTES = 300
_TRIAL_BYTES = 8192


def check_versions() -> Finding:
    on_pi = pi_model()
    cure = (
        "Run: sudo apt update && sudo apt full-upgrade, then the installer again. Install nothing into it with pip."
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
