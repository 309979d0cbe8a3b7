"""How much one client, or all together, may ask for. Each limit is far above real use; docs/limits.md lists them."""

import threading
from collections import Counter
from collections.abc import Callable

from web.board import Code, RefusalError

BODY_BYTES = 64 * 1024  # the largest real body, a new game, is under 3 kB
HEADER_BYTES = 32 * 1024  # leaves room for the cookies of other programs on localhost
NESTING = 8  # the deepest real body, an outline, has 3

STREAMS = 80
STREAMS_PER_DEVICE = 12  # a browser opens at most 6 connections to one host
EXPORTS = 2
EXPORTS_PER_DEVICE = 1
PICTURES = 8
PICTURES_PER_DEVICE = 4
# Streams, exports and pictures each hold a thread. These are left for moves when all of those are taken.
SPARE_THREADS = 10
THREADS = STREAMS + EXPORTS + PICTURES + SPARE_THREADS

CONNECTIONS = 200  # within the 256 open files that macOS allows a process
IDLE_SECONDS = 30  # to send a whole request
STALLED_SECONDS = 10  # to take any of an answer that is waiting


class Slots:
    """A limited number of long-running answers."""

    def __init__(self, what: str, total: int, per_device: int) -> None:
        self._what = what
        self._total = total
        self._per_device = per_device
        self._held: Counter[str | None] = Counter()
        self._lock = threading.Lock()

    def take(self, device: str | None) -> Callable[[], None]:
        """Returns what gives the slot back, or refuses at once. `device` is None for this computer itself."""
        with self._lock:
            if self._held.total() >= self._total:
                raise self._refusal(f"the limit is {self._total}")
            if device and self._held[device] >= self._per_device:
                raise self._refusal(f"the limit is {self._per_device} for one device")
            self._held[device] += 1
        return lambda: self._give_back(device)

    def _refusal(self, limit: str) -> RefusalError:
        return RefusalError(Code.BUSY, f"Too many {self._what} are open: {limit}. Close one, or try again shortly.")

    def _give_back(self, device: str | None) -> None:
        with self._lock:
            self._held -= Counter([device])
