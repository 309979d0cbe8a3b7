"""Changes to the logbook: taking up an old game, and deleting a game or a player."""

from device.rules import Game, IllegalMove, Phase, name_key
from device.table.clerk import Clerk
from device.table.errors import DamageError, NoSuchThing
from device.table.journal import Journal
from device.table.record import GameRecord, Source
from device.table.snapshot import Snapshot

_RENAMED_AT_ONCE = 10  # games rewritten between two chances for a move


class History:
    """Its commands behave as the table's do."""

    def __init__(self, journal: Journal, clerk: Clerk) -> None:
        self._journal = journal
        self._clerk = clerk

    def resume(self, game_id: int, *, version: int | None = None) -> Snapshot:
        """Puts an unfinished game from the logbook back on the table."""
        with self._clerk.command(version) as now:
            if now.record and now.game and now.record.id == game_id:
                record, game = now.record, now.game
            else:
                self._clerk.require_saved()
                record = self._journal.record(game_id)
                game = record.replay()
            if game.phase is Phase.OVER:
                raise IllegalMove("That game is finished.")
            return now if record is now.record else self._clerk.switch_to(record, game, Source.TABLET)

    def delete_game(self, game_id: int, *, version: int | None = None) -> Snapshot:
        with self._clerk.command(version) as now:
            self._clerk.require_saved()
            if now.record and now.record.id == game_id:
                return self._clerk.switch_to(None, None, Source.TABLET, keep_old=False)
            if [each["id"] for each in self._journal.results(game_id + 1, 1)] != [game_id]:
                raise NoSuchThing("That game is not in the logbook.")
            return self._clerk.commit(self._clerk.unchanged(), {game_id: None})

    def delete_player(self, name: str, *, version: int | None = None) -> Snapshot:
        """Games that they played alone go. The others keep theirs, with a stand-in for the name."""
        with self._clerk.command(version):
            self._clerk.require_saved()
            if not self._journal.games_of(name):
                raise NoSuchThing("Nobody of that name is in the logbook.")
        while True:
            with self._clerk.command() as now:
                game_ids = self._journal.games_of(name)
                if not game_ids:
                    return now
                if now.game and now.record and now.record.id in game_ids:
                    if now.game.phase is not Phase.OVER:
                        raise IllegalMove("That player is in the game being played. End it first.")
                    self._clerk.switch_to(None, None, Source.TABLET)
                renamed = {game_id: self._without(game_id, name) for game_id in game_ids[:_RENAMED_AT_ONCE]}
                self._clerk.commit(self._clerk.unchanged(), renamed)
                self._clerk.require_saved()

    def _without(self, game_id: int, name: str) -> tuple[GameRecord, Game] | None:
        try:
            record = self._journal.record(game_id)
            if {name_key(each) for each in record.everyone} == {name_key(name)}:
                return None
            record = record.without(name)
            return record, record.replay()
        except DamageError:  # the name cannot be taken out of it in any other way
            return None
