"""Joins detections into tracks. A die that moves fast, or turns over, begins a new track in each frame."""

import math
from collections import deque
from dataclasses import dataclass, field
from itertools import compress
from statistics import median

from vision.reading import Reason
from vision.watch import linker
from vision.watch.detection import BLIND_S, Detection, Observation
from vision.watch.track import Track, Trail

# Lengths are in sides of a die.
_CREEP, _SAME_PLACE, _JITTER, _OVERLAP = 0.3, 0.11, 0.08, 0.7
_ALIKE, _FAINT, _GOOD, _OTHER_COLOUR = 0.3, 0.1, 0.6, 0.8
_LINK_S, _RESTED_S, _NEARBY_S, _GLIMPSE_S, _LONGEST_LULL_S = 0.3, 0.3, 0.7, 2.0, 5.0
_GONE_ON = 0.9  # the chance that a track has been followed, at which no more links are sought from it
_MOST_LOST = 40
_OBSCURED = (Reason.HIDDEN, Reason.UNCLEAR, Reason.STRAY_PIPS, Reason.NUMERAL)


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
        self.in_view = [track for track in tracks if track]
        if unchanged or None in tracks:
            self._match(detections, tracks, [track for track in before if track not in tracks])
        for track in self.in_view:
            if track.born < t:
                self._note_sighting(track)

    def rolled_in(self, track: Track) -> bool:
        """Whether it has come since the mark, and was seen to roll."""
        return track.rolled and track.born > self.mark

    def set_mark(self, t: float) -> None:
        self.lost = [track for track in self.lost if track.seen >= self.mark or track.seen >= t - _GLIMPSE_S]
        self.mark = t

    def _match(self, detections: tuple[Detection, ...], tracks: list[Track | None], gone: list[Track]) -> None:
        t, unmatched = self.t, {place: detections[place] for place, track in enumerate(tracks) if track is None}
        pairs = [
            (far + (not track.in_view or track.quality < _FAINT), place, number, track)
            for number, track in enumerate(gone + self.lost)
            if track.in_view or (track.stopped and not track.replaced)
            for place, seen in unmatched.items()
            if (far := track.distance(seen)) < _CREEP and _continues(track, seen, far)
        ]
        for _, place, _, track in sorted(pairs):
            free = place in unmatched and track not in tracks
            if free and (track.in_view or not self._has_rolled_to(place, unmatched, gone)):
                tracks[place], gone = track, [other for other in gone if other is not track]
                self._continue(track, unmatched.pop(place))
        self.in_view = [track or self._begin(each) for track, each in zip(tracks, detections, strict=True)]
        for track in gone:
            track.in_view, self.changed = False, t
        kept = (track for track in self.lost if not track.in_view and (track.stopped or t - track.seen < _GLIMPSE_S))
        self.lost = [*kept, *gone]
        if len(self.lost) > _MOST_LOST:
            self.lost = sorted(self.lost, key=lambda each: each.seen + 1e3 * each.rested)[-_MOST_LOST:]
        if (ended := self._ended(self.lost)) and (new := [track for track in self.in_view if track.born == t]):
            self.link(ended, new)
        for track in (track for track in gone if track.stopped):
            track.near_end = self._nearby(track, t)

    def _ended(self, tracks: list[Track]) -> list[Track]:
        return [track for track in tracks if self.t - track.seen < _LINK_S and track.went_on < _GONE_ON]

    def _has_rolled_to(self, place: int, unmatched: dict[int, Detection], gone: list[Track]) -> bool:
        """A die that may have gets a new track: joining it to one that lay there before would lose its trail."""
        ended, seen = self._ended(gone + self.lost), unmatched[place]
        moving = [track.trail.steps and not track.stopped and track.distance(seen) > _CREEP for track in ended]
        if not any(moving):
            return False
        chances = linker.link_chances(ended, [*map(self._begin, unmatched.values())], median(self.intervals))
        return sum(row[[*unmatched].index(place)] for row in compress(chances, moving)) > linker.LEAST_CHANCE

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
                track.gap = t - track.seen, t, far
            track.in_view, track.followed, track.went_on, track.back, self.changed = True, False, 0.0, t, t
        trust = min(1.0, (quality + 0.01) / (track.quality + 0.01)) ** 2
        if far * trust > _JITTER:
            track.vx, track.vy = (seen.x - track.x) / (t - track.seen), (seen.y - track.y) / (t - track.seen)
            track.x, track.y, track.crept, track.settled, self.changed = seen.x, seen.y, track.crept + far, t, t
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
        if track.latest.still and not track.latest.doubt:
            track.askew = track.latest.askew
        if track.sightings == 2:
            track.near_start, self.changed = self._nearby(track, track.born), self.t
        if not track.rested and self.t - max(track.settled, track.back) >= _RESTED_S:
            track.rested = True
            for other in self.lost if track.quality > _GOOD else ():
                other.replaced |= track.distance(other) < _OVERLAP

    def link(self, ended: list[Track], new: list[Track]) -> None:
        linker.link(ended, new, median(self.intervals))

    def _nearby(self, track: Track, t: float) -> tuple[float, ...]:
        """How many moving dice were seen just before `t`: close, near and far, like this one and unlike it."""
        counts = [0.0] * 6
        for other in (*self.lost, *self.in_view):
            if not other.stopped and other is not track and 0 <= t - other.seen < _NEARBY_S:
                far, weight = track.distance(other), other.latest.presence * (1 - (t - other.seen) / _NEARBY_S)
                counts[2 * ((far > 1.5) + (far > 4)) + (track.likeness(other) < 1 / 2)] += weight
        return tuple(counts)


def _continues(track: Track, seen: Detection, far: float) -> bool:
    clear = min(_quality(seen), track.quality) > _GOOD
    if clear and math.dist(seen.colour, track.reading.colour) > _OTHER_COLOUR:
        return False  # another player's die has taken its place
    if track.in_view:
        return track.likeness(seen) > _ALIKE or not clear
    near = far < _SAME_PLACE * (1 if clear else 2)  # now and then a new die lands almost where an old one lay
    return near and (track.likeness(seen) > _ALIKE or min(seen.whole, track.reading.whole) < 1 / 2)


def _quality(seen: Detection) -> float:
    return seen.presence * seen.whole * max(seen.chances)


def _clarity(seen: Detection) -> tuple[bool, bool, float]:
    return seen.checked and seen.doubt not in _OBSCURED, seen.checked, round(_quality(seen), 1)
