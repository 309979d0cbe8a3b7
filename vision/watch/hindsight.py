"""Follows a die back through the history: how it came to its place, or how it left it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import cv2
import numpy as np

from vision.frame import Image
from vision.reading import Die
from vision.watch.cover import differs, has_loose_things, in_shade, large_things, larger_than_a_die, view_of
from vision.watch.events import Arrival
from vision.watch.history import Moment
from vision.watch.thumbs import grey, likeness, log_levels, window

_SAME_DIE = 0.85  # correlation of a face with itself in another frame
_FACE = 1.0  # die widths compared
_APPROACH = 12.0  # die widths across the ground that it covers in its last moments
_DISTINCT = 0.4  # log brightness by which a die must differ from the tray to be known by its colour
_BLURRED = 0.6  # share of that difference that blur may take away
_SAME_HUE = 0.4  # log brightness by which its three colours may part ways in a shadow
_GLIMPSE = 0.25  # die faces
_SLIP = 0.3  # die widths
_PASSING_MOMENTS, _PASSING_S = 2, 0.2  # another die, or its shadow, passes over in less
_REACH = 1.3  # die widths about a die in which a hand may be touching it
_STRIKE_S = 0.15  # dice that hit another as they leave the hand are clear of it by then
_FLIGHT_S, _MOSTLY = 0.45, 0.7  # and they are seen flying for most of this long, unless one lands
_TOUCHED = 0.15  # share of that square that must be covered

_Mask: TypeAlias = Callable[["Hindsight", int], Image]


def _remembered(make: _Mask) -> _Mask:
    """Each die asks for the same moments' masks. `functools.cache` would keep them for ever."""

    def mask(past: "Hindsight", index: int) -> Image:
        if (make.__name__, index) not in past._masks:
            past._masks[make.__name__, index] = make(past, index)
        return past._masks[make.__name__, index]

    return mask


@dataclass(frozen=True)
class Departure:
    t: float
    """When the die was first seen gone."""
    dice_flew: bool
    """A quick hand can come and go between two frames. But it takes a die before it throws, never meanwhile."""


class Hindsight:
    """The history as seen from its last moment, when it is known what the tray has come to look like."""

    def __init__(self, moments: list[Moment], floor: Image, scale: float, die_size: float) -> None:
        self.t = moments[-1].t
        self._moments = moments
        self._greys = np.stack([grey(moment.thumb) for moment in moments])
        self._floor = floor
        self._scale = scale
        self._die_in_view = die_size * scale / 2
        self._masks: dict[tuple[str, int], Image] = {}

    def face(self, die: Die) -> Image:
        """The die's place in the last moment, to be looked for later by `departure`."""
        patch: Image = self._patches(die)[-1].copy()
        return patch

    def colour(self, die: Die) -> Image:
        """The colour of the die's body, in log brightness."""
        body = self._moments[-1].thumb[self._window(die, 0.8, self._scale)]
        colour: Image = np.median(log_levels(body).reshape(-1, 3), axis=0)
        return colour

    def arrival(self, die: Die, *, may_have_slid: bool) -> tuple[Arrival, float]:
        """How and when a die that lies there now came to. One that `may_have_slid` is never said to roll in shade."""
        patches = self._patches(die)
        first = self._first_seen(die, likeness(patches, patches[-1]) >= _SAME_DIE)
        if first == 0 or (die.doubt and self._is_scenery(die)):
            return Arrival.STAYED, self._moments[0].t
        if self._touched(die, first - 1):
            in_shadow = not may_have_slid and self._share(self._solid(first - 1), die) <= _TOUCHED
            rolled = in_shadow and self._is_distinct(die, first) and self._seen_coming(die, first)
        elif put_down := self._put_down(die, patches[-1], first):
            first, rolled = put_down, False
        else:
            # A hand the colour of the tray shows only in parts. Then the die itself must have been seen on its way.
            no_hand = not self._cover(first - 1).any()
            rolled = no_hand or not self._is_distinct(die, first) or self._seen_coming(die, first, in_the_open=True)
        return Arrival.ROLLED if rolled else Arrival.UNCOVERED, self._moments[first].t

    def _put_down(self, die: Die, face: Image, first: int) -> int | None:
        """The moment at which a hand left the die nearly where it lies. It may slip a little, which is no throw."""
        rows, columns = self._window(die, _FACE + 2 * _SLIP, self._scale)
        nearby = [cv2.matchTemplate(each, face, cv2.TM_CCOEFF_NORMED) for each in self._greys[:, rows, columns]]
        index = self._first_seen(die, np.max(nearby, axis=(1, 2)) >= _SAME_DIE)
        return index if 0 < index < first and self._touched(die, index - 1) else None

    def _is_distinct(self, die: Die, first: int) -> bool:
        """Whether the die's colour tells it from the tray, and from a shadow on the tray."""
        near, place = (self._window(die, widths, self._scale / 2) for widths in (_APPROACH, _FACE))
        floor = self._moments[first - 1].floor
        contrast = np.abs(self.colour(die) - np.median(floor[near], axis=(0, 1))).max()
        return bool(contrast >= _DISTINCT and in_shade(self._view(-1), floor)[place].mean() <= 2 * _GLIMPSE)

    def _seen_coming(self, die: Die, first: int, *, in_the_open: bool = False) -> bool:
        """Whether something of its colour was loose nearby just before, or turned in its place `in_the_open`."""
        near, place = (self._window(die, widths, self._scale / 2) for widths in (_APPROACH, _FACE))
        body, since, turning = self.colour(die), self._moments[first].t - _FLIGHT_S, in_the_open
        for index in range(first - 1, -1, -1):
            moment, view = self._moments[index], self._view(index)
            like_die = np.abs(view - body).max(axis=2) < _BLURRED * np.abs(moment.floor - body).max(axis=2)
            if in_the_open:
                like_die &= self._cover(index) == 0
            else:
                like_die &= (self._solid(index) == 0) & (np.ptp(view - body, axis=2) < _SAME_HUE)
            like_die &= ~self._shade(index)
            if np.count_nonzero((like_die & self._passing(index))[near]) > _GLIMPSE * self._die_in_view**2:
                return True
            turning &= like_die[place].mean() > _GLIMPSE
            if moment.t < since and index < first - 1:
                break
        return bool(turning)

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
        moving = self._passing(index) & differs(self._view(index), self._view(index - 1))
        return has_loose_things(self._passing(index), moving > self._shade(index), self._die_in_view)

    def _is_scenery(self, die: Die) -> bool:
        """Whether the place looks as it did before anything moved."""
        place = self._window(die, _FACE, self._scale / 2)
        return not any(differs(self._view(-1), self._moments[index].floor)[place].any() for index in (0, -1))

    def _patches(self, die: Die) -> Image:
        rows, columns = self._window(die, _FACE, self._scale)
        return self._greys[:, rows, columns]

    def _touched(self, die: Die, index: int) -> bool:
        return self._share(self._cover(index), die) > _TOUCHED

    def _share(self, mask: Image, die: Die) -> float:
        return float(mask[self._window(die, _REACH, self._scale / 2)].mean())

    def _view(self, index: int) -> Image:
        return view_of(self._moments[index].thumb)

    @_remembered
    def _passing(self, index: int) -> Image:
        """What is in neither the tray before nor the tray after. That leaves out dice at rest and changes of light."""
        view = self._view(index)
        passing: Image = differs(view, self._moments[index].floor) & differs(view, self._floor)
        return passing

    @_remembered
    def _shade(self, index: int) -> Image:
        return in_shade(self._view(index), self._moments[index].floor)

    @_remembered
    def _cover(self, index: int) -> Image:
        """Hands and cups, with their shadows."""
        return large_things(self._passing(index), self._die_in_view)

    @_remembered
    def _solid(self, index: int) -> Image:
        """Hands and cups alone, or such parts of them as differ from the ground."""
        return larger_than_a_die((self._passing(index) > self._shade(index)).view(np.uint8), self._die_in_view)

    @staticmethod
    def _window(die: Die, widths: float, scale: float) -> tuple[slice, slice]:
        return window(die.x * scale, die.y * scale, die.size * widths * scale)
