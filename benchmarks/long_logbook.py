"""Start-up, opening the logbook and memory, with 1,000 and with 10,000 stored games.

Fifty games of two to six players are really played to 100, from a pool of 40 names. They are then stored over and
over under new ids, with their sums, as a tray that had played them all would hold them.
"""

import random
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from benchmarks._running import Running, next_move
from device.logbook.tally import Tally
from device.rules.game import Game
from device.rules.house import HouseRules
from device.rules.moves import Stand, Throw
from device.scoreboard.state import game_state
from device.storage.data_folder import JOURNAL, DataFolder
from device.storage.journal import Head
from device.storage.record import GameRecord, Source
from device.storage.tallies import Tallies, tally
from device.table.table import Table

SIZES = (1_000, 10_000)
PLAYED = 50
STARTS = 5
START_SECONDS = 2
LOGBOOK_MS = 200
_NAMES = [f"Player {number}" for number in range(1, 41)]
_FIRST_BACKUP_SECONDS = 2


@dataclass(frozen=True)
class Figures:
    start_seconds: float
    logbook_ms: float
    slowest_logbook_ms: float
    resident_mb: float


def play(dice: random.Random) -> tuple[GameRecord, Game]:
    table = Table.in_memory()
    now = table.new_game(dice.sample(_NAMES, dice.randint(2, 6)), HouseRules())
    while (state := game_state(now))["turn"]:
        path, body = next_move(state, dice)
        now = table.play([Throw(body["faces"]) if path == "throw" else Stand()], Source.CAMERA)
    table.close()
    assert now.record is not None
    assert now.game is not None
    return now.record, now.game


def store(data_dir: Path, played: list[tuple[GameRecord, Game]], count: int) -> None:
    sums = [tally(record) for record, _ in played]

    class Repeated(Tallies):
        def _tally(self, game_id: int) -> list[Tally]:
            return sums[game_id % PLAYED]

    folder = DataFolder(data_dir)
    for first in range(1, count, PLAYED):
        ids = range(first, first + PLAYED)
        games = {n: (replace(played[n % PLAYED][0], id=n), played[n % PLAYED][1]) for n in ids}
        folder.journal.write(Head(1000 * ids[-1], ids[-1], False, ids[-1]), games)
    Repeated(folder.journal).catch_up(in_play=True, give_up=lambda: False)
    folder.close()


def measure(data_dir: Path, count: int) -> Figures:
    """The logbook is opened at once after each start, and again and again while the first backup is made."""
    starts, opens, memory = [], [], []
    for _ in range(STARTS):
        with Running(data_dir) as tray:
            starts.append(tray.wait_for_page())
            until = time.perf_counter() + _FIRST_BACKUP_SECONDS
            while (began := time.perf_counter()) < until:
                logbook = tray.api("logbook")
                opens.append((time.perf_counter() - began) * 1000)
                if (logbook["count"], sum(player["wins"] for player in logbook["players"])) != (count, count):
                    raise RuntimeError("The logbook does not cover every game.")
                time.sleep(0.1)
            memory.append(tray.resident_mb())
    return Figures(statistics.median(starts), statistics.median(opens), max(opens), max(memory))


def slowest_move_in_a_renaming(data_dir: Path) -> float:
    """In milliseconds."""
    dice, moves = random.Random(2), []
    with Running(data_dir) as tray, ThreadPoolExecutor(1) as host:
        tray.wait_for_page()
        state = tray.api("game", {"players": ["Red", "Blue"], "rules": {"target": 1000}})
        renaming = host.submit(tray.api, "players/rename", {"player": _NAMES[0], "to": "Renamed"})
        while not renaming.done():
            began = time.perf_counter()
            state = tray.api(*next_move(state, dice))
            moves.append((time.perf_counter() - began) * 1000)
            time.sleep(0.2)
        renaming.result()
    return max(moves)


def main() -> None:
    dice = random.Random(1)
    played = [play(dice) for _ in range(PLAYED)]
    print(f"a stored game has {statistics.mean(len(record.played) for record, _ in played):.0f} moves on average")
    found = []
    for count in SIZES:
        with tempfile.TemporaryDirectory() as name:
            store(Path(name), played, count)
            megabytes = (Path(name) / JOURNAL).stat().st_size / 1e6
            found.append(figures := measure(Path(name), count))
            print(f"while a player is renamed, the slowest move takes {slowest_move_in_a_renaming(Path(name)):.0f} ms")
        print(
            f"{count:,} games ({megabytes:.1f} MB): page served after {figures.start_seconds:.2f} s; logbook opens in "
            f"{figures.logbook_ms:.0f} ms (worst {figures.slowest_logbook_ms:.0f}); {figures.resident_mb:.0f} MB RSS"
        )
    few, many = found
    growth = [getattr(many, key) / getattr(few, key) for key in ("start_seconds", "logbook_ms", "resident_mb")]
    print("for 10 times the games: start-up x{:.2f}, logbook x{:.2f}, memory x{:.2f}".format(*growth))
    print(f"targets: start-up {START_SECONDS} s, logbook {LOGBOOK_MS} ms, growth at most x10")
    in_time = many.start_seconds < START_SECONDS and many.slowest_logbook_ms < LOGBOOK_MS
    raise SystemExit(not in_time or max(growth) > SIZES[1] / SIZES[0])


if __name__ == "__main__":
    main()
