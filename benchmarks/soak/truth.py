"""What really happened in a filmed game, as plain data. Times are seconds on the film's clock."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, TypeAlias

from device.rules.house import HouseRules
from device.rules.moves import Move
from vision.frame import Outline, Point

Landing: TypeAlias = Literal["flat", "cocked", "stacked"]


@dataclass(frozen=True)
class TrueThrow:
    began: float
    """When the hand set out with the first of its dice."""
    rested: float
    """When it was complete and at rest. A hand may still hide it, but a cup has been lifted."""
    settled: float
    """When the players would turn to a question about it: later than `rested` if they first lay a die flat."""
    player: str
    faces: tuple[int, ...]
    places: tuple[Point, ...]
    """Where each die lay, in the picture."""
    habits: tuple[str, ...]
    """How it was thrown, and then all else that happened since the throw before."""
    landing: Landing = "flat"


@dataclass(frozen=True)
class TrueMove:
    t: float
    """From when the table could have it. A stand that nobody pressed has the time of the throw that shows it."""
    move: Move


class Action(StrEnum):
    STAND = "stand"
    """The button is pressed."""
    PAUSE = "pause"
    """Undo is held, which pauses or resumes."""
    TYPE_IN = "type in"
    UNDO = "undo"
    """A good throw is undone by mistake. One of the next two follows."""
    READ_AGAIN = "read again"
    TYPE_AGAIN = "type again"


@dataclass(frozen=True)
class Cue:
    """Something done with the buttons or the tablet."""

    t: float
    action: Action
    move: Move | None = None


@dataclass(frozen=True)
class Spell:
    start: float
    end: float
    name: str


@dataclass(frozen=True)
class Truth:
    seed: int
    players: tuple[str, ...]
    rules: HouseRules
    outline: Outline
    fps: float
    seconds: float
    room: tuple[str, ...]
    """What holds for the whole game, such as `auto_exposure`."""
    throws: tuple[TrueThrow, ...]
    moves: tuple[TrueMove, ...]
    """The whole game: those throws, with the stands and choices between them."""
    cues: tuple[Cue, ...]
    events: tuple[Spell, ...]
    """What happened between throws."""
    blind: tuple[Spell, ...]
    """When the camera showed nothing new: `blackout`, `gap` or `freeze`."""
    uncounted: tuple[Spell, ...]
    """When thrown dice lay in view that must not count, so that a hint is due."""
    story: tuple[tuple[float, str], ...]
    """All of it in words."""

    @property
    def stand_at(self) -> list[float]:
        return [cue.t for cue in self.cues if cue.action is Action.STAND]
