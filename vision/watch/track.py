"""A track is a die that shows one face, and lies still or creeps. Lengths are in sides of a die."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from math import hypot
from operator import mul
from typing import NamedTuple

from vision.watch.detection import Detection


class Trail(NamedTuple):
    """How a die came to the start of its track."""

    x: float
    y: float
    size: float
    began: float
    face_since: float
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
    askew: float = 0.0
    """When it last lay still and in no doubt. Fingers spoil the measure."""
    sightings: int = 1
    in_view: bool = True
    rested: bool = False
    followed: bool = False
    """Another track's trail leads from it."""
    came_on: float = 0.0
    went_on: float = 0.0
    """The chances that it is the die of an earlier track, and of a later one."""
    from_rest: float = 0.0
    turned: float = 0.0
    """The chances that its die was seen to set off from rest, and to turn over since."""
    replaced: bool = False
    """Another die has come to rest in its place."""
    after_blind: bool = False
    counted: bool = False
    stacked: float = 0.0
    out_of_turn: float = 0.0
    """The model's latest chances that it lies on another die, and that a player whose turn was over threw it."""
    gap: tuple[float, float, float] = (0.0, -math.inf, 0.0)
    """Its longest absence since the tracker's `mark`: the length, the end, and how far off it was afterwards."""
    lull: tuple[float, float] = (0.0, 0.0)
    """The tracker's, when it began. Dice that appear just after one were under a hand or cup that kept still."""
    near_start: tuple[float, ...] = (0.0,) * 6
    near_end: tuple[float, ...] = (0.0,) * 6

    @property
    def stopped(self) -> bool:
        return self.rested or self.settled < self.seen

    @property
    def rolled(self) -> bool:
        return self.trail.turns > 1 / 2

    def distance(self, other: "Detection | Track") -> float:
        return hypot(self.x - other.x, self.y - other.y) / self.size

    def likeness(self, other: "Detection | Track") -> float:
        return math.fsum(map(mul, self.chances, other.chances))


def faces_of(tracks: Iterable[Track]) -> Counter[int]:
    return Counter([track.reading.value for track in tracks])
