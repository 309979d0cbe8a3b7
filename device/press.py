"""What a person can do with the two buttons."""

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
