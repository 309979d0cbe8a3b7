"""Server-sent events: one whole state after another."""

import time
from collections.abc import Callable, Iterator

from web.feed import Feed

HEARTBEAT_SECONDS = 4  # a page takes a longer silence for a lost connection
# A sleeping tablet never says goodbye, so every stream ends after a while. A live page reconnects at once.
STREAM_SECONDS = 300
RECONNECT_MS = 1000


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
