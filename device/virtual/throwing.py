"""Where dice go: thrown ones are discs that slow on the felt and bounce, and kept ones stand in a row."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random

from device.virtual.die import STEP_S, Die
from device.virtual.floor import APART, OFF_WALL, Floor, NoRoomError, bearing, step
from vision.frame import Point

FRICTION = 24.0
"""Die sides a second lost each second: a throw rolls for half a second to a second."""
STOPPING_SPEED = 1.5
"""Die sides a second. A cube does not creep to a halt; below this it drops on to a face."""
BOUNCE = 0.55
LONGEST_S = 3.0
SPEEDS = (14.0, 26.0)
"""Die sides a second on leaving the hand."""
SPREAD = 0.5
"""Radians to either side of the throw's direction."""
ATTEMPTS = 60
REACH = 0.45
"""Radians round the tray from the seat, within which dice are let go."""
IN_THE_HAND = [(0.0, -0.5), (-1.0, 0.45), (1.0, 0.45), (0.0, 1.4), (-1.0, 2.35), (1.0, 2.35)]
"""Where dice lie under the hand, across and towards the wrist, in die sides."""
MOST_DICE = len(IN_THE_HAND)
FLUSH = 1.08
"""Die sides between the centres of neighbours in a tidy row."""


@dataclass(eq=False)
class Disc:
    """A die seen as a disc. One that is `fixed` is only an obstacle."""

    x: float
    y: float
    size: float
    vx: float = 0.0
    vy: float = 0.0
    fixed: bool = False
    path: list[Point] = field(default_factory=list)
    """Its place at each step."""

    @property
    def place(self) -> Point:
        return self.x, self.y


def roll(discs: Sequence[Disc], floor: Floor) -> bool:
    """Runs until all are at rest and fills in their paths. False if they jammed or ended up overlapping."""
    loose = [disc for disc in discs if not disc.fixed]
    reach = APART * max(disc.size for disc in discs)
    open_floor = floor.clearance(floor.centre) - reach
    for disc in loose:
        disc.path.append(disc.place)
    for _ in range(round(LONGEST_S / STEP_S)):
        moving = [disc for disc in loose if disc.vx or disc.vy]
        if not moving:
            return _lie_apart(loose, discs)
        for disc in moving:
            _advance(disc)
            for other in discs:
                if other is not disc and abs(other.x - disc.x) < reach and abs(other.y - disc.y) < reach:
                    _collide(disc, other)
            if math.dist(disc.place, floor.centre) > open_floor:
                _rebound(disc, floor)
        for disc in loose:
            disc.path.append(disc.place)
    return False


def _lie_apart(loose: Sequence[Disc], discs: Sequence[Disc]) -> bool:
    return all(math.dist(a.place, b.place) > _contact(a, b) - 1 for a in loose for b in discs if a is not b)


def _contact(a: Disc, b: Disc) -> float:
    return APART * (a.size + b.size) / 2


def _advance(disc: Disc) -> None:
    speed = math.hypot(disc.vx, disc.vy)
    left = 1 - FRICTION * disc.size * STEP_S / speed if speed > STOPPING_SPEED * disc.size else 0.0
    disc.vx *= left
    disc.vy *= left
    disc.x += disc.vx * STEP_S
    disc.y += disc.vy * STEP_S


def _collide(disc: Disc, other: Disc) -> None:
    dx, dy = disc.x - other.x, disc.y - other.y
    distance = math.hypot(dx, dy)
    overlap = _contact(disc, other) - distance
    if overlap <= 0 or distance == 0:
        return
    nx, ny = dx / distance, dy / distance
    disc.x += nx * overlap
    disc.y += ny * overlap
    closing = (other.vx - disc.vx) * nx + (other.vy - disc.vy) * ny
    if closing > 0:
        kick = closing * (1 + BOUNCE) / (1 if other.fixed else 2)
        disc.vx += nx * kick
        disc.vy += ny * kick
        if not other.fixed:
            other.vx -= nx * kick
            other.vy -= ny * kick


def _rebound(disc: Disc, floor: Floor) -> None:
    for nx, ny, offset in floor.walls:
        depth = OFF_WALL * disc.size - (nx * disc.x + ny * disc.y + offset)
        if depth > 0:
            disc.x += nx * depth
            disc.y += ny * depth
            kick = max(0.0, -(disc.vx * nx + disc.vy * ny)) * (1 + BOUNCE)
            disc.vx += nx * kick
            disc.vy += ny * kick


@dataclass(frozen=True)
class Plan:
    release: Point
    paths: list[list[Point]]


def plan_throw(floor: Floor, seat: float, count: int, size: float, lying: Sequence[Die], rng: Random) -> Plan:
    """Throws until the dice come to rest apart. A player whose own side is blocked reaches round the dice there."""
    for reach in [REACH] * ATTEMPTS + [1.2] * ATTEMPTS:
        release = floor.edge(seat + rng.uniform(-reach, reach), inset=rng.uniform(2.2, 3.2) * size)
        thrown = [launch(release, seat, slot, size, floor.centre, rng) for slot in IN_THE_HAND[:count]]
        if roll([*thrown, *(Disc(*die.place, die.size, fixed=True) for die in lying)], floor):
            return Plan(release, [path_of(disc) for disc in thrown])
    raise NoRoomError(f"There is no way to throw {count} dice into this tray")


def launch(release: Point, seat: float, slot: Point, size: float, centre: Point, rng: Random) -> Disc:
    place = step(step(release, seat + math.pi / 2, slot[0] * size), seat, slot[1] * size)
    disc = Disc(*place, size)
    aim(disc, bearing(release, centre) + rng.uniform(-SPREAD, SPREAD), rng.uniform(*SPEEDS))
    return disc


def aim(disc: Disc, heading: float, speed: float) -> None:
    disc.vx, disc.vy = step((0, 0), heading, speed * disc.size)


def path_of(disc: Disc) -> list[Point]:
    """Without the steps at either end in which it lay still."""
    path = disc.path
    moves = [index for index in range(1, len(path)) if path[index] != path[index - 1]] or [1]
    return path[moves[0] - 1 : moves[-1] + 1]


def in_the_corner(die: Die, others: Sequence[Die], floor: Floor, seat: float) -> Point:
    """The first place where the die fits square to the wall, going round from a corner opposite the seat."""
    far_left = step(floor.centre, seat + math.pi - 0.8, 1000)
    corner = min(floor.corners, key=lambda corner: math.dist(corner, far_left))
    places = floor.along_wall(bearing(floor.centre, corner), 0.6 * die.size)
    return next(place for place in places if all(_clears(place, die, other, floor) for other in others))


def _clears(place: Point, die: Die, other: Die, floor: Floor) -> bool:
    if other is die or math.dist(place, other.place) >= 0.8 * (die.size + other.size):
        return True
    nx, ny = floor.nearest_wall(place)
    dx, dy = place[0] - other.place[0], place[1] - other.place[1]
    askew = other.yaw - math.atan2(ny, nx)
    width = other.size * (abs(math.cos(askew)) + abs(math.sin(askew)))
    return max(abs(dx * nx + dy * ny), abs(dx * ny - dy * nx)) >= FLUSH * (die.size + width) / 2
