"""What the watcher reports. It is plain, immutable data: `dataclasses.asdict` makes it ready for JSON."""

import math
from dataclasses import dataclass
from enum import IntEnum, auto

from vision.reading import Die


class Activity(IntEnum):
    STILL = auto()
    HAND = auto()
    """Something large is over the tray, moving or not, and nothing rolls."""
    ROLLING = auto()
    """Dice move by themselves, or have stopped and are not read yet."""


class Arrival(IntEnum):
    """How a die seemed to come to its place, since the rest before."""

    STAYED = auto()
    """It has not moved, though it may have been out of sight."""
    KNOCKED = auto()
    """It was struck, with no hand near, and lies close by with the same face. It keeps its id."""
    ROLLED = auto()
    """It came to rest in the open."""
    UNCOVERED = auto()
    """It was there when a hand or a cup went away: slid, put down, or thrown under the cup."""


@dataclass(frozen=True)
class Lying:
    """A die at rest. It keeps its id for as long as it keeps its place. Its chances are pooled over every look."""

    id: int
    die: Die
    arrival: Arrival
    since: float
    """When it was first seen lying so."""
    suspect: bool = False
    """Only something that may be a die. Its value is a guess."""
    mistakable: bool = False
    """The caller thinks that it may be another die, so its throw is marked `?`. The watcher never sets this."""
    hand: float = 0.0
    """The share of the ground round it that a hand or cup covers: near 1 for a die on a palm."""
    raised: float = 0.0
    """How much larger it looks than dice on the floor do, as a logarithm."""
    colour: tuple[float, ...] = ()
    """Of its body, in log brightness."""
    unseen: bool = False
    """It came while the camera was blind."""
    hidden: float = 0.0
    """For how many seconds before `since` its place was out of sight. It may have come at any time in them."""


@dataclass(frozen=True)
class Departure:
    """A die of an earlier rest that is not in view."""

    id: int
    left: float
    """When it was first not to be seen."""
    empty: float | None = None
    """When its place was first seen empty, or None if that is still hidden."""
    struck: bool = False
    """It left with no hand near, while other dice flew."""


@dataclass(frozen=True)
class Rest:
    """Everything that lies in view once nothing rolls."""

    t: float
    dice: tuple[Lying, ...]
    covered: bool = False
    """A hand or a cup is over the tray, and may hide more."""
    departures: tuple[Departure, ...] = ()
    blind: float = 0.0
    """For how many seconds since the rest before the camera saw nothing."""


def distance(one: Die, other: Die) -> float:
    """In die widths."""
    return math.hypot(one.x - other.x, one.y - other.y) / max(one.size, other.size)
