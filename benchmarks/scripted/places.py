"""Finds a die a place among the others."""

import math
from collections.abc import Sequence
from random import Random

from benchmarks.scripted.floor import roomy_place
from device.virtual.die import Die
from device.virtual.floor import APART, OFF_WALL, Floor, NoRoomError, bearing, step
from vision.frame import Point

COCKED_BY = (math.radians(30), math.radians(42))
"""Plainly tilted, and short of the 45 degrees at which no face is uppermost."""
STACKED_OFF_BY = (0.2, 0.42)
"""Die sides. At a half the upper die would fall."""


def anywhere(die: Die, others: Sequence[Die], floor: Floor, rng: Random) -> Point:
    return roomy_place(floor, rng, die.size, [other.place for other in others], 2 * die.size)


def beside(die: Die, sides: float, others: Sequence[Die], floor: Floor, rng: Random) -> Point:
    """A free place about that many die sides away, with nothing in between."""
    in_the_way = [other for other in others if other is not die.on_top_of]
    for attempt in range(200):
        heading, distance = rng.uniform(0, math.tau), (sides + attempt / 50) * die.size
        place, halfway = step(die.place, heading, distance), step(die.place, heading, distance / 2)
        inside = floor.clearance(place) >= OFF_WALL * die.size
        if inside and is_free(place, die, others) and is_free(halfway, die, in_the_way, apart=1.0):
            return place
    return anywhere(die, others, floor, rng)


def on_the_table(die: Die, others: Sequence[Die], outer_rim: Floor) -> Point:
    """The first free place in a row to the right of the tray."""
    places = outer_rim.along_wall(-0.25, -0.8 * die.size)
    return next(place for place in places if is_free(place, die, others, apart=1.2))


def cock(die: Die, others: Sequence[Die], floor: Floor, rng: Random) -> None:
    """Leans the die against the nearest free piece of wall."""
    places = floor.along_wall(bearing(floor.centre, die.place), 0.55 * die.size)
    die.place = next(place for place in places if is_free(place, die, others))
    (nx, ny), angle = floor.nearest_wall(die.place), rng.uniform(*COCKED_BY)
    die.lean, die.yaw = (nx * angle, ny * angle), math.atan2(ny, nx) + rng.uniform(-0.3, 0.3)


def stack(die: Die, others: Sequence[Die], rng: Random) -> None:
    """Puts the die on the nearest of the others."""
    if not others:
        raise NoRoomError("There is no die to land on")
    die.on_top_of = min(others, key=lambda other: math.dist(other.place, die.place))
    die.place = step(die.on_top_of.place, rng.uniform(0, math.tau), rng.uniform(*STACKED_OFF_BY) * die.size)


def is_free(place: Point, die: Die, others: Sequence[Die], apart: float = APART) -> bool:
    return all(other is die or math.dist(place, other.place) >= apart * (die.size + other.size) / 2 for other in others)
