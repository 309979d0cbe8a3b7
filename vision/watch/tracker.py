"""Joins detections into tracks. A track is a die that shows one face, and lies still or creeps.

A die that moves faster, or turns over, begins a new track in each frame. Each is linked to the likeliest one before,
which gives the last of them a trail. The links are guesses: it is for the model to weigh them.
"""

import math
from collections import Counter, deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from math import hypot
from operator import mul
from typing import NamedTuple

from vision.reading import Reason
from vision.watch.detection import BLIND_S, Detection, Observation

# Lengths are in sides of a die.
_CREEP, _SAME_PLACE, _JITTER, _OVERLAP = 0.3, 0.11, 0.08, 0.7
_FASTEST, _FARTHEST_KNOCK = 45.0, 3.0  # a second; in one frame
_ALIKE, _GOOD, _OTHER_COLOUR = 0.3, 0.6, 0.8
_LINK_S, _RESTED_S, _NEARBY_S, _GLIMPSE_S, _LONGEST_LULL_S = 0.3, 0.3, 0.7, 2.0, 5.0
_MOST_LOST = 40
_OBSCURED = (Reason.HIDDEN, Reason.UNCLEAR, Reason.STRAY_PIPS, Reason.NUMERAL)
_NONE_NEARBY = (0.0,) * 6


class Trail(NamedTuple):
    """How a die came to the start of its track."""

    x: float
    y: float
    size: float
    began: float
    face_since: float
    from_rest: bool = False
    steps: int = 0
    length: float = 0.0
    turns: float = 0.0
    blur: float = 0.0
    top_speed: float = 0.0
    last_step: float = 0.0
    last_turn: float = 0.0
    step_before: float = 0.0


@dataclass(slots=True, eq=False)
class Track:
    latest: Detection
    reading: Detection
    """The latest of its clearest sightings."""
    trail: Trail
    x: float
    y: float
    size: float
    chances: tuple[float, ...]
    quality: float
    """Of its best sighting."""
    born: float
    seen: float
    settled: float
    """When it last moved."""
    stirred: float
    """When its pixels last changed."""
    back: float
    """When it last came into view."""
    vx: float = 0.0
    vy: float = 0.0
    crept: float = 0.0
    sightings: int = 1
    in_view: bool = True
    rested: bool = False
    followed: bool = False
    """Another track's trail leads from it."""
    replaced: bool = False
    """Another die has come to rest in its place."""
    after_blind: bool = False
    counted: bool = False
    stacked: float = 0.0
    """The model's latest chance that it lies on another die."""
    out_of_turn: float = 0.0
    """And that it was thrown by a player whose turn was over."""
    gap: tuple[float, float, float] = (0.0, -math.inf, 0.0)
    """Its longest absence since the tracker's `mark`: the length, the end, and how far off it was afterwards."""
    lull: tuple[float, float] = (0.0, 0.0)
    """The tracker's, when it began. Dice that appear just after one were under a hand or cup that kept still."""
    near_start: tuple[float, ...] = _NONE_NEARBY
    near_gap: tuple[float, ...] = _NONE_NEARBY
    near_end: tuple[float, ...] = _NONE_NEARBY

    @property
    def stopped(self) -> bool:
        return self.rested or self.settled < self.seen

    @property
    def rolled(self) -> bool:
        return self.trail.turns > 1 / 2

    def distance(self, other: "Detection | Track") -> float:
        return hypot(self.x - other.x, self.y - other.y) / self.size

    def likeness(self, other: "Detection | Track") -> float:
        alike: float = sum(map(mul, self.chances, other.chances))
        return alike


@dataclass
class Tracker:
    in_view: list[Track] = field(default_factory=list)
    """In the order of the latest detections."""
    lost: list[Track] = field(default_factory=list)
    t: float = -math.inf
    mark: float = -math.inf
    """Dice that were thrown before this have been dealt with."""
    changed: float = -math.inf
    """When a track last began, ended, moved or was read anew."""
    moved: float = -math.inf
    """When anything in the picture last did."""
    woke: float = -math.inf
    """When the last blind spell ended."""
    lull: tuple[float, float] = (0.0, 0.0)
    """The length and the end of the last spell in which nothing moved."""
    intervals: deque[float] = field(default_factory=lambda: deque([0.07], maxlen=9))
    heard: float = -math.inf
    blind: bool = True

    def see(self, observation: Observation) -> None:
        t, detections, moved, blind = observation
        self.blind, self.heard = self.blind or blind or t - self.heard > BLIND_S, t
        if detections is None:
            return
        if self.blind:
            self.blind, self.woke, self.changed = False, t, t
        if moved:
            if t - self.moved < _LINK_S:
                self.intervals.append(t - self.moved)
            else:
                self.lull = min(t - self.moved, _LONGEST_LULL_S), t
            self.moved = t
        self.t, before = t, self.in_view
        unchanged = {track.latest: track for track in before}
        tracks = [unchanged.pop(each, None) for each in detections]
        if unchanged or None in tracks:
            self._match(detections, tracks, [track for track in before if track not in tracks])
        else:
            self.in_view = [track for track in tracks if track]
        for track in self.in_view:
            if track.born < t:
                self._note_sighting(track)

    def set_mark(self, t: float) -> None:
        self.lost = [track for track in self.lost if track.seen >= self.mark or track.seen >= t - _GLIMPSE_S]
        self.mark = t

    def _match(self, detections: tuple[Detection, ...], tracks: list[Track | None], spare: list[Track]) -> None:
        t, places = self.t, [place for place, track in enumerate(tracks) if track is None]
        pairs = [
            (far + (not track.in_view), place, number, track)
            for number, track in enumerate(spare + self.lost)
            if track.in_view or (track.stopped and not track.replaced)
            for place in places
            if (far := track.distance(detections[place])) < _CREEP and _continues(track, detections[place], far)
        ]
        for _, place, _, track in sorted(pairs):
            if tracks[place] is None and track not in tracks:
                tracks[place] = track
                self._continue(track, detections[place])
        gone = [track for track in spare if track not in tracks]
        self.in_view = [track or self._begin(each) for track, each in zip(tracks, detections, strict=True)]
        for track in gone:
            track.in_view, self.changed = False, t
        kept = (track for track in self.lost if not track.in_view and (track.stopped or t - track.seen < _GLIMPSE_S))
        self.lost = [*kept, *gone]
        if len(self.lost) > _MOST_LOST:
            self.lost = sorted(self.lost, key=lambda each: each.seen + 1e3 * each.rested)[-_MOST_LOST:]
        self._link([track for track in self.in_view if track.born == t])
        for track in gone:
            if track.stopped:
                track.near_end = self._nearby(track, t)

    def _begin(self, seen: Detection) -> Track:
        t = self.changed = self.t
        x, y, size, trail = seen.x, seen.y, seen.size, Trail(seen.x, seen.y, seen.size, t, t)
        track = Track(seen, seen, trail, x, y, size, seen.chances, _quality(seen), t, t, t, t, t)
        track.after_blind, track.lull = t - self.woke < _NEARBY_S, self.lull
        return track

    def _continue(self, track: Track, seen: Detection) -> None:
        t, quality, far = self.t, _quality(seen), track.distance(seen)
        if not track.in_view:
            if t - track.seen > track.gap[0] or track.gap[1] < self.mark:
                track.gap, track.near_gap = (t - track.seen, t, far), self._nearby(track, t)
            track.in_view, track.followed, track.back, self.changed = True, False, t, t
        trust = min(1.0, (quality + 0.01) / (track.quality + 0.01)) ** 2
        if far * trust > _JITTER:
            track.vx, track.vy = (seen.x - track.x) / (t - track.seen), (seen.y - track.y) / (t - track.seen)
            track.crept, track.settled, self.changed = track.crept + far, t, t
            track.x, track.y = seen.x, seen.y
        trust = max(0.6 * trust, 1 - (track.quality / (quality + 0.01)) ** 2)  # a clear view replaces a blurred one
        track.size += (seen.size - track.size) * trust
        if seen.chances != track.chances:
            track.chances = tuple([a + (b - a) * trust for a, b in zip(track.chances, seen.chances, strict=True)])
        if not seen.still:
            track.stirred = t
        if _clarity(seen) >= _clarity(track.reading):
            if (seen.checked, seen.doubt) != (track.reading.checked, track.reading.doubt):
                self.changed = t
            track.reading = seen
        track.latest, track.quality = seen, max(track.quality, quality)

    def _note_sighting(self, track: Track) -> None:
        track.seen, track.sightings = self.t, track.sightings + 1
        if track.sightings == 2:
            track.near_start, self.changed = self._nearby(track, track.born), self.t
        if not track.rested and self.t - max(track.settled, track.back) >= _RESTED_S:
            track.rested = True
            for other in self.lost if track.quality > _GOOD else ():
                other.replaced |= track.distance(other) < _OVERLAP

    def _link(self, new: list[Track]) -> None:
        links = []
        for old in self.lost if new else ():
            if (wait := self.t - old.seen) < _LINK_S and not old.followed:
                ahead, reach = (0, _FARTHEST_KNOCK) if old.rested else (wait / 2, 1 + _FASTEST * wait)
                x, y, handicap = old.x + old.vx * ahead, old.y + old.vy * ahead, 8 * wait + old.rested - old.quality
                links += [
                    (far + handicap - old.likeness(track), old, track)
                    for track in new
                    if (far := hypot(track.x - x, track.y - y) / old.size) < reach
                ]
        for _, old, track in sorted(links, key=lambda link: link[0]):
            if not old.followed and not track.trail.steps:
                old.followed, wait = True, self.t - old.seen
                track.vx, track.vy = (track.x - old.x) / wait, (track.y - old.y) / wait
                track.trail = _extended(old, track, wait)

    def _nearby(self, track: Track, t: float) -> tuple[float, ...]:
        """How many moving dice were seen just before `t`: close, near and far, like this one and unlike it."""
        counts = [0.0] * 6
        for other in (*self.lost, *self.in_view):
            if not other.stopped and other is not track and 0 <= t - other.seen < _NEARBY_S:
                far, weight = track.distance(other), other.latest.presence * (1 - (t - other.seen) / _NEARBY_S)
                counts[2 * ((far > 1.5) + (far > 4)) + (track.likeness(other) < 1 / 2)] += weight
        return tuple(counts)


def faces_of(tracks: Iterable[Track]) -> Counter[int]:
    return Counter([track.reading.value for track in tracks])


def _continues(track: Track, seen: Detection, far: float) -> bool:
    clear = min(_quality(seen), track.quality) > _GOOD
    if clear and math.dist(seen.colour, track.reading.colour) > _OTHER_COLOUR:
        return False  # another player's die has taken its place
    if track.in_view:
        return track.likeness(seen) > _ALIKE or not clear
    near = far < _SAME_PLACE * (1 if clear else 2)  # now and then a new die lands almost where an old one lay
    return near and (track.likeness(seen) > _ALIKE or min(seen.whole, track.reading.whole) < 1 / 2)


def _extended(old: Track, track: Track, wait: float) -> Trail:
    step, turn = old.distance(track), 1 - old.likeness(track)
    was = Trail(old.x, old.y, old.size, old.seen, old.trail.face_since, from_rest=True) if old.rested else old.trail
    blur, since = 1 - old.latest.presence * old.latest.flat, track.born if turn > 1 / 2 else was.face_since
    sums = was.steps + 1, was.length + step, was.turns + turn, was.blur + blur, max(was.top_speed, step / wait)
    return Trail(was.x, was.y, was.size, was.began, since, was.from_rest, *sums, step, turn, was.last_step)


def _quality(seen: Detection) -> float:
    return seen.presence * seen.whole * max(seen.chances)


def _clarity(seen: Detection) -> tuple[bool, bool, float]:
    return seen.checked and seen.doubt not in _OBSCURED, seen.checked, round(_quality(seen), 1)
