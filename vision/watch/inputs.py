"""What the model is given: a row of numbers for the scene, and one for each recent track.

Times are seconds ago, and lengths are sides of a die. Faces and colours are only compared, so none is special.
"""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import median, median_low
from typing import NamedTuple

from vision.reader.choice import ASKEW
from vision.reading import Reason
from vision.watch.track import Track, faces_of
from vision.watch.tracker import Tracker

DICE = 5
MOST_TRACKS = 22
LONG_AGO_S = 20.0
_BEFORE_MARK_S = 1.0


class Wanted(NamedTuple):
    """What the rules expect of the next throw."""

    sizes: tuple[int, ...] = ()
    """The numbers of dice that make a throw, the usual one first. With none, dice do nothing."""
    crew: tuple[int, ...] = ()
    cargo: tuple[int, ...] = ()
    last_crew: tuple[int, ...] = ()
    """What the last player kept, until the next has thrown."""
    opening: bool = True


@dataclass
class Memory:
    """What is known of the throws that have been counted."""

    last: Sequence[Track] = ()
    last_sizes: tuple[int, ...] = ()
    """What the rules allowed in place of the last. Nothing, once a person has settled it."""
    in_question: bool = False
    die_sizes: deque[float] = field(default_factory=lambda: deque(maxlen=8))
    rolled: deque[float] = field(default_factory=lambda: deque(maxlen=8))
    """For each of the last few, the share of its dice that had a trail."""


def recent(tracker: Tracker, memory: Memory) -> list[Track]:
    """The tracks worth showing to the model."""
    since = tracker.mark - _BEFORE_MARK_S
    tracks = tracker.in_view + [
        track
        for track in tracker.lost
        if track in memory.last or (track.seen > since and (track.stopped or _ends_a_trail(track, tracker)))
    ]
    if len(tracks) > MOST_TRACKS:
        news = {each: (each.born > tracker.mark) + 2 * (each in memory.last) for each in tracks}
        tracks.sort(key=lambda each: each.seen + 10 * (each.quality + each.rested + news[each]))
    return tracks[-MOST_TRACKS:]


def _ends_a_trail(track: Track, tracker: Tracker) -> bool:
    return not track.followed and track.trail.steps > 0 and track.quality > 0.8 and track.born > tracker.mark


class DiceCounts:
    """Counts of dice, which a small network is slow to learn for itself."""

    def __init__(self, tracks: Sequence[Track], mark: float) -> None:
        good = [track for track in tracks if track.quality > 1 / 2 and (track.stopped or track.in_view)]
        self._stopped = [(track, track.reading.value) for track in good if track.stopped]
        self._new = [track for track in good if track.born > mark and not (track.followed or track.replaced)]
        self._came, self._now = faces_of(self._new), faces_of([track for track in good if track.in_view])
        self._gone = faces_of([track for track in good if not track.in_view and track.seen >= mark and track.rested])
        self._then = faces_of([track for track in good if track.born <= mark and track.stopped])

    def about(self, track: Track, wanted: Wanted) -> list[float]:
        face, trail = track.reading.value, track.trail
        cohort = len([other for other in self._new if abs(other.born - track.born) < 0.8])
        since = len([other for other in self._new if other.born >= track.born])
        row: list[float] = [self._now[face] - self._then[face], self._gone[face], track in self._new, self._came[face]]
        row += [cohort in wanted.sizes, since in wanted.sizes]
        earlier = [(other, its) for other, its in self._stopped if other.seen < track.born]
        for others in ([other for other, its in earlier if its == face], [other for other, _ in earlier]):
            far = min([math.hypot(each.x - trail.x, each.y - trail.y) / track.size for each in others] or [99])
            wait = min([abs(trail.began - each.seen) for each in others] or [99])
            row += [1 / (1 + far), 1 / (1 + 2 * wait)]
        return [*row, cohort / 3, since / 3]

    def row(self, memory: Memory, wanted: Wanted) -> list[float]:
        in_view, last_in_view = (sum(track.in_view for track in tracks) for tracks in (self._new, memory.last))
        rolled = sum(track.rolled for track in self._new)
        counts = len(self._new), in_view, (self._came - self._gone).total(), (self._now - self._then).total(), rolled
        return [
            *(count / 3 for count in (*counts, self._gone.total(), self._now.total(), last_in_view)),
            *(count in wanted.sizes for count in counts),
            in_view + last_in_view in memory.last_sizes,
        ]


LEGAL = slice(4, 4 + 2 * DICE)  # the columns of the scene's row that say which kinds of throw the rules allow


def scene_row(tracker: Tracker, memory: Memory, wanted: Wanted, dice: DiceCounts) -> list[float]:
    rolled, sizes = memory.rolled or [1 / 2], range(1, DICE + 1)
    return [
        *(min(tracker.t - t, LONG_AGO_S) for t in (tracker.mark, tracker.changed, tracker.moved, tracker.woke)),
        *(size in wanted.sizes for size in sizes),
        *(size in memory.last_sizes for size in sizes),
        *(len(faces) / 3 for faces in (wanted.crew, wanted.cargo, wanted.last_crew, memory.last)),
        *(wanted.opening, memory.in_question, tracker.woke > tracker.mark, 5 * median(tracker.intervals)),
        *(len(memory.rolled) / 8, rolled[-1], min(rolled), sum(rolled) / len(rolled)),
        *dice.row(memory, wanted),
        min(tracker.t - tracker.lull[1], LONG_AGO_S),
    ]


# Columns of a track's row that are only compared between tracks, and times that also are.
PLACE, TRAIL_START, VELOCITY, FACES, COLOUR, ALONE = 0, 2, 4, slice(6, 12), slice(12, 15), 15
BORN, SEEN, SETTLED, BACK, BEGAN, SIZE = range(ALONE, ALONE + 6)


def track_rows(
    tracks: Sequence[Track], tracker: Tracker, memory: Memory, wanted: Wanted, dice: DiceCounts
) -> list[list[float]]:
    now, mark, first, far_back = tracker.t, tracker.mark, tracks[0], tracker.t - LONG_AGO_S
    sizes = memory.die_sizes or [median(track.size for track in tracks)]
    side, largest = sizes[-1], max(sizes)
    lying = {track.reading.value for track in tracker.in_view if track.trail.face_since <= mark}
    kinds = wanted.crew, [face for face in wanted.crew if face not in lying], wanted.cargo, wanted.last_crew
    uneven = {track: math.log(1.001 - track.reading.flat) for track in tracks}
    level = median_low([uneven[track] for track in tracks if track.in_view] or [0])
    rows = []
    for track in tracks:
        trail, latest, reading, chances, size = track.trail, track.latest, track.reading, track.chances, track.size
        times = track.born, track.seen, track.settled, track.back, trail.began
        rows.append([
            (track.x - first.x) / side, (track.y - first.y) / side,
            (trail.x - first.x) / side, (trail.y - first.y) / side,
            track.vx / side / 10, track.vy / side / 10,
            *chances, *reading.colour,
            *[now - max(t, far_back) for t in times],
            4 * math.log(size / side), 4 * math.log(size / largest), 4 * math.log(trail.size / size),
            4 * min([abs(math.log(size / each)) for each in sizes]),
            now - max(track.stirred, far_back), now - max(track.gap[1], far_back),
            min(track.seen - track.settled, 3), min(track.seen - track.stirred, 3), track.born - trail.began,
            min(track.gap[0], LONG_AGO_S), 5 * track.gap[2], track.gap[1] > mark,
            track.born > mark, track.seen >= mark, trail.face_since > mark, min(max(track.born - mark, -3), 9),
            track in memory.last, track.counted, track.after_blind,
            track.in_view, track.stopped, track.rested, track.followed, track.replaced, 1 / track.sightings,
            1 - latest.presence, 1 - latest.whole, 1 - latest.flat, latest.still,
            1 - track.quality, 1 - max(chances), 1 - reading.presence, 1 - reading.flat, reading.checked,
            reading.doubt is not None, reading.doubt is Reason.COCKED, reading.doubt is Reason.STACKED,
            chances[0],  # a lone spot is what other things are most often taken for
            *[sum([chances[face - 1] for face in {*faces}]) for faces in kinds],
            math.hypot(track.vx, track.vy) / size / 10, min(track.crept, 9),
            math.hypot(track.x - trail.x, track.y - trail.y) / size / 3,
            track.from_rest, min(trail.steps, 30) / 3, min(trail.length, 60) / 3, min(trail.turns, 9),
            min(trail.blur, 9), trail.top_speed / 10, trail.last_step, trail.last_turn, trail.step_before,
            *track.near_start, *track.near_end, *dice.about(track, wanted),
            track.lull[0], min(track.born - track.lull[1], 5), track.came_on, track.went_on, track.turned,
            (max(uneven[track] - level, 0) / 4) ** 2,  # a stack's top die may only look less flat than the rest
            (track.askew / ASKEW) ** 4,  # a die that leans too little to be doubted may still be thrown again
        ])  # fmt: skip
    return rows
