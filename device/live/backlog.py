"""Frames and presses waiting for the pipeline, in the order they happened."""

import threading
from typing import TypeAlias

from device.cameras import CameraError
from device.status import Press
from vision.frame import Frame

Item: TypeAlias = Frame | CameraError | Press

MOST_FRAMES = 9
"""About 27 MB at a Pi camera's usual size, and 0.6 s at 15 frames a second."""
_LONGEST_WAIT_S = 0.3


class Backlog:
    """While the reader is busy, frames wait here with their timestamps, so dice that are soon gone are still seen.

    When too many wait, the film is thinned evenly to a lower frame rate. Presses are never thinned.
    """

    def __init__(self) -> None:
        self._items: list[Item] = []
        self._ready = threading.Condition()
        self._woken = False

    def put(self, item: Item) -> None:
        with self._ready:
            self._items.append(item)
            frames = [each for each in self._items if isinstance(each, Frame)]
            if len(frames) > MOST_FRAMES:
                least_missed = min(range(1, len(frames) - 1), key=lambda at: frames[at + 1].t - frames[at - 1].t)
                self._items.remove(frames[least_missed])
            self._ready.notify_all()

    def put_in_turn(self, item: Item) -> None:
        """For a camera that can be kept waiting, and so need not be thinned when it catches up."""
        with self._ready:
            self._ready.wait_for(lambda: len(self._items) < MOST_FRAMES // 3, _LONGEST_WAIT_S)
            self.put(item)

    def withdraw(self, press: Press) -> bool:
        """Takes out the waiting presses of that kind, and says whether there were any."""
        with self._ready:
            waited, self._items = len(self._items), [item for item in self._items if item is not press]
            return len(self._items) < waited

    def wake(self) -> None:
        """Makes `take` return, with nothing if nothing waits."""
        with self._ready:
            self._woken = True
            self._ready.notify_all()

    def take(self, timeout: float) -> Item | None:
        with self._ready:
            self._ready.wait_for(lambda: self._items or self._woken, timeout)
            self._woken = False
            self._ready.notify_all()
            return self._items.pop(0) if self._items else None
