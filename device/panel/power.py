"""Shuts the Pi down safely."""

import subprocess

from device.host.pi_model import pi_model

COMMAND = ("systemctl", "--no-ask-password", "poweroff")
"""The installer's polkit rule lets the service's user do this."""
TIMEOUT_SECONDS = 10


class PowerError(Exception):
    """The computer is staying on, for the reason given."""


def power_off() -> None:
    """Asks systemd to shut down, which stops the tray in the usual way. Only ever does so on a Pi."""
    if not pi_model():
        raise PowerError("The buttons only shut down a Raspberry Pi.")
    try:
        result = subprocess.run(COMMAND, capture_output=True, text=True, timeout=TIMEOUT_SECONDS)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise PowerError(f"The tray could not shut down: {error}") from error
    if result.returncode != 0:
        raise PowerError(f"The tray could not shut down: {' '.join(result.stderr.split())}")
