"""Remembers how flat dice look to this camera, so that one or two dice can be told to lean."""

from collections.abc import Sequence

from vision.reader.choice import overlap, with_lean_judged
from vision.reader.perspective import misfits
from vision.reading import Die

_ENOUGH = 3  # flat dice that show how the camera leans


class Yardstick:
    """Until enough dice have lain flat, a die must fit a camera that looks straight down, or else the die before it."""

    def __init__(self, height: int, width: int) -> None:
        self._long_side, self._overhead = max(height, width), Die(1, width / 2, height / 2, 1, 1, rise=(0, 0))
        self._level: list[Die] = []
        self._latest: list[Die] = []

    def judged(self, dice: Sequence[Die]) -> list[tuple[Die, float]]:
        """Each die, and how far askew it is: 0 if the others cannot say."""
        earlier = [each for each in self._latest if not any(overlap(each, die) for die in dice)][-1:]
        few = len(dice) < _ENOUGH
        others = (self._level or [self._overhead]) if few else []
        judged = with_lean_judged(dice, others, self._long_side)
        if few and earlier and not self._level and any(die.doubt for die in judged):
            others, judged = earlier, with_lean_judged(dice, earlier, self._long_side)
        level = [die for die in judged if not die.doubt]
        self._level = level if len(level) >= _ENOUGH else self._level
        if clear := [die for die in dice if die.rise and not die.doubt]:
            self._latest = [*earlier, *clear]
        misfit = misfits((*dice, *others), self._long_side)
        return [(after, misfit.get(before, 0.0)) for before, after in zip(dice, judged, strict=True)]
