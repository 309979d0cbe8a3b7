"""How many throws with a cocked or stacked die, followed as in play, are asked about or counted rightly."""

import sys
from collections import Counter

import click
import cv2

from benchmarks.scripted.tray import ScriptedTray
from benchmarks.soak.rooms import choose_room
from benchmarks.soak.truth import Landing
from device.pipeline import Pipeline
from device.rules.house import HouseRules
from device.table.table import Table

LEAST_HANDLED = 0.97


def response(seed: int, lands: Landing) -> str:
    """What the tray does about one throw, in the soak's room of that seed."""
    tray, table = ScriptedTray(seed, choose_room(seed)[0], fps=8), Table.in_memory()
    table.new_game(["Red", "Blue"], HouseRules())
    pipeline = Pipeline(table, outline=tray.outline)
    tray.wait(0.5)
    faces = sorted(
        die.face for die in tray.throw(*((seed // 6**place + place) % 6 + 1 for place in range(5)), lands=lands)
    )
    tray.wait(1.2)
    for frame in tray.frames():
        pipeline.see(frame)
    game, status = table.snapshot.game, pipeline.status
    table.close()
    if game and game.turn and game.turn.throws:
        return "counted rightly" if sorted(game.turn.throws[0].faces) == faces else "counted wrongly"
    return "asked" if status.question else "hinted" if status.hint else "nothing"


@click.command()
@click.option("--throws", type=click.IntRange(1), default=100, show_default=True, help="Of each kind.")
@click.option("--seed", default=7000, show_default=True)
def main(throws: int, seed: int) -> None:
    cv2.setNumThreads(1)
    handled = 0
    kinds: tuple[Landing, ...] = ("cocked", "stacked")
    for lands in kinds:
        tally = Counter(response(seed + number, lands) for number in range(throws))
        handled += tally["asked"] + tally["counted rightly"]
        print(f"{lands}: {dict(tally)}")
    print(f"asked about or counted rightly: {handled} of {2 * throws} (target: {LEAST_HANDLED:.0%})")
    sys.exit(handled < LEAST_HANDLED * 2 * throws)


if __name__ == "__main__":
    main()
