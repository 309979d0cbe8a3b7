"""Free places on the tray's floor."""

import math
from collections.abc import Sequence
from random import Random

from device.virtual.floor import Floor
from vision.frame import Point


def random_place(floor: Floor, rng: Random, inset: float) -> Point:
    x, y = floor.edge(rng.uniform(0, math.tau), inset)
    share = math.sqrt(rng.random())
    return floor.centre[0] + (x - floor.centre[0]) * share, floor.centre[1] + (y - floor.centre[1]) * share


def roomy_place(floor: Floor, rng: Random, inset: float, taken: Sequence[Point], room: float) -> Point:
    """A random place `room` away from everything taken, or failing that the roomiest one found."""
    places = [random_place(floor, rng, inset) for _ in range(40)]
    return max(places, key=lambda place: min(room, distance_to(place, taken)))


def distance_to(place: Point, others: Sequence[Point]) -> float:
    return min((math.dist(place, other) for other in others), default=math.inf)
