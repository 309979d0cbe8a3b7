"""The film of the last few throws, compressed, in a fixed amount of memory.

Only frames in which something moves are kept, with a moment of stillness on either side. When room runs short,
the oldest frames of mere motion are halved in size, since no die is read from them. After that the longest throw
loses its beginning.
"""

from collections import deque
from dataclasses import dataclass, field
from typing import Any

import cv2
import numpy as np

from vision.frame import Frame, Image

THROWS = 10
MEMORY_BYTES = 20_000_000
RAW_FRAMES = 3
"""Held uncompressed, and counted against the memory: one waiting, one being looked at, and the one before it."""
LEAST_BYTES = 6_000_000
"""Left for the film even by a camera whose raw frames would take the rest."""
MOST_FRAMES = 200
"""Of one throw: over ten seconds of motion."""
FRAME_INTERVAL_S = 0.045
"""Every other frame of a camera that takes 30 a second."""
STILL_TAIL_S = 0.6
"""Longer than the tray takes to read dice that have stopped."""
DECIDING_S = 0.35
"""The frames this close before a decision may have been read, even if a hand moves in them."""
QUALITY, HALVED_QUALITY = 72, 60

_GLANCE_WIDTH = 120
_LEAST_CHANGE = 9
"""Grey levels, after a change that is even over a neighbourhood has been taken for light and left out."""


@dataclass(eq=False)
class Shot:
    t: float
    jpeg: bytes
    size: tuple[int, int]
    moving: bool
    may_shrink: bool
    halved: bool = False

    def full_size(self) -> bytes:
        return (
            _encode(cv2.resize(_decode(self.jpeg, cv2.IMREAD_COLOR), self.size), QUALITY) if self.halved else self.jpeg
        )


@dataclass(eq=False)
class Take:
    """What was filmed between one throw's being played and the next's."""

    shots: deque[Shot] = field(default_factory=lambda: deque(maxlen=MOST_FRAMES))
    step: int | None = None
    played_at: float = 0.0
    context: dict[str, Any] = field(default_factory=dict)


class Reel:
    def __init__(self) -> None:
        self._takes = deque([Take()], maxlen=THROWS + 1)
        self._anchor: Image | None = None
        self._skipped: Frame | None = None
        self._moved_at = self._looked_at = float("-inf")

    @property
    def size(self) -> int:
        """In bytes."""
        return sum(len(shot.jpeg) for take in self._takes for shot in take.shots)

    def see(self, frame: Frame) -> None:
        if frame.t - self._looked_at < FRAME_INTERVAL_S:
            return
        self._looked_at, before, self._skipped = frame.t, self._skipped, None
        moving = self._has_moved(frame.picture)
        if moving:
            self._moved_at = frame.t
            if before:
                self._keep(before, moving=False)
        if frame.t - self._moved_at <= STILL_TAIL_S:
            self._keep(frame, moving=moving)
        else:
            self._skipped = frame

    def mark(self, step: int, t: float, context: dict[str, Any]) -> None:
        take = self._takes[-1]
        take.step, take.played_at, take.context = step, t, context
        for shot in take.shots:
            shot.may_shrink &= shot.t < t - DECIDING_S
        self._takes.append(Take())

    def cut(self, step: int) -> Take | None:
        """A throw's film, from when the dice before it lay still until just after it was played; once only."""
        takes = list(self._takes)
        index = next((index for index, take in enumerate(takes) if take.step == step), None)
        if index is None:
            return None
        take, takes[index].step = takes[index], None
        earlier = takes[index - 1].shots if index else deque()
        stopped_at = max((shot.t for shot in earlier if shot.moving), default=0.0)
        shots = [shot for shot in earlier if shot.t >= stopped_at]
        shots += [*take.shots, *(shot for shot in takes[index + 1].shots if shot.t <= take.played_at + STILL_TAIL_S)]
        same_camera = deque(shot for shot in shots if shot.size == shots[-1].size)
        return Take(same_camera, step, take.played_at, take.context) if shots else None

    def _has_moved(self, picture: Image) -> bool:
        stride = max(1, picture.shape[1] // _GLANCE_WIDTH // 2)
        sparse = cv2.resize(picture, None, fx=1 / stride, fy=1 / stride, interpolation=cv2.INTER_NEAREST)
        glance = cv2.pyrDown(cv2.cvtColor(sparse, cv2.COLOR_BGR2GRAY)).astype(np.int16)
        if self._anchor is not None and self._anchor.shape == glance.shape:
            change = glance - self._anchor
            if cv2.norm(change, cv2.blur(change, (5, 5)), cv2.NORM_INF) <= _LEAST_CHANGE:
                return False
        self._anchor = glance
        return True

    def _keep(self, frame: Frame, moving: bool) -> None:
        height, width = frame.picture.shape[:2]
        jpeg = _encode(frame.picture, QUALITY)
        self._takes[-1].shots.append(Shot(frame.t, jpeg, (width, height), moving, may_shrink=moving))
        room = max(MEMORY_BYTES - RAW_FRAMES * frame.picture.nbytes, LEAST_BYTES)
        while self.size > room:
            self._give_way(frame.t)

    def _give_way(self, now: float) -> None:
        shots = (shot for take in self._takes for shot in take.shots)
        if shot := next((shot for shot in shots if shot.may_shrink and shot.t < now - 2 * DECIDING_S), None):
            shot.jpeg = _encode(_decode(shot.jpeg, cv2.IMREAD_REDUCED_COLOR_2), HALVED_QUALITY)
            shot.may_shrink, shot.halved = False, True
        else:
            max(self._takes, key=lambda take: len(take.shots)).shots.popleft()


def _encode(picture: Image, quality: int) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def _decode(jpeg: bytes, mode: int) -> Image:
    return np.asarray(cv2.imdecode(np.frombuffer(jpeg, np.uint8), mode))
