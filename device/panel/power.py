"""Shuts the Pi down, or restarts it, safely."""

import subprocess

from device.host.pi_model import pi_model

COMMAND = ("systemctl", "--no-ask-password")
"""The installer's polkit rule lets the service's user do this."""
TIMEOUT_SECONDS = 10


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
