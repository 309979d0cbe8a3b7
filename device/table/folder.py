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

from device.rules import Game
from device.table.database import NewerDataError, check, connect, reading
from device.table.disk import NEARLY_FULL_BYTES, SIDE_FILES, is_nearly_full, lock_folder, put_in_place, remove, unusable
from device.table.errors import DamageError, StorageError
from device.table.journal import Journal, explain
from device.table.record import GameRecord

log = logging.getLogger(__name__)

JOURNAL = "journal.sqlite3"
BACKUP = "backup.sqlite3"
RECORDINGS = "recordings"
_PARTIAL = "copy.partial"

_BACKUP_PAGES = 128  # copied between two chances for a move to be saved
_BACKUP_BREATH_SECONDS = 0.001
# More than were ever made since a backup, so that no page's old version is taken for a current one.
_VERSIONS_LOST = 100_000


class Folder:
    """Holds the folder against a second instance until it is closed."""

    def __init__(self, path: Path) -> None:
        self._path = path.absolute()
        self.notices: list[str] = []
        self._lock = lock_folder(self._path)
        try:
            self.journal = self._open()
        except BaseException as error:
            remove(self._path / _PARTIAL)
            self._lock.close()
            if isinstance(error, OSError | StorageError) and not isinstance(error, NewerDataError):
                raise unusable(self._path, error) from error
            raise

    def close(self) -> None:
        self.journal.close()
        self._lock.close()

    @property
    def size(self) -> int:
        with self.journal.transaction() as database:
            (size,) = database.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
        return int(size[0])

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
            if shutil.disk_usage(self._path).free < self.size + NEARLY_FULL_BYTES:
                raise StorageError("The disk is too full for a backup.")
            remove(partial)
            with closing(sqlite3.connect(partial)) as copy:
                copy.execute("PRAGMA synchronous = OFF")  # it is flushed below, without the journal's lock
                with self.journal.transaction() as database:
                    database.backup(copy, pages=_BACKUP_PAGES, progress=breathe)
                copy.execute("PRAGMA journal_mode = DELETE")
            check(partial)
            put_in_place(partial, self._path / BACKUP)
        except OSError as error:
            raise unusable(self._path, error) from error
        except sqlite3.Error as error:
            raise explain(error) from error
        finally:
            remove(partial)

    def _open(self) -> Journal:
        try:
            return self._open_checked()
        except NewerDataError:
            raise
        except (StorageError, OSError) as error:
            if self._make_room():
                return self._open()
            if isinstance(error, OSError) or not is_nearly_full(self._path) or not (self._path / JOURNAL).exists():
                raise
        # Sharing the journal with readers takes a small file. With no room even for that, the game comes first.
        return Journal(connect(self._path / JOURNAL, shared=False), self._make_room)

    def _open_checked(self) -> Journal:
        path = self._path / JOURNAL
        try:
            head = check(path)
            if head is None and (self._path / BACKUP).exists():
                raise DamageError("The journal is missing or empty.")
            # SQLite takes a damaged or lost write-ahead log for a short one, and says nothing.
            if head and self._has_backup_after(head.version):
                raise DamageError("The journal is older than its backup.")
        except DamageError as error:
            log.warning("%s: %s", path, error.__cause__ or error)
            return self._recover()
        return Journal(connect(path), self._make_room)

    def _has_backup_after(self, version: int) -> bool:
        with suppress(DamageError), reading(self._path / BACKUP) as backup:
            return backup is not None and backup.head().version > version and check(self._path / BACKUP) is not None
        return False

    def _recover(self) -> Journal:
        backup, partial = self._path / BACKUP, self._path / _PARTIAL
        try:
            usable = check(backup) is not None
        except DamageError:
            usable = False
        if usable:
            remove(partial)
            shutil.copyfile(backup, partial)
        aside = self._set_aside([JOURNAL] if usable else [JOURNAL, BACKUP])
        if usable:
            put_in_place(partial, self._path / JOURNAL)
        journal = Journal(connect(self._path / JOURNAL), self._make_room)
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
        files = [self._path / f"{name}{suffix}" for name in names for suffix in ("", *SIDE_FILES)]
        files = [file for file in files if file.exists()]
        if not files:
            return None
        aside = next(path for n in itertools.count(1) if not (path := self._path / f"damaged-{n}").exists())
        aside.mkdir()
        for file in files:
            file.rename(aside / file.name)
        return f"the folder {aside.name}"

    def _make_room(self) -> bool:
        recordings = list((self._path / RECORDINGS).glob("*")) if is_nearly_full(self._path) else []
        for recording in recordings:
            shutil.rmtree(recording, ignore_errors=True)
            remove(recording)
        if freed := any(not recording.exists() for recording in recordings):
            log.warning("The disk is full, so the recordings have been deleted.")
        return freed


def read_games(data_dir: Path, on_damage: Callable[[DamageError], None]) -> Iterator[tuple[GameRecord, Game]]:
    """As `Journal.games`. Changes none of them, and works while the tray runs."""
    try:
        with reading(data_dir.absolute() / JOURNAL) as journal:
            yield from journal.games(on_damage) if journal else ()
    except NewerDataError:
        raise
    except StorageError as error:
        raise StorageError(f"Cannot read the games in {data_dir}. {error}") from error
    except OSError as error:
        raise unusable(data_dir, error) from error
