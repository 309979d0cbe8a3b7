"""The latest states, shared by every open page, and sent to each as server-sent events."""

import json
import threading
import time
import uuid
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

# Enough for a burst of changes to reach every stream one by one; a stream further behind skips ahead.
BACKLOG = 8

Describe = Callable[[], dict[str, Any]]
HEARTBEAT_SECONDS = 4  # a page takes a longer silence for a lost connection
# A sleeping tablet never says goodbye, so every stream ends after a while. A live page reconnects at once.
STREAM_SECONDS = 300
RECONNECT_MS = 1000


@dataclass
class _Update:
    serial: int
    describe: Describe
    text: bytes | None = None


class Feed:
    """Publishing only queues. A state is written out once, by the first thread that wants it."""

    def __init__(self, first: Describe) -> None:
        self._boot = uuid.uuid4().hex[:12]
        self._updates = deque([_Update(1, first)], maxlen=BACKLOG)
        self._news = threading.Condition()
        self._writing = threading.Lock()
        self.closed = False

    def publish(self, describe: Describe, *, supersede: bool = False) -> None:
        """With `supersede` it says all that the state before it did, so streams yet to send that one are spared it."""
        with self._news:
            serial = (self._updates.pop() if supersede else self._updates[-1]).serial + 1
            self._updates.append(_Update(serial, describe))
            self._news.notify_all()

    def latest(self) -> tuple[int, bytes]:
        """The newest state's serial and JSON."""
        with self._news:
            update = self._updates[-1]
        return update.serial, self._text(update)

    def after(self, serial: int, timeout: float) -> list[tuple[int, bytes]]:
        """The states newer than `serial`, waiting up to `timeout` seconds for one."""
        with self._news:
            self._news.wait_for(lambda: self.closed or self._updates[-1].serial > serial, timeout)
            updates = [update for update in self._updates if update.serial > serial]
        return [(update.serial, self._text(update)) for update in updates]

    def close(self) -> None:
        """Wakes everyone who waits, so that streams can end."""
        with self._news:
            self.closed = True
            self._news.notify_all()

    def _text(self, update: _Update) -> bytes:
        if update.text is not None:  # spares a crowd of streams from queueing for the lock
            return update.text
        with self._writing:
            if update.text is None:
                state = {**update.describe(), "boot": self._boot, "serial": update.serial}
                update.text = json.dumps(state, separators=(",", ":")).encode()
            return update.text


def stream(feed: Feed, clock: Callable[[], float] = time.monotonic) -> Iterator[bytes]:
    serial, state = feed.latest()
    yield b"data: %s\nretry: %d\n\n" % (state, RECONNECT_MS)
    opened = clock()
    while not feed.closed and clock() - opened < STREAM_SECONDS:
        if news := feed.after(serial, HEARTBEAT_SECONDS):
            serial = news[-1][0]
            yield b"".join(b"data: %s\n\n" % state for _, state in news)
        else:
            yield b"event: heartbeat\ndata: {}\n\n"
