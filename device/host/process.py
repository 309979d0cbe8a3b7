"""This process: what it tells systemd, and its tuning for months on a small computer."""

import ctypes
import gc
import os
import platform
import sys
import time
from collections.abc import Callable, Mapping

import sdnotify

BEATS_PER_TIMEOUT = 4
"""systemd asks for two. Four leaves room for a camera that takes ten seconds to open."""
_TURN_S = 0.001  # a move waits this long for a busy thread at each write to the disk or a socket
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # from glibc's malloc.h


class Notifier:
    """Never raises: a lost message is systemd's to notice."""

    def __init__(self, environ: Mapping[str, str] = os.environ, clock: Callable[[], float] = time.monotonic) -> None:
        self._send: Callable[[str], None] = sdnotify.SystemdNotifier().notify
        self.supervised = bool(environ.get("NOTIFY_SOCKET"))
        """Whether systemd started this process, and so will start it again if it exits."""
        timeout = environ.get("WATCHDOG_USEC", "")
        watched = timeout.isdecimal() and environ.get("WATCHDOG_PID", str(os.getpid())) == str(os.getpid())
        self._beat_interval = int(timeout) / 1e6 / BEATS_PER_TIMEOUT if watched else None
        self._clock = clock
        self._next_beat = clock()

    def ready(self) -> None:
        self._send("READY=1")

    def beat(self) -> None:
        """Call it as often as you like from the loop whose hanging should cause a restart."""
        if self._beat_interval is not None and self._clock() >= self._next_beat:
            self._next_beat = self._clock() + self._beat_interval
            self._send("WATCHDOG=1")

    def stopping(self) -> None:
        self._send("STOPPING=1")


def stay_responsive() -> None:
    """Call it once all is imported. No collection of garbage, which stops every thread, then goes over that again."""
    gc.freeze()
    sys.setswitchinterval(_TURN_S)


def stay_small() -> None:
    """glibc would give each thread its own heap, and keep freed pictures there.

    Blocks as large as a picture now go straight back to the system. 2 MB stay spare, so that the heap does not shrink
    with every frame.
    """
    if platform.libc_ver()[0] == "glibc":
        for setting, value in {_M_ARENA_MAX: 1, _M_MMAP_THRESHOLD: 600_000, _M_TRIM_THRESHOLD: 2_000_000}.items():
            ctypes.CDLL(None).mallopt(setting, value)
