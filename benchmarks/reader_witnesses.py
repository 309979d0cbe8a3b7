"""Scores the reader on labelled photos, whole and with each witness switched off."""

import csv
from collections import Counter, defaultdict
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import patch

import click
import cv2
import numpy as np

from benchmarks.reader_calibration import Calibration
from vision.frame import Image
from vision.pictures import load_picture
from vision.reader import evidence, read, search
from vision.reader.inspector import Prediction


def _no_opinion(_picture: Image, x: float, y: float, size: float, *_pose: float) -> Prediction:
    return Prediction(x, y, size, 0.5, np.array([1 / 6] * 6 + [0, 0]), np.array([1.0, 0, 0, 0]), np.zeros(2))


WITHOUT: dict[str, list[tuple[object, str, object]]] = {
    "nothing": [],
    "finder": [(search, "propose", lambda *_, **__: []), (evidence, "FINDER", evidence.Weight(0, 0, 0))],
    "inspector": [(evidence, "inspect", _no_opinion)],
    "counter": [(search, "seek_pips", lambda *_, **__: []), (evidence, "count_pips", lambda *_: ())],
}


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--without", "witnesses", type=click.Choice(list(WITHOUT)), multiple=True, default=list(WITHOUT))
def main(folder: Path, witnesses: tuple[str, ...]) -> None:
    """FOLDER has labels.csv, with the columns file, faces and view."""
    cv2.setNumThreads(1)
    rows = list(csv.DictReader((folder / "labels.csv").read_text().splitlines()))
    for proposer in witnesses:
        tallies: dict[str, Counter[str]] = defaultdict(Counter)
        calibration = Calibration()
        with ExitStack() as switches:
            for module, name, silent in WITHOUT[proposer]:
                switches.enter_context(patch.object(module, name, silent))
            for row in rows:
                reading, faces = read(load_picture(folder / row["file"])), sorted(map(int, row["faces"].split()))
                right, sure = reading.faces == faces, reading.sure
                for group in ("all", row["view"] if faces else "no dice"):
                    tallies[group].update(photos=1, right=right, right_and_sure=right and sure)
                    tallies[group].update(wrong_and_sure=sure and not right)
                # Labels have no places, so the likeliest dice claim the labelled faces first.
                for chance, value in sorted(
                    ((d.presence * max(d.chances), d.value) for d in reading.dice), reverse=True
                ):
                    calibration.add("a die of that value", chance, value in faces)
                    if value in faces:
                        faces.remove(value)
        for group, tally in tallies.items():
            print(f"without {proposer}, {group}: {dict(tally)}")
        if proposer == "nothing":
            print(calibration)


if __name__ == "__main__":
    main()
