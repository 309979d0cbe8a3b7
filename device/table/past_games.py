"""Changes to the logbook: taking up an old game, deleting a game, and deleting or renaming a player."""

from dataclasses import replace
from pathlib import Path

from device.rules import Game, IllegalMove, Phase, clean_name, name_key
from device.storage.failures import DamageError, NoSuchThing
from device.storage.journal import Journal, Writes
from device.storage.record import FORMER_PLAYER, GameRecord, Source
from device.storage.recording_notes import rename_in_notes
from device.table.committer import Committer
from device.table.snapshot import Snapshot

_RENAMED_AT_ONCE = 10  # games rewritten between two chances for a move


class PastGames:
    """Its commands behave as the table's do, except that a deletion or renaming is never stale.

    Each names what it acts on, so it means the same however the game has moved on.
    """

    def __init__(self, journal: Journal, committer: Committer, recordings: Path | None = None) -> None:
        self._recordings = recordings
        self._journal = journal
        self._committer = committer

    def resume(self, game_id: int, *, version: int | None = None) -> Snapshot:
        """Puts an unfinished game from the logbook back on the table."""
        return self._take_up(game_id, version, may_be_finished=False)

    def reopen(self, game_id: int, *, version: int | None = None) -> Snapshot:
        """Puts any game back on the table, so that it can be corrected. The one that was there goes to the logbook."""
        return self._take_up(game_id, version, may_be_finished=True)

    def delete_game(self, game_id: int, *, version: int | None = None) -> Snapshot:
        with self._committer.command() as now:
            self._committer.require_saved()
            if now.record and now.record.id == game_id:
                self._committer.switch_to(None, None, Source.TABLET, keep_old=False)
                return self._edit({})
            if [each["id"] for each in self._journal.results(game_id + 1, 1)] != [game_id]:
                raise NoSuchThing("That game is not in the logbook.")
            return self._edit({game_id: None})

    def delete_player(self, name: str, *, version: int | None = None) -> Snapshot:
        """Games that they played alone go. The others keep theirs, with a stand-in for the name."""
        name = self._known(name)
        while game_ids := self._journal.games_of(name):
            with self._committer.command() as now:
                self._committer.require_saved()
                if now.game and now.record and name_key(name) in map(name_key, now.record.everyone):
                    if now.game.phase is not Phase.OVER:
                        raise IllegalMove("That player is in the game being played. End it first.")
                    self._committer.switch_to(None, None, Source.TABLET)
                self._edit({game_id: self._without(game_id, name) for game_id in game_ids[:_RENAMED_AT_ONCE]})
        return self._finish(name, None)

    def rename_player(self, name: str, to: str, *, merge: bool = False, version: int | None = None) -> Snapshot:
        """In every game, past and current. With `merge`, `to` may be a known player who never played against them."""
        name, to = self._known(name), clean_name(to)
        if name_key(known := self._journal.spelling(to)) != name_key(name):
            to = known
        if name_key(to).startswith(name_key(FORMER_PLAYER)):
            raise IllegalMove(f'"{FORMER_PLAYER}" stands for a deleted player. Choose another name.')
        done: set[int] = set()
        while True:
            with self._committer.command():
                self._committer.require_saved()
                theirs = self._journal.games_of(name)
                if name_key(to) != name_key(name) and (others := self._journal.games_of(to)):
                    if set(theirs) & set(others):
                        raise IllegalMove(f"{name} and {to} have played in the same game, so they cannot be merged.")
                    if not merge and not done:
                        raise IllegalMove(f"{to} is already in the logbook. Merge them if they are the same person.")
                if not (batch := [each for each in reversed(theirs) if each not in done][:_RENAMED_AT_ONCE]):
                    break
                self._journal.share_flag(name, to)
                self._edit({each: self._renamed(each, name, to) for each in batch})
                done.update(batch)
        return self._finish(name, to)

    def _take_up(self, game_id: int, version: int | None, *, may_be_finished: bool) -> Snapshot:
        with self._committer.command(version) as now:
            if now.record and now.game and now.record.id == game_id:
                record, game = now.record, now.game
            else:
                self._committer.require_saved()
                record = self._journal.record(game_id)
                game = record.replay()
            if game.phase is Phase.OVER and not may_be_finished:
                raise IllegalMove("That game is finished.")
            return now if record is now.record else self._committer.switch_to(record, game, Source.TABLET)

    def _known(self, name: str) -> str:
        with self._committer.command():
            self._committer.require_saved()
        name = self._journal.spelling(name)
        if not self._journal.games_of(name):
            raise NoSuchThing("Nobody of that name is in the logbook.")
        return name

    def _edit(self, writes: Writes) -> Snapshot:
        after = self._committer.unchanged()
        after, undone = replace(after, logbook_edits=after.logbook_edits + 1), None
        if after.record and (rewritten := writes.get(after.record.id)):
            after, undone = replace(after, version=after.version + 1, record=rewritten[0], game=rewritten[1]), ()
        snapshot = self._committer.commit(after, writes, undone=undone)
        self._journal.erasures += 1
        return snapshot

    def _finish(self, name: str, to: str | None) -> Snapshot:
        if self._recordings:
            rename_in_notes(self._recordings, name, to)
        return self._committer.snapshot

    def _renamed(self, game_id: int, name: str, to: str) -> tuple[GameRecord, Game]:
        record = self._journal.record(game_id).renamed(name, to)
        return record, record.replay()

    def _without(self, game_id: int, name: str) -> tuple[GameRecord, Game] | None:
        try:
            record = self._journal.record(game_id)
            if {name_key(each) for each in record.everyone} == {name_key(name)}:
                return None
            record = record.without(name)
            return record, record.replay()
        except (DamageError, NoSuchThing):  # the name cannot be taken out of it in any other way
            return None
