"""Knows a die that has kept its place, and pools its readings. A die that has moved is a new one, with a new id."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.frame import Image
from vision.reading import Die, Reason
from vision.watch.evidence import Arrival, Departure, Lying, distance
from vision.watch.thumbs import grey, likeness, window
from vision.watch.traces import Traces

BESIDE_HAND = 0.08  # share of the ground round a die; with more of it covered, a fingertip may hide a pip
_PORTRAIT = (24, 24)
_UNCHANGED = 0.9  # correlation of two portraits of a die that nobody touched
_SAME_PLACE = 0.25  # die widths
LOST_S = 4.0
_AGREED = 0.9  # pooled chance of a face, below which the looks have contradicted each other
_IDS = itertools.count(1)  # shared, so that a new watcher never reuses the ids of the one before


@dataclass(frozen=True, eq=False)
class Track:
    lying: Lying
    seen_at: float
    portrait: Image
    face: Image
    looks: tuple[Die, ...]
    """The latest readings that were made with no hand beside the die."""

    def is_in(self, picture: Image) -> bool:
        return bool(likeness(_portrait(picture, self.lying.die)[None], self.portrait)[0] >= _UNCHANGED)


class Tracker:
    def __init__(self) -> None:
        self.tracks: list[Track] = []
        self._hidden: list[Track] = []
        self._lost: list[Track] = []

    def unchanged(self, picture: Image) -> list[Die]:
        """The dice that were read surely and in the open, and lie as they did. They need no second reading."""
        return [
            each.lying.die for each in self.tracks if each.looks and not each.lying.die.doubt and each.is_in(picture)
        ]

    @property
    def remembered(self) -> list[Die]:
        """The dice in view, and those that may still lie where they were."""
        return [each.lying.die for each in (*self.tracks, *self._hidden, *self._lost)]

    def forget_readings(self) -> None:
        self.tracks = [replace(each, looks=()) for each in self.tracks]

    def follow(self, picture: Image, found: Sequence[Lying], past: Traces) -> list[Departure]:
        """Takes the dice now in view, whose ids and arrivals are still blank, and says how the others went."""
        old, self.tracks = [*self.tracks, *self._hidden], []
        for new in found:
            arrival, since = past.arrival(new.die)
            arrival = Arrival.UNCOVERED if new.hand > 1 / 2 else arrival
            near = [each for each in (*old, *self._lost) if distance(each.lying.die, new.die) < _SAME_PLACE]
            could = [each for each in near if each in old or distance(each.lying.die, new.die) < _SAME_PLACE / 4]
            stayed = (
                e for e in near if since <= e.seen_at or (e in could and _is_still(e, new, arrival, picture, past))
            )
            same = next(stayed, None)
            if same:
                (old if same in old else self._lost).remove(same)
                lying = replace(same.lying, arrival=Arrival.STAYED, hand=min(new.hand, same.lying.hand))
            else:
                hidden = past.hidden_before(new.die, since)
                lying = replace(new, id=next(_IDS), arrival=arrival, since=since, hidden=hidden)
            self.tracks.append(_looked_at(same, lying, new, picture, past))
        landings = [each.lying.since for each in self.tracks if each.lying.arrival is Arrival.ROLLED]
        gone = {each: past.departure(each.lying, each.face, each.seen_at, landings) for each in old}
        self.tracks = [_no_sooner(track, gone) for track in self.tracks]
        self._hidden = [each for each, departure in gone.items() if departure.empty is None]
        # The film may yet show that one which seemed to go was only half covered.
        self._lost = [e for e in (*gone, *self._lost) if e not in self._hidden and past.t - e.seen_at < LOST_S]
        return [departure for each, departure in gone.items() if not (departure.struck and self._nudged(each.lying))]

    def _nudged(self, struck: Lying) -> bool:
        """Gives a struck die its id back if it has hardly moved."""
        for index, track in enumerate(self.tracks):
            new = track.lying
            alike = new.die.value == struck.die.value and distance(new.die, struck.die) < 2 * _SAME_PLACE
            if alike and new.arrival is not Arrival.STAYED and (new.die.doubt or not struck.die.doubt):
                self.tracks[index] = replace(track, lying=replace(new, id=struck.id, arrival=Arrival.KNOCKED))
                return True
        return False


def _no_sooner(track: Track, gone: Mapping[Track, Departure]) -> Track:
    """A die cannot have come before the one that lay in its place left, however alike the two look."""
    new = track.lying
    left = (went.left for old, went in gone.items() if distance(old.lying.die, new.die) < 3 * _SAME_PLACE)
    return track if new.arrival is Arrival.STAYED else replace(track, lying=replace(new, since=max([new.since, *left])))


def _is_touched(lying: Lying) -> bool:
    return lying.hand > BESIDE_HAND or lying.die.doubt is Reason.HIDDEN


def _is_still(was: Track, new: Lying, arrival: Arrival, picture: Image, past: Traces) -> bool:
    """Whether a die in an old one's place is that die, though the film does not show it lying there all along."""
    if was.lying.die.doubt is Reason.HIDDEN:
        return True
    if _is_touched(new) or not was.looks:  # then one of the two readings may be of half a face
        return arrival is not Arrival.ROLLED or new.die.value == was.lying.die.value
    alike = new.die.doubt is not None or new.die.value == was.lying.die.value
    return alike and (was.is_in(picture) or past.departure(was.lying, was.face, was.seen_at, ()).left == past.t)


def _looked_at(was: Track | None, lying: Lying, new: Lying, picture: Image, past: Traces) -> Track:
    """The track with one more reading. Any reading made in the open outweighs all those made beside a hand."""
    looks = was.looks if was else ()
    if was and (_is_touched(new) or new.suspect) and (looks or not was.lying.die.doubt):
        return replace(was, lying=lying, seen_at=past.t)
    if not _is_touched(new) and not new.suspect and not (was and new.die is was.lying.die):
        looks = (*looks[-2:], new.die)
    lying = replace(lying, die=_pooled(looks or (new.die,)), suspect=new.suspect, raised=new.raised, colour=new.colour)
    return Track(lying, past.t, _portrait(picture, lying.die), past.face(lying.die), looks)


def _pooled(looks: Sequence[Die]) -> Die:
    """One die from several readings. A doubt stands until more looks are sure than not, and they agree."""
    if len(looks) == 1:
        return looks[0]
    chances = np.mean([look.chances for look in looks], axis=0)
    doubts = [look.doubt for look in looks if look.doubt]
    doubt = doubts[-1] if 2 * len(doubts) >= len(looks) else Reason.UNCLEAR if chances.max() < _AGREED else None
    presence, flat = np.mean([(look.presence, look.flat) for look in looks], axis=0).tolist()
    value = int(chances.argmax()) + 1
    return replace(looks[-1], value=value, chances=tuple(chances.tolist()), doubt=doubt, presence=presence, flat=flat)


def _portrait(picture: Image, die: Die) -> Image:
    """The pips, without the outline that every face shares."""
    return grey(cv2.resize(picture[window(die.x, die.y, die.size * 0.8)], _PORTRAIT, interpolation=cv2.INTER_AREA))
