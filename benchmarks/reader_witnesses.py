"""Scores the reader on labelled photos, with and without the pip counter."""

import csv
from collections import Counter, defaultdict
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import patch

import click
import cv2

from benchmarks.reader_calibration import Calibration
from vision.pictures import load_picture
from vision.reader import evidence, read


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(folder: Path) -> None:
    """FOLDER has labels.csv, with the columns file, faces and view."""
    cv2.setNumThreads(1)
    rows = list(csv.DictReader((folder / "labels.csv").read_text().splitlines()))
    for left_out in ("nothing", "counter"):
        tallies: dict[str, Counter[str]] = defaultdict(Counter)
        calibration = Calibration()
        with patch.object(evidence, "count_pips", lambda *_: ()) if left_out == "counter" else nullcontext():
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
            print(f"without {left_out}, {group}: {dict(tally)}")
        if left_out == "nothing":
            print(calibration)


if __name__ == "__main__":
    main()
