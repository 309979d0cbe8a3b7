"""The virtual tray as a live camera, with someone at it who throws when asked."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from device.virtual.die import Die
from device.virtual.tray import VirtualTray
from vision.frame import Frame

LYING_S = 0.6
"""Dice are left lying at least this long."""


class VirtualCamera:
    """Films a tray in real time. Only its pictures say what the dice show."""

    def __init__(
        self,
        tray: VirtualTray,
        *,
        clock: Callable[[], float] = time.monotonic,
        sleep: Callable[[float], object] = time.sleep,
    ) -> None:
        self._tray = tray
        self._clock = clock
        self._sleep = sleep
        self._began = clock()
        self._lock = threading.Lock()
        self._aside: list[Die] = []

    def frames(self) -> Iterator[Frame]:
        """Never ends. Frames for which the reader of them was too slow are dropped, as a camera's are."""
        while True:
            with self._lock:
                t = self._clock()
                picture = self._tray.picture(t - self._began)
                self._tray.forget(t - self._began)
            yield Frame(t, picture)
            self._sleep(max(0.0, t + 1 / self._tray.fps - self._clock()))

    def close(self) -> None:
        """There is no device to let go of, and `frames` may be called again."""

    def throw(self, count: int, keep: Sequence[int] = ()) -> bool:
        """Sets aside dice that show `keep`, picks up the rest and throws `count`. Any thread may call it.

        `keep` is all that is to stay, set aside already or not. While the last throw is still in the hand or
        rolling, this does nothing and returns False.
        """
        with self._lock:
            tray, now = self._tray, self._clock() - self._began
            if now < tray.now:
                return False
            tray.wait(max(now, tray.rested_at + LYING_S) - tray.now)
            kept = self._showing(keep)
            if rest := [die for die in tray.dice if die not in kept]:
                tray.pick_up(*rest)
            # Beside a single die thrown again, a die that was moved would look like part of the throw.
            if count > 1 and (loose := [die for die in kept if die not in self._aside]):
                tray.set_aside(*loose)
            self._aside = [die for die in kept if count > 1 or die in self._aside]
            tray.throw(count=count)
            return True

    @property
    def rests_at(self) -> float:
        """When the dice that were last thrown come to rest, by the frames' clock."""
        return self._began + self._tray.rested_at

    def _showing(self, faces: Sequence[int]) -> list[Die]:
        wanted, found = Counter(faces), []
        for die in sorted(self._tray.dice, key=lambda die: die not in self._aside):
            if wanted[die.face]:
                wanted[die.face] -= 1
                found.append(die)
        return sorted(found, key=lambda die: list(faces).index(die.face))
