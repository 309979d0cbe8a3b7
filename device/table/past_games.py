"""Changes to the logbook: taking up an old game, deleting a game, and deleting or renaming a player."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from device.rules.errors import IllegalMove
from device.rules.game import Phase
from device.rules.names import clean_name, name_key
from device.storage.failures import DamageError, NotFound
from device.storage.journal import Journal, Writes
from device.storage.record import FORMER_PLAYER, Fix, GameRecord, Source, Step, stamp_of
from device.storage.recording_notes import delete_recordings, rename_in_notes
from device.table.committer import Committer
from device.table.snapshot import Snapshot

_RENAMED_AT_ONCE = 10  # games rewritten between two chances for a move
_BREATH_SECONDS = 0.002  # a lock that is taken again at once never goes to the thread that waits for it

Rewrite = Callable[[GameRecord], GameRecord | None]


class PastGames:
    """Its commands behave as the table's do. A deletion or renaming names what it acts on, so is never stale."""

    def __init__(self, journal: Journal, committer: Committer, recordings: Path | None = None) -> None:
        self._recordings = recordings
        self._journal = journal
        self._committer = committer
        self._one_at_a_time = threading.Lock()

    def resume(self, game: int, *, version: int | None = None) -> Snapshot:
        """Puts an unfinished game from the logbook back on the table."""
        return self._take_up(game, version, may_be_finished=False)

    def reopen(self, game: int, *, version: int | None = None) -> Snapshot:
        """Puts any game back on the table, so that it can be corrected. The one that was there goes to the logbook."""
        return self._take_up(game, version, may_be_finished=True)

    def delete_game(self, game: int) -> Snapshot:
        with self._one_at_a_time, self._committer.command() as now:
            self._committer.require_saved()
            if [each["id"] for each in self._journal.results(game + 1, 1)] != [game]:
                raise NotFound("That game is not in the logbook.")
            seated = self._journal.seated_in(game)
            if now.record and now.record.id == game:
                self._committer.switch_to(None, None, Source.TABLET, keep_old=False)
            self._edit({game: None})
        self.delete_recordings(lambda its, players: its == game if its else players <= seated)
        return self._committer.snapshot

    def delete_player(self, player: str) -> Snapshot:
        """Games that they played alone go. The others keep theirs, with a stand-in for the name."""
        name = self._known(player)

        def without(record: GameRecord) -> GameRecord | None:
            return None if set(map(name_key, record.everyone)) == {name_key(name)} else record.without(name)

        def leave_table(now: Snapshot) -> None:
            if now.game and now.record and name_key(name) in map(name_key, now.record.everyone):
                if now.game.phase is not Phase.OVER:
                    raise IllegalMove("That player is in the game being played. End it first.")
                self._committer.switch_to(None, None, Source.TABLET)

        with self._one_at_a_time:
            games = self._journal.games_of(name)  # a note may have the name from before a renaming
            self._rewrite_games_of(name, without, leave_table, drop_damaged=True)
        self.delete_recordings(lambda its, players: its in games or name_key(name) in players or not players)
        return self._committer.snapshot

    def rename_player(self, player: str, to: str, *, merge: bool = False) -> Snapshot:
        """In every game, past and current. With `merge`, `to` may be a known player who never played against them."""
        name, to = self._known(player), clean_name(to)
        if (key := name_key(self._journal.spelling(to))) != name_key(name):
            to = next((known for known in self._journal.names() if name_key(known) == key), to)
        if name_key(to).startswith(name_key(FORMER_PLAYER)):
            raise IllegalMove(f'"{FORMER_PLAYER}" stands for a deleted player. Choose another name.')
        rivals = IllegalMove(f"{name} and {to} have played in the same game, so they cannot be merged.")
        is_respelt = name_key(to) == name_key(name)

        def renamed(record: GameRecord) -> GameRecord:
            if is_respelt or name_key(to) not in map(name_key, record.everyone):
                return record.renamed(name, to)
            # One of the two may have been added by mistake, and have left no line on the sheet.
            mistaken = next((each for each in (name, to) if not record.replay().player(each)), None)
            if mistaken is None:
                raise rivals
            return record.without(mistaken).renamed(name, to)

        with self._one_at_a_time:
            if not is_respelt and (others := self._journal.games_of(to)):
                for shared in set(self._journal.games_of(name)) & set(others):
                    renamed(self._journal.record(shared))
                if not merge:
                    raise IllegalMove(f"{to} is already in the logbook. Merge them if they are the same person.")
            self._journal.share_flag(name, to)
            self._rewrite_games_of(name, renamed)
        if self._recordings:
            rename_in_notes(self._recordings, name, to)
        return self._committer.snapshot

    def set_date(self, game_id: int, started: str) -> None:
        with self._one_at_a_time, self._committer.command():
            self._committer.require_saved()
            record = self._journal.record(game_id)
            error = datetime.fromisoformat(started) - datetime.fromisoformat(record.started)
            ended = record.ended and stamp_of(datetime.fromisoformat(record.ended) + error)
            record = replace(record, started=started, ended=ended)
            now, game = self._committer.unchanged(), record.replay()
            if now.record and now.record.id == game_id:
                now = replace(now, record=(record := replace(now.record, started=started, ended=ended)))
            self._committer.commit(replace(now, logbook_edits=now.logbook_edits + 1), {game_id: (record, game)})

    def delete_recordings(self, is_doomed: Callable[[int | None, set[str]], bool]) -> None:
        if self._recordings:
            delete_recordings(self._recordings, is_doomed)

    def _rewrite_games_of(
        self,
        name: str,
        rewrite: Rewrite,
        prepare: Callable[[Snapshot], None] = lambda _: None,
        *,
        drop_damaged: bool = False,
    ) -> None:
        """Only the game on the table can change meanwhile, so the others are worked out while moves go on."""

        def rewritten(game_id: int) -> Writes:
            try:
                record = rewrite(self._journal.record(game_id))
                return {game_id: (record, record.replay()) if record else None}
            except NotFound:
                return {}
            except DamageError:
                if not drop_damaged:
                    raise
                return {game_id: None}  # the name cannot be taken out of it in any other way

        done: set[int] = set()
        while to_do := [each for each in reversed(self._journal.games_of(name)) if each not in done]:
            with self._committer.command() as now:
                self._committer.require_saved()
                prepare(now)
                if (current := self._committer.snapshot.record) and current.id in to_do:
                    self._edit(rewritten(current.id), self._rewritten_redo(current, rewrite))
                    done.add(current.id)
            to_do = [each for each in to_do if each not in done]
            for first in range(0, len(to_do), _RENAMED_AT_ONCE):
                batch = [rewritten(each) for each in to_do[first : first + _RENAMED_AT_ONCE]]
                with self._committer.command():
                    self._committer.require_saved()
                    self._edit({game_id: game for each in batch for game_id, game in each.items()})
                time.sleep(_BREATH_SECONDS)
            done.update(to_do)

    def _take_up(self, game_id: int, version: int | None, *, may_be_finished: bool) -> Snapshot:
        with self._one_at_a_time, self._committer.command(version) as now:
            if now.record and now.game and now.record.id == game_id:
                record, game = now.record, now.game
            else:
                self._committer.require_saved()
                record = self._journal.record(game_id)
                game = record.replay()
            if game.phase is Phase.OVER and not may_be_finished:
                raise IllegalMove("That game is finished.")
            now = now if record is now.record else self._committer.switch_to(record, game, Source.TABLET)
            self._committer.is_reopened = True
            return now

    def _known(self, name: str) -> str:
        self._committer.require_saved()
        name = self._journal.spelling(name)
        if not self._journal.games_of(name):
            raise NotFound("Nobody of that name is in the logbook.")
        return name

    def _rewritten_redo(self, record: GameRecord, rewrite: Rewrite) -> tuple[Step | Fix, ...]:
        """What Redo would put back, if it still fits once the game has been rewritten."""
        with suppress(IllegalMove, DamageError):
            now, redone = rewrite(record), rewrite(record.with_log(record.log + self._committer.undone[::-1]))
            if now and redone and (redone.names, redone.log[: len(now.log)]) == (now.names, now.log):
                return redone.log[len(now.log) :][::-1]
        return ()

    def _edit(self, writes: Writes, redo: tuple[Step | Fix, ...] = ()) -> None:
        after = self._committer.unchanged()
        after, undone = replace(after, logbook_edits=after.logbook_edits + 1), None
        if after.record and (rewritten := writes.get(after.record.id)):
            after, undone = replace(after, version=after.version + 1, record=rewritten[0], game=rewritten[1]), redo
        self._committer.commit(after, writes, undone=undone)
        self._journal.erasures += 1
