"""How much one client, or all together, may ask for. Each limit is far above real use; docs/limits.md lists them."""

import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from web.api import Code, RefusalError

BODY_BYTES = 64 * 1024  # the largest real body, a new game, is under 3 kB
UPLOAD_BYTES = 200_000_000  # a backup, which only the host may send
FRAME_BYTES = 1_000_000  # the camera page's are under 200 kB
HEADER_BYTES = 32 * 1024  # leaves room for the cookies of other programs on localhost
NESTING = 8  # the deepest real body, an outline, has 3

STREAMS = 80
STREAMS_PER_DEVICE = 12  # a browser opens at most 6 connections to one host
EXPORTS = 2
EXPORTS_PER_DEVICE = 1
FRAMES = 12  # the camera page sends 4 at once
PICTURES = 8
PICTURES_PER_DEVICE = 4

REQUESTS_AT_ONCE = 1000  # loading the page takes under 100
REQUESTS_PER_SECOND = 50  # a page that shows the live picture makes under 10

THREADS = STREAMS + 40  # a stream holds one, and so does a client that stalls
STALLED_SECONDS = 10  # with nothing sent, or nothing of an answer taken


class ConcurrencyLimit:
    """A limited number of long-running answers."""

    def __init__(self, what: str, total: int, per_device: int) -> None:
        self._what = what
        self._total = total
        self._per_device = per_device
        self._held: Counter[str | None] = Counter()
        self._lock = threading.Lock()

    @contextmanager
    def held(self, device: str | None) -> Iterator[None]:
        """Holds a slot, or refuses at once. `device` is None for this computer itself."""
        with self._lock:
            if self._held.total() >= self._total:
                raise self._refusal(f"the limit is {self._total}")
            if device and self._held[device] >= self._per_device:
                raise self._refusal(f"the limit is {self._per_device} for one device")
            self._held[device] += 1
        try:
            yield
        finally:
            with self._lock:
                self._held -= Counter([device])

    def _refusal(self, limit: str) -> RefusalError:
        return RefusalError(Code.BUSY, f"Too many {self._what} are open: {limit}. Close one, or try again shortly.")


class RateLimit:
    """Limits how fast each device may ask. Reads, writes and frames are counted apart, so the others cost no move."""

    def __init__(self) -> None:
        self._paid_off_at: dict[tuple[str, str], float] = {}
        self._lock = threading.Lock()

    def count(self, device: str | None, kind: str) -> None:
        if device is None:
            return
        with self._lock:
            now = time.monotonic()
            if (device, kind) not in self._paid_off_at:
                self._paid_off_at = {key: at for key, at in self._paid_off_at.items() if at > now}
            paid_off_at = max(now, self._paid_off_at.get((device, kind), now)) + 1 / REQUESTS_PER_SECOND
            if round((paid_off_at - now) * REQUESTS_PER_SECOND) > REQUESTS_AT_ONCE:
                limit = f"the limit is {REQUESTS_PER_SECOND} {kind} a second"
                raise RefusalError(Code.TOO_FAST, f"This device is asking too often: {limit}. Wait a moment.")
            self._paid_off_at[device, kind] = paid_off_at
