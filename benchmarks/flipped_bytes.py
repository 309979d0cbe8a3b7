"""Flips one byte at a time in the journal, its write-ahead log and the backup, and starts the table on each.

The folder is as a power cut leaves it: the last moves are only in the log. Four flips in five fall on a byte that is
not zero, since most of a small database is padding. Half invert the byte and half change one bit.
"""

import logging
import random
import shutil
import tempfile
from collections import Counter
from pathlib import Path

import click

from device.rules.house import HouseRules
from device.rules.moves import Stand, Throw
from device.storage.data_folder import BACKUP, GENERATIONS, JOURNAL, DataFolder
from device.storage.database import check
from device.storage.failures import StorageError
from device.table.table import Table

FILES = (JOURNAL, f"{JOURNAL}-wal", BACKUP)
GOOD = {"same games", "notice and an earlier state"}


def contents(table: Table) -> object:
    table.tallies.catch_up(in_play=True, give_up=lambda: False)
    journal, now = table.journal, table.snapshot
    games = [record for record, _ in journal.games(lambda _: None)]
    lists = journal.results(None, 99), journal.names(), journal.flags(), table.tallies.totals()
    return now.record, now.paused, journal.head().last_id, games, lists


def prepare(root: Path) -> tuple[Path, list[object]]:
    """Gives the folder, and every state that it has been in since its backup."""
    folder = DataFolder(root / "live")
    table = Table(folder.journal)
    for names in (["Red", "Blue"], ["Green", "Red"], ["Zoë", "Blue"]):
        table.new_game(names, HouseRules.parse({"scoring": "single_round"}))
        table.play([Throw((6, 5, 4, 3, 3)), Stand(), Throw((6, 5, 4, 1, 2)), Stand()])
    table.new_game(["Red", "Blue"], HouseRules())
    table.play([Throw((6, 5, 4, 2, 2))])
    states = [contents(table)]
    folder.back_up()
    folder.close()
    folder = DataFolder(root / "live")
    table = Table(folder.journal)
    for move in (Stand(), Throw((6, 5, 4, 6, 1)), Stand()):
        table.play([move])
        states.append(contents(table))
    shutil.copytree(root / "live", root / "cut", ignore=shutil.ignore_patterns("*-shm"))
    folder.close()
    return root / "cut", states


def outcome(data_dir: Path, states: list[object]) -> str:
    try:
        folder = DataFolder(data_dir)
    except StorageError as error:
        return "refused as newer data" if "newer" in str(error) else "STOPPED"
    try:
        table = Table(folder.journal, folder.notices)
        found = contents(table)
        folder.back_up()
        table.new_game(["Gold"], HouseRules())
        check(data_dir / GENERATIONS[0], alone=True)
    except StorageError:
        return "FAILED LATER"
    finally:
        folder.close()
    if found == states[-1]:
        return "same games"
    return "notice and an earlier state" if folder.notices and found in states else "SILENT OR WRONG"


def measure(flips: int, seed: int, root: Path) -> Counter[str]:
    source, states = prepare(root)
    dice, counts = random.Random(seed), Counter[str]()
    whole = {name: (source / name).read_bytes() for name in FILES}
    used = {name: [at for at, byte in enumerate(data) if byte] for name, data in whole.items()}
    for number in range(flips):
        name = FILES[number % len(FILES)]
        data = bytearray(whole[name])
        at = dice.choice(used[name]) if number % 5 else dice.randrange(len(data))
        data[at] ^= 0xFF if number % 2 else 1 << dice.randrange(8)
        copy = shutil.copytree(source, root / "flipped")
        (copy / name).write_bytes(data)
        result = outcome(copy, states)
        counts[result if result in GOOD else f"{result}: byte {at} of {name}"] += 1
        shutil.rmtree(copy)
    return counts


@click.command()
@click.option("--flips", default=2100, show_default=True)
@click.option("--seed", default=1, show_default=True)
def main(flips: int, seed: int) -> None:
    logging.disable(logging.WARNING)
    with tempfile.TemporaryDirectory() as name:
        counts = measure(flips, seed, Path(name))
    for result, count in counts.most_common():
        print(f"{count:5} {result}")
    raise SystemExit(not counts.keys() <= GOOD)


if __name__ == "__main__":
    main()
