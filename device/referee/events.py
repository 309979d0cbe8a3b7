"""What the referee is told, and what it asks to be done."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import TypeAlias

from device.rules import Move
from device.table import Snapshot
from vision.watch.evidence import Activity, Rest


@dataclass(frozen=True)
class Tick:
    t: float
    activity: Activity


@dataclass(frozen=True)
class Blind:
    """Time passes, and the camera sees nothing."""

    t: float


class Button(Enum):
    STAND = auto()
    UNDO = auto()


@dataclass(frozen=True)
class Changed:
    """The table changed, and not by the referee's `Play`."""

    snapshot: Snapshot


@dataclass(frozen=True)
class Played:
    """The table took the referee's `Play`."""

    snapshot: Snapshot


@dataclass(frozen=True)
class Refused:
    """The table would not do as the referee asked."""

    reason: str


@dataclass(frozen=True)
class Answer:
    """The open question's dice, by someone who looked. None means that it was not a throw."""

    faces: tuple[int, ...] | None


@dataclass(frozen=True)
class Reread:
    """Someone asks for the dice lying in the tray to be read afresh, as a throw."""


Event: TypeAlias = Tick | Blind | Rest | Button | Changed | Played | Refused | Answer | Reread


class By(Enum):
    CAMERA = auto()
    BUTTON = auto()
    TABLET = auto()


@dataclass(frozen=True)
class Play:
    """Moves that are one step for Undo. The outcome comes back as `Played` or `Refused`."""

    moves: tuple[Move, ...]
    version: int
    by: By
    unconfirmed: bool = False
    amend: bool = False


@dataclass(frozen=True)
class TakeBack:
    version: int


@dataclass(frozen=True)
class Blink:
    """A press was refused."""


@dataclass(frozen=True)
class ReadAfresh:
    """The watcher is to read the tray again, and report a rest."""


Action: TypeAlias = Play | TakeBack | Blink | ReadAfresh
