"""Tells systemd that the tray is ready, alive or stopping. Outside a service it does nothing."""

import os
import time
from collections.abc import Callable, Mapping

import sdnotify

__all__ = ["Notifier"]

BEATS_PER_TIMEOUT = 4
"""systemd asks for two. Four leaves room for a camera that takes ten seconds to open."""


class Notifier:
    """Never raises: a lost message is systemd's to notice."""

    def __init__(self, environ: Mapping[str, str] = os.environ, clock: Callable[[], float] = time.monotonic) -> None:
        self._send: Callable[[str], None] = sdnotify.SystemdNotifier().notify
        self._supervised = bool(environ.get("NOTIFY_SOCKET"))
        timeout = environ.get("WATCHDOG_USEC", "")
        watched = timeout.isdecimal() and environ.get("WATCHDOG_PID", str(os.getpid())) == str(os.getpid())
        self._beat_interval = int(timeout) / 1e6 / BEATS_PER_TIMEOUT if watched else None
        self._clock = clock
        self._next_beat = clock()

    @property
    def supervised(self) -> bool:
        """Whether systemd started this process, and so will start it again if it exits."""
        return self._supervised

    def ready(self) -> None:
        self._send("READY=1")

    def beat(self) -> None:
        """Call it as often as you like from the loop whose hanging should cause a restart."""
        if self._beat_interval is not None and self._clock() >= self._next_beat:
            self._next_beat = self._clock() + self._beat_interval
            self._send("WATCHDOG=1")

    def stopping(self) -> None:
        self._send("STOPPING=1")
