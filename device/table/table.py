"""The one owner of the game. Commands are applied one at a time: check with the rules, commit, then publish."""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

from device.rules import (
    ChooseStarter,
    Game,
    HouseRules,
    IllegalMove,
    Move,
    Phase,
    Seat,
    Skip,
    Stand,
    Throw,
    correct,
    name_key,
    new_game,
    replay,
)
from device.table.errors import NoSuchThing, StaleVersion, StorageError, WouldDrop
from device.table.folder import Folder
from device.table.housekeeper import Housekeeper
from device.table.journal import Head, Journal, Writes
from device.table.record import Fix, GameRecord, Source, Step
from device.table.snapshot import Change, ChangeKind, Mending, Snapshot, Storage
from device.table.tallies import Tallies

log = logging.getLogger(__name__)

PICTURES_KEPT = 48  # two rounds of eight players
_RENAMED_AT_ONCE = 10  # games rewritten between two chances for a move


class Table:
    """Safe to call from any thread.

    A command returns the new snapshot, or raises BadInput, IllegalMove or StorageError and leaves the game as it was.
    Given a `version`, it is refused unless that is the current one.
    """

    def __init__(self, journal: Journal, notices: Sequence[str] = ()) -> None:
        self.journal = journal
        self.tallies = Tallies(journal)
        self._lock = threading.RLock()
        self._subscribers: list[Callable[[Snapshot], None]] = []
        self._pictures: dict[int, bytes] = {}
        self._unwritten: Writes = {}
        self._housekeeper: Housekeeper | None = None
        head = journal.head()
        record = None if head.game is None else journal.record(head.game)
        game = record.replay() if record else None
        self._last_id = head.last_id
        self.snapshot = Snapshot(head.version, game, head.paused, record=record, storage=Storage(tuple(notices)))

    @classmethod
    def in_memory(cls) -> Self:
        return cls(Journal.in_memory())

    @classmethod
    def open(cls, data_dir: Path) -> Self:
        """Takes up the game that was last on the table."""
        folder = Folder(Path(data_dir))
        try:
            table = cls(folder.journal, folder.notices)
        except BaseException:
            folder.close()
            raise
        table._housekeeper = Housekeeper(folder, table.tallies, table._save_if_possible)
        return table

    def close(self) -> None:
        self._save_if_possible()
        if self._housekeeper:
            self._housekeeper.close()
        self.journal.close()

    def subscribe(self, callback: Callable[[Snapshot], None]) -> None:
        """It is called with every later snapshot, in order, while the table waits. So it should only queue."""
        with self._lock:
            self._subscribers.append(callback)

    def picture(self, step: int) -> bytes | None:
        return self._pictures.get(step)

    def check_version(self, version: int | None) -> None:
        if version is not None and version != self.snapshot.version:
            raise StaleVersion("The game has moved on since you last saw it. Look again, then try once more.")

    def new_game(
        self,
        names: Sequence[str],
        rules: HouseRules,
        *,
        coach: bool = False,
        source: Source = Source.TABLET,
        version: int | None = None,
    ) -> Snapshot:
        game = new_game(names, rules)
        with self._command(version):
            started = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
            record = GameRecord(self._last_id + 1, started, tuple(each.name for each in game.players), rules, coach)
            return self._switch_to(record, game, source)

    def rematch(self, *, source: Source = Source.TABLET, version: int | None = None) -> Snapshot:
        with self._command(version):
            record, game = self._current()
            if game.phase is not Phase.OVER:
                raise IllegalMove("This game is not over yet. Finish it, or end it early, before a rematch.")
            stayed = [player.name for player in game.players if player.seat is not Seat.LEFT]
            names = stayed if len(stayed) > 1 else record.names
            return self.new_game(names, record.rules, coach=record.coach, source=source)

    def play(
        self,
        moves: Sequence[Move],
        source: Source = Source.TABLET,
        *,
        version: int | None = None,
        unconfirmed: bool = False,
        amend: bool = False,
        picture: bytes | None = None,
    ) -> Snapshot:
        """The moves are one step for Undo. With `amend` they take the place of the last step."""
        with self._command(version) as now:
            record, before = self._current()
            if now.paused and any(isinstance(move, Throw | Stand | Skip | ChooseStarter) for move in moves):
                raise IllegalMove("The game is paused. Resume it first.")
            if amend:
                if not record.log or not isinstance(record.log[-1], Step):
                    raise IllegalMove("There is no throw to add to.")
                record = record.with_log(record.log[:-1])
                before = record.replay()
            game = replay(before, moves)
            step = Step(now.version + 1, tuple(moves), source, unconfirmed)
            change = Change(ChangeKind.MOVE, source, moves=step.moves, before=before)
            return self._advance(record.with_log((*record.log, step)), game, change, picture)

    def undo(self, *, source: Source = Source.TABLET, version: int | None = None) -> Snapshot:
        with self._command(version):
            record, _ = self._current()
            if not record.log:
                raise IllegalMove("There is nothing to undo in this game.")
            last, record = record.log[-1], record.with_log(record.log[:-1])
            game = record.replay()
            change = Change(ChangeKind.UNDO, source, before=game)
            if isinstance(last, Fix):
                return self._advance(record, game, replace(change, mending=_mending(record, last)))
            filmed = last.source.is_filmed and any(isinstance(move, Throw) for move in last.moves)
            change = replace(change, moves=last.moves, camera_step=last.version if filmed else None)
            return self._advance(record, game, change)

    def correct(
        self,
        position: int,
        throw: Throw,
        *,
        confirm: bool = False,
        source: Source = Source.TABLET,
        version: int | None = None,
    ) -> Snapshot:
        """Puts `throw` in place of the move at `position`. Unconfirmed, it raises WouldDrop rather than lose moves."""
        with self._command(version) as now:
            record, before = self._current()
            old = record.played[position] if 0 <= position < len(record.played) else None
            if old is None or not isinstance(old.move, Throw):
                raise IllegalMove("There is no such throw in this game.")
            if throw.keep is None and len(throw.faces) == len(old.move.faces):
                throw = replace(throw, keep=old.move.keep)
            if (sorted(throw.faces), throw.keep) == (sorted(old.move.faces), old.move.keep):
                if not old.unconfirmed:
                    return now
                throw = old.move
            correction = correct(record.opening(), record.moves, position, throw)
            if correction.dropped and not confirm:
                raise WouldDrop([each.text for each in correction.dropped])
            fix = Fix(position, throw, tuple(each.index for each in correction.dropped))
            misread = old.step if old.source.is_filmed and throw != old.move else None
            change = Change(ChangeKind.CORRECTION, source, misread, before=before, mending=_mending(record, fix))
            return self._advance(record.with_log((*record.log, fix)), correction.game, change)

    def set_paused(self, paused: bool, *, source: Source = Source.TABLET, version: int | None = None) -> Snapshot:
        with self._command(version) as now:
            if self._current()[1].phase is Phase.OVER:
                raise IllegalMove("The game is over, so there is nothing to pause.")
            if paused == now.paused:
                return now
            change = Change(ChangeKind.PAUSE if paused else ChangeKind.RESUME, source)
            return self._commit(replace(now, version=now.version + 1, paused=paused, change=change), {})

    def set_coach(self, coach: bool, *, version: int | None = None) -> Snapshot:
        with self._command(version):
            record, game = self._current()
            record = replace(record, coach=coach)
            return self._commit(replace(self._unchanged(), record=record), {record.id: (record, game)})

    def resume(self, game_id: int, *, source: Source = Source.TABLET, version: int | None = None) -> Snapshot:
        """Puts an unfinished game from the logbook back on the table."""
        with self._command(version) as now:
            if now.record and now.record.id == game_id:
                record, game = self._current()
            else:
                self._require_saved()
                record = self.journal.record(game_id)
                game = record.replay()
            if game.phase is Phase.OVER:
                raise IllegalMove("That game is finished.")
            return now if record is now.record else self._switch_to(record, game, source)

    def delete_game(self, game_id: int, *, version: int | None = None) -> Snapshot:
        with self._command(version) as now:
            self._require_saved()
            if now.record and now.record.id == game_id:
                return self._switch_to(None, None, Source.TABLET, keep_old=False)
            if [each["id"] for each in self.journal.results(game_id + 1, 1)] != [game_id]:
                raise NoSuchThing("That game is not in the logbook.")
            return self._commit(self._unchanged(), {game_id: None})

    def delete_player(self, name: str, *, version: int | None = None) -> Snapshot:
        """Games that they played alone go. The others keep theirs, with a stand-in for the name."""
        with self._command(version):
            self._require_saved()
            if not self.journal.games_of(name):
                raise NoSuchThing("Nobody of that name is in the logbook.")
        while True:
            with self._command(None) as now:
                game_ids = self.journal.games_of(name)
                if not game_ids:
                    return now
                if now.game and now.record and now.record.id in game_ids:
                    if now.game.phase is not Phase.OVER:
                        raise IllegalMove("That player is in the game being played. End it first.")
                    self._switch_to(None, None, Source.TABLET)
                records = map(self.journal.record, game_ids[:_RENAMED_AT_ONCE])
                self._commit(self._unchanged(), {record.id: _without(record, name) for record in records})
                self._require_saved()

    def play_unsaved(self, *, version: int | None = None) -> Snapshot:
        """Takes moves although they cannot be saved. All are saved as soon as the disk allows."""
        with self._command(version) as now:
            if now.storage.fault is None:
                raise IllegalMove("The game is being saved, so there is no need.")
            return self._publish(replace(self._unchanged(), storage=replace(now.storage, unsaved=True)))

    def dismiss_notices(self, *, version: int | None = None) -> Snapshot:
        with self._command(version) as now:
            return self._publish(replace(self._unchanged(), storage=replace(now.storage, notices=())))

    @contextmanager
    def _command(self, version: int | None) -> Iterator[Snapshot]:
        with self._lock:
            self.check_version(version)
            yield self.snapshot

    def _current(self) -> tuple[GameRecord, Game]:
        if self.snapshot.record is None or self.snapshot.game is None:
            raise IllegalMove("No game is being played. Start one first.")
        return self.snapshot.record, self.snapshot.game

    def _unchanged(self) -> Snapshot:
        return replace(self.snapshot, change=Change(ChangeKind.OTHER))

    def _switch_to(
        self, record: GameRecord | None, game: Game | None, source: Source, *, keep_old: bool = True
    ) -> Snapshot:
        now = self.snapshot
        writes: dict[int, tuple[GameRecord, Game] | None] = {record.id: (record, game)} if record and game else {}
        # A game in which nothing happened would only clutter the logbook.
        if now.record and not (keep_old and now.record.log):
            writes[now.record.id] = None
        change = Change(ChangeKind.NEW_GAME, source)
        return self._commit(Snapshot(now.version + 1, game, False, change, record, now.storage), writes, {})

    def _advance(self, record: GameRecord, game: Game, change: Change, picture: bytes | None = None) -> Snapshot:
        now = self.snapshot
        version, paused = now.version + 1, now.paused and game.phase is not Phase.OVER
        pictures = dict([*self._pictures.items(), (version, picture)][-PICTURES_KEPT:]) if picture else None
        after = replace(now, version=version, game=game, paused=paused, change=change, record=record)
        return self._commit(after, {record.id: (record, game)}, pictures)

    def _commit(self, after: Snapshot, writes: Writes, pictures: dict[int, bytes] | None = None) -> Snapshot:
        last_id = max([self._last_id, *writes])
        writes = {**self._unwritten, **writes}
        storage = after.storage
        try:
            self.journal.write(_head(after, last_id), writes)
            writes, storage = {}, Storage(storage.notices)
        except StorageError as error:
            if storage.fault is None:
                log.error("A change could not be saved. %s", error)
            storage = replace(storage, fault=str(error))
            if not storage.unsaved:
                self._publish(replace(self._unchanged(), storage=storage))
                raise StorageError(f"That could not be saved. {error} You can play on unsaved.") from error
        self._last_id, self._unwritten = last_id, writes
        if pictures is not None:
            self._pictures = pictures
        return self._publish(replace(after, storage=storage, pictured=frozenset(self._pictures)))

    def _publish(self, snapshot: Snapshot) -> Snapshot:
        self.snapshot = snapshot
        for subscriber in self._subscribers:
            try:
                subscriber(snapshot)
            except Exception:
                log.exception("A subscriber to the table failed")
        return snapshot

    def _save_if_possible(self) -> None:
        with self._command(None) as now:
            if not now.storage.unsaved or not self._unwritten:
                return
            try:
                self.journal.write(_head(now, self._last_id), self._unwritten)
            except StorageError:
                return
            self._unwritten = {}
            self._publish(replace(self._unchanged(), storage=Storage(now.storage.notices)))

    def _require_saved(self) -> None:
        self._save_if_possible()
        if self.snapshot.storage.unsaved:
            raise IllegalMove(f"The logbook cannot be changed while games are unsaved. {self.snapshot.storage.fault}")


def _head(snapshot: Snapshot, last_id: int) -> Head:
    return Head(snapshot.version, snapshot.record.id if snapshot.record else None, snapshot.paused, last_id)


def _mending(record: GameRecord, fix: Fix) -> Mending:
    was = record.played[fix.position].move
    assert isinstance(was, Throw)
    return Mending(fix.position, was, fix.throw, len(fix.dropped))


def _without(record: GameRecord, name: str) -> tuple[GameRecord, Game] | None:
    if {name_key(each) for each in record.everyone} == {name_key(name)}:
        return None
    record = record.without(name)
    return record, record.replay()
