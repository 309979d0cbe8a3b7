"""What the watcher reports."""

from dataclasses import dataclass
from enum import Enum, auto

from vision.reading import Die


class Activity(Enum):
    STILL = auto()
    HAND = auto()
    """Something large is over the tray, moving or not, and nothing rolls."""
    ROLLING = auto()
    """Dice move by themselves, or have stopped and are not read yet."""


class Arrival(Enum):
    """How a die came to lie where it does, since the rest before."""

    STAYED = auto()
    """It has not moved, though it may have been out of sight."""
    KNOCKED = auto()
    """It left its place with no hand near. It keeps its id, but may show another face."""
    ROLLED = auto()
    """It came to rest in the open: it was thrown."""
    UNCOVERED = auto()
    """It was there when a hand or a cup went away: slid, put down, or thrown under the cup."""


@dataclass(frozen=True)
class Lying:
    """A die at rest. Its id is its own until a hand moves it."""

    id: int
    die: Die
    arrival: Arrival
    since: float
    """When it was first seen lying so."""
    suspect: bool = False
    """The reader found no die here, only something that may be one. Its value is a blind guess."""
    mistakable: bool = False
    """It lies where a knocked die lay, and is that die if the knock turned it over. That is seldom so."""


@dataclass(frozen=True)
class Rest:
    """Everything that lies in view once nothing rolls."""

    t: float
    dice: tuple[Lying, ...]
    covered: bool = False
    """A hand or a cup is over the tray, and may hide more."""
