"""A camera in a browser, which sends each frame in a request of its own. See docs/cameras.md."""

import io
import math
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np
import PIL.Image

from device.cameras import CameraError
from device.cameras.decoding import ClockOffset
from device.rules.errors import BadInput, IllegalMove
from vision.frame import Frame, Image

LONGEST_SIDE, SHORTEST_SIDE = 1920, 120
MOST_FRAME_RATE = 40
LONGEST_CUT_S = 10.0
"""The page keeps its frames through a cut of this length, and sends them afterwards."""
_LONGEST_DELAY_S = LONGEST_CUT_S + 1  # a frame that seems older comes from a phone whose clock stood still
_HELD_S = 3.0  # after its last frame, nobody else may film
_OVERTAKEN_S = 0.3  # how long a frame waits for the one before it
NOBODY = "No device is filming the tray. The Tray screen shows how to start one."


class CameraTaken(IllegalMove):
    """Another device is filming."""


class Header(NamedTuple):
    """What the page says of a frame. Times are seconds on its own clock."""

    sender: str
    t: float
    after: float
    """The time of the frame that it sent before this one."""
    scale: float = 1.0
    """Below 1, the picture was shrunk for a slow network."""


class BrowserCamera:
    """Frames come from the web server's threads, and leave in order. `deliver` may wait until there is room."""

    def __init__(
        self, deliver: Callable[[Frame | CameraError], None], clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._deliver, self._clock = deliver, clock
        self._changed = threading.Condition()
        self._sender, self._offset = "", ClockOffset(_LONGEST_DELAY_S)
        self._sent = self._heard_at = self._t = -math.inf

    def receive(self, header: Header, jpeg: bytes) -> None:
        """A frame that has been sent twice, or that later ones have overtaken, is dropped."""
        picture = _decode(jpeg, header.scale)
        with self._changed:
            now = self._clock()
            if header.sender != self._sender:
                if now - self._heard_at < _HELD_S:
                    raise CameraTaken("Another device is filming the tray. Stop it first.")
                self._sender, self._sent, self._offset = header.sender, -math.inf, ClockOffset(_LONGEST_DELAY_S)
            if self._sent == math.inf:  # it was on its way when the sender stopped
                return
            self._heard_at, t = now, self._offset.ours(header.t, now)
            self._changed.wait_for(lambda: self._sent >= header.after or not header.after, _OVERTAKEN_S)
            if 0 < header.t - self._sent < 1 / MOST_FRAME_RATE:
                raise BadInput(f"Frames are coming too fast: the limit is {MOST_FRAME_RATE} a second.")
            self._sent, is_new = max(self._sent, header.t), header.t > self._sent
            self._changed.notify_all()
            if is_new and t > self._t:
                self._t = t
                self._deliver(Frame(t, picture, may_repeat=True))

    def stop(self, sender: str) -> None:
        """Its silence from now on is no cut, so nothing waits for it."""
        with self._changed:
            if sender == self._sender:
                self._heard_at, self._sent = -math.inf, math.inf
        self.check()

    def watch(self, stop: threading.Event) -> None:
        while not stop.is_set():
            self.check()
            stop.wait(1)

    def check(self) -> None:
        """Says so if nobody is filming. The game then goes on, so frames from before now are of no more use."""
        with self._changed:
            if (now := self._clock()) - self._heard_at > LONGEST_CUT_S:
                self._t = now
                self._deliver(CameraError(NOBODY))


def _decode(jpeg: bytes, scale: float) -> Image:
    try:
        size = PIL.Image.open(io.BytesIO(jpeg), formats=["JPEG"]).size
    except (OSError, PIL.Image.DecompressionBombError):
        raise BadInput("A frame must be a JPEG picture.") from None
    width, height = (round(side / scale) for side in size)
    if not (min(width, height) >= SHORTEST_SIDE and max(width, height) <= LONGEST_SIDE):
        raise BadInput(f"A frame's sides must be {SHORTEST_SIDE} to {LONGEST_SIDE} pixels, not {width}x{height}.")
    picture = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION)
    if picture is None:
        raise BadInput("That frame is damaged.")
    return picture if scale == 1 else cv2.resize(picture, (width, height), interpolation=cv2.INTER_CUBIC)
