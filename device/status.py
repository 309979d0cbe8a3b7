"""What the referee, the panel and the page share: presses, and what the tray is doing."""

from dataclasses import dataclass
from enum import StrEnum


class Press(StrEnum):
    STAND = "stand"
    UNDO = "undo"
    STAND_HELD = "stand_held"
    """Rematch."""
    UNDO_HELD = "undo_held"
    """Pause or resume."""
    BOTH_HELD = "both_held"
    """Shut down."""


class TrayState(StrEnum):
    READY = "ready"
    ROLLING = "rolling"
    HAND = "hand"
    QUESTION = "question"
    NO_CAMERA = "no_camera"
    NO_TRAY = "no_tray"


@dataclass(frozen=True)
class Question:
    """A throw that is not in the game yet, because the tray is unsure of it."""

    id: int
    text: str
    player: str
    faces: tuple[int, ...]
    """The best guess."""
    doubtful: tuple[int, ...]
    """Which of `faces` are in doubt, by position."""
    pictured: bool = True
    """Its picture is not kept over a restart."""


@dataclass(frozen=True)
class TrayStatus:
    state: TrayState = TrayState.NO_CAMERA
    hint: str | None = None
    """Why the dice did not count, or what the tray is waiting for."""
    question: Question | None = None
    faults: tuple[str, ...] = ()
    """What is wrong with the camera, its picture or the panel, in plain words."""
    can_reread: bool = False
    """A camera throw was just undone, and its dice can be read afresh."""
    stand_waits: bool = False
    """Stand has been pressed, and waits for dice to land."""
