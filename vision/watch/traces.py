"""Keeps the last seconds of motion, and follows a die back through them: how it came to its place, or left it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import cv2
import numpy as np

from vision.frame import Image
from vision.reading import Die
from vision.watch.cover import differs, has_loose_things, in_shade, large_things, larger_than_a_die, largest, view_of
from vision.watch.evidence import Arrival, Departure, Lying
from vision.watch.thumbs import grey, likeness, log_levels, window

_MOST_MOMENTS = 72  # about 19 MB
_MOMENT_S = 0.045  # no more than about 20 are kept of each second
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

_Mask: TypeAlias = Callable[["Traces", int], Image]


def _remembered(make: _Mask) -> _Mask:
    """Each die asks for the same moments' masks. `functools.cache` would keep them for ever."""

    def mask(past: "Traces", index: int) -> Image:
        if (make.__name__, index) not in past._masks:
            past._masks[make.__name__, index] = make(past, index)
        return past._masks[make.__name__, index]

    return mask


@dataclass(frozen=True, eq=False)
class Moment:
    t: float
    thumb: Image
    floor: Image
    """The tray without hands, as it was known then."""
    changed: Image
    """Where the picture differs from that."""
    moved: int
    """How many pixels have changed since the moment before."""


def remember(moments: list[Moment], moment: Moment, last_rest: float) -> None:
    """When full, forgets what came before `last_rest`, and after that the older moments in which least happened."""
    crowded = len(moments) > 1 and moments[-1].t - moments[-2].t < _MOMENT_S and moments[-1].t > last_rest
    if moments and (crowded or moments[-1].t == moment.t):
        moments.pop()
    moments.append(moment)
    if len(moments) > _MOST_MOMENTS:
        dullest = min(range(1, len(moments) * 6 // 7), key=lambda index: moments[index].moved)
        del moments[0 if moments[1].t <= last_rest else dullest]


class Traces:
    """The moments as seen from the last one, when it is known what the tray has come to look like."""

    def __init__(self, moments: list[Moment], floor: Image, scale: float, die_size: float) -> None:
        self.t = moments[-1].t
        self._moments = moments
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

    def arrival(self, die: Die) -> tuple[Arrival, float]:
        """How and when a die that lies there now came to."""
        patches = self._patches(die)
        first = self._first_seen(die, likeness(patches, patches[-1]) >= _SAME_DIE)
        if first == 0 or (die.doubt and self._is_scenery(die)):
            return Arrival.STAYED, self._moments[0].t
        if self._touched(die, first - 1):
            in_shadow = self._share(self._solid(first - 1), die) <= _TOUCHED
            rolled = in_shadow and self._is_distinct(die, first) and self._seen_coming(die, first)
        elif put_down := self._put_down(die, patches[-1], first):
            first, rolled = put_down, False
        else:
            # A hand the colour of the tray shows only in parts. Then the die itself must have been seen on its way.
            no_hand = not self._cover(first - 1).any()
            rolled = no_hand or not self._is_distinct(die, first) or self._seen_coming(die, first, in_the_open=True)
        return Arrival.ROLLED if rolled else Arrival.UNCOVERED, self._moments[first].t

    def hidden_before(self, die: Die, since: float) -> float:
        """For how long the die's place had not been seen bare."""
        earlier = [index for index, moment in enumerate(self._moments) if moment.t < since]
        bare = next((index for index in reversed(earlier) if not self._touched(die, index)), -1)
        # Nothing moves between one moment and the next, however far apart they are.
        return since - self._moments[bare + 1].t

    def _put_down(self, die: Die, face: Image, first: int) -> int | None:
        """The moment at which a hand left the die nearly where it lies. It may slip a little, which is no throw."""
        around = self._patches(die, _FACE + 2 * _SLIP)
        height = around.shape[1]
        scores = cv2.matchTemplate(around.reshape(-1, around.shape[2]), face, cv2.TM_CCOEFF_NORMED).max(axis=1)
        index = self._first_seen(die, np.maximum.reduceat(scores, np.arange(len(around)) * height) >= _SAME_DIE)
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
        body = np.full_like(self._floor, self.colour(die))
        since, turning = self._moments[first].t - _FLIGHT_S, in_the_open
        for index in range(first - 1, -1, -1):
            moment, view = self._moments[index], self._view(index)
            off = view - body
            like_die = largest(np.abs(off)) < _BLURRED * largest(np.abs(moment.floor - body))
            if in_the_open:
                like_die &= self._cover(index) == 0
            else:
                like_die &= (self._solid(index) == 0) & (largest(off) + largest(-off) < _SAME_HUE)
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

    def departure(self, lying: Lying, face: Image, seen_at: float, landings: Sequence[float]) -> Departure:
        """How a die that is no longer in view left its place. Dice have rolled to rest at the times in `landings`."""
        die = lying.die
        alike, gone, bare_before = likeness(self._patches(die), face) >= _SAME_DIE, 0, False
        for index, moment in enumerate(self._moments[:-1]):  # until it is plainly away, as another may take its place
            is_bare = not (alike[index] or moment.t <= seen_at or self._touched(die, index))
            if is_bare and bare_before:
                break
            gone, bare_before = index + 1 if alike[index] or moment.t <= seen_at else gone, is_bare
        left = self._moments[gone].t
        after = {index: self._moments[index].t - left for index in range(gone, len(self._moments))}
        bare = next((after[index] for index in after if not self._touched(die, index)), None)
        if bare is None or bare > _STRIKE_S:
            return Departure(lying.id, left, None if bare is None else left + bare)
        # A quick hand can come and go between two frames. But it takes a die before it throws, never meanwhile.
        landed = min((t - left for t in landings if t >= left), default=math.inf)
        struck = landed <= _STRIKE_S
        if _STRIKE_S < landed < math.inf and any(self._dice_fly(index) for index in after if after[index] <= _STRIKE_S):
            flight = [index for index in after if _STRIKE_S < after[index] < min(landed, _FLIGHT_S)]
            struck = sum(map(self._dice_fly, flight)) >= _MOSTLY * len(flight)
        return Departure(lying.id, left, left + bare, struck)

    def _dice_fly(self, index: int) -> bool:
        moving = self._passing(index) & differs(self._view(index), self._view(index - 1))
        return has_loose_things(self._passing(index), moving > self._shade(index), self._die_in_view)

    def _is_scenery(self, die: Die) -> bool:
        """Whether the place looks as it did before anything moved."""
        place = self._window(die, _FACE, self._scale / 2)
        return not any(differs(self._view(-1), self._moments[index].floor)[place].any() for index in (0, -1))

    def _patches(self, die: Die, widths: float = _FACE) -> Image:
        place = self._window(die, widths, self._scale)
        strip = grey(np.concatenate([moment.thumb[place] for moment in self._moments]))
        return strip.reshape(len(self._moments), -1, strip.shape[1])

    def _touched(self, die: Die, index: int) -> bool:
        changed = self._share(self._moments[index].changed, die)  # which costs nothing, and holds all of any cover
        return changed > _TOUCHED / 2 and self._share(self._cover(index), die) > _TOUCHED

    def _share(self, mask: Image, die: Die) -> float:
        return float(mask[self._window(die, _REACH, self._scale / 2)].mean())

    @_remembered
    def _view(self, index: int) -> Image:
        return view_of(self._moments[index].thumb)

    @_remembered
    def _passing(self, index: int) -> Image:
        """What is in neither the tray before nor the tray after. That leaves out dice at rest and changes of light."""
        passing: Image = self._moments[index].changed & differs(self._view(index), self._floor)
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
