"""The last few seconds of motion, kept so that a die at rest can be followed back to how it got there."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.frame import Image
from vision.reading import Die
from vision.watch.cover import differs, has_loose_things, in_shade, large_things, view_of
from vision.watch.events import Arrival
from vision.watch.thumbs import grey, likeness, log_levels, window

_MOST_MOMENTS = 72  # about 13 MB
_MOMENT_S = 0.045  # no more than about 20 are kept of each second
_NEVER_THINNED = 10  # the newest moments, which show the dice stopping
_SAME_DIE = 0.85  # correlation of a face with itself in another frame
_FACE = 1.0  # die widths compared
_APPROACH = 12.0  # die widths across the ground that it covers in its last moments
_DISTINCT = 0.4  # log brightness by which a die must differ from the tray to be known by its colour
_BLURRED = 0.6  # share of that difference that blur may take away
_GLIMPSE = 0.25  # die faces
_SLIP = 0.3  # die widths
_PASSING_MOMENTS, _PASSING_S = 2, 0.2  # another die, or its shadow, passes over in less
_REACH = 1.3  # die widths about a die in which a hand may be touching it
_STRIKE_S = 0.15  # dice that hit another as they leave the hand are clear of it by then
_FLIGHT_S, _MOSTLY = 0.45, 0.7  # and they are seen flying for most of this long, unless one lands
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
    """When the die was first seen gone."""
    dice_flew: bool
    """A quick hand can come and go between two frames. But it takes a die before it throws, never meanwhile."""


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
        first = self._first_seen(die, likeness(patches, patches[-1]) >= _SAME_DIE)
        if first == 0 or (die.doubt and self._is_scenery(die)):
            return Arrival.STAYED, self._moments[0].t
        if self._touched(die, first - 1):
            return Arrival.UNCOVERED, self._moments[first].t
        # A die that was put down may still slip a little, which is no throw.
        rows, columns = self._window(die, _FACE + 2 * _SLIP, self._scale)
        nearby = [cv2.matchTemplate(each, patches[-1], cv2.TM_CCOEFF_NORMED) for each in self._greys[:, rows, columns]]
        put_down = self._first_seen(die, np.max(nearby, axis=(1, 2)) >= _SAME_DIE)
        if 0 < put_down < first and self._touched(die, put_down - 1):
            return Arrival.UNCOVERED, self._moments[put_down].t
        # A hand the colour of the tray shows only in parts. Then the die itself must have been seen on its way.
        rolled = not self._cover(first - 1).any() or self._seen_coming(die, first)
        return Arrival.ROLLED if rolled else Arrival.UNCOVERED, self._moments[first].t

    def _seen_coming(self, die: Die, first: int) -> bool:
        """Whether something of its colour was on the move nearby just before, or turning in its very place.

        A die that looks like the tray, or like a shadow on it, has the benefit of the doubt.
        """
        near, place = (self._window(die, widths, self._scale / 2) for widths in (_APPROACH, _FACE))
        body, since = self.colour(die), self._moments[first].t - _FLIGHT_S
        now, earlier = view_of(self._moments[-1].thumb), self._moments[first - 1].floor
        if np.abs(body - np.median(earlier[near], axis=(0, 1))).max() < _DISTINCT:
            return True
        if in_shade(now, earlier)[place].mean() > 2 * _GLIMPSE:
            return True
        turning = True
        for index in range(first - 1, -1, -1):
            moment = self._moments[index]
            view = view_of(moment.thumb)
            like_die = np.abs(view - body).max(axis=2) < _BLURRED * np.abs(moment.floor - body).max(axis=2)
            like_die &= ~in_shade(view, moment.floor) & (self._cover(index) == 0)
            if np.count_nonzero((like_die & self._passing(view, moment))[near]) > _GLIMPSE * self._die_in_view**2:
                return True
            turning &= like_die[place].mean() > _GLIMPSE
            if moment.t < since and index < first - 1:
                break
        return turning

    def _first_seen(self, die: Die, alike: Image) -> int:
        """The earliest moment that is `alike`, and since which the die has only been hidden, never away."""
        first = len(alike) - 1
        for index in np.flatnonzero(alike[:-1])[::-1].tolist():
            away = [self._moments[gap].t for gap in range(index + 1, first) if not self._touched(die, gap)]
            if len(away) > _PASSING_MOMENTS and away[-1] - away[0] > _PASSING_S:
                break
            first = index
        return first

    def departure(self, die: Die, face: Image, landings: Sequence[float]) -> Departure | None:
        """How a die that is no longer in its place left it, or None if it went under a hand.

        `landings` are the times at which dice have rolled to rest.
        """
        seen = np.flatnonzero(likeness(self._patches(die), face) >= _SAME_DIE)
        gone = int(seen[-1]) + 1 if len(seen) else len(self._moments)
        if gone == len(self._moments):
            return None
        left = self._moments[gone].t
        after = {index: self._moments[index].t - left for index in range(gone, len(self._moments))}
        soon = [index for index in after if after[index] <= _STRIKE_S]
        if all(self._touched(die, index) for index in soon):
            return None
        landed = min((t - left for t in landings if t >= left), default=math.inf)
        if landed <= _STRIKE_S or landed == math.inf:
            return Departure(left, dice_flew=landed <= _STRIKE_S)
        flight = [index for index in after if _STRIKE_S < after[index] < min(landed, _FLIGHT_S)]
        flew = any(map(self._dice_fly, soon)) and sum(map(self._dice_fly, flight)) >= _MOSTLY * len(flight)
        return Departure(left, flew)

    def _dice_fly(self, index: int) -> bool:
        moment = self._moments[index]
        view, before = view_of(moment.thumb), view_of(self._moments[index - 1].thumb)
        passing = self._passing(view, moment)
        return has_loose_things(
            passing, (passing & differs(view, before)) > in_shade(view, moment.floor), self._die_in_view
        )

    def _is_scenery(self, die: Die) -> bool:
        """Whether the place looks as it did before anything moved."""
        view, place = view_of(self._moments[-1].thumb), self._window(die, _FACE, self._scale / 2)
        return not any(differs(view, moment.floor)[place].any() for moment in (self._moments[0], self._moments[-1]))

    def _patches(self, die: Die) -> Image:
        rows, columns = self._window(die, _FACE, self._scale)
        return self._greys[:, rows, columns]

    def _touched(self, die: Die, index: int) -> bool:
        return float(self._cover(index)[self._window(die, _REACH, self._scale / 2)].mean()) > _TOUCHED

    def _cover(self, index: int) -> Image:
        if index not in self._covers:
            moment = self._moments[index]
            self._covers[index] = large_things(self._passing(view_of(moment.thumb), moment), self._die_in_view)
        return self._covers[index]

    def _passing(self, view: Image, moment: Moment) -> Image:
        """What is in neither the tray before nor the tray after. That leaves out dice at rest and changes of light."""
        passing: Image = differs(view, moment.floor) & differs(view, self._floor)
        return passing

    @staticmethod
    def _window(die: Die, widths: float, scale: float) -> tuple[slice, slice]:
        return window(die.x * scale, die.y * scale, die.size * widths * scale)
