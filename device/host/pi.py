"""The Raspberry Pi: whether this is one, its hotspot's password, and switching it off."""

import subprocess
from pathlib import Path

MODEL_FILE = Path("/proc/device-tree/model")
HOTSPOT = "Cargo Tray"
PASSWORD_FILE = Path("/etc/cargotray-hotspot.password")
COMMAND = ("systemctl", "--no-ask-password")
"""The package's polkit rule lets the service's user do this."""
TIMEOUT_SECONDS = 10


def pi_model() -> str | None:
    """The board's name, such as "Raspberry Pi 5 Model B Rev 1.0", or None on any other computer."""
    try:
        model = MODEL_FILE.read_text(errors="replace").rstrip("\0\n")
    except OSError:
        return None
    return model if model.startswith("Raspberry Pi") else None


def hotspot_password() -> str | None:
    """None where there is no hotspot, or this user may not know."""
    try:
        return PASSWORD_FILE.read_text(errors="replace").rstrip("\n") or None
    except OSError:
        return None


class PowerError(Exception):
    """The computer is staying on, for the reason given."""


def power_off() -> None:
    """Asks systemd to shut down, which stops the tray in the usual way. Only ever does so on a Pi."""
    if not pi_model():
        raise PowerError("The buttons only shut down a Raspberry Pi.")
    _ask_systemd("poweroff", "shut down")


def reboot() -> None:
    _ask_systemd("reboot", "restart")


def _ask_systemd(verb: str, in_words: str) -> None:
    try:
        result = subprocess.run([*COMMAND, verb], capture_output=True, text=True, timeout=TIMEOUT_SECONDS)
    except subprocess.TimeoutExpired as error:
        raise PowerError(f"The tray could not {in_words}: the system did not answer. Unplugging it is safe.") from error
    except OSError as error:
        raise PowerError(f"The tray could not {in_words}: systemctl cannot be run ({error.strerror}).") from error
    if result.returncode != 0:
        raise PowerError(f"The tray could not {in_words}: {' '.join(result.stderr.split())}")
