"""When a camera takes its frames, and how it sometimes fails to."""

from collections.abc import Callable, Iterator
from random import Random

from device.virtual.timeline import Timeline
from vision.frame import Frame, Image


class Shutter:
    """A repeated frame has a new time and the picture before it. No two frames running are spoilt by chance."""

    def __init__(self, fps: float, repeats: float, drops: float, rng: Random) -> None:
        if fps <= 0:
            raise ValueError(f"A camera cannot take {fps} frames a second")
        self.two_frames_s = (4 if repeats or drops else 2) / fps
        self.stopped = Timeline(False)
        self.frozen = Timeline(False)
        self._fps = fps
        self._repeats = repeats
        self._drops = drops
        self._rng = rng
        self._count = 0
        self._fresh: Image | None = None
        self._last: Image | None = None

    def frames(self, picture_at: Callable[[float], Image], until: float) -> Iterator[Frame]:
        """Goes on from the last frame taken."""
        while (t := self._count / self._fps) <= until:
            self._count += 1
            before, self._fresh, luck = self._fresh, None, self._rng.random()
            if self.stopped.at(t):
                continue
            if self.frozen.at(t) and self._last is not None:
                yield Frame(t, self._last)
            elif before is None or luck >= self._repeats + self._drops:
                self._fresh = self._last = picture_at(t)
                yield Frame(t, self._fresh)
            elif luck < self._repeats:
                yield Frame(t, before)
