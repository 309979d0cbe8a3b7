"""Turns frames into detections, looking only where the picture has changed.

A die that moves gets one look from the inspector. Once it lies still it is examined properly, and then costs nothing.
When the whole tray is still, it is searched once more closely, and later once for dice of any size.
"""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

import cv2
import numpy as np

from vision.frame import Frame, Image, Outline
from vision.reader import read
from vision.reader.area import Place, SearchArea, around
from vision.reader.choice import overlap, suppress
from vision.reader.evidence import HOPELESS, SETTLED, Candidate, examine
from vision.reader.finder import Proposal, propose
from vision.reader.inspector import inspect
from vision.reader.pips import count_pips
from vision.reading import Die
from vision.watch.detection import BLIND_S, Colour, Detection, Observation
from vision.watch.gate import MotionGate, thumbnail
from vision.watch.yardstick import Yardstick

_DARK, _BLACK = 10, 25  # grey levels: the mean of a dark picture, and below which colours are mostly noise
_LEAST_INTERVAL_S = 0.045  # a quicker camera has every other frame skipped
_REPEATS_S = 0.45  # a camera that sends one picture for this long has nothing new to show
_STILL_S, _SEARCH_S, _READ_S = 0.12, 0.25, 3.0  # of stillness: to believe it, to search closely, to try every size
_READ_EVERY_S = 60.0  # in a tray that is never still for that long
_DICE_ACROSS = 14  # the picture's short side in dice, until a die has been measured
_FIRST_SWEEPS = (1.3, 0.8)  # times that size: the two that are tried until then
_COARSER = 1.3  # while things move, the finder gets a smaller picture
_LEAST_SCORE, _SCORE_WHERE_ONE_LAY = 0.03, 0.15
_LEAST_PRESENCE = 0.1  # of a die at rest; one that moves is blurred, and need only not be hopeless
_MOST_LOOKS = 12
_SAME_PLACE = 0.1  # sides
_CHANGED_PIXELS, _CHANGED_HUE = 3, 0.15


@dataclass
class _Found:
    die: Die
    score: float
    """The finder's."""
    colour: Colour
    checked: bool
    examined: bool = False


class Detector:
    """Takes one camera's frames, which are all of one size, from `first` on."""

    def __init__(self, first: Frame, outline: Outline | None = None) -> None:
        (self._height, self._width), self._grey = first.picture.shape[:2], thumbnail(first)
        self._gate = MotionGate(self._grey)
        self._sizes: deque[float] = deque(maxlen=9)
        self._size: float = min(first.picture.shape[:2]) / _DICE_ACROSS
        self._seen: list[_Found] = []
        self._last_change: Image | None = None
        self._at_rest: tuple[Detection, ...] | None = None
        self._moved_at = self._saw_at = first.t
        self._looked_at = self._read_at = -math.inf
        self._still_frames = 0
        self.set_outline(outline)

    def set_outline(self, outline: Outline | None) -> None:
        """Only what is inside is watched and read. All of it gets a new look."""
        self._outline, self._searched, self._read = outline, False, False
        self._yardstick = Yardstick(self._height, self._width)
        self._gate.watch(outline, self._width)

    def read_afresh(self) -> None:
        self._at_rest = None
        for each in self._seen:
            each.checked = each.examined = False

    def see(self, frame: Frame) -> Observation:
        t = frame.t
        if t - self._looked_at < _LEAST_INTERVAL_S:
            return Observation(t, blind=t - self._saw_at > BLIND_S)
        self._looked_at, before, self._grey = t, self._grey, thumbnail(frame)
        dark = cv2.mean(self._grey)[0] < _DARK and cv2.minMaxLoc(self._grey[::4, ::4])[1] < 4 * _DARK
        repeated = cv2.norm(self._grey, before, cv2.NORM_INF) == 0
        if not (dark or (repeated and not frame.may_repeat)):
            self._saw_at = t
        if (blind := t - self._saw_at > BLIND_S) or dark:
            return Observation(t, blind=blind)
        if self._read_at == -math.inf:
            self._read_all(frame)
            return Observation(t, self._detections(len(self._seen)))
        if not repeated and (change := self._gate.see(t, self._grey)) is not None:
            self._moved_at, self._still_frames, self._searched, self._read = t, 0, False, False
            return Observation(t, self._follow(frame.picture, change), moved=True)
        self._still_frames += not repeated
        quiet = t - self._moved_at
        # One still frame proves nothing: some cameras send each picture twice, and compression makes the two differ.
        if quiet < (_STILL_S if self._still_frames > 1 else _REPEATS_S):
            return Observation(t)
        return Observation(t, self._rest(frame, quiet))

    def _follow(self, picture: Image, change: Image) -> tuple[Detection, ...]:
        # A die may be too blurred to find in the last frame in which it moves, so that place is searched again.
        lately = change if self._last_change is None else cv2.bitwise_or(change, self._last_change)
        self._last_change, self._at_rest = change, None
        area = SearchArea(picture, self._outline, lately)
        moved = [each for each in self._seen if _has_changed(each, change, picture)]
        still = [each for each in self._seen if each not in moved and each.die.presence > _LEAST_PRESENCE]
        proposals = self._propose(area, still, _COARSER)
        proposals += [
            Proposal(each.die.x, each.die.y, each.die.size, _SCORE_WHERE_ONE_LAY)
            for each in moved
            if each.checked and not any(overlap(each.die, other) for other in proposals)
        ]
        self._examine(picture, [each for each in still if min(each.die.presence, each.die.whole) > 1 / 2])
        candidates = [_quick_candidate(picture, each, moved) for each in proposals]
        fresh = [
            _Found(new.die, new.score, _colour(picture, new.prediction), _lay_there(new.prediction, moved))
            for new in suppress(candidates, [each.die for each in still], self._sizes, HOPELESS)
            if area.holds(new.prediction)
        ]
        still = [each for each in still if each.die.presence > _LEAST_PRESENCE]
        self._seen = [*still, *fresh]
        return self._detections(len(still))

    def _rest(self, frame: Frame, quiet: float) -> tuple[Detection, ...]:
        picture, wait = frame.picture, _READ_S if self._sizes and frame.t < self._read_at + _READ_EVERY_S else _SEARCH_S
        if self._at_rest is None:
            self._examine(picture, self._seen)
            self._last_change = None
        elif quiet >= wait and not self._read:
            self._read_all(frame)
        elif quiet >= _SEARCH_S and not self._searched:
            self._search(picture)
            self._searched = True
        else:
            return self._at_rest
        self._seen = [each for each in self._seen if each.die.presence > _LEAST_PRESENCE]
        self._at_rest = self._detections(len(self._seen))
        return self._at_rest

    def _search(self, picture: Image) -> None:
        area, sure = SearchArea(picture, self._outline, None), [each for each in self._seen if not each.die.doubt]
        candidates = [examine(picture, each) for each in self._propose(area, sure, 1)]
        found = suppress(candidates, [each.die for each in sure], self._sizes, _LEAST_PRESENCE)
        self._add(picture, [(each.die, each.score) for each in found if area.holds(each.prediction)], area)

    def _read_all(self, frame: Frame) -> None:
        picture, self._read, self._searched, self._read_at = frame.picture, True, True, frame.t
        sure = [each.die for each in self._seen if not each.die.doubt]
        dice = read(picture, outline=self._outline, known=sure).dice
        new = [(die, die.presence) for die in dice if die not in sure]
        self._add(picture, new, SearchArea(picture, self._outline, None))

    def _add(self, picture: Image, scored: Sequence[tuple[Die, float]], area: SearchArea) -> None:
        found = [_Found(die, score, _colour(picture, die), True, True) for die, score in scored]
        others = [each for each in self._seen if not any(overlap(each.die, new.die) for new in found)]
        self._seen = [each for each in (*others, *found) if area.holds(each.die)]
        self._measure(found)

    def _propose(self, area: SearchArea, known: Sequence[_Found], coarser: float) -> list[Proposal]:
        shares = [coarser] if self._sizes else _FIRST_SWEEPS
        found = propose(area, [self._size * share for share in shares], _LEAST_SCORE)
        return [each for each in found if not any(overlap(each, other.die) for other in known)][:_MOST_LOOKS]

    def _examine(self, picture: Image, seen: Sequence[_Found]) -> None:
        new = [each for each in seen if not each.examined]
        for each in new:
            if (die := each.die).doubt or die.flat < SETTLED or not each.checked:
                each.die = examine(picture, Proposal(die.x, die.y, die.size, each.score)).beside(self._sizes).die
            each.checked = each.examined = True
        self._measure(new)

    def _measure(self, seen: Sequence[_Found]) -> None:
        self._sizes.extend(each.die.size for each in seen if not each.die.doubt)
        self._size = median(self._sizes or [self._size])

    def _detections(self, still: int) -> tuple[Detection, ...]:
        """The first `still` of the dice have not changed."""
        judged = iter(self._yardstick.judged([each.die for each in self._seen if each.checked]))
        dice = [next(judged) if each.checked else (each.die, 0.0) for each in self._seen]
        return tuple(
            Detection.of(die, each.colour, askew, checked=each.checked, still=n < still)
            for n, (each, (die, askew)) in enumerate(zip(self._seen, dice, strict=True))
        )


def _quick_candidate(picture: Image, proposal: Proposal, before: Sequence[_Found]) -> Candidate:
    prediction = inspect(picture, proposal)
    pips = count_pips(picture, prediction) if _lay_there(prediction, before) else ()
    return Candidate(prediction, pips, proposal.score)


def _colour(picture: Image, place: Place) -> Colour:
    """Of a die's body: the median of the middle of its face, of which pips cover less than half."""
    patch = cv2.getRectSubPix(picture, (round(0.7 * place.size) + 1,) * 2, (place.x, place.y))
    samples = np.sort(cv2.resize(patch, (7, 7), interpolation=cv2.INTER_NEAREST).reshape(-1, 3), axis=0)
    blue, green, red = (math.log(level + _BLACK) for level in samples[len(samples) // 2].tolist())
    return round(0.4 * (blue + green + red) / 3, 2), round(red - green, 2), round(blue - green, 2)


def _has_changed(found: _Found, change: Image, picture: Image) -> bool:
    """The gate sees only grey, in which a die as dark as the floor can go unnoticed. So its hue is checked too."""
    if np.count_nonzero(around(found.die, 0.6, change, picture)) >= _CHANGED_PIXELS:
        return True
    return math.dist(_colour(picture, found.die)[1:], found.colour[1:]) > _CHANGED_HUE


def _lay_there(place: Place, before: Sequence[_Found]) -> bool:
    return any(math.hypot(place.x - each.die.x, place.y - each.die.y) < _SAME_PLACE * place.size for each in before)
