"""One journal file: whether it can be trusted, and connecting to it."""

import sqlite3
import struct
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from device.table.errors import DamageError, NoSuchThing, StorageError
from device.table.journal import APPLICATION_ID, FORMAT, SCHEMA, Head, Journal, explain

_HEADER = struct.Struct(">60xI4xI")  # SQLite's user_version and application_id
_WAL_PAGES = 250  # 1 MB, so that folding it into the main file never holds up a move for long


class NewerDataError(StorageError):
    def __init__(self, path: Path, found: int) -> None:
        super().__init__(
            f"{path} was written by a newer Cargo Tray (format {found}; this one reads {FORMAT}) and has been left "
            "as it is. Upgrade, or choose another folder with --data."
        )


@contextmanager
def reading(path: Path) -> Iterator[Journal | None]:
    """None if the file holds no journal yet. Raises if it is another program's or too new, and never writes to it."""
    if not path.exists():
        yield None
        return
    with path.open("rb") as file:
        # Even a reader leaves side files behind, so newer data is first looked for without SQLite.
        found, application = _HEADER.unpack(file.read(_HEADER.size).ljust(_HEADER.size, b"\0"))
    if application == APPLICATION_ID and found > FORMAT:
        raise NewerDataError(path, found)
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as connection:
            yield Journal(connection) if _holds_our_format(connection, path) else None
    except sqlite3.Error as error:
        raise explain(error) from error
    except (NoSuchThing, ValueError, TypeError) as error:
        raise DamageError("What the journal holds makes no sense.") from error


def check(path: Path) -> Head | None:
    """Reads all of the file, and raises DamageError unless it is sound. None if it holds no journal yet."""
    with reading(path) as journal:
        if journal is None:
            return None
        journal.verify()
        return journal.head()


def connect(path: Path, *, shared: bool = True) -> sqlite3.Connection:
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


def _holds_our_format(connection: sqlite3.Connection, path: Path) -> bool:
    """False for a database with nothing in it, as a kill during the very first start leaves."""
    (found,), (application,), (tables,) = (
        connection.execute(query).fetchone()
        for query in ("PRAGMA user_version", "PRAGMA application_id", "SELECT count(*) FROM sqlite_master")
    )
    if application == APPLICATION_ID and found > FORMAT:
        raise NewerDataError(path, found)
    if tables and (application, found) != (APPLICATION_ID, FORMAT):
        raise DamageError(f"{path} is not a Cargo Tray journal.")
    return bool(tables)
