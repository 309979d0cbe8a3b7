"""The film of the last few throws, compressed, in a fixed amount of memory.

Frames in which something moves are kept, with a moment of stillness on either side, and so is each frame that dice
were read from. A still tray is kept once a second, so that a replay does not take the wait for a blind camera. When
room runs short, the oldest frames of mere motion are halved in size. After that the oldest frames of waiting go, and
last the longest throw loses its beginning.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import cv2
import numpy as np

from vision.frame import Frame, Image, Outline
from vision.outline import only_tray
from vision.watch.gate import MotionGate, thumbnail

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
WAITING_INTERVAL_S = 1.0
"""Less than the gap that the tray takes for a blind spell."""
MOST_WAITING = 30
"""Frames of waiting in one throw. A longer wait leaves a gap, and does not push out the motion before it."""
DECIDING_S = 0.35
"""The frames this close before a rest or a decision may have been read, even if a hand moves in them."""
QUALITY, HALVED_QUALITY = 72, 60


@dataclass(eq=False)
class JpegFrame:
    t: float
    jpeg: bytes
    size: tuple[int, int]
    moving: bool
    may_shrink: bool
    waiting: bool = False

    def to_save(self, tray: Outline) -> bytes:
        """At full size, and black outside the tray."""
        return _encode(only_tray(cv2.resize(_decode(self.jpeg, cv2.IMREAD_COLOR), self.size), tray), QUALITY)


@dataclass(eq=False)
class Clip:
    """What was filmed between one throw's being played and the next's."""

    frames: deque[JpegFrame] = field(default_factory=lambda: deque(maxlen=MOST_FRAMES))
    step: int | None = None
    played_at: float = 0.0
    context: dict[str, Any] = field(default_factory=dict)
    same_throw: bool = False
    """It carries on from the clip before."""


class FrameBuffer:
    def __init__(self) -> None:
        self._clips = deque([Clip()], maxlen=THROWS + 1)
        self._gate: MotionGate | None = None
        self._shape: tuple[int, ...] = ()
        self._skipped: Frame | None = None
        self._moved_at = self._looked_at = self._kept_at = float("-inf")

    @property
    def size(self) -> int:
        """In bytes."""
        return sum(len(stored.jpeg) for stored in self._frames())

    def see(self, frame: Frame) -> None:
        if frame.t - self._looked_at < FRAME_INTERVAL_S:
            return
        self._looked_at, before, self._skipped = frame.t, self._skipped, None
        moving = self._has_moved(frame)
        if moving:
            self._moved_at = frame.t
            if before:
                self._keep(before, moving=False)
        if frame.t - self._moved_at <= STILL_TAIL_S:
            self._keep(frame, moving=moving)
        elif frame.t - self._kept_at >= WAITING_INTERVAL_S:
            self._keep(frame, moving=False, waiting=True)
        else:
            self._skipped = frame

    def keep_read(self, frame: Frame) -> None:
        """Dice were read from this frame, the latest, so it and those just before it stay at full size."""
        if frame.t > self._kept_at:
            self._looked_at = float("-inf")
            self.see(frame)
        if frame.t > self._kept_at:
            self._keep(frame, moving=False)
        for stored in self._clips[-1].frames:
            stored.waiting &= stored.t < frame.t
            stored.may_shrink &= stored.t < frame.t - DECIDING_S

    def mark(self, step: int, t: float, context: dict[str, Any], same_throw: bool = False) -> None:
        *earlier, clip = self._clips
        same_throw |= bool(earlier) and earlier[-1].played_at == t  # these dice also settled the throw before
        clip.step, clip.played_at, clip.context, clip.same_throw = step, t, context, same_throw
        for stored in clip.frames:
            stored.may_shrink &= stored.t < t - DECIDING_S
        self._clips.append(Clip())

    def cut(self, step: int) -> Clip | None:
        """A throw's film, from when the dice before it lay still until just after it was played; once only."""
        clips = list(self._clips)
        index = max((index for index, clip in enumerate(clips) if clip.step == step), default=None)
        if index is None:
            return None
        clip, clips[index].step = clips[index], None
        first = max((at for at in range(index + 1) if not clips[at].same_throw), default=0)
        earlier = clips[first - 1].frames if first else deque()
        stopped_at = max((stored.t for stored in earlier if stored.moving), default=0.0)
        frames = [stored for stored in earlier if stored.t >= stopped_at]
        frames += [stored for each in clips[first : index + 1] for stored in each.frames]
        frames += [stored for stored in clips[index + 1].frames if stored.t <= clip.played_at + STILL_TAIL_S]
        same_camera = deque(stored for stored in frames if stored.size == frames[-1].size)
        return Clip(same_camera, step, clip.played_at, clip.context) if frames else None

    def _frames(self) -> Iterator[JpegFrame]:
        return (stored for clip in self._clips for stored in clip.frames)

    def _has_moved(self, frame: Frame) -> bool:
        if self._gate is None or self._shape != frame.picture.shape:
            self._gate, self._shape = MotionGate(thumbnail(frame)), frame.picture.shape
            return True
        return self._gate.see(frame.t, thumbnail(frame)) is not None

    def _keep(self, frame: Frame, moving: bool, waiting: bool = False) -> None:
        height, width = frame.picture.shape[:2]
        jpeg = _encode(frame.picture, QUALITY)
        frames, self._kept_at, self._skipped = self._clips[-1].frames, frame.t, None
        waits = [stored for stored in frames if stored.waiting]
        if waits and (len(waits) + waiting > MOST_WAITING or len(frames) == MOST_FRAMES):
            frames.remove(waits[0])
        frames.append(JpegFrame(frame.t, jpeg, (width, height), moving, may_shrink=moving, waiting=waiting))
        room = max(MEMORY_BYTES - RAW_FRAMES * frame.picture.nbytes, LEAST_BYTES)
        while self.size > room:
            self._free_memory(frame.t)

    def _free_memory(self, now: float) -> None:
        if stored := next(
            (stored for stored in self._frames() if stored.may_shrink and stored.t < now - 2 * DECIDING_S), None
        ):
            stored.jpeg = _encode(_decode(stored.jpeg, cv2.IMREAD_REDUCED_COLOR_2), HALVED_QUALITY)
            stored.may_shrink = False
        elif clip := next((clip for clip in self._clips if any(stored.waiting for stored in clip.frames)), None):
            clip.frames.remove(next(stored for stored in clip.frames if stored.waiting))
        else:
            max(self._clips, key=lambda clip: len(clip.frames)).frames.popleft()


def _encode(picture: Image, quality: int) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def _decode(jpeg: bytes, mode: int) -> Image:
    return np.asarray(cv2.imdecode(np.frombuffer(jpeg, np.uint8), mode))
