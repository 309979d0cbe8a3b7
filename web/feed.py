"""The latest states, shared by every open page."""

import json
import threading
import uuid
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

# Enough for a burst of changes to reach every stream one by one; a stream further behind skips ahead.
BACKLOG = 8

Describe = Callable[[], dict[str, Any]]


@dataclass
class _Edition:
    serial: int
    describe: Describe
    text: bytes | None = None


class Feed:
    """Publishing only queues. A state is written out once, by the first thread that wants it."""

    def __init__(self, first: Describe) -> None:
        self._boot = uuid.uuid4().hex[:12]
        self._editions = deque([_Edition(1, first)], maxlen=BACKLOG)
        self._news = threading.Condition()
        self._writing = threading.Lock()
        self.closed = False

    def publish(self, describe: Describe, *, supersede: bool = False) -> None:
        """With `supersede` it says all that the state before it did, so streams yet to send that one are spared it."""
        with self._news:
            serial = (self._editions.pop() if supersede else self._editions[-1]).serial + 1
            self._editions.append(_Edition(serial, describe))
            self._news.notify_all()

    def latest(self) -> tuple[int, bytes]:
        """The newest state's serial and JSON."""
        with self._news:
            edition = self._editions[-1]
        return edition.serial, self._text(edition)

    def after(self, serial: int, timeout: float) -> list[tuple[int, bytes]]:
        """The states newer than `serial`, waiting up to `timeout` seconds for one."""
        with self._news:
            self._news.wait_for(lambda: self.closed or self._editions[-1].serial > serial, timeout)
            editions = [edition for edition in self._editions if edition.serial > serial]
        return [(edition.serial, self._text(edition)) for edition in editions]

    def close(self) -> None:
        """Wakes everyone who waits, so that streams can end."""
        with self._news:
            self.closed = True
            self._news.notify_all()

    def _text(self, edition: _Edition) -> bytes:
        if edition.text is not None:  # spares a crowd of streams from queueing for the lock
            return edition.text
        with self._writing:
            if edition.text is None:
                state = {**edition.describe(), "boot": self._boot, "serial": edition.serial}
                edition.text = json.dumps(state, separators=(",", ":")).encode()
            return edition.text
