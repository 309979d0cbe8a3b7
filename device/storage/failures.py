"""The ways the table says no, beyond those of the rules. Each carries a sentence for a player."""

from collections.abc import Sequence

from device.rules.errors import IllegalMove


class StorageError(Exception):
    """The journal cannot be opened, read or written."""


class DamageError(StorageError):
    """What is stored makes no sense."""


class NotFound(IllegalMove):
    """A game or player that the logbook does not have."""


class StaleVersion(IllegalMove):
    """The command was based on a game that has changed since."""


class WouldDrop(IllegalMove):
    """A correction that later moves do not fit, and that has not been confirmed."""

    def __init__(self, dropped: Sequence[str]) -> None:
        count = "1 later move" if len(dropped) == 1 else f"{len(dropped)} later moves"
        super().__init__(f"With that correction {count} would no longer fit, and would be dropped.")
        self.dropped = tuple(dropped)
