"""One die, from when it comes into view until a hand takes it, and the ways in which it moves."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate, pairwise
from random import Random

import cv2

from device.virtual.floor import bearing, step
from device.virtual.look import DiceSet
from device.virtual.timeline import Pose, Track, between, eased
from vision.frame import Image, Point
from vision.render import lying, turn

RADIANS_PER_SIDE = math.pi / 2
"""A cube makes a quarter turn for each side's length that it rolls."""
LAST_TOPPLE = 1.3
"""Radians. A die tumbles about a skew axis, and then for this much falls over one edge on to its face."""
TUMBLE_STEPS = 14
TOPPLE_STEP = 0.26
"""A rolling die's rotation comes in steps, so that a few drawings serve every throw."""
FLIGHT_S = 0.2
DROP_HEIGHT = 2.5
SPIN_RATE = (45.0, 14.0)
"""Radians a second of a die spinning on its corner, at first and when it falls."""
TOPPLE_S = 0.18
_ON_ITS_CORNER = turn((1, 1, 0), math.acos(1 / math.sqrt(3)))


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
        self.track: Track[Pose | None] = Track(None)

    def __repr__(self) -> str:
        return f"Die({self.face} at {self.place[0]:.0f},{self.place[1]:.0f})"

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
        self.track.hold(t, self.at_rest())

    def vanish(self, t: float) -> None:
        self.track.hold(t, None)

    def roll(self, t: float, path: Sequence[Point], seconds: float, rng: Random) -> float:
        """Falls from the hand and tumbles along the path to its rest. Returns when that is."""
        if self.is_flat:
            self.yaw = bearing(path[max(0, len(path) - 8)], path[-1]) + rng.uniform(-0.5, 0.5)
        rest, face, yaw = self.at_rest(), self.face, self.yaw
        to_go = list(accumulate((math.dist(a, b) for a, b in pairwise(path[::-1])), initial=0.0))[::-1]
        twist, phase = rng.uniform(-0.6, 0.6), rng.randrange(TUMBLE_STEPS)

        def pose(share: float) -> Pose:
            index, place, velocity = _along(path, share, seconds)
            angle = (to_go[index + 1] + math.dist(place, path[index + 1])) / self.size * RADIANS_PER_SIDE
            height = rest.height + DROP_HEIGHT * max(0.0, 1 - (share * seconds / FLIGHT_S) ** 2)
            spin = twist * math.hypot(*velocity) / self.size * RADIANS_PER_SIDE
            if angle > LAST_TOPPLE:
                rotation = _tumbling((phase + round(angle / math.tau * TUMBLE_STEPS)) % TUMBLE_STEPS)
            else:
                rotation = _toppling(face, round(angle / TOPPLE_STEP))
            return Pose(self.dice_set, place, rotation, height, True, velocity, spin, yaw - twist * angle)

        self.track.change(t, seconds, pose, then=rest)
        return t + seconds

    def skid(self, t: float, path: Sequence[Point], seconds: float) -> float:
        """Is knocked along the path, turning from how it lay at `t` to how it is to lie."""
        self._turn_to_rest(t, path, seconds)
        return t + seconds

    def slide(self, t: float, place: Point, seconds: float) -> None:
        """Is pushed by a finger, at the pace of the hand."""
        path = [between(self.place, place, eased(index / 12)) for index in range(13)]
        self.place = place
        self._turn_to_rest(t, path, seconds)

    def spin(self, t: float, seconds: float) -> float:
        """Stands on a corner and spins, wandering a little, and then falls to its rest."""
        rest, (fast, slow) = self.at_rest(), SPIN_RATE
        upright = _ON_ITS_CORNER @ lying(self.face)

        def pose(share: float) -> Pose:
            angle = seconds * share * (fast + (slow - fast) * share / 2)
            place = step(rest.place, angle / 9, 0.12 * self.size * math.sin(math.pi * share))
            return Pose(self.dice_set, place, upright, 0.3, True, spin=fast + (slow - fast) * share, yaw=angle)

        self.track.change(t, seconds, pose, then=Pose(self.dice_set, rest.place, upright, moving=True))
        self._turn_to_rest(t + seconds, [rest.place, rest.place], TOPPLE_S)
        return t + seconds + TOPPLE_S

    def _turn_to_rest(self, t: float, path: Sequence[Point], seconds: float) -> None:
        rest = self.at_rest()
        start = self.track.at(t) or rest
        undo = cv2.Rodrigues(start.rotation @ rest.rotation.T)[0]

        def pose(share: float) -> Pose:
            _, place, velocity = _along(path, share, seconds)
            rotation = cv2.Rodrigues(undo * (1 - share))[0] @ rest.rotation
            return replace(rest, place=place, rotation=rotation, moving=True, velocity=velocity)

        self.track.change(t, seconds, pose, then=rest)


@cache
def _tumbling(steps: int) -> Image:
    return turn((0.35, 1, 0.2), -math.tau * steps / TUMBLE_STEPS) @ _ON_ITS_CORNER


@cache
def _toppling(face: int, steps: int) -> Image:
    """Rolling towards +x, with that many steps to go."""
    rotation: Image = turn((0, 1, 0), -steps * TOPPLE_STEP) @ lying(face)
    return rotation


def _along(path: Sequence[Point], share: float, seconds: float) -> tuple[int, Point, Point]:
    """The step, the place and the velocity at a share of a path's duration."""
    steps = len(path) - 1
    index = min(int(share * steps), steps - 1)
    (ax, ay), (bx, by) = path[index], path[index + 1]
    rate = steps / seconds
    return index, between((ax, ay), (bx, by), share * steps - index), ((bx - ax) * rate, (by - ay) * rate)
