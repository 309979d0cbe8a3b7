"""The one owner of the game. Commands are applied one at a time: check with the rules, commit, then publish."""

from collections.abc import Callable, Sequence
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
    new_game,
    replay,
)
from device.table.clerk import Clerk
from device.table.errors import WouldDrop
from device.table.folder import Folder
from device.table.history import History
from device.table.housekeeper import Housekeeper
from device.table.journal import Journal
from device.table.record import Fix, GameRecord, Source, Step
from device.table.snapshot import Change, ChangeKind, Mending, Snapshot
from device.table.tallies import Tallies


class Table:
    """Safe to call from any thread.

    A command returns the new snapshot, or raises BadInput, IllegalMove or StorageError and leaves the game as it was.
    Given a `version`, it is refused unless that is the current one.
    """

    def __init__(self, journal: Journal, notices: Sequence[str] = ()) -> None:
        self._clerk = Clerk(journal, notices)
        self._housekeeper: Housekeeper | None = None
        self.journal = journal
        self.tallies = Tallies(journal)
        self.history = History(journal, self._clerk)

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
        table._housekeeper = Housekeeper(folder, table.tallies, table._clerk)
        return table

    def close(self) -> None:
        self._clerk.save_if_possible()
        if self._housekeeper:
            self._housekeeper.close()
        self.journal.close()

    @property
    def snapshot(self) -> Snapshot:
        return self._clerk.snapshot

    def subscribe(self, callback: Callable[[Snapshot], None]) -> None:
        """It is called with every later snapshot, in order, while the table waits. So it should only queue."""
        self._clerk.subscribe(callback)

    def picture(self, step: int) -> bytes | None:
        return self._clerk.pictures.get(step)

    def check_version(self, version: int | None) -> None:
        self._clerk.check_version(version)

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
        with self._clerk.command(version):
            started = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
            record = GameRecord(
                self._clerk.last_id + 1, started, tuple(each.name for each in game.players), rules, coach
            )
            return self._clerk.switch_to(record, game, source)

    def rematch(self, *, source: Source = Source.TABLET, version: int | None = None) -> Snapshot:
        with self._clerk.command(version):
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
        with self._clerk.command(version) as now:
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
            return self._clerk.advance(record.with_log((*record.log, step)), game, change, picture)

    def undo(self, *, source: Source = Source.TABLET, version: int | None = None) -> Snapshot:
        with self._clerk.command(version):
            record, _ = self._current()
            if not record.log:
                raise IllegalMove("There is nothing to undo in this game.")
            last, record = record.log[-1], record.with_log(record.log[:-1])
            game = record.replay()
            change = Change(ChangeKind.UNDO, source, before=game)
            if isinstance(last, Fix):
                return self._clerk.advance(record, game, replace(change, mending=_mending(record, last)))
            filmed = last.source.is_filmed and any(isinstance(move, Throw) for move in last.moves)
            change = replace(change, moves=last.moves, camera_step=last.version if filmed else None)
            return self._clerk.advance(record, game, change)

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
        with self._clerk.command(version) as now:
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
            return self._clerk.advance(record.with_log((*record.log, fix)), correction.game, change)

    def set_paused(self, paused: bool, *, source: Source = Source.TABLET, version: int | None = None) -> Snapshot:
        with self._clerk.command(version) as now:
            if self._current()[1].phase is Phase.OVER:
                raise IllegalMove("The game is over, so there is nothing to pause.")
            if paused == now.paused:
                return now
            change = Change(ChangeKind.PAUSE if paused else ChangeKind.RESUME, source)
            return self._clerk.commit(replace(now, version=now.version + 1, paused=paused, change=change), {})

    def set_coach(self, coach: bool, *, version: int | None = None) -> Snapshot:
        with self._clerk.command(version):
            record, game = self._current()
            record = replace(record, coach=coach)
            return self._clerk.commit(replace(self._clerk.unchanged(), record=record), {record.id: (record, game)})

    def play_unsaved(self, *, version: int | None = None) -> Snapshot:
        """Takes moves although they cannot be saved. All are saved as soon as the disk allows."""
        return self._clerk.play_unsaved(version)

    def dismiss_notices(self, *, version: int | None = None) -> Snapshot:
        return self._clerk.dismiss_notices(version)

    def _current(self) -> tuple[GameRecord, Game]:
        if self.snapshot.record is None or self.snapshot.game is None:
            raise IllegalMove("No game is being played. Start one first.")
        return self.snapshot.record, self.snapshot.game


def _mending(record: GameRecord, fix: Fix) -> Mending:
    was = record.played[fix.position].move
    assert isinstance(was, Throw)
    return Mending(fix.position, was, fix.throw, len(fix.dropped))
