"""Restarts the Pi."""

import subprocess

from device.panel import PowerError

COMMAND = ("systemctl", "--no-ask-password", "reboot")
"""The installer's polkit rule lets the service's user do this."""
TIMEOUT_SECONDS = 10


def reboot() -> None:
    try:
        subprocess.run(COMMAND, capture_output=True, text=True, timeout=TIMEOUT_SECONDS, check=True)
    except (OSError, subprocess.SubprocessError) as error:
        reason = error.stderr if isinstance(error, subprocess.CalledProcessError) else str(error)
        raise PowerError(f"The tray could not restart: {' '.join(reason.split())}") from error
