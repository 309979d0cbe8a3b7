"""Gives each die an id that lasts from rest to rest, and says how it came to be where it is."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.frame import Image
from vision.reading import Die, Reason
from vision.watch.events import Arrival, Lying
from vision.watch.hindsight import Departure, Hindsight
from vision.watch.thumbs import grey, likeness, window

_PORTRAIT_PX = 24
_INSIDE = 0.8  # die widths: the pips, without the outline that every face shares
_UNCHANGED = 0.9  # correlation of two portraits of a die that nobody touched
_JOLTED = 0.8  # and of one that has shifted without turning, each centred only as well as the reader can
_EXACT, _SAME_PLACE, _FARTHEST_JOLT = 0.06, 0.25, 0.5  # die widths
_LOST_S = 6.0  # a hand that went unnoticed has left by then, and the next player may use the same corner
_FARTHEST_SLIDE = 6.0  # die widths
_REMEMBERED = 12  # dice that went out of sight, and may turn out to have been there all along
_LONGEST_KNOCK_S = 1.5  # from leaving its place to lying still again
_LONGEST_JOLT_S = 0.55  # picking a die up and throwing it takes longer
_FARTHEST_KNOCK = 9.0  # in the units of `_knock_cost`
_TURNED_OVER = 2.0  # a knock seldom turns a die, so a new face counts as this many die widths of distance
_PER_COLOUR = 8.0  # and so does each unit of log brightness between two dice's colours
_CLOSE_CALL = 1.0  # die widths
_IDS = itertools.count(1)  # shared, so that a new watcher never reuses the ids of the one before


@dataclass(frozen=True, eq=False)
class Track:
    lying: Lying
    seen_at: float
    portrait: Image
    face: Image
    colour: Image

    def contradicts(self, die: Die) -> bool:
        was = self.lying.die
        return was.value != die.value and not was.doubt and not die.doubt

    def has_stayed(self, die: Die, since: float, picture: Image) -> bool:
        """Whether it is `die`, which has lain as it does from `since` on."""
        if distance(self.lying.die, die) >= _SAME_PLACE:
            return False
        return since <= self.seen_at or (not self.contradicts(die) and self.is_in(picture))

    def shows_through(self, die: Die) -> bool:
        """Whether `die` may be this one, looking different under a finger or a shadow."""
        was = self.lying.die
        if was.doubt:
            return False
        return distance(was, die) < _SAME_PLACE if die.doubt else was.value == die.value and distance(was, die) < _EXACT

    def has_shifted_to(self, die: Die, picture: Image) -> bool:
        near = distance(self.lying.die, die) < _FARTHEST_JOLT
        return near and not self.contradicts(die) and self._looks_like(die, picture) >= _JOLTED

    def is_in(self, picture: Image) -> bool:
        return self._looks_like(self.lying.die, picture) >= _UNCHANGED

    def _looks_like(self, die: Die, picture: Image) -> float:
        centred = replace(die, size=self.lying.die.size)
        return float(likeness(_portrait(picture, centred)[None], self.portrait)[0])


def _portrait(picture: Image, die: Die) -> Image:
    crop = picture[window(die.x, die.y, die.size * _INSIDE)]
    return grey(cv2.resize(crop, (_PORTRAIT_PX, _PORTRAIT_PX), interpolation=cv2.INTER_AREA))


def distance(one: Die, other: Die) -> float:
    """In die widths."""
    return math.hypot(one.x - other.x, one.y - other.y) / max(one.size, other.size)


def _knock_cost(old: Track, new: Track) -> float:
    before, after = old.lying.die, new.lying.die
    colour = float(np.abs(old.colour - new.colour).max())
    turned = before.value != after.value and before.doubt is None
    return distance(before, after) + _TURNED_OVER * turned + _PER_COLOUR * max(0.0, colour - 0.2)


class Tracker:
    def __init__(self) -> None:
        self._tracks: list[Track] = []
        self._hidden: list[Track] = []
        self._lost: list[Track] = []

    def unchanged(self, picture: Image) -> list[Die]:
        """The surely read dice that still lie exactly as they did, and need no second reading."""
        return [track.lying.die for track in self._tracks if not track.lying.die.doubt and track.is_in(picture)]

    def identify(self, picture: Image, dice: Sequence[Die], suspects: Sequence[Die], past: Hindsight) -> list[Track]:
        """Tells each die's story. Nothing is remembered until `accept`."""
        tracks: list[Track] = []
        self._lost = [track for track in self._lost if past.t - track.seen_at < _LOST_S]
        old, shifted = [*self._tracks, *self._hidden, *self._lost], self._after_a_jolt(picture, dice)
        for die in (*dice, *suspects):
            arrival, since = past.arrival(die, may_have_slid=self._had_nearby(die))
            # A die that was seen gone does not come back by rolling, however alike another may land.
            could = [t for t in old if arrival is not Arrival.ROLLED or since <= t.seen_at or t not in self._lost]
            same = next((t for t in could if t.has_stayed(die, since, picture) or shifted.get(die) is t), None)
            obscured = next((t for t in old if t not in self._lost and t.shows_through(die)), None)
            if same:
                old.remove(same)
                read = replace(die, doubt=Reason.UNCLEAR) if same.contradicts(die) else die
                lying = Lying(same.lying.id, read, Arrival.STAYED, same.lying.since, die in suspects)
            elif obscured and not (die.doubt and arrival is Arrival.ROLLED and obscured in self._tracks):
                old.remove(obscured)
                tracks.append(replace(obscured, lying=replace(obscured.lying, arrival=Arrival.STAYED)))
                continue
            else:
                lying = Lying(next(_IDS), die, arrival, since, die in suspects)
            tracks.append(Track(lying, past.t, _portrait(picture, die), past.face(die), past.colour(die)))
        return _follow_knocks([track for track in self._tracks if track in old], tracks, past)

    def _had_nearby(self, die: Die) -> bool:
        before = (track.lying.die for track in (*self._tracks, *self._hidden))
        return any(was.value == die.value and distance(was, die) < _FARTHEST_SLIDE for was in before)

    def _after_a_jolt(self, picture: Image, dice: Sequence[Die]) -> dict[Die, Track]:
        """Which die is which, if most of them have only shifted a little. One alone may do that by chance."""
        pairs = {die: track for die in dice for track in self._tracks if track.has_shifted_to(die, picture)}
        return pairs if len(pairs) > len(dice) / 2 else {}

    def accept(self, tracks: Sequence[Track], *, covered: bool) -> None:
        """Dice that are missing while the tray is `covered` may only be hidden."""
        ids = {track.lying.id for track in tracks}
        missing, lost = ([t for t in ts if t.lying.id not in ids] for ts in (self._tracks + self._hidden, self._lost))
        self._hidden, self._lost = (missing[:_REMEMBERED], lost) if covered else ([], (missing + lost)[:_REMEMBERED])
        self._tracks = list(tracks)


def _could_become(old: Lying, left: Departure, new: Lying) -> bool:
    """Whether `new` may be `old`, struck by a thrown die or else jolted by the table or the camera."""
    in_place, took = distance(old.die, new.die) < _SAME_PLACE, new.since - left.t
    if new.arrival is Arrival.STAYED or (not in_place and (took < 0 or old.suspect)):
        return False
    if left.dice_flew:
        return took < _LONGEST_KNOCK_S
    return took < _LONGEST_JOLT_S and (in_place or (new.arrival is Arrival.ROLLED and new.die.value == old.die.value))


def _follow_knocks(gone: list[Track], tracks: list[Track], past: Hindsight) -> list[Track]:
    """A die that left its place with no hand near is one of those that came to rest just after: the likeliest."""
    pairs, lying = [], [track.lying for track in tracks]
    landings = [each.since for each in lying if each.arrival is Arrival.ROLLED and not each.suspect]
    for old in gone:
        if left := past.departure(old.lying.die, old.face, landings):
            could = (index for index, new in enumerate(lying) if _could_become(old.lying, left, new))
            pairs += [(_knock_cost(old, tracks[index]), old, index) for index in could]
    pairs = sorted((pair for pair in pairs if pair[0] < _FARTHEST_KNOCK), key=lambda pair: pair[0])
    rivals: list[tuple[int, Lying, float, float]] = []
    while pairs:
        cost, old, index = pairs[0]
        knocked = lying[index] = replace(lying[index], id=old.lying.id, arrival=Arrival.KNOCKED)
        pairs = [pair for pair in pairs if pair[2] != index]
        for rival_cost, rival_old, rival in pairs:
            if rival_old is old:
                nearer = distance(old.lying.die, knocked.die) - distance(old.lying.die, lying[rival].die)
                rivals.append((rival, knocked, rival_cost - cost, nearer))
        pairs = [pair for pair in pairs if pair[1] is not old]
    for rival, knocked, margin, nearer in rivals:
        other = lying[rival]
        if other.arrival is Arrival.KNOCKED or other.die.value == knocked.die.value:
            continue
        if margin < _CLOSE_CALL:
            lying[rival] = replace(other, die=replace(other.die, doubt=other.die.doubt or Reason.UNCLEAR))
        elif nearer > 0:
            lying[rival] = replace(other, mistakable=True)
    return [replace(track, lying=each) for track, each in zip(tracks, lying, strict=True)]
