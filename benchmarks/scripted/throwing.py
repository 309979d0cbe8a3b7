"""Plans the throws that are no plain toss."""

import math
from collections.abc import Sequence
from random import Random

from benchmarks.scripted.floor import distance_to, roomy_place
from device.virtual.die import STEP_S, Die
from device.virtual.floor import APART, Floor, NoRoomError, bearing, step
from device.virtual.throwing import (
    ATTEMPTS,
    IN_THE_HAND,
    REACH,
    SPEEDS,
    SPREAD,
    Disc,
    Plan,
    aim,
    launch,
    path_of,
    roll,
)
from vision.frame import Point

DROP_SPEEDS = (4.0, 9.0)
POUR_SPEEDS = (6.0, 14.0)
GLANCING = (0.8, 1.3)
"""Die sides by which a die that is to knock another is aimed beside it."""
KNOCKED_AT_LEAST = 0.5
"""Die sides."""


def plan_drop(
    floor: Floor, seat: float, count: int, size: float, lying: Sequence[Die], speeds: Point, rng: Random
) -> Plan:
    """Lets the dice go low over a free part of the floor, with little speed."""
    for _ in range(ATTEMPTS):
        release = roomy_place(floor, rng, 3 * size, [die.place for die in lying], 3 * size)
        thrown = [launch(release, seat, slot, size, floor.centre, rng) for slot in IN_THE_HAND[:count]]
        for disc in thrown:
            aim(disc, seat + math.pi + rng.uniform(-2, 2), rng.uniform(*speeds))
        if roll([*thrown, *(Disc(*die.place, die.size, fixed=True) for die in lying)], floor):
            return Plan(release, [path_of(disc) for disc in thrown])
    raise NoRoomError(f"There is no room to drop {count} dice into this tray")


def out_of_the_tray(release: Point, seat: float, size: float, rng: Random) -> list[Point]:
    """Over the far rim and out of the picture."""
    heading = seat + math.pi + rng.uniform(-SPREAD, SPREAD)
    stride = SPEEDS[1] * size * STEP_S
    return [step(release, heading, stride * index) for index in range(round(1100 / stride))]


def _is_a_glancing_blow(target: Die, end: Point, thrown: Sequence[Disc]) -> bool:
    """The die has moved, and no thrown die has ended nearer its old place: then nobody could say which was which."""
    moved = math.dist(end, target.place)
    return KNOCKED_AT_LEAST * target.size <= moved < distance_to(target.place, [disc.place for disc in thrown])


def diverted(path: Sequence[Point], end: Point) -> list[Point]:
    """The same journey, bent so that it finishes at `end`."""
    dx, dy, steps = end[0] - path[-1][0], end[1] - path[-1][1], len(path) - 1
    return [(x + dx * i / steps, y + dy * i / steps) for i, (x, y) in enumerate(path)]


def plan_knock(
    floor: Floor, seat: float, count: int, size: float, lying: Sequence[Die], target: Die, rng: Random, glancing: bool
) -> tuple[Plan, Disc]:
    """A throw that knocks `target` along. Unless the blow is `glancing`, a thrown die may stop where that lay."""
    for _ in range(ATTEMPTS):
        release = floor.edge(seat + rng.uniform(-REACH, REACH), inset=rng.uniform(2.2, 3.2) * size)
        thrown = [launch(release, seat, slot, size, floor.centre, rng) for slot in IN_THE_HAND[:count]]
        others = {die: Disc(*die.place, die.size, fixed=die is not target) for die in lying}
        miss = GLANCING if glancing else (0.0, GLANCING[1])
        aside = rng.choice((-1, 1)) * rng.uniform(*miss) * size / math.dist(thrown[0].place, target.place)
        aim(thrown[0], bearing(thrown[0].place, target.place) + aside, SPEEDS[1])
        if distance_to(target.place, [disc.place for disc in thrown]) < APART * max(size, target.size):
            continue
        if not roll([*thrown, *others.values()], floor) or others[target].place == target.place:
            continue
        if not glancing or _is_a_glancing_blow(target, others[target].place, thrown):
            return Plan(release, [path_of(disc) for disc in thrown]), others[target]
    raise NoRoomError(f"There is no way to throw {count} dice at {target}")
