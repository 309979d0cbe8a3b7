"""The threads that answer requests: started when needed, and the last to finish is the next to work.

Waitress would start them all at once and give them turns. Each would then slowly fill its own cache of freed memory
in glibc, which for one page asking one thing at a time came to 7 MB in 2,000 throws.
"""

import logging
import threading
import time
from collections import deque
from queue import SimpleQueue
from typing import Protocol

log = logging.getLogger(__name__)


class Task(Protocol):
    def service(self) -> None: ...


class Workers:
    """Takes the place of waitress's task dispatcher."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._lock = threading.Lock()
        self._threads: list[threading.Thread] = []
        self._idle: list[SimpleQueue[Task | None]] = []
        self._waiting: deque[Task] = deque()
        self._closed = False

    def add_task(self, task: Task) -> None:
        with self._lock:
            if self._closed:
                return
            if not self._idle and len(self._threads) < self._most:
                self._start_thread()
            if self._idle:
                self._idle.pop().put(task)
            else:
                self._waiting.append(task)

    def close(self, seconds: float) -> None:
        """Drops the tasks that have not begun, and waits at most so long for the others."""
        until = time.monotonic() + seconds
        with self._lock:
            self._closed = True
            for inbox in self._idle:
                inbox.put(None)
        for thread in self._threads:
            thread.join(max(0, until - time.monotonic()))

    def _start_thread(self) -> None:
        inbox: SimpleQueue[Task | None] = SimpleQueue()
        thread = threading.Thread(target=self._work, args=(inbox,), name=f"web-{len(self._threads)}", daemon=True)
        thread.start()
        self._threads.append(thread)
        self._idle.append(inbox)

    def _work(self, inbox: SimpleQueue[Task | None]) -> None:
        while (task := inbox.get()) is not None:
            try:
                task.service()
            except BaseException:
                log.exception("Answering a request failed")
            del task  # or an idle thread would keep its last connection
            with self._lock:
                if self._closed:
                    return
                if self._waiting:
                    inbox.put(self._waiting.popleft())
                else:
                    self._idle.append(inbox)
