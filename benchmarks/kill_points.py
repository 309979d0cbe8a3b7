"""Kills at every sync, rename and unlink of a first start, a later one, a recovery, a backup and a restore.

strace does the killing. Each time the folder must open again with every move that had been acknowledged.
"""

import itertools
import logging
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from device.rules.house import HouseRules
from device.rules.moves import Stand, Throw
from device.storage.archive import restore_backup, write_backup
from device.storage.data_folder import JOURNAL, DataFolder
from device.table.table import Table

CALLS = ("fdatasync", "fsync", "?rename,?renameat,?renameat2", "?unlink", "unlinkat")
MOVES = (Throw((6, 5, 4, 3, 3)), Stand())


def play(root: Path, name: str = "data") -> None:
    """Each move is acknowledged by a byte in a file."""
    folder = DataFolder(root / name)
    table = Table(folder.journal)
    if table.snapshot.game is None:
        table.new_game(["Red", "Blue"], HouseRules())
    for move in MOVES:
        table.play([move])
        with (root / f"{name}.acknowledged").open("ab") as file:
            file.write(b".")
    folder.back_up()
    folder.close()


def damage(root: Path) -> None:
    play(root)
    (root / "data" / JOURNAL).write_bytes(b"noise" * 999)


def make_backup(root: Path) -> None:
    play(root)
    play(root, "other")
    play(root, "other")
    write_backup(root / "other", root / "file.zip")


Action = Callable[[Path], object]
CASES: dict[str, tuple[Action, Action]] = {
    "first start": (lambda _: None, play),
    "later start": (play, play),
    "recovery": (damage, play),
    "backup": (make_backup, lambda root: write_backup(root / "data", root / "file.zip")),
    "restore": (make_backup, lambda root: restore_backup(root / "data", root / "file.zip")),
}


def is_killed(action: Action, root: Path, call: str, number: int) -> bool:
    """Forks, so that each run does not pay for starting Python."""
    if not (child := os.fork()):
        try:
            tempfile.tempdir = str(root)
            while "TracerPid:\t0\n" in Path("/proc/self/status").read_text():
                time.sleep(0.002)
            action(root)
        finally:
            os._exit(sys.exc_info()[0] is not None)
    inject = f"inject={call}:signal=KILL:when={number}"
    traced = subprocess.run(["strace", "-qq", "-o", os.devnull, "-e", inject, "-p", str(child)], check=False)
    if traced.returncode:
        os.kill(child, signal.SIGKILL)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if traced.returncode or code > 0:
        raise RuntimeError("strace or the traced code failed.")
    return code == -signal.SIGKILL


def has_every_move(root: Path, case: str) -> bool:
    marks = root / "data.acknowledged"
    acknowledged = marks.stat().st_size if marks.exists() else 0
    folder = DataFolder(root / "data")
    record = Table(folder.journal).snapshot.record
    folder.close()
    if (root / "file.zip").exists():
        restore_backup(root / "elsewhere", root / "file.zip")
    allowed = (acknowledged, 2 * len(MOVES) if case == "restore" else acknowledged + 1)
    return (len(record.moves) if record else 0) in allowed and (case == "recovery" or not folder.notices)


def sweep(case: str, scratch: Path) -> tuple[int, list[str]]:
    """Gives the number of kill points, and those that failed."""
    prepare, action = CASES[case]
    (scratch / "before").mkdir()
    prepare(scratch / "before")
    points, failed = 0, []
    for call in CALLS:
        for number in itertools.count(1):
            root = shutil.copytree(scratch / "before", scratch / f"{CALLS.index(call)}-{number}")
            if not is_killed(action, root, call, number):
                break
            points += 1
            if not has_every_move(root, case):
                failed.append(f"{call} {number}")
    return points, failed


def main() -> None:
    logging.disable(logging.WARNING)
    failures = 0
    for case in CASES:
        with tempfile.TemporaryDirectory() as name:
            points, failed = sweep(case, Path(name))
        print(f"{case}: {points} kill points, {len(failed)} failed", *failed)
        failures += len(failed)
    raise SystemExit(bool(failures))


if __name__ == "__main__":
    main()
