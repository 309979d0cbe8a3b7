"""One die, from when it comes into view until a hand takes it."""

import math
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, pairwise
from random import Random

from device.virtual.appearance import DiceSet
from device.virtual.floor import bearing
from device.virtual.timeline import Pose, Timeline, between
from vision.frame import Image, Point
from vision.render.paint import lying, turn

STEP_S = 1 / 90
"""Between the places of a path. The fastest die moves under half its side in that, and so passes through nothing."""
RADIANS_PER_SIDE = math.pi / 2
"""A cube makes a quarter turn for each side's length that it rolls."""
LAST_TOPPLE = 1.3
"""Radians. A die tumbles about a skew axis, and then for this much falls over one edge on to its face."""
TUMBLE_STEPS = 14
TOPPLE_STEP = 0.26
"""A rolling die's rotation comes in steps, so that a few drawings serve every throw."""
FLIGHT_S = 0.2
DROP_HEIGHT = 2.5
ON_ITS_CORNER = turn((1, 1, 0), math.acos(1 / math.sqrt(3)))


class Die:
    """`face` and `place` are where the script has left it, which the film may not have reached yet."""

    def __init__(self, dice_set: DiceSet, face: int, place: Point, yaw: float) -> None:
        self.dice_set = dice_set
        self.face = face
        self.place = place
        self.yaw = yaw
        self.lean: Point = (0.0, 0.0)
        """The direction in which the top face tips, as long as the angle in radians."""
        self.on_top_of: Die | None = None
        self.timeline: Timeline[Pose | None] = Timeline(None)

    @property
    def size(self) -> float:
        return self.dice_set.size

    @property
    def is_flat(self) -> bool:
        return self.on_top_of is None and self.lean == (0, 0)

    def at_rest(self) -> Pose:
        rotation = lying(self.face, self.yaw)
        if self.lean != (0, 0):
            rotation = turn((-self.lean[1], self.lean[0], 0), math.hypot(*self.lean)) @ rotation
        return Pose(self.dice_set, self.place, rotation, height=1.0 if self.on_top_of else 0.0)

    def appear(self, t: float) -> None:
        self.timeline.hold(t, self.at_rest())

    def vanish(self, t: float) -> None:
        self.timeline.hold(t, None)

    def roll(self, t: float, path: Sequence[Point], rng: Random) -> float:
        """Falls from the hand and tumbles along the path to its rest. Returns when that is."""
        if self.is_flat:
            self.yaw = bearing(path[max(0, len(path) - 8)], path[-1]) + rng.uniform(-0.5, 0.5)
        rest, face, yaw, seconds = self.at_rest(), self.face, self.yaw, (len(path) - 1) * STEP_S
        to_go = list(accumulate((math.dist(a, b) for a, b in pairwise(path[::-1])), initial=0.0))[::-1]
        twist, phase = rng.uniform(-0.6, 0.6), rng.randrange(TUMBLE_STEPS)

        def pose(share: float) -> Pose:
            index, place, velocity = along(path, share, seconds)
            angle = (to_go[index + 1] + math.dist(place, path[index + 1])) / self.size * RADIANS_PER_SIDE
            height = rest.height + DROP_HEIGHT * max(0.0, 1 - (share * seconds / FLIGHT_S) ** 2)
            spin = twist * math.hypot(*velocity) / self.size * RADIANS_PER_SIDE
            if angle > LAST_TOPPLE:
                rotation = _tumbling((phase + round(angle / math.tau * TUMBLE_STEPS)) % TUMBLE_STEPS)
            else:
                rotation = _toppling(face, round(angle / TOPPLE_STEP))
            return Pose(self.dice_set, place, rotation, height, True, velocity, spin, yaw - twist * angle)

        self.timeline.change(t, seconds, pose, then=rest)
        return t + seconds


@cache
def _tumbling(steps: int) -> Image:
    return turn((0.35, 1, 0.2), -math.tau * steps / TUMBLE_STEPS) @ ON_ITS_CORNER


@cache
def _toppling(face: int, steps: int) -> Image:
    """Rolling towards +x, with that many steps to go."""
    rotation: Image = turn((0, 1, 0), -steps * TOPPLE_STEP) @ lying(face)
    return rotation


def along(path: Sequence[Point], share: float, seconds: float) -> tuple[int, Point, Point]:
    """The step, the place and the velocity at a share of a path's duration."""
    steps = len(path) - 1
    index = min(int(share * steps), steps - 1)
    (ax, ay), (bx, by) = path[index], path[index + 1]
    rate = steps / seconds
    return index, between((ax, ay), (bx, by), share * steps - index), ((bx - ax) * rate, (by - ay) * rate)
