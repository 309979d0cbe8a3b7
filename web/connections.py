"""A waitress connection that cannot be used to crowd others out.

Waitress reads requests and writes answers on one loop, so a slow client holds no worker thread. But it stops accepting
once its connections are used up, lets a client that drips bytes stay for ever, waits without end for one that stops
reading, and times all this by the wall clock. Its options cannot change that: with `connection_limit=30` and
`channel_timeout=2`, 30 clients that sent a byte a second kept another from being served for the whole of a 10 s trial.
Here the stalest connection gives way instead, on the monotonic clock.
"""

import json
import socket
import time
from collections import Counter
from collections.abc import Collection
from typing import Any

from waitress.channel import HTTPChannel
from waitress.task import ErrorTask

from web import guards, limits
from web.api import Code, RefusalError

# Left to itself the system holds megabytes for each client that has stopped reading, and so hides that it has.
_SEND_BUFFER_BYTES = 128 * 1024


class _JsonErrorTask(ErrorTask):
    """Words the refusals that waitress makes by itself like all the others."""

    def execute(self) -> None:
        request: Any = self.request
        error = request.error
        refusal = {
            413: guards.too_large(),
            431: RefusalError(Code.TOO_LARGE, f"The headers are larger than {limits.HEADER_BYTES // 1024} kB."),
            500: RefusalError(Code.FAULT, "Something went wrong inside the tray. Its log has the details."),
        }.get(error.code, RefusalError(Code.BAD_INPUT, "That is not an HTTP request the tray understands."))
        body = json.dumps(refusal.body).encode()
        # A transfer encoding that waitress lacks is the client's mistake, although waitress calls it 501.
        self.status = "400 Bad Request" if refusal.status == 400 else f"{error.code} {error.reason}"
        self.response_headers = [("Content-Type", "application/json"), ("Connection", "close"), *guards.HEADERS.items()]
        self.close_on_finish = True
        self.content_length = len(body)
        self.write(body)


class Connection(HTTPChannel):
    error_task_class = _JsonErrorTask

    def __init__(self, server: Any, sock: socket.socket, *args: Any, **kwargs: Any) -> None:
        sock.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER_BYTES)
        super().__init__(server, sock, *args, **kwargs)
        self.waiting_since = time.monotonic()
        self._last_seen_activity = self.last_activity

    def service(self) -> None:
        if len(self.requests) > 1:
            # Browsers never pipeline. A client that does, and reads nothing, would hold this thread.
            first: Any = self.requests[0]
            first.headers["CONNECTION"] = "close"
        super().service()
        self.waiting_since = time.monotonic()

    def is_overdue(self, now: float) -> bool:
        """Whether it has taken too long to ask for something, or to take any of its answer."""
        if not self.requests and not self.total_outbufs_len:
            return now - self.waiting_since > limits.IDLE_SECONDS
        if not self.total_outbufs_len or self.last_activity != self._last_seen_activity:
            self.waiting_since, self._last_seen_activity = now, self.last_activity
        return now - self.waiting_since > limits.STALLED_SECONDS


def make_room(connections: Collection[Connection]) -> None:
    """Closes the overdue and, when there are too many, the stalest of the device that holds the most."""
    now = time.monotonic()
    for connection in [each for each in connections if each.is_overdue(now)]:
        connection.handle_close()
    if len(connections) > limits.CONNECTIONS:
        held = Counter(each.addr[0] for each in connections)
        stalest = min(connections, key=lambda each: (bool(each.requests), -held[each.addr[0]], each.waiting_since))
        stalest.handle_close()
