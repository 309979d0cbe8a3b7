"""Remembers how flat dice look to this camera, so that one or two dice can be told to lean."""

from collections.abc import Sequence

from vision.reader.choice import overlap, with_lean_judged
from vision.reading import Die

_ENOUGH = 3  # flat dice that show how the camera leans


class Yardstick:
    """Until enough dice have lain flat, the camera is taken to look straight down, unless the last die disagreed."""

    def __init__(self, height: int, width: int) -> None:
        self._long_side, self._overhead = max(height, width), Die(1, width / 2, height / 2, 1, 1, rise=(0, 0))
        self._level: list[Die] = []
        self._latest: list[Die] = []

    def judged(self, dice: Sequence[Die]) -> list[Die]:
        earlier = [each for each in self._latest if not any(overlap(each, die) for die in dice)][-1:]
        known = () if len(dice) >= _ENOUGH else self._level or [self._overhead, *earlier]
        judged = with_lean_judged(dice, known, self._long_side)
        level, self._latest = [die for die in judged if not die.doubt], [*earlier, *dice]
        self._level = level if len(level) >= _ENOUGH else self._level
        return judged
