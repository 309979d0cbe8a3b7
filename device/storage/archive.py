"""One file with everything worth keeping, for moving to another card or tray. It is a zip file."""

import io
import lzma
import os
import re
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path, PurePosixPath

from device.host.files import put_in_place, write_whole
from device.storage import schema
from device.storage.data_folder import (
    GENERATIONS,
    JOURNAL,
    LAST_SAVED,
    RECORDINGS,
    DataFolder,
    latest_serial,
    move_version_on,
    new_folder,
)
from device.storage.database import NewerDataError, reading_anywhere, roll_back
from device.storage.disk import NEARLY_FULL_BYTES, SIDE_FILES, lock_folder, remove, unusable
from device.storage.failures import DamageError, StorageError
from device.storage.journal import Head, Journal, Writes

_COMPANION = re.compile(r"(outline-|learned)[^/\\\0]*\.json")
_OWN_FILE = re.compile(
    r"(journal|backup(-\d+)?)\.sqlite3(-wal|-shm|-journal)?|lock|last-saved|code|copy\.partial"
    r"|camera\.json|camera-token|certificate\.pem"
)
_STAGING, _REPLACED = "restore.partial", "replaced"
_GAMES = (JOURNAL, f"{JOURNAL}-wal", f"{JOURNAL}-journal", LAST_SAVED, *GENERATIONS)
"""A copy of a whole data folder may have its latest moves in any of these."""
_NOT_A_BACKUP = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, ValueError, RuntimeError, DamageError)


@dataclass(frozen=True)
class Contents:
    games: int
    made: datetime
    """By the local time of the computer that made it."""
    outlines: dict[str, bytes]


def refuse_own_file(data_dir: Path, output: Path) -> None:
    """Raises StorageError if writing `output` would replace one of the tray's files, by whatever name."""
    target = output.resolve()
    name = target.name.lower()
    in_data_folder = target.parent == data_dir.resolve() or (target.parent / JOURNAL).exists()
    if in_data_folder and (_OWN_FILE.fullmatch(name) or _COMPANION.fullmatch(name)):
        raise StorageError(f"{output} is one of the tray's own files. Choose another name.")


def pack(data_dir: Path, made: datetime, unsaved: tuple[Head, Writes] | None = None) -> tuple[bytes, int]:
    """A checked backup, and its number of games. It needs no room on the disk, and is safe while the tray runs."""
    packed = io.BytesIO()
    try:
        with reading_anywhere(data_dir / JOURNAL) as journal, closing(sqlite3.connect(":memory:")) as memory:
            if journal is None:
                raise StorageError(f"There are no games in {data_dir}. If they are elsewhere, give --data.")
            with journal.transaction() as database:
                database.backup(memory)
            schema.add_functions(memory)
            copy = Journal(memory)
            copy.verify()
            if unsaved:
                copy.write(*unsaved)
            files = {JOURNAL: memory.serialize(), **{path.name: path.read_bytes() for path in _companions(data_dir)}}
            games = copy.count()
    except OSError as error:
        raise unusable(data_dir, error) from error
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name, max(made.astimezone().timetuple()[:6], (1980, 1, 1, 0, 0, 0)))
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue(), games


def write_backup(data_dir: Path, output: Path) -> int:
    """Returns the number of games. `output` is only ever replaced by a whole backup."""
    refuse_own_file(data_dir, output)
    packed, games = pack(data_dir, datetime.now())
    try:
        write_whole(output.resolve(), [packed])
    except OSError as error:
        raise StorageError(f"Cannot make the backup {output}: {error.strerror}.") from error
    return games


def look_into(backup: Path) -> Contents:
    """Checks it as a restore would."""
    with _unpacked(backup) as (_, contents):
        return contents


def restore_backup(data_dir: Path, backup: Path) -> tuple[int, Path | None]:
    """Returns the number of games, and the folder that keeps what was replaced. The tray must be stopped.

    `backup` may also be a data folder, or a zip file of one.
    """
    data_dir = data_dir.absolute()
    with _unpacked(backup) as (folder, contents):
        lock = lock_folder(data_dir)
        try:
            kept = _replace(data_dir, folder)
            # Recordings go with their games.
            if kept and (data_dir / RECORDINGS).exists():
                (data_dir / RECORDINGS).rename(kept / RECORDINGS)
            if backup.absolute().parent == data_dir and (backup / RECORDINGS).exists():
                (backup / RECORDINGS).rename(data_dir / RECORDINGS)
            return contents.games, kept
        except OSError as error:
            raise unusable(data_dir, error) from error
        finally:
            shutil.rmtree(data_dir / _STAGING, ignore_errors=True)
            lock.release()


def replaced(data_dir: Path) -> dict[int, Path]:
    """The folders that keep the games from before each restore, by number and latest first."""
    kept = {path.parent.name.removeprefix(f"{_REPLACED}-"): path for path in data_dir.glob(f"{_REPLACED}-*/{JOURNAL}")}
    return {int(number): kept[number].parent for number in sorted(filter(str.isdecimal, kept), key=int, reverse=True)}


def count_games(folder: Path) -> int | None:
    """None if they cannot be read."""
    with suppress(StorageError, OSError), reading_anywhere(folder / JOURNAL) as journal:
        return journal.count() if journal else None
    return None


def outlines(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in _companions(folder) if path.name.startswith("outline-")}


def _companions(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if _COMPANION.fullmatch(path.name) and path.is_file())


@contextmanager
def _unpacked(backup: Path) -> Iterator[tuple[Path, Contents]]:
    """A folder with a sound journal that is whole by itself."""
    unchanged = "Nothing has been changed."
    damaged = StorageError(f"{backup} is not a Cargo Tray backup, or is cut off or damaged. {unchanged}")
    try:
        scratch = tempfile.TemporaryDirectory()
    except OSError as error:
        raise StorageError(f"There is not enough room to unpack {backup}. {unchanged}") from error
    with scratch as name:
        folder = Path(name)
        try:
            made = (_copy_folder if backup.is_dir() else _extract)(backup, folder)
            contents = Contents(_settle(folder), made, outlines(folder))
        except NewerDataError:
            raise StorageError(f"{backup} was made by a newer Cargo Tray. Upgrade, then restore it.") from None
        except OSError as error:
            refusal = StorageError(f"Cannot unpack {backup}: {error.strerror}. {unchanged}")
            raise refusal if error.errno else damaged from error
        except _NOT_A_BACKUP as error:
            raise damaged from error
        yield folder, contents


def _is_wanted(name: str) -> bool:
    return name in _GAMES or bool(_COMPANION.fullmatch(name))


def _copy_folder(source: Path, folder: Path) -> datetime:
    files = [path for path in source.iterdir() if _is_wanted(path.name)]
    for path in files:
        shutil.copyfile(path, folder / path.name)
    return datetime.fromtimestamp(max(path.stat().st_mtime for path in files))


def _extract(backup: Path, folder: Path) -> datetime:
    """Of a zipped folder, the journal nearest the top counts: those below it were replaced or set aside."""
    with zipfile.ZipFile(backup) as archive:
        paths = {member: PurePosixPath(member.filename.replace("\\", "/")) for member in archive.infolist()}
        homes = sorted((path.parent for path in paths.values() if path.name == JOURNAL), key=lambda at: len(at.parts))
        if len(homes) > 1 and len(homes[0].parts) == len(homes[1].parts):
            raise StorageError(f"{backup} holds more than one data folder. Zip only the one to restore.")
        members = [member for member, path in paths.items() if path.parent in homes[:1] and _is_wanted(path.name)]
        if sum(member.file_size for member in members) + NEARLY_FULL_BYTES > shutil.disk_usage(folder).free:
            raise StorageError(f"There is not enough room to unpack {backup}. Nothing has been changed.")
        for member in paths:
            archive.open(member).close()  # fails if the two copies of its name differ
        for member in members:
            with archive.open(member) as source, (folder / paths[member].name).open("wb") as target:
                shutil.copyfileobj(source, target)
    return datetime(*max(member.date_time for member in members))


def _settle(folder: Path) -> int:
    """Opens it as the tray would at a start, which takes in the write-ahead log. Gives the number of games."""
    if not (folder / JOURNAL).exists() or not (folder / JOURNAL).stat().st_size:
        raise DamageError("There is no journal.")
    with closing(DataFolder(folder)) as opened:
        if opened.notices:
            raise DamageError(*opened.notices)
        return opened.journal.count()


def _replace(data_dir: Path, unpacked: Path) -> Path | None:
    """Whenever it is cut off, the folder holds either the old games or the restored ones."""
    journal, staging = data_dir / JOURNAL, data_dir / _STAGING
    roll_back(journal)
    move_version_on(unpacked / JOURNAL, latest_serial(data_dir))
    shutil.rmtree(staging, ignore_errors=True)
    (staging / _REPLACED).mkdir(parents=True)
    for path in (unpacked / JOURNAL, *_companions(unpacked)):
        shutil.copyfile(path, staging / path.name)

    old = [path for path in data_dir.iterdir() if _is_wanted(path.name)]
    for path in old:
        shutil.copyfile(path, staging / "old")
        put_in_place(staging / "old", staging / _REPLACED / path.name)
    if kept := new_folder(data_dir, _REPLACED) if old else None:
        kept.rmdir()
        (staging / _REPLACED).rename(kept)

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
