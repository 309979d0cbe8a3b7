"""The one owner of the game. Commands are applied one at a time: check with the rules, commit, then publish."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Self

from device.rules.correction import correct, replay
from device.rules.errors import IllegalMove
from device.rules.game import Game, Phase
from device.rules.house import DICE, HouseRules
from device.rules.moves import ChooseStarter, Join, Move, SitOut, Skip, Stand, Throw, move_from_json, move_to_json
from device.rules.names import name_key, spelt_as_known
from device.rules.seating import comes_too_late, new_game
from device.storage.data_folder import DataFolder
from device.storage.failures import StorageError, WouldDrop
from device.storage.journal import Journal
from device.storage.record import Fix, GameRecord, Source, Step, StoredQuestion
from device.storage.tallies import Tallies
from device.table.background import BackgroundTasks
from device.table.clock import Clock
from device.table.committer import Committer
from device.table.past_games import PastGames
from device.table.seasons import Seasons
from device.table.snapshot import Change, ChangeKind, Correction, Snapshot

_PLAY = Throw | Stand | Skip | ChooseStarter


class Table:
    """Safe to call from any thread.

    A command returns the new snapshot, or raises BadInput, IllegalMove or StorageError and leaves the game as it was.
    Given a `version`, it is refused unless that is the current one.
    """

    def __init__(self, journal: Journal, notices: Sequence[str] = (), recordings: Path | None = None) -> None:
        self.clock = Clock()
        self.committer = Committer(journal, notices, self.clock)
        self._background: BackgroundTasks | None = None
        self._undated: dict[int, float] = {}
        """The clock's uptime at the start of each game that began before the time was known."""
        self.journal = journal
        self.tallies = Tallies(journal)
        self.history = PastGames(journal, self.committer, recordings)
        self.seasons = Seasons(journal, self.committer)

    @classmethod
    def in_memory(cls) -> Self:
        return cls(Journal.in_memory())

    @classmethod
    def open(cls, data_dir: Path) -> Self:
        """Takes up the game that was last on the table."""
        folder = DataFolder(Path(data_dir))
        try:
            table = cls(folder.journal, folder.notices, folder.recordings)
        except BaseException:
            folder.close()
            raise
        table._background = BackgroundTasks(folder, table.tallies, table.committer)
        return table

    def close(self) -> None:
        self.committer.save_if_possible()
        if self._background:
            self._background.close()
        self.journal.close()

    @property
    def snapshot(self) -> Snapshot:
        return self.committer.snapshot

    def subscribe(self, callback: Callable[[Snapshot], None]) -> None:
        """It is called with every later snapshot, in order, while the table waits. So it should only queue."""
        self.committer.subscribe(callback)

    def picture(self, step: int) -> bytes | None:
        return self.committer.pictures.get(step)

    def flags(self, names: Sequence[str]) -> list[int]:
        """Each player's own number, the same in every game. One who is not stored yet gets a number nobody has."""
        known: dict[str, int] = {}
        with suppress(StorageError):
            known = self.journal.flags()
        free = (number for number in range(len(known) + len(names)) if number not in known.values())
        return [known[key] if key in known else next(free) for key in map(name_key, names)]

    def latest_game(self) -> tuple[GameRecord, Game] | None:
        """The one on the table, or else the newest in the logbook."""
        if (now := self.snapshot).record and now.game:
            return now.record, now.game
        with suppress(StorageError):  # a failing disk must not keep anyone from playing
            for line in self.journal.results(None, 1):
                record = self.journal.record(line["id"])
                return record, record.replay()
        return None

    def new_game(
        self,
        names: Sequence[str],
        rules: HouseRules,
        *,
        coach: bool = False,
        source: Source = Source.TABLET,
        version: int | None = None,
    ) -> Snapshot:
        return self._start(new_game(self._spelt_as_known(names, rules), rules), coach, source, version)

    def _spelt_as_known(self, names: Sequence[str], rules: HouseRules) -> list[str]:
        known, spelt = self._known_names(), []
        for player in new_game(names, rules).players:
            spelt.append(name := spelt_as_known(player.name, known))
            known.append(name)
        return spelt

    def _known_names(self) -> list[str]:
        with suppress(StorageError):  # a failing disk must not keep anyone from playing
            return self.journal.names()
        return []

    def _start(self, game: Game, coach: bool, source: Source, version: int | None) -> Snapshot:
        with self.committer.command(version) as now:
            names, logo = tuple(each.name for each in game.players), now.record.logo if now.record else None
            record = GameRecord(self.committer.last_id + 1, self.clock.stamp(), names, game.rules, coach, logo=logo)
            self._undated |= {} if self.clock.is_known else {record.id: self.clock.uptime()}
            # A game that is set up anew before its first move would only clutter the logbook.
            used = now.record and (now.record.log or now.record.question or now.record.finish)
            started = self.committer.switch_to(record, game, source, keep_old=bool(used))
        if (old := now.record) and not used:
            self.history.delete_recordings(lambda its, _: its == old.id)
        return started

    def set_time(self, milliseconds: int) -> None:
        """A page's clock. Games that began before the time was known get their dates now."""
        self.clock.set(milliseconds)
        with self.committer.command():
            undated, self._undated = (self._undated, {}) if self.clock.is_known else ({}, self._undated)
        for game_id, uptime in undated.items():
            with suppress(StorageError, IllegalMove):  # the disk is failing, or the game has gone
                self.history.set_date(game_id, self.clock.stamp(uptime))

    def rematch(self, *, source: Source = Source.TABLET, version: int | None = None) -> Snapshot:
        with self.committer.command(version):
            record, game = self._current()
            if game.phase is not Phase.OVER:
                raise IllegalMove("This game is not over yet. Finish it, or end it early, before a rematch.")
            if len(stayed := record.stayers(game)) < min(2, len(record.names)):
                raise IllegalMove("Too few players are left for a rematch. Start a new game.")
            return self._start(new_game(stayed, record.rules), record.coach, source, None)

    def play(
        self,
        moves: Sequence[Move],
        source: Source = Source.TABLET,
        *,
        version: int | None = None,
        unconfirmed: bool = False,
        amend: int = 0,
        picture: bytes | None = None,
    ) -> Snapshot:
        """The moves are one step for Undo. They take the place of the last `amend` steps.

        A throw settles any question, except that five dice in question outlast a smaller throw that is tapped in.
        """
        with self.committer.command(version) as now:
            record, before = self._current()
            sits_out = any(isinstance(move, SitOut) for move in moves)  # perhaps after standing
            if now.paused and not sits_out and any(isinstance(move, _PLAY) for move in moves):
                raise IllegalMove("The game is paused. Resume it first.")
            for _ in range(amend):
                if not record.log or not isinstance(record.log[-1], Step):
                    raise IllegalMove("There is no throw to add to.")
                record, before = self.committer.checkpoints.before_last_entry(record)
            moves = [self._with_known_name(move, before) for move in moves]
            if any(comes_too_late(move, before) for move in moves):
                raise IllegalMove("This is the last round, so nobody can join it or come back. Join the next game.")
            game = replay(before, moves)
            if source.is_filmed and record.question:
                record = replace(record, question=None)
            elif game.turn != before.turn:
                record = _put_right(record, moves)
            step = Step(now.version + 1, tuple(moves), source, unconfirmed)
            kind = ChangeKind.OTHER if amend and game == now.game else ChangeKind.MOVE
            change = Change(kind, source, moves=step.moves, before=before)
            return self.committer.advance(record.with_entry(step), game, change, picture)

    def undo(self, *, source: Source = Source.TABLET, version: int | None = None) -> Snapshot:
        """An open question goes first: that was no throw."""
        with self.committer.command(version) as now:
            record, _ = self._current()
            if record.question and now.paused:
                raise IllegalMove("The tray has a question about the last throw. Resume the game to see it.")
            if record.question:
                return self.ask(None)
            if not record.log:
                raise IllegalMove("There is nothing to undo in this game.")
            last = record.log[-1]
            record, game = self.committer.checkpoints.before_last_entry(record)
            change = Change(ChangeKind.UNDO, source, before=game)
            if isinstance(last, Fix):
                change = replace(change, correction=_correction(record, last))
            else:
                filmed = last.source.is_filmed and any(isinstance(move, Throw) for move in last.moves)
                change = replace(change, moves=last.moves, camera_step=last.version if filmed else None)
            return self.committer.advance(record, game, change, undone=(*self.committer.undone, last))

    def redo(self, *, source: Source = Source.TABLET, version: int | None = None) -> Snapshot:
        """Takes back an Undo. Any other move, another game or a restart ends the chance."""
        with self.committer.command(version):
            record, before = self._current()
            if not self.committer.undone:
                raise IllegalMove("There is nothing to redo.")
            *undone, entry = self.committer.undone
            after = _put_right(record, () if isinstance(entry, Fix) else entry.moves).with_entry(entry)
            if isinstance(entry, Fix):
                game = after.replay()
                change = Change(ChangeKind.CORRECTION, source, before=before, correction=_correction(record, entry))
                self.committer.checkpoints.add_fix(entry, record, before)
            else:
                game = replay(before, entry.moves)
                change = Change(ChangeKind.MOVE, source, moves=entry.moves, before=before)
            return self.committer.advance(after, game, change, undone=tuple(undone))

    def correct(self, position: int, throw: Throw, *, confirm: bool = False, version: int | None = None) -> Snapshot:
        """Puts `throw` in place of the move at `position`. Unconfirmed, it raises WouldDrop rather than lose moves."""
        # The replay is slow, so it is done without the table's lock, and again if a move was made meanwhile.
        while True:
            self.committer.check_version(version)
            record, before = self._current()
            if (checked := _check_correction(record, position, throw, confirm)) is None:
                return self.snapshot
            (fix, game), old = checked, record.played[position]
            misread = old.step if old.source.is_filmed and fix.throw != old.move else None
            correction = _correction(record, fix)
            change = Change(ChangeKind.CORRECTION, Source.TABLET, misread, before=before, correction=correction)
            with self.committer.command(version) as latest:
                if latest.record is record:
                    self.committer.checkpoints.add_fix(fix, record, before)
                    return self.committer.advance(_put_right(record.with_entry(fix)), game, change)

    def set_paused(self, paused: bool, *, source: Source = Source.TABLET, version: int | None = None) -> Snapshot:
        with self.committer.command(version) as now:
            if self._current()[1].phase is Phase.OVER:
                raise IllegalMove("The game is over, so there is nothing to pause.")
            if paused == now.paused:
                return now
            change = Change(ChangeKind.PAUSE if paused else ChangeKind.RESUME, source)
            return self.committer.commit(replace(now, version=now.version + 1, paused=paused, change=change), {})

    def set_coach(self, on: bool, *, version: int | None = None) -> Snapshot:
        with self.committer.command(version):
            return self._restate(replace(self._current()[0], coach=on))

    def ask(self, question: StoredQuestion | None, *, version: int | None = None) -> Snapshot:
        """Stores the tray's question with the game. None dismisses it, which is a new version, as Undo is."""
        with self.committer.command(version):
            return self._restate(replace(self._current()[0], question=question), later=question is None)

    def set_logo(self, face: int | None, *, version: int | None = None) -> Snapshot:
        with self.committer.command(version):
            return self._restate(replace(self._current()[0], logo=face))

    def _restate(self, record: GameRecord, *, later: bool = False) -> Snapshot:
        after = replace(self.committer.unchanged(), record=record, version=self.snapshot.version + later)
        return self.committer.commit(after, {record.id: (record, self._current()[1])})

    def _current(self) -> tuple[GameRecord, Game]:
        if (now := self.snapshot).record is None or now.game is None:
            raise IllegalMove("No game is being played. Start one first.")
        return now.record, now.game

    def _with_known_name(self, move: Move, game: Game) -> Move:
        data = move_to_json(move)
        if not (keys := data.keys() & {"name", "player"}):
            return move
        seated = [player.name for player in game.players]
        for key in keys:
            data[key] = spelt_as_known(data[key], seated)
            if isinstance(move, Join) and game.player(data[key]) is None:
                data[key] = spelt_as_known(data[key], self._known_names())
        return move_from_json(data)


def _put_right(record: GameRecord, moves: Sequence[Move] = ()) -> GameRecord:
    """A person has changed the turn. If a question outlasts that, only the rules say whether a throw is missing."""
    if (asked := record.question) is None:
        return record
    settled = any(len(move.faces) == DICE or len(asked.faces) < DICE for move in moves if isinstance(move, Throw))
    return replace(record, question=None if settled else replace(asked, missed=False))


def _check_correction(record: GameRecord, position: int, throw: Throw, confirm: bool) -> tuple[Fix, Game] | None:
    """None if it would change nothing."""
    old = record.played[position] if 0 <= position < len(record.played) else None
    if old is None or not isinstance(old.move, Throw):
        raise IllegalMove("There is no such throw in this game.")
    if throw.keep is None and len(throw.faces) == len(old.move.faces):
        throw = replace(throw, keep=old.move.keep)
    if (sorted(throw.faces), throw.keep) == (sorted(old.move.faces), old.move.keep):
        if not old.unconfirmed:
            return None
        throw = old.move
    correction = correct(record.opening(), moves := record.moves, position, throw)
    if correction.dropped and not confirm:
        raise WouldDrop(list(correction.dropped.values()))
    later = [(at, move) for at, move in correction.kept.items() if at > position]
    keeps = tuple((at, move.keep) for at, move in later if isinstance(move, Throw) and move.keep and move != moves[at])
    return Fix(position, throw, tuple(correction.dropped), keeps), correction.game


def _correction(record: GameRecord, fix: Fix) -> Correction:
    was = record.played[fix.position].move
    assert isinstance(was, Throw)
    return Correction(fix.position, was, fix.throw, len(fix.dropped))
