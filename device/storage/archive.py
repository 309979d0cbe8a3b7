"""One file with everything worth keeping, for moving to another card or tray. It is a zip file."""

import os
import re
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from contextlib import closing, suppress
from pathlib import Path

from device.storage.data_folder import GENERATIONS, JOURNAL, latest_serial, move_version_on, new_folder
from device.storage.database import NewerDataError, check, reading, reading_anywhere, roll_back
from device.storage.disk import NEARLY_FULL_BYTES, SIDE_FILES, lock_folder, put_in_place, remove, unusable
from device.storage.failures import DamageError, StorageError

_COMPANION = re.compile(r"(outline-|learned)[^/\\\0]*\.json")
_OWN_FILE = re.compile(r"(journal|backup(-\d+)?)\.sqlite3(-wal|-shm|-journal)?|lock|last-saved|code|copy\.partial")
_STAGING = "restore.partial"


def refuse_own_file(data_dir: Path, output: Path) -> None:
    """Raises StorageError if writing `output` would replace one of the tray's files, by whatever name."""
    target = output.resolve()
    name = target.name.lower()
    in_data_folder = target.parent == data_dir.resolve() or (target.parent / JOURNAL).exists()
    if in_data_folder and (_OWN_FILE.fullmatch(name) or _COMPANION.fullmatch(name)):
        raise StorageError(f"{output} is one of the tray's own files. Choose another name.")


def write_backup(data_dir: Path, output: Path) -> int:
    """Returns the number of games. Safe while the tray runs, and `output` is only ever replaced by a checked copy."""
    refuse_own_file(data_dir, output)
    try:
        with tempfile.TemporaryDirectory(prefix=".backup-", dir=output.resolve().parent) as name:
            copy, packed = Path(name) / JOURNAL, Path(name) / "backup.zip"
            with reading_anywhere(data_dir / JOURNAL) as journal:
                if journal is None:
                    raise StorageError(f"There are no games in {data_dir}. If they are elsewhere, give --data.")
                with journal.transaction() as database, closing(sqlite3.connect(copy)) as target:
                    database.backup(target)
            games = _count_checked(copy)
            with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
                for file in (copy, *_companions(data_dir)):
                    archive.write(file, file.name)
            put_in_place(packed, output.resolve())
    except OSError as error:
        raise StorageError(f"Cannot make the backup {output}: {error.strerror or error}.") from error
    return games


def restore_backup(data_dir: Path, backup: Path) -> tuple[int, Path | None]:
    """Returns the number of games, and the folder that keeps what was replaced. The tray must be stopped."""
    data_dir = data_dir.absolute()
    try:
        with tempfile.TemporaryDirectory() as name:
            games = _unpack(backup, Path(name))
            lock = lock_folder(data_dir)
            try:
                return games, _replace(data_dir, Path(name))
            finally:
                shutil.rmtree(data_dir / _STAGING, ignore_errors=True)
                lock.release()
    except OSError as error:
        raise unusable(data_dir, error) from error


def _companions(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if _COMPANION.fullmatch(path.name) and path.is_file())


def _count_checked(path: Path) -> int:
    check(path, alone=True)
    with reading(path, alone=True) as journal:
        if journal is None:
            raise DamageError("The journal is empty.")
        return journal.count()


def _unpack(backup: Path, folder: Path) -> int:
    try:
        with zipfile.ZipFile(backup) as archive:
            members = [archive.getinfo(JOURNAL), *(m for m in archive.infolist() if _COMPANION.fullmatch(m.filename))]
            if sum(member.file_size for member in members) + NEARLY_FULL_BYTES > shutil.disk_usage(folder).free:
                raise StorageError(f"There is not enough room to unpack {backup}. Nothing has been changed.")
            for member in archive.infolist():
                archive.open(member).close()  # fails if the two copies of its name differ
            archive.extractall(folder, members)
        return _count_checked(folder / JOURNAL)
    except NewerDataError:
        raise StorageError(f"{backup} was made by a newer Cargo Tray. Upgrade, then restore it.") from None
    except OSError as error:
        raise StorageError(f"Cannot read {backup}: {error.strerror or error}. Nothing has been changed.") from error
    except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, ValueError, RuntimeError, DamageError) as error:
        raise StorageError(
            f"{backup} is not a Cargo Tray backup, or is cut off or damaged. Nothing has been changed."
        ) from error


def _replace(data_dir: Path, unpacked: Path) -> Path | None:
    """Whenever it is cut off, the folder holds either the old games or the restored ones."""
    journal, staging = data_dir / JOURNAL, data_dir / _STAGING
    roll_back(journal)
    move_version_on(unpacked / JOURNAL, latest_serial(data_dir))
    shutil.rmtree(staging, ignore_errors=True)
    shutil.copytree(unpacked, staging)

    names = [JOURNAL, *(JOURNAL + suffix for suffix in SIDE_FILES), *GENERATIONS]
    old = [path for path in (*(data_dir / name for name in names), *_companions(data_dir)) if path.exists()]
    kept = new_folder(data_dir, "replaced") if old else None
    for path in old if kept else ():
        shutil.copyfile(path, staging / "old")
        put_in_place(staging / "old", (kept or staging) / path.name)

    if journal.exists():  # the old write-ahead log must not meet the new journal
        with suppress(sqlite3.Error), closing(sqlite3.connect(journal)) as connection:
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    for suffix in SIDE_FILES:
        Path(f"{journal}{suffix}").unlink(missing_ok=True)
    put_in_place(staging / JOURNAL, journal)
    for name in GENERATIONS:
        remove(data_dir / name)
    for path in _companions(data_dir):
        if not (staging / path.name).exists():
            path.unlink()
    for path in _companions(staging):
        put_in_place(path, data_dir / path.name)
    if os.name == "posix" and os.geteuid() == 0:  # run with sudo, it must leave files that the tray can write
        owner = data_dir.stat()
        for path in (journal, data_dir / "lock", *_companions(data_dir)):
            with suppress(FileNotFoundError):
                os.chown(path, owner.st_uid, owner.st_gid, follow_symlinks=False)
    return kept
