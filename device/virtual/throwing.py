"""Plans where a throw's dice go, before anything is put on the timeline."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from device.virtual.die import Die
from device.virtual.floor import APART, Floor, NoRoomError, bearing, distance_to, step
from device.virtual.physics import STEP_S, Puck, roll
from vision.frame import Point

SPEEDS = (14.0, 26.0)
"""Die sides a second on leaving the hand."""
DROP_SPEEDS = (4.0, 9.0)
POUR_SPEEDS = (6.0, 14.0)
SPREAD = 0.5
"""Radians to either side of the throw's direction."""
ATTEMPTS = 60
GLANCING = (0.8, 1.3)
"""Die sides by which a die that is to knock another is aimed beside it."""
KNOCKED_AT_LEAST = 0.5
"""Die sides."""
_IN_THE_HAND = [(0.0, -0.5), (-1.0, 0.45), (1.0, 0.45), (0.0, 1.4), (-1.0, 2.35), (1.0, 2.35)]
"""Where dice lie under the hand, across and towards the wrist, in die sides."""
MOST_DICE = len(_IN_THE_HAND)


@dataclass(frozen=True)
class Journey:
    delay: float
    path: list[Point]

    @property
    def seconds(self) -> float:
        return (len(self.path) - 1) * STEP_S

    def diverted(self, end: Point) -> "Journey":
        """The same journey, bent so that it finishes at `end`."""
        dx, dy, steps = end[0] - self.path[-1][0], end[1] - self.path[-1][1], len(self.path) - 1
        return Journey(self.delay, [(x + dx * i / steps, y + dy * i / steps) for i, (x, y) in enumerate(self.path)])


@dataclass(frozen=True)
class Plan:
    release: Point
    journeys: list[Journey]
    knock: Journey | None


def plan_throw(
    floor: Floor,
    seat: float,
    count: int,
    size: float,
    lying: Sequence[Die],
    target: Die | None,
    rng: Random,
    *,
    glancing: bool = True,
) -> Plan:
    """Throws until the dice come to rest apart, having knocked `target` along if there is one.

    Unless the blow must be `glancing`, any will do, though it leave a thrown die where the target lay.
    """
    # A player whose own side is blocked by lying dice reaches round them.
    for reach in [0.45] * ATTEMPTS + [1.2] * (0 if target else ATTEMPTS):
        release = floor.edge(seat + rng.uniform(-reach, reach), inset=rng.uniform(2.2, 3.2) * size)
        thrown = [_launch(release, seat, slot, size, floor.centre, rng) for slot in _IN_THE_HAND[:count]]
        others = {die: Puck(*die.place, die.size, fixed=die is not target) for die in lying}
        if target:
            miss = GLANCING if glancing else (0.0, GLANCING[1])
            aside = rng.choice((-1, 1)) * rng.uniform(*miss) * size / math.dist(thrown[0].place, target.place)
            _aim(thrown[0], bearing(thrown[0].place, target.place) + aside, SPEEDS[1])
            if distance_to(target.place, [puck.place for puck in thrown]) < APART * max(size, target.size):
                continue
        if not roll([*thrown, *others.values()], floor):
            continue
        if target and others[target].place == target.place:
            continue
        if target and glancing and not _is_a_glancing_blow(target, others[target].place, thrown):
            continue
        return Plan(release, [_journey(puck) for puck in thrown], _journey(others[target]) if target else None)
    raise NoRoomError(f"There is no way to throw {count} dice" + (f" at {target}" if target else " into this tray"))


def plan_drop(
    floor: Floor, seat: float, count: int, size: float, lying: Sequence[Die], speeds: Point, rng: Random
) -> Plan:
    """Lets the dice go low over a free part of the floor, with little speed."""
    for _ in range(ATTEMPTS):
        release = floor.roomy_place(rng, 3 * size, [die.place for die in lying], 3 * size)
        thrown = [_launch(release, seat, slot, size, floor.centre, rng) for slot in _IN_THE_HAND[:count]]
        for puck in thrown:
            _aim(puck, seat + math.pi + rng.uniform(-2, 2), rng.uniform(*speeds))
        if roll([*thrown, *(Puck(*die.place, die.size, fixed=True) for die in lying)], floor):
            return Plan(release, [_journey(puck) for puck in thrown], None)
    raise NoRoomError(f"There is no room to drop {count} dice into this tray")


def out_of_the_tray(release: Point, seat: float, size: float, rng: Random) -> Journey:
    """Over the far rim and out of the picture."""
    heading = seat + math.pi + rng.uniform(-SPREAD, SPREAD)
    stride = SPEEDS[1] * size * STEP_S
    return Journey(0.0, [step(release, heading, stride * index) for index in range(round(1100 / stride))])


def _is_a_glancing_blow(target: Die, end: Point, thrown: Sequence[Puck]) -> bool:
    """The die has moved, and no thrown die has ended nearer its old place: then nobody could say which was which."""
    moved = math.dist(end, target.place)
    return KNOCKED_AT_LEAST * target.size <= moved < distance_to(target.place, [puck.place for puck in thrown])


def _launch(release: Point, seat: float, slot: Point, size: float, centre: Point, rng: Random) -> Puck:
    place = step(step(release, seat + math.pi / 2, slot[0] * size), seat, slot[1] * size)
    puck = Puck(*place, size)
    _aim(puck, bearing(release, centre) + rng.uniform(-SPREAD, SPREAD), rng.uniform(*SPEEDS))
    return puck


def _aim(puck: Puck, heading: float, speed: float) -> None:
    puck.vx, puck.vy = step((0, 0), heading, speed * puck.size)


def _journey(puck: Puck) -> Journey:
    """Its path without the steps at either end in which it lay still."""
    path = puck.path
    moves = [index for index in range(1, len(path)) if path[index] != path[index - 1]] or [1]
    return Journey((moves[0] - 1) * STEP_S, path[moves[0] - 1 : moves[-1] + 1])
