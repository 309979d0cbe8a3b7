"""Reads freshly generated five-dice trays, from a seed that training never used."""

import sys
from collections import Counter

import click
import cv2
from tqdm import trange

from training.scenes import Studio
from vision.reader import read

LEAST_RIGHT = 0.995
WIDTH, HEIGHT = 640, 480  # the dice are as large as in a bigger frame, and the trays are made twice as fast


@click.command()
@click.option("--trays", type=click.IntRange(1), default=5000, show_default=True)
@click.option("--seed", default="fresh trays", show_default=True)
def main(trays: int, seed: str) -> None:
    """Counts whole trays read right, with only the count of five known."""
    cv2.setNumThreads(1)
    studio = Studio(seed)
    tally: Counter[str] = Counter()
    for number in trange(trays, unit="tray", leave=False, disable=None):
        scene = studio.tray(number, WIDTH, HEIGHT)
        reading = read(scene.picture, count=5)
        right = reading.faces == sorted(die.value for die in scene.dice)
        tally.update(right=right, doubted=not reading.sure, wrong_and_sure=reading.sure and not right)

    print(f"{trays} rendered five-dice trays of {WIDTH}x{HEIGHT}, dice of 45 to 90 px, the count known")
    print(f"right: {tally['right']} ({tally['right'] / trays:.2%}; target: at least {LEAST_RIGHT:.1%})")
    print(f"wrong while sure: {tally['wrong_and_sure']} (target: none)")
    print(f"doubted: {tally['doubted']} ({tally['doubted'] / trays:.2%})")
    sys.exit(tally["right"] < trays * LEAST_RIGHT or tally["wrong_and_sure"] > 0)


if __name__ == "__main__":
    main()
