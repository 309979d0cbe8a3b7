"""The last few seconds of motion, kept so that a die at rest can be followed back to how it got there."""

from dataclasses import dataclass

from vision.frame import Image

_MOST_MOMENTS = 72  # about 13 MB
_MOMENT_S = 0.045  # no more than about 20 are kept of each second
_NEVER_THINNED = 10  # the newest moments, which show the dice stopping


@dataclass(frozen=True, eq=False)
class Moment:
    t: float
    thumb: Image
    floor: Image
    """The tray without hands, as it was known then."""
    moved: int
    """How many pixels changed."""


class History:
    def __init__(self) -> None:
        self.moments: list[Moment] = []

    def add(self, moment: Moment, last_rest: float) -> None:
        """When full, forgets what came before `last_rest`, and after that the moments in which least happened."""
        moments = self.moments
        crowded = len(moments) > 1 and moments[-1].t - moments[-2].t < _MOMENT_S and moments[-1].t > last_rest
        if moments and (crowded or moments[-1].t == moment.t):
            moments.pop()
        moments.append(moment)
        if len(moments) > _MOST_MOMENTS:
            dullest = min(range(1, len(moments) - _NEVER_THINNED), key=lambda index: moments[index].moved)
            del moments[0 if moments[1].t <= last_rest else dullest]
