"""The few things that the table asks of the file system."""

import os
import shutil
import sqlite3
from contextlib import suppress
from pathlib import Path

from device.table.errors import StorageError

NEARLY_FULL_BYTES = 1 << 20
SIDE_FILES = ("-wal", "-shm", "-journal")
_LOCK = "lock"


def lock_folder(folder: Path) -> sqlite3.Connection:
    """An open transaction on an empty database: a lock that works on every system and dies with its process."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = sqlite3.connect(folder / _LOCK, timeout=0, check_same_thread=False)
    except (OSError, sqlite3.Error) as error:
        raise unusable(folder, error) from error
    try:
        lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        lock.close()
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise StorageError(
                f"Another Cargo Tray is already using {folder}. Stop it, or choose another folder with --data."
            ) from None
        if error.sqlite_errorcode not in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
            raise unusable(folder, error) from error
        (folder / _LOCK).write_bytes(b"")  # it holds nothing, so whatever got into it can go
        return lock_folder(folder)
    return lock


def put_in_place(new: Path, path: Path) -> None:
    with new.open("r+b") as file:
        os.fsync(file.fileno())
    new.replace(path)
    with suppress(OSError):  # not every system can flush a folder
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def remove(path: Path) -> None:
    for suffix in ("", *SIDE_FILES):
        with suppress(OSError):
            Path(f"{path}{suffix}").unlink()


def is_nearly_full(path: Path) -> bool:
    try:
        return shutil.disk_usage(path).free < NEARLY_FULL_BYTES
    except OSError:
        return False


def unusable(folder: Path, error: Exception) -> StorageError:
    reason = str(getattr(error, "strerror", None) or error).removesuffix(".")
    return StorageError(f"Cannot use the data folder {folder}: {reason}.")
