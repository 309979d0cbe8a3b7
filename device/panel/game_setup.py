"""Starts a game from the buttons: Stand is pressed once for each player, and then held."""

from collections.abc import Callable
from dataclasses import dataclass

from device.rules.game import MOST_PLAYERS
from device.rules.house import HouseRules
from device.status import Press
from device.storage.record import Source
from device.table.snapshot import Snapshot
from device.table.table import Table

GIVE_UP_SECONDS = 20.0
USUAL_PLAYERS = 2


@dataclass(frozen=True)
class Offer:
    """The game that holding Stand would start."""

    names: tuple[str, ...]
    rules: HouseRules
    coach: bool = False
    same_players: bool = False


def is_idle(snapshot: Snapshot) -> bool:
    """A pause counts, so that the buttons can leave a game that nobody means to finish."""
    return snapshot.game is None or snapshot.game.turn is None or snapshot.paused


class GameSetup:
    """One press offers the last players. So a hold that was too short, and is tried again, is still a rematch."""

    def __init__(self, table: Table, clock: Callable[[], float]) -> None:
        self._table, self._clock = table, clock
        self._presses, self._version, self._until = 0, -1, 0.0
        self._offer: Offer | None = None

    @property
    def offer(self) -> Offer | None:
        """It lapses after a while, and when anything else changes the game."""
        return self._offer if self._version == self._table.snapshot.version and self._clock() < self._until else None

    def take(self, press: Press) -> bool:
        """Whether the press was about a new game. Raises as the table does."""
        snapshot, offer = self._table.snapshot, self.offer
        if not is_idle(snapshot):
            return False
        if press is Press.STAND or (press is Press.UNDO and offer):
            self._presses = min((self._presses if offer else 0) + (1 if press is Press.STAND else -1), MOST_PLAYERS)
            self._offer = self._offer_for(self._presses) if self._presses else None
            self._version, self._until = snapshot.version, self._clock() + GIVE_UP_SECONDS
        elif press is Press.STAND_HELD and (offer or not snapshot.paused):
            offer = offer or self._offer_for(1)
            self._table.new_game(
                offer.names, offer.rules, coach=offer.coach, source=Source.BUTTON, version=snapshot.version
            )
        else:
            return False
        return True

    def _offer_for(self, presses: int) -> Offer:
        numbered = tuple(f"Player {number + 1}" for number in range(max(presses, USUAL_PLAYERS)))
        if (latest := self._table.latest_game()) is None:
            return Offer(numbered, HouseRules())
        record, game = latest
        stayed = record.stayers(game)
        if presses == 1 and len(stayed) >= min(USUAL_PLAYERS, len(record.names)):
            return Offer(stayed, record.rules, record.coach, same_players=True)
        return Offer(numbered, record.rules, record.coach)
