"""Kills the running tray at random moments, and checks after each restart that it has exactly what it acknowledged.

Every write also goes to a table in this process. After a kill the tray must match that table, whole sheet and logbook
included, either without the one write that was in flight or with it.
"""

import http.client
import random
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path

import click
from tqdm import tqdm

from benchmarks._running import Json, Running, Write, next_move
from device.rules.house import HouseRules
from device.rules.moves import Stand, Throw
from device.scoreboard.games import Games
from device.scoreboard.sheet import throw_position
from device.scoreboard.state import game_state
from device.table.table import Table

_LONG_RUNS = 0.2  # these last until about when the first backup is being made
_KILLED_STARTS = 0.1  # these get one more kill, before the page is served


@dataclass
class Count:
    kills: int = 0
    kills_while_starting: int = 0
    acknowledged: int = 0
    kept_in_flight: int = 0
    wrong: int = 0


def choose(state: Json, dice: random.Random) -> Write:
    chance = dice.random()
    if state["turn"] is None or chance < 0.01:
        return "game", {"players": ["Red", "Blue", "Green"], "rules": {"target": 30}}
    if state["can_undo"] and chance < 0.08:
        return "undo", {}
    if state["last_turn"] and chance < 0.12:
        throw = state["last_turn"]["throws"][0]
        return "correct", {"throw": throw["id"], "faces": [dice.randint(1, 6) for _ in range(5)], "confirm": True}
    return next_move(state, dice)


def apply(model: Table, write: Write) -> None:
    path, body = write
    if path == "game":
        model.new_game(body["players"], HouseRules.parse(body["rules"]))
    elif path == "undo":
        model.undo()
    elif path == "correct":
        model.correct(throw_position(body["throw"]), Throw(body["faces"]), confirm=True)
    else:
        model.play([Throw(body["faces"]) if path == "throw" else Stand()])


def matches(tray: Running, model: Table) -> bool:
    def essence(state: Json, game: Json, games: Json) -> list[object]:
        # The two tables read the clock at different moments.
        lines = [{**line, "started": None, "ended": bool(line.get("ended"))} for line in (game, *games["games"])]
        return [state["version"], state["turn"], state["storage"], lines]

    found, expected, logbook = tray.api("state"), game_state(model.snapshot), Games(model)
    return essence(found, tray.api(f"games/{found['game']}") if found["game"] else {}, tray.api("games")) == essence(
        expected, logbook.game(expected["game"]) if expected["game"] else {}, logbook.games(None)
    )


def play_until_killed(tray: Running, model: Table, dice: random.Random, count: Count) -> Write:
    """Returns the write that got no answer."""
    seconds = dice.uniform(0.8, 1.1) if dice.random() < _LONG_RUNS else dice.uniform(0.02, 0.25)
    killer = threading.Timer(seconds, tray.process.kill)
    killer.start()
    while True:
        write = choose(game_state(model.snapshot), dice)
        try:
            tray.api(*write)
        except (OSError, http.client.HTTPException, ValueError):
            killer.join()
            count.kills += 1
            return write
        apply(model, write)
        count.acknowledged += 1


def measure(kills: int, seed: int, data_dir: Path) -> Count:
    dice, model, count = random.Random(seed), Table.in_memory(), Count()
    in_flight: Write | None = None
    for done in tqdm(range(kills + 1), unit="kill", leave=False, disable=None):
        with Running(data_dir) as tray:
            start_up = tray.wait_for_page()
            if in_flight and not matches(tray, model):
                apply(model, in_flight)
                count.kept_in_flight += 1
            if not matches(tray, model):
                count.wrong += 1
            if count.wrong or done == kills:
                break
            in_flight = play_until_killed(tray, model, dice, count)
        if dice.random() < _KILLED_STARTS:
            with Running(data_dir):
                time.sleep(start_up * dice.uniform(0.6, 1))
            count.kills_while_starting += 1
    model.close()
    return count


@click.command()
@click.option("--kills", default=200, show_default=True)
@click.option("--seed", default=1, show_default=True)
def main(kills: int, seed: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        count = measure(kills, seed, Path(folder))
    print(f"kill -9 in play: {count.kills} times, and {count.kills_while_starting} more during start-up")
    print(f"acknowledged writes: {count.acknowledged}; saved but not yet answered at the kill: {count.kept_in_flight}")
    print(f"restarts with a move lost or invented: {count.wrong} (target 0)")
    raise SystemExit(bool(count.wrong))


if __name__ == "__main__":
    main()
