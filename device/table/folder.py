"""The data folder: opening it safely whatever state it was left in, and backing it up. See docs/storage.md."""

import itertools
import logging
import os
import shutil
import sqlite3
import struct
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from device.table.errors import DamageError, NoSuchThing, StorageError
from device.table.journal import APPLICATION_ID, FORMAT, SCHEMA, Journal, explain
from device.table.record import GameRecord

log = logging.getLogger(__name__)

JOURNAL = "journal.sqlite3"
BACKUP = "backup.sqlite3"
RECORDINGS = "recordings"
_LOCK = "lock"
_PARTIAL = "copy.partial"
_SIDE_FILES = ("-wal", "-shm", "-journal")

_HEADER = struct.Struct(">60xI4xI")  # SQLite's user_version and application_id
_NEARLY_FULL_BYTES = 1 << 20
_WAL_PAGES = 250  # 1 MB, so that folding it into the main file never holds up a move for long
_BACKUP_PAGES = 128  # copied between two chances for a move to be saved
_BACKUP_BREATH_SECONDS = 0.001
# More than were ever made since a backup, so that no page's old version is taken for a current one.
_VERSIONS_LOST = 100_000


class Folder:
    """Holds the folder against a second instance until it is closed."""

    def __init__(self, path: Path) -> None:
        self._path = path.absolute()
        self.notices: list[str] = []
        self._lock = _lock(self._path)
        try:
            self.journal = self._open()
        except OSError as error:
            self._lock.close()
            raise _unusable(self._path, error) from error
        except BaseException:
            self._lock.close()
            raise

    def close(self) -> None:
        self.journal.close()
        self._lock.close()

    @property
    def size(self) -> int:
        with self.journal.transaction() as database:
            (size,) = database.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
        return int(size[0])

    @property
    def has_backup(self) -> bool:
        return (self._path / BACKUP).exists()

    def back_up(self, give_up: Callable[[], bool] = lambda: False) -> None:
        """Replaces the backup in one step, and only with a copy that has been checked. Moves go on meanwhile."""

        def breathe(*_: int) -> None:
            self.journal.lock.release()
            time.sleep(_BACKUP_BREATH_SECONDS)
            self.journal.lock.acquire()
            if give_up():
                raise InterruptedError("the tray is stopping")

        partial = self._path / _PARTIAL
        try:
            if shutil.disk_usage(self._path).free < self.size + _NEARLY_FULL_BYTES:
                raise StorageError("The disk is too full for a backup.")
            _remove(partial)
            with closing(sqlite3.connect(partial)) as copy:
                copy.execute("PRAGMA synchronous = OFF")  # it is flushed below, without the journal's lock
                with self.journal.transaction() as database:
                    database.backup(copy, pages=_BACKUP_PAGES, progress=breathe)
                copy.execute("PRAGMA journal_mode = DELETE")
            _check(partial)
            _put_in_place(partial, self._path / BACKUP)
        except OSError as error:
            raise _unusable(self._path, error) from error
        except sqlite3.Error as error:
            raise explain(error) from error
        finally:
            _remove(partial)

    def _open(self) -> Journal:
        try:
            return self._open_checked()
        except _NewerDataError:
            raise
        except StorageError as error:
            if self._make_room():
                return self._open()
            if not _is_nearly_full(self._path) or not (self._path / JOURNAL).exists():
                raise StorageError(f"Cannot open the games in {self._path}. {error}") from error
        # Sharing the journal with readers takes a small file. With no room even for that, the game comes first.
        return Journal(_connect(self._path / JOURNAL, shared=False), self._make_room)

    def _open_checked(self) -> Journal:
        path = self._path / JOURNAL
        try:
            is_blank = not _check(path)
            if is_blank and self.has_backup:
                raise DamageError("The journal is missing or empty.")
        except DamageError as error:
            log.warning("%s: %s", path, error.__cause__ or error)
            return self._recover()
        return Journal(_connect(path), self._make_room)

    def _recover(self) -> Journal:
        backup, partial = self._path / BACKUP, self._path / _PARTIAL
        try:
            usable = _check(backup)
        except DamageError:
            usable = False
        if usable:
            _remove(partial)
            shutil.copyfile(backup, partial)
        aside = self._set_aside([JOURNAL] if usable else [JOURNAL, BACKUP])
        if usable:
            _put_in_place(partial, self._path / JOURNAL)
        journal = Journal(_connect(self._path / JOURNAL), self._make_room)
        head = journal.head()
        journal.write(replace(head, version=head.version + _VERSIONS_LOST), {})
        found = f"were damaged, and have been set aside in {aside}" if aside else "were missing"
        outcome = (
            "The tray has gone back to its last good backup, so the latest moves may be lost."
            if usable
            else "There was no good backup, so the logbook starts empty."
        )
        self.notices.append(f"The stored games {found}. {outcome}")
        log.warning("%s", self.notices[-1])
        return journal

    def _set_aside(self, names: list[str]) -> str | None:
        files = [self._path / f"{name}{suffix}" for name in names for suffix in ("", *_SIDE_FILES)]
        files = [file for file in files if file.exists()]
        if not files:
            return None
        aside = next(path for n in itertools.count(1) if not (path := self._path / f"damaged-{n}").exists())
        aside.mkdir()
        for file in files:
            file.rename(aside / file.name)
        return f"the folder {aside.name}"

    def _make_room(self) -> bool:
        recordings = list((self._path / RECORDINGS).glob("*")) if _is_nearly_full(self._path) else []
        for recording in recordings:
            shutil.rmtree(recording, ignore_errors=True)
            _remove(recording)
        if freed := any(not recording.exists() for recording in recordings):
            log.warning("The disk is full, so the recordings have been deleted.")
        return freed


def read_games(data_dir: Path) -> Iterator[GameRecord]:
    """Every stored game, oldest first. Changes none of them, and works while the tray runs."""
    path = data_dir.absolute() / JOURNAL
    try:
        if not path.exists():
            return
        with closing(_read_only(path)) as connection:
            if _holds_our_format(connection, path):
                yield from Journal(connection).records()
    except sqlite3.Error as error:
        raise StorageError(f"Cannot read the games in {data_dir}. {explain(error)}") from error
    except OSError as error:
        raise _unusable(data_dir, error) from error


class _NewerDataError(StorageError):
    def __init__(self, path: Path, found: int) -> None:
        super().__init__(
            f"{path} was written by a newer Cargo Tray (format {found}; this one reads {FORMAT}) and has been left "
            "as it is. Upgrade, or choose another folder with --data."
        )


def _lock(folder: Path) -> sqlite3.Connection:
    """An open transaction on an empty database: a lock that works on every system and dies with its process."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = sqlite3.connect(folder / _LOCK, timeout=0, check_same_thread=False)
    except (OSError, sqlite3.Error) as error:
        raise _unusable(folder, error) from error
    try:
        lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        lock.close()
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise StorageError(
                f"Another Cargo Tray is already using {folder}. Stop it, or choose another folder with --data."
            ) from None
        if error.sqlite_errorcode not in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
            raise _unusable(folder, error) from error
        (folder / _LOCK).write_bytes(b"")  # it holds nothing, so whatever got into it can go
        return _lock(folder)
    return lock


def _check(path: Path) -> bool:
    """Whether the file holds a journal yet. Raises if it is damaged or too new, and never writes to it."""
    if not path.exists():
        return False
    with path.open("rb") as file:
        # Even a reader leaves side files behind, so newer data is first looked for without SQLite.
        found, application = _HEADER.unpack(file.read(_HEADER.size).ljust(_HEADER.size, b"\0"))
    if application == APPLICATION_ID and found > FORMAT:
        raise _NewerDataError(path, found)
    try:
        with closing(_read_only(path)) as connection:
            if not _holds_our_format(connection, path):
                return False
            if (verdict := connection.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                raise DamageError(verdict)
            journal = Journal(connection)
            journal.results(None, 1)
            journal.games_of("")
            if (current := journal.head().game) is not None:
                journal.record(current).replay()
    except sqlite3.Error as error:
        raise explain(error) from error
    except (NoSuchThing, ValueError, TypeError) as error:
        raise DamageError("What the journal holds makes no sense.") from error
    return True


def _holds_our_format(connection: sqlite3.Connection, path: Path) -> bool:
    """False for a database with nothing in it, as a kill during the very first start leaves."""
    (found,), (application,), (tables,) = (
        connection.execute(query).fetchone()
        for query in ("PRAGMA user_version", "PRAGMA application_id", "SELECT count(*) FROM sqlite_master")
    )
    if application == APPLICATION_ID and found > FORMAT:
        raise _NewerDataError(path, found)
    if tables and (application, found) != (APPLICATION_ID, FORMAT):
        raise DamageError(f"{path} is not a Cargo Tray journal.")
    return bool(tables)


def _read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)


def _connect(path: Path, *, shared: bool = True) -> sqlite3.Connection:
    try:
        connection = sqlite3.connect(path, check_same_thread=False)
        try:
            connection.executescript(
                f"PRAGMA locking_mode = {'NORMAL' if shared else 'EXCLUSIVE'}; PRAGMA journal_mode = WAL;"
                f"PRAGMA synchronous = FULL; PRAGMA wal_autocheckpoint = {_WAL_PAGES}"
            )
            if not _holds_our_format(connection, path):
                connection.executescript(SCHEMA)
        except BaseException:
            connection.close()
            raise
    except sqlite3.Error as error:
        raise explain(error) from error
    return connection


def _put_in_place(new: Path, path: Path) -> None:
    with new.open("r+b") as file:
        os.fsync(file.fileno())
    new.replace(path)
    with suppress(OSError):  # not every system can flush a folder
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _remove(path: Path) -> None:
    for suffix in ("", *_SIDE_FILES):
        with suppress(OSError):
            Path(f"{path}{suffix}").unlink()


def _is_nearly_full(path: Path) -> bool:
    try:
        return shutil.disk_usage(path).free < _NEARLY_FULL_BYTES
    except OSError:
        return False


def _unusable(folder: Path, error: Exception) -> StorageError:
    return StorageError(f"Cannot use the data folder {folder}: {getattr(error, 'strerror', None) or error}.")
