"""The last few seconds of motion, kept so that a die at rest can be followed back to how it got there."""

from dataclasses import dataclass

import numpy as np

from vision.frame import Image
from vision.reading import Die
from vision.watch.cover import differs, large_things, view_of
from vision.watch.events import Arrival
from vision.watch.thumbs import grey, likeness, log_levels, window

_MOST_MOMENTS = 72  # about 13 MB
_MOMENT_S = 0.045  # no more than about 20 are kept of each second
_NEVER_THINNED = 10  # the newest moments, which show the dice stopping
_SAME_DIE = 0.85  # correlation of a face with itself in another frame
_FACE = 1.0  # die widths compared
_REACH = 1.3  # die widths about a die in which a hand may be touching it
_REACHING_S = 0.4
_TOUCHED = 0.15  # share of that square that must be covered


@dataclass(frozen=True, eq=False)
class Moment:
    t: float
    thumb: Image
    floor: Image
    """The tray without hands, as it was known then."""
    moved: int
    """How many pixels changed."""


@dataclass(frozen=True)
class Departure:
    t: float
    """When the die was last seen in its place."""
    by_hand: bool


class History:
    def __init__(self) -> None:
        self._moments: list[Moment] = []

    def add(self, moment: Moment, last_rest: float) -> None:
        """When full, forgets what came before `last_rest`, and after that the moments in which least happened."""
        moments = self._moments
        crowded = len(moments) > 1 and moments[-1].t - moments[-2].t < _MOMENT_S and moments[-1].t > last_rest
        if moments and (crowded or moments[-1].t == moment.t):
            moments.pop()
        moments.append(moment)
        if len(moments) > _MOST_MOMENTS:
            dullest = min(range(1, len(moments) - _NEVER_THINNED), key=lambda index: moments[index].moved)
            del moments[0 if moments[1].t <= last_rest else dullest]

    def look_back(self, floor: Image, scale: float, die_size: float) -> "Hindsight":
        return Hindsight(self._moments, floor, scale, die_size)


class Hindsight:
    """The history as seen from its last moment, when it is known what the tray has come to look like."""

    def __init__(self, moments: list[Moment], floor: Image, scale: float, die_size: float) -> None:
        self.t = moments[-1].t
        self._moments = moments
        self._greys = np.stack([grey(moment.thumb) for moment in moments])
        self._floor = floor
        self._scale = scale
        self._die_in_view = die_size * scale / 2
        self._covers: dict[int, Image] = {}

    def face(self, die: Die) -> Image:
        """The die's place in the last moment, to be looked for later by `departure`."""
        patch: Image = self._patches(die)[-1].copy()
        return patch

    def colour(self, die: Die) -> Image:
        """The colour of the die's body, in log brightness."""
        body = self._moments[-1].thumb[self._window(die, 0.8, self._scale)]
        colour: Image = np.median(log_levels(body).reshape(-1, 3), axis=0)
        return colour

    def arrival(self, die: Die) -> tuple[Arrival, float]:
        """How and when a die that lies there now came to."""
        patches = self._patches(die)
        alike = likeness(patches, patches[-1]) >= _SAME_DIE
        alike[-1] = True
        first = int(np.argmax(alike))
        if first == 0 or (die.doubt and self._is_scenery(die)):
            return Arrival.STAYED, self._moments[0].t
        return Arrival.UNCOVERED if self._touched(die, first - 1) else Arrival.ROLLED, self._moments[first].t

    def departure(self, die: Die, face: Image) -> Departure:
        """How and when a die that is no longer in its place left it."""
        seen = np.flatnonzero(likeness(self._patches(die), face) >= _SAME_DIE)
        if not len(seen):
            return Departure(self._moments[0].t, by_hand=True)
        last = int(seen[-1])
        left = self._moments[last].t
        # A hand's shadow may hide the die a moment before the hand gets there.
        for index in range(last + 1, len(self._moments)):
            if self._touched(die, index):
                return Departure(left, by_hand=True)
            if self._is_bare(die, index) or self._moments[index].t - left > _REACHING_S:
                break
        return Departure(left, by_hand=False)

    def _is_scenery(self, die: Die) -> bool:
        """Whether the place looks as it did before anything moved."""
        now = self._moments[-1]
        return not differs(view_of(now.thumb), now.floor)[self._window(die, _FACE, self._scale / 2)].any()

    def _is_bare(self, die: Die, index: int) -> bool:
        changed = differs(view_of(self._moments[index].thumb), self._floor)
        return float(changed[self._window(die, _FACE, self._scale / 2)].mean()) < _TOUCHED

    def _patches(self, die: Die) -> Image:
        rows, columns = self._window(die, _FACE, self._scale)
        return self._greys[:, rows, columns]

    def _touched(self, die: Die, index: int) -> bool:
        return float(self._cover(index)[self._window(die, _REACH, self._scale / 2)].mean()) > _TOUCHED

    def _cover(self, index: int) -> Image:
        """What is in neither the tray before nor the tray after. That leaves out dice at rest and changes of light."""
        if index not in self._covers:
            moment = self._moments[index]
            view = view_of(moment.thumb)
            passing = differs(view, moment.floor) & differs(view, self._floor)
            self._covers[index] = large_things(passing, self._die_in_view)
        return self._covers[index]

    @staticmethod
    def _window(die: Die, widths: float, scale: float) -> tuple[slice, slice]:
        return window(die.x * scale, die.y * scale, die.size * widths * scale)
