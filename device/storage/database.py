"""One journal file: whether it can be trusted, and connecting to it."""

import os
import shutil
import sqlite3
import struct
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from device.storage import schema
from device.storage.failures import DamageError, NotFound, StorageError
from device.storage.journal import Journal, explained
from device.storage.schema import APPLICATION_ID, FORMAT

_HEADER = struct.Struct(">60xI4xI")  # SQLite's user_version and application_id
_FORMATS_EVER = 100


class NewerDataError(StorageError):
    def __init__(self, path: Path, found: int) -> None:
        super().__init__(
            f"{path} was written by a newer Cargo Tray (format {found}; this one reads {FORMAT}) and has been left "
            "as it is. Upgrade, or choose another folder with --data."
        )


@contextmanager
def reading(path: Path, *, alone: bool = False) -> Iterator[Journal | None]:
    """None if the file holds no journal yet. Raises if it is another program's or too new, and never writes to it.

    `alone` reads the file without its write-ahead log, and makes no files beside it.
    """
    if not path.exists():
        yield None
        return
    _refuse_newer(path)
    try:
        with explained(), ExitStack() as stack:
            uri = f"{path.absolute().as_uri()}?mode=ro{'&immutable=1' if alone else ''}"
            connection = stack.enter_context(closing(sqlite3.connect(uri, uri=True)))
            if (found := _format(connection, path)) and found < FORMAT:
                old, connection = connection, stack.enter_context(closing(sqlite3.connect(":memory:")))
                old.backup(connection)
                schema.upgrade(connection)
            schema.add_functions(connection)
            yield Journal(connection) if found else None
    except (NotFound, ValueError, TypeError, IndexError) as error:
        raise DamageError("What the journal holds makes no sense.") from error


@contextmanager
def reading_anywhere(path: Path) -> Iterator[Journal | None]:
    """As `reading`, even on a disk too full or read-only for the small file that sharing a journal takes."""
    with ExitStack() as stack:
        try:
            journal = stack.enter_context(reading(path))
        except (DamageError, NewerDataError):
            raise
        except StorageError:
            wal = Path(f"{path}-wal")
            if wal.exists() and wal.stat().st_size:
                # /dev/shm is memory, and so has room when the card has none.
                spare = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
                copy = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=spare)))
                shutil.copyfile(path, copy / path.name)
                shutil.copyfile(wal, copy / wal.name)
                journal = stack.enter_context(reading(copy / path.name))
            else:
                journal = stack.enter_context(reading(path, alone=True))
        yield journal


def check(path: Path, *, alone: bool = False) -> int | None:
    """Reads all of the file, and raises DamageError unless it is sound. Gives its serial, or None if it is empty."""
    with reading(path, alone=True) if alone else reading_anywhere(path) as journal:
        if journal is None:
            return None
        journal.verify()
        with path.open("rb") as file:
            # SQLite reads a file with another "write version" here, but will never write to it.
            if file.read(_HEADER.size)[18:19] not in (b"\1", b"\2"):
                raise DamageError("The journal's header is damaged.")
        return journal.serial()


def connect(path: Path, *, shared: bool = True) -> sqlite3.Connection:
    """For writing. An empty or older file is brought to today's format."""
    with explained(), ExitStack() as on_failure:
        connection = on_failure.enter_context(closing(sqlite3.connect(path, check_same_thread=False)))
        if not shared:
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
        # 250 pages are 1 MB, so folding the log into the main file never holds up a move for long.
        connection.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA wal_autocheckpoint = 250"
        )
        _format(connection, path)
        schema.upgrade(connection)
        on_failure.pop_all()
    return connection


def roll_back(path: Path) -> None:
    """Undoes a write that a kill cut off before the file had a write-ahead log. Until then it cannot be read."""
    if path.exists() and Path(f"{path}-journal").exists():
        _refuse_newer(path)
        with suppress(sqlite3.Error), closing(sqlite3.connect(path)) as connection:
            connection.execute("PRAGMA user_version")


def _refuse_newer(path: Path) -> None:
    """Even a reader leaves side files behind, so newer data is first looked for without SQLite."""
    with path.open("rb") as file:
        found, application = _HEADER.unpack(file.read(_HEADER.size).ljust(_HEADER.size, b"\0"))
    if _is_newer(application, found):
        raise NewerDataError(path, found)


def _is_newer(application: int, found: int) -> bool:
    """A number that no release will reach, and that differs from ours in one byte, is damage."""
    differing = sum(map(bool, ((found ^ FORMAT) & 0xFFFFFFFF).to_bytes(4)))
    return application == APPLICATION_ID and found > FORMAT and (found <= _FORMATS_EVER or differing > 1)


def _format(connection: sqlite3.Connection, path: Path) -> int:
    """0 for a database with nothing in it, as a kill during the very first start leaves."""
    (found,), (application,), (tables,) = (
        connection.execute(query).fetchone()
        for query in ("PRAGMA user_version", "PRAGMA application_id", "SELECT count(*) FROM sqlite_master")
    )
    if _is_newer(application, found):
        raise NewerDataError(path, found)
    if (tables or found) and not (tables and application == APPLICATION_ID and 1 <= found <= FORMAT):
        raise DamageError(f"{path} is not a Cargo Tray journal.")
    return int(found)
