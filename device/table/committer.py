"""Makes one change at a time: commits it to the journal, then publishes it. Knows nothing of what is legal."""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from device.rules.errors import IllegalMove
from device.rules.game import Ending, Game, Phase
from device.rules.moves import EndEarly, Leave
from device.storage.failures import StaleVersion, StorageError
from device.storage.journal import Head, Journal, Writes
from device.storage.record import Fix, GameRecord, Source, Step
from device.table.checkpoints import Checkpoints
from device.table.clock import Clock
from device.table.snapshot import Change, ChangeKind, Snapshot, Storage

log = logging.getLogger(__name__)

PICTURES_KEPT = 48  # two rounds of eight players


class Committer:
    """`switch_to`, `advance` and `commit` are called inside a `command`."""

    def __init__(self, journal: Journal, notices: Sequence[str], clock: Clock) -> None:
        self._journal, self._clock = journal, clock
        self.season = next((each.id for each in journal.seasons() if each.current), None)
        self._lock = threading.RLock()
        self._subscribers: list[Callable[[Snapshot], None]] = []
        self._unwritten: Writes | None = None
        self.pictures: dict[int, bytes] = {}
        head = journal.head()
        record = None if head.game is None else journal.record(head.game)
        self.checkpoints = Checkpoints()
        self.undone: tuple[Step | Fix, ...] = ()
        """What Redo would put back, last first."""
        game = self.checkpoints.replay(record) if record else None
        self.is_reopened = False
        """The host has put this game back on the table, so a correction stands even if it leaves it unfinished."""
        self.last_id = head.last_id
        self.snapshot = Snapshot(head.version, game, head.paused, record=record, storage=Storage(tuple(notices)))

    def subscribe(self, callback: Callable[[Snapshot], None]) -> None:
        with self._lock:
            self._subscribers.append(callback)

    def check_version(self, version: int | None) -> None:
        if version is not None and version != self.snapshot.version:
            raise StaleVersion("The game has moved on since you last saw it. Look again, then try once more.")

    @contextmanager
    def command(self, version: int | None = None) -> Iterator[Snapshot]:
        with self._lock:
            self.check_version(version)
            yield self.snapshot

    def unchanged(self) -> Snapshot:
        return replace(self.snapshot, change=Change(ChangeKind.OTHER))

    def switch_to(
        self, record: GameRecord | None, game: Game | None, source: Source, *, keep_old: bool = True
    ) -> Snapshot:
        """A finished game that has been undone leaves the table as it finished."""
        now = self.snapshot
        writes: dict[int, tuple[GameRecord, Game] | None] = {record.id: (record, game)} if record and game else {}
        if now.record and not keep_old:
            writes[now.record.id] = None
        elif now.record and now.game and now.record.finish:
            finished = now.record.as_it_finished()
            writes[finished.id] = finished, finished.replay()
            since = now.record.log[now.record.finish.shared :]
            if len(since) > len(now.record.finish.entries):  # it was corrected or played on, which must not be lost
                apart = replace(now.record, id=max(self.last_id, *writes) + 1, finish=None, ended=None, season=None)
                writes[apart.id] = apart, now.game
        change = Change(ChangeKind.NEW_GAME, source)
        after = Snapshot(now.version + 1, game, False, change, record, now.storage, logbook_edits=now.logbook_edits)
        self.checkpoints.clear()
        self.is_reopened = False
        return self.commit(after, writes, {}, undone=())

    def advance(
        self,
        record: GameRecord,
        game: Game,
        change: Change,
        picture: bytes | None = None,
        undone: tuple[Step | Fix, ...] = (),
    ) -> Snapshot:
        now = self.snapshot
        was_over = now.game is not None and now.game.phase is Phase.OVER
        if was_over and change.source and change.source.is_filmed and not record.finish:  # the tray had misread its end
            record, was_over = replace(record, ended=None, season=None), False
        is_hosts = self.is_reopened and change.kind is ChangeKind.CORRECTION
        if record.ended is None and was_over:
            record = replace(record, ended=record.started)
        elif record.ended is None and game.phase is Phase.OVER:
            record = replace(record, ended=self._clock.stamp(), season=self.season)
        if now.record and (record.finish or (was_over and game.phase is not Phase.OVER)):
            record = record.remembering_finish(now.record)
            if is_hosts or _takes_the_place_of_its_finish(record, game):
                record = replace(record, finish=None)
        version, paused = now.version + 1, now.paused and game.phase is not Phase.OVER
        pictures = dict([*self.pictures.items(), (version, picture)][-PICTURES_KEPT:]) if picture else None
        after = replace(now, version=version, game=game, paused=paused, change=change, record=record)
        if record.log:
            self.checkpoints.add(record, game)
        return self.commit(after, {record.id: (record, game)}, pictures, undone)

    def commit(
        self,
        after: Snapshot,
        writes: Writes,
        pictures: dict[int, bytes] | None = None,
        undone: tuple[Step | Fix, ...] | None = None,
    ) -> Snapshot:
        last_id = max([self.last_id, *writes])
        writes = {**(self._unwritten or {}), **writes}
        storage = after.storage
        try:
            self._journal.write(_head(after, last_id), writes)
            self._unwritten, storage = None, Storage(storage.notices)
        except StorageError as error:
            if storage.fault is None:
                log.error("A change could not be saved. %s", error)
            storage = replace(storage, fault=str(error))
            if not storage.unsaved:
                self._report(storage)
                raise StorageError(f"That could not be saved. {error} You can play on unsaved.") from error
            self._unwritten = writes
        self.last_id = last_id
        if pictures is not None:
            self.pictures = pictures
        if undone is not None:
            self.undone = undone
        self._journal.unsaved = self._unwritten or {}
        pictured = frozenset(self.pictures)
        return self._publish(replace(after, storage=storage, pictured=pictured, can_redo=bool(self.undone)))

    def play_unsaved(self, version: int | None = None) -> Snapshot:
        """Takes moves although they cannot be saved. All are saved as soon as the disk allows."""
        with self.command(version) as now:
            if now.storage.fault is None:
                raise IllegalMove("The game is being saved, so there is no need.")
            return self._report(replace(now.storage, unsaved=True))

    def save_if_possible(self) -> None:
        with self.command() as now:
            if self._unwritten is None:
                return
            try:
                self._journal.write(_head(now, self.last_id), self._unwritten)
            except StorageError:
                return
            self._unwritten, self._journal.unsaved = None, {}
            self._report(Storage(now.storage.notices))

    def unsaved(self) -> tuple[Head, Writes] | None:
        with self.command() as now:
            return None if self._unwritten is None else (_head(now, self.last_id), self._unwritten)

    def require_saved(self) -> None:
        self.save_if_possible()
        if self.snapshot.storage.unsaved:
            raise IllegalMove(f"The logbook cannot be changed while games are unsaved. {self.snapshot.storage.fault}")

    def add_notice(self, notice: str) -> None:
        with self.command() as now:
            if notice not in now.storage.notices:
                self._report(replace(now.storage, notices=(*now.storage.notices, notice)))

    def dismiss_notices(self, version: int | None = None) -> Snapshot:
        with self.command(version) as now:
            return self._report(replace(now.storage, notices=()))

    def _report(self, storage: Storage) -> Snapshot:
        return self._publish(replace(self.unchanged(), storage=storage))

    def _publish(self, snapshot: Snapshot) -> Snapshot:
        self.snapshot = snapshot
        for subscriber in self._subscribers:
            try:
                subscriber(snapshot)
            except Exception:
                log.exception("A subscriber to the table failed")
        return snapshot


def _takes_the_place_of_its_finish(record: GameRecord, game: Game) -> bool:
    """Giving a game up does so only if it had been given up before, with no more played and no win lost."""
    if game.ending not in (Ending.ENDED_EARLY, Ending.OTHERS_LEFT):
        return game.phase is Phase.OVER
    finished = record.as_it_finished()
    was_given_up = isinstance(finished.moves[-1], EndEarly | Leave)
    return was_given_up and len(record.log) >= len(finished.log) and bool(game.winners or not finished.replay().winners)


def _head(snapshot: Snapshot, last_id: int) -> Head:
    return Head(snapshot.version, snapshot.record.id if snapshot.record else None, snapshot.paused, last_id)
