"""The few things that storage asks of the file system."""

import shutil
from contextlib import suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from device.storage.failures import StorageError

NEARLY_FULL_BYTES = 1 << 20
SIDE_FILES = ("-wal", "-shm", "-journal")
_LOCK = "lock"


def lock_folder(folder: Path) -> BaseFileLock:
    """The lock dies with its process."""
    lock = FileLock(folder / _LOCK, timeout=0)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise StorageError(
            f"Another Cargo Tray is already using {folder}. Stop it, or choose another folder with --data."
        ) from None
    except OSError as error:
        raise unusable(folder, error) from error
    return lock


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
