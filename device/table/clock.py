"""The date and time. A Pi has no clock of its own, so with no internet it goes by that of a page."""

import time
from datetime import UTC, datetime
from pathlib import Path

from device.host.pi import pi_model
from device.storage.record import stamp_of

TIMESYNC = Path("/run/systemd/timesync")
_BELIEVABLE_MS = range(1_700_000_000_000, 4_100_000_000_000)  # the years 2023 to 2099


class Clock:
    def __init__(self) -> None:
        self.uptime = time.monotonic
        self._booted: float | None = None
        """By the latest page's clock."""

    @property
    def is_known(self) -> bool:
        return self._booted is not None or _is_synchronised()

    def set(self, milliseconds: int) -> None:
        if milliseconds in _BELIEVABLE_MS:
            self._booted = milliseconds / 1000 - self.uptime()

    def stamp(self, uptime: float | None = None) -> str:
        """As the journal has it."""
        return stamp_of(self.now(uptime))

    def now(self, uptime: float | None = None) -> datetime:
        """Or the date and time at that moment."""
        booted = time.time() - self.uptime() if self._booted is None or _is_synchronised() else self._booted
        return datetime.fromtimestamp(booted + (self.uptime() if uptime is None else uptime), UTC)


def _is_synchronised() -> bool:
    """Other computers have a battery for their clock, and are believed unless systemd says otherwise."""
    return (TIMESYNC / "synchronized").exists() or not (pi_model() or TIMESYNC.exists())
