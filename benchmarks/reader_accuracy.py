"""Reads freshly generated five-dice trays as play does, from a seed that training never used."""

import math
import sys
from collections import Counter

import click
import cv2
from tqdm import trange

from benchmarks.reader_calibration import Calibration
from training.scenes import SceneGenerator
from vision.reader import read

LEAST_RIGHT, MOST_DOUBTED = 0.99, 0.05
WIDTH, HEIGHT = 640, 480  # the dice are as large as in a bigger frame, and the trays are made twice as fast


@click.command()
@click.option("--trays", type=click.IntRange(1), default=2000, show_default=True)
@click.option("--seed", default="fresh trays", show_default=True)
@click.option("--floor/--no-floor", default=True, show_default=True, help="Whether the empty tray is known.")
@click.option("--glossy", is_flag=True, help="Polish the things that lie beside the dice in half of the trays.")
def main(trays: int, seed: str, floor: bool, glossy: bool) -> None:
    """Counts whole trays read right, with the dice's size known but not their number."""
    cv2.setNumThreads(1)
    generator = SceneGenerator(seed)
    tally: Counter[str] = Counter()
    unreadable: Counter[str] = Counter()
    reasons: Counter[str] = Counter()
    calibration = Calibration()
    for number in trange(trays, unit="tray", leave=False, disable=None):
        scene = generator.tray(number, WIDTH, HEIGHT, glossy=glossy)
        empty = generator.empty_tray(number, WIDTH, HEIGHT) if floor else None
        reading = read(scene.picture, die_size=scene.dice[0].size, floor=empty)
        right = reading.faces == sorted(die.value for die in scene.dice)
        if any(die.pose for die in scene.dice):
            unreadable.update(trays=1, doubted=not reading.sure, wrong_and_sure=reading.sure and not right)
            continue
        tally.update(trays=1, right=right, doubted=not reading.sure, wrong_and_sure=reading.sure and not right)
        reasons.update({str(doubt.reason) for doubt in reading.doubts})
        for die in reading.dice:
            there = [true for true in scene.dice if math.hypot(true.x - die.x, true.y - die.y) < true.size / 2]
            calibration.add("presence", die.presence, bool(there))
            if there:
                calibration.add("value", max(die.chances), die.value == there[0].value)

    print(f"{trays} rendered five-dice trays of {WIDTH}x{HEIGHT}, dice of 45 to 90 px")
    print(
        f"with a pip's place blown out or covered, or a pip too faint to see: {dict(unreadable)} (target: all doubted)"
    )
    print(f"of the other {(trays := tally['trays'])}:")
    print(f"right: {tally['right']} ({tally['right'] / trays:.2%}; target: at least {LEAST_RIGHT:.1%})")
    print(f"wrong while sure: {tally['wrong_and_sure']} (target: none)")
    print(f"doubted: {tally['doubted']} ({tally['doubted'] / trays:.2%}; target: under {MOST_DOUBTED:.0%})")
    print(f"trays with each doubt: {dict(reasons)}\n{calibration}")
    missed = tally["right"] < trays * LEAST_RIGHT or tally["doubted"] >= trays * MOST_DOUBTED
    sys.exit(missed or tally["wrong_and_sure"] > 0 or unreadable["doubted"] < unreadable["trays"])


if __name__ == "__main__":
    main()
