"""What the table publishes: the game at one moment, and what brought it there."""

from collections import Counter
from dataclasses import dataclass
from enum import StrEnum

from device.rules.game import Game
from device.rules.moves import Move, Throw
from device.storage.record import GameRecord, Source


class ChangeKind(StrEnum):
    START = "start"
    NEW_GAME = "new_game"
    """Another game is on the table: a new one, one resumed from the logbook, or none."""
    MOVE = "move"
    UNDO = "undo"
    CORRECTION = "correction"
    PAUSE = "pause"
    RESUME = "resume"
    OTHER = "other"
    """The game is as it was. So is the version, unless a player was renamed, a question dismissed or a throw marked."""


@dataclass(frozen=True)
class Correction:
    position: int
    was: Throw
    now: Throw
    dropped: int


@dataclass(frozen=True)
class Change:
    kind: ChangeKind
    source: Source | None = None
    camera_step: int | None = None
    """The version at which the filmed throw that was just undone or corrected had been played."""
    moves: tuple[Move, ...] = ()
    """The moves just made or, after an undo, just taken back."""
    before: Game | None = None
    """The game without those moves, or without `correction`."""
    correction: Correction | None = None
    """The correction just made or taken back."""

    @property
    def faces_taken_back(self) -> Counter[int]:
        """Those of the throws that were undone, or that a correction took out."""
        if self.kind is ChangeKind.CORRECTION and self.correction:
            return Counter(self.correction.was.faces) - Counter(self.correction.now.faces)
        undone = self.moves if self.kind is ChangeKind.UNDO else ()
        return Counter(face for move in undone if isinstance(move, Throw) for face in move.faces)


@dataclass(frozen=True)
class Storage:
    notices: tuple[str, ...] = ()
    """What happened to the stored games as they were opened."""
    fault: str | None = None
    """Why the latest change could not be saved."""
    unsaved: bool = False
    """The players chose to play on regardless."""

    @property
    def is_refusing(self) -> bool:
        return self.fault is not None and not self.unsaved


@dataclass(frozen=True)
class Snapshot:
    version: int
    game: Game | None
    paused: bool = False
    change: Change = Change(ChangeKind.START)
    record: GameRecord | None = None
    storage: Storage = Storage()
    pictured: frozenset[int] = frozenset()
    """The steps of which the table holds a picture."""
    can_redo: bool = False
    logbook_edits: int = 0
    """Rises when a game or player is deleted or renamed, so that a page knows to load the logbook again."""
