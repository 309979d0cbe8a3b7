"""The data folder: opening it safely whatever state it was left in, and backing it up. See docs/storage.md."""

import itertools
import logging
import shutil
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from device.host.files import put_in_place
from device.rules.game import Game
from device.storage.database import NewerDataError, check, connect, reading, reading_anywhere, roll_back
from device.storage.disk import NEARLY_FULL_BYTES, SIDE_FILES, is_nearly_full, lock_folder, remove, unusable
from device.storage.failures import DamageError, StorageError
from device.storage.journal import Journal, explained
from device.storage.record import GameRecord
from device.storage.schema import crc

log = logging.getLogger(__name__)

JOURNAL = "journal.sqlite3"
BACKUP = "backup.sqlite3"
RECORDINGS = "recordings"
GENERATIONS = (BACKUP, "backup-2.sqlite3", "backup-3.sqlite3")
"""Newest first."""
_PARTIAL = "copy.partial"
# The serial of the last write. SQLite takes a damaged write-ahead log for a short one and says nothing; this tells.
LAST_SAVED = "last-saved"
_GENERATION_SECONDS = 3600

_BACKUP_PAGES = 128  # copied between two chances for a move to be saved
_BACKUP_BREATH_SECONDS = 0.001
# More than were ever made since a backup, so that no page's old version is taken for a current one.
_VERSIONS_LOST = 100_000


class DataFolder:
    """Holds the folder against a second instance until it is closed."""

    def __init__(self, path: Path) -> None:
        self._path = path.absolute()
        self.recordings = self._path / RECORDINGS
        self.notices: list[str] = []
        self._next_generation = 0.0
        self._erasures = 0
        self._lock = lock_folder(self._path)
        try:
            self.journal = self._open()
        except BaseException as error:
            remove(self._path / _PARTIAL)
            self._lock.release()
            if isinstance(error, OSError | StorageError) and not isinstance(error, NewerDataError):
                raise unusable(self._path, error) from error
            raise

    def close(self) -> None:
        self.journal.close()
        self._lock.release()

    @property
    def size(self) -> int:
        return int(self.journal.rows("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")[0][0])

    def back_up(self, give_up: Callable[[], bool] = lambda: False) -> None:
        """Replaces the backup in one step, and only with a copy that has been checked. Moves go on meanwhile."""

        def breathe(*_: int) -> None:
            self.journal.lock.release()
            time.sleep(_BACKUP_BREATH_SECONDS)
            self.journal.lock.acquire()
            if give_up():
                raise InterruptedError("the tray is stopping")

        partial, erasures = self._path / _PARTIAL, self.journal.erasures
        try:
            if shutil.disk_usage(self._path).free < self.size + NEARLY_FULL_BYTES:
                raise StorageError("The disk is too full for a backup.")
            remove(partial)
            with explained(), closing(sqlite3.connect(partial)) as copy:
                copy.execute("PRAGMA synchronous = OFF")  # it is flushed below, without the journal's lock
                with self.journal.transaction() as database:
                    database.backup(copy, pages=_BACKUP_PAGES, progress=breathe)
                copy.execute("PRAGMA journal_mode = DELETE")
            check(partial, alone=True)
            self._age_backups()
            put_in_place(partial, self._path / BACKUP)
            if erasures != self._erasures:  # what was deleted must not live on in an older copy
                for name in GENERATIONS[1:]:
                    remove(self._path / name)
                self._erasures = erasures
        except OSError as error:
            raise unusable(self._path, error) from error
        finally:
            remove(partial)

    def _age_backups(self) -> None:
        """Keeps the previous backup as an older generation: at the first backup after a start, then hourly."""
        if time.monotonic() >= self._next_generation and (self._path / BACKUP).exists():
            for newer, older in reversed(list(itertools.pairwise(GENERATIONS))):
                with suppress(FileNotFoundError):
                    (self._path / newer).replace(self._path / older)
            self._next_generation = time.monotonic() + _GENERATION_SECONDS

    def _open(self) -> Journal:
        try:
            self._check_and_recover()
            return self._connect()
        except NewerDataError:
            raise
        except (StorageError, OSError):
            if self._make_room():
                return self._open()
            raise

    def _connect(self) -> Journal:
        path = self._path / JOURNAL
        try:
            journal = Journal(connect(path), self._make_room, connect(path), self._note_saved)
        except StorageError:
            if not is_nearly_full(self._path):
                raise
            # Sharing the journal with readers takes a small file. With no room even for that, the game comes first.
            journal = Journal(connect(path, shared=False), self._make_room, None, self._note_saved)
        self._note_saved(journal.serial())
        return journal

    def _check_and_recover(self) -> None:
        """Leaves the latest sound copy in the journal's place, and a notice unless it is known to lack nothing."""
        path = self._path / JOURNAL
        roll_back(path)
        try:
            serial, damaged = check(path), False
        except DamageError as error:
            log.warning("%s: %s", path, error.__cause__ or error)
            serial, damaged = None, True
        backups = [self._path / name for name in GENERATIONS if (self._path / name).exists()]
        saved = _last_saved(self._path)
        if serial is None and not damaged and not backups and not saved:
            return  # the first start
        backup, backed_up = _latest_sound(backups, after=-1 if serial is None else serial)
        if serial is not None and backup is None and serial >= saved:
            return
        wal = Path(f"{path}-wal")
        # A log left over from an earlier day hides the newer pages of a journal that is whole without it.
        known = max(saved, backed_up, serial or 0)
        if wal.exists() and (saved or serial is not None) and _latest_sound([path], after=known - 1)[0]:
            Path(f"{path}-shm").unlink(missing_ok=True)
            wal.unlink()
            return
        if serial is not None and backup is None:
            self._prepare(path, max(saved, serial))
            outcome = "The tray has gone back to the last move that it could read."
            aside = self._set_aside([JOURNAL])
        elif backup:
            self._prepare(backup, saved)
            outcome = "The tray has gone back to its last good backup, so the latest moves may be lost."
            aside = self._set_aside([JOURNAL])
        else:
            self._prepare(None, saved)
            outcome = "There was no good backup, so the logbook starts empty."
            aside = self._set_aside([JOURNAL, *GENERATIONS])
        put_in_place(self._path / _PARTIAL, path)
        found = f"were damaged, and have been set aside in {aside}" if aside else "were missing"
        self.notices.append(f"The stored games {found}. {outcome}")
        log.warning("%s", self.notices[-1])

    def _prepare(self, source: Path | None, past: int) -> None:
        partial = self._path / _PARTIAL
        remove(partial)
        if source:
            shutil.copyfile(source, partial)
            if (wal := Path(f"{source}-wal")).exists() and source.name == JOURNAL:
                shutil.copyfile(wal, f"{partial}-wal")
        move_version_on(partial, past)

    def _note_saved(self, serial: int) -> None:
        """Not flushed: after a power cut it may be behind the journal, which is harmless, but never ahead."""
        path = self._path / LAST_SAVED
        with suppress(OSError), path.open("r+b" if path.exists() else "wb") as file:
            file.write(f"{serial:20} {crc(serial):10}\n".encode())

    def _set_aside(self, names: list[str]) -> str | None:
        files = [self._path / f"{name}{suffix}" for name in names for suffix in ("", *SIDE_FILES)]
        files = [file for file in files if file.exists()]
        if not files:
            return None
        aside = new_folder(self._path, "damaged")
        for file in files:
            file.rename(aside / file.name)
        return f"the folder {aside.name}"

    def _make_room(self) -> bool:
        recordings = list(self.recordings.glob("*")) if is_nearly_full(self._path) else []
        for recording in recordings:
            shutil.rmtree(recording, ignore_errors=True)
            remove(recording)
        if freed := any(not recording.exists() for recording in recordings):
            log.warning("The disk is full, so the recordings have been deleted.")
        return freed


def new_folder(parent: Path, kind: str) -> Path:
    """Numbered after any others of its kind."""
    taken = (path.name.removeprefix(f"{kind}-") for path in parent.glob(f"{kind}-*"))
    folder = parent / f"{kind}-{max(map(int, filter(str.isdecimal, taken)), default=0) + 1}"
    folder.mkdir()
    return folder


def move_version_on(path: Path, past: int) -> None:
    """Makes a copy that is about to become the journal later than any version that a page or a backup has seen."""
    with closing(Journal(connect(path))) as journal:
        head = journal.head()
        journal.write(replace(head, version=max(journal.serial(), past) + _VERSIONS_LOST), {})


def latest_serial(data_dir: Path) -> int:
    """Of the journal and its backups, as far as they can be read."""
    serials = [_last_saved(data_dir)]
    for name in (JOURNAL, *GENERATIONS):
        with suppress(StorageError), reading(data_dir / name, alone=name != JOURNAL) as copy:
            if copy and (serial := copy.serial()) < 1 << 48:
                serials.append(serial)
    return max(serials)


def _last_saved(data_dir: Path) -> int:
    with suppress(OSError, ValueError):
        serial, checksum = map(int, (data_dir / LAST_SAVED).read_bytes().split())
        return serial if checksum == crc(serial) else 0
    return 0


def _latest_sound(copies: list[Path], after: int) -> tuple[Path | None, int]:
    """The first of these that is sound and later than `after`, with its serial. A fault in one stops nothing."""
    for path in copies:
        with suppress(StorageError, OSError), reading(path, alone=True) as copy:
            if copy and copy.serial() > after and (serial := check(path, alone=True)) is not None:
                return path, serial
    return None, 0


def read_games(data_dir: Path, on_damage: Callable[[DamageError], None]) -> Iterator[tuple[GameRecord, Game]]:
    """As `Journal.games`. Changes none of them, and works while the tray runs."""
    try:
        with reading_anywhere(data_dir.absolute() / JOURNAL) as journal:
            yield from journal.games(on_damage) if journal else ()
    except NewerDataError:
        raise
    except StorageError as error:
        raise StorageError(f"Cannot read the games in {data_dir}. {error}") from error
    except OSError as error:
        raise unusable(data_dir, error) from error
