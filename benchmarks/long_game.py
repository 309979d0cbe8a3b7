"""What a move and an Undo cost at 600 and at 6,000 moves, in CPU time, with the journal on disk.

The longer game has also had 3,000 corrections. The two games take turns, so that both meet the same load.
The scoreboard's state is timed apart from the table.
"""

import random
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

from device.rules.house import HouseRules
from device.rules.moves import Move, Stand, Throw
from device.scoreboard.state import game_state
from device.storage.data_folder import DataFolder
from device.table.table import Table

LENGTHS = (600, 6000)
CORRECTIONS = 3000
MOST = 1.5


def move(table: Table, dice: random.Random) -> None:
    assert table.snapshot.game is not None
    turn = table.snapshot.game.turn
    assert turn is not None
    chosen: Move = Stand() if turn.can_stand else Throw(tuple(dice.choices(range(1, 7), k=turn.to_throw)))
    table.play([chosen])


def correct(table: Table, dice: random.Random) -> None:
    """Changes the game's only throw to other faces."""
    table.correct(0, Throw(tuple(dice.choices(range(1, 7), k=5))), confirm=True)


def milliseconds(action: Callable[[], object]) -> float:
    began = time.thread_time()
    action()
    return (time.thread_time() - began) * 1000


def main() -> None:
    dice, times = random.Random(1), defaultdict[tuple[str, int], list[float]](list)
    with tempfile.TemporaryDirectory() as name:
        folders = {length: DataFolder(Path(name) / str(length)) for length in LENGTHS}
        tables = {length: Table(folder.journal) for length, folder in folders.items()}
        for length, table in tables.items():
            table.new_game([f"Player {n}" for n in range(8)], HouseRules.parse({"scoring": "rounds", "target": 1000}))
            move(table, dice)
            for _ in range(CORRECTIONS if length == LENGTHS[-1] else 0):
                correct(table, dice)
            for _ in range(length):
                move(table, dice)
        for _ in range(100):
            for length, table in tables.items():
                move(table, dice)
                times["move", length].append(milliseconds(partial(move, table, dice)))
                times["undo", length].append(milliseconds(table.undo))
                times["scoreboard state", length].append(milliseconds(partial(game_state, table.snapshot)))
        for folder in folders.values():
            folder.close()
    growth = {}
    for what in ("move", "undo", "scoreboard state"):
        short, long = (statistics.median(times[what, length]) for length in LENGTHS)
        growth[what] = long / short
        print(f"{what}: {short:.2f} ms at 600 moves, {long:.2f} ms at 6,000: x{growth[what]:.2f} (target {MOST})")
    raise SystemExit(max(growth.values()) > MOST)


if __name__ == "__main__":
    main()
