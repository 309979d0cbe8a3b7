"""`cargotray read`: the dice in picture files."""

import json
import re
import sys
import time
from pathlib import Path

import click
import cv2
from tqdm import tqdm

from vision import reader
from vision.frame import Image
from vision.pictures import PictureError, load_picture
from vision.reading import Reading
from vision.views import annotate

PROGRESS_AFTER_S = 1.0


@click.command()
@click.argument("images", nargs=-1, required=True, metavar="IMAGE...")
@click.option("--json", "as_json", is_flag=True, help="Write one line of JSON for each picture.")
@click.option(
    "--annotate",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Save a copy of each picture here, marked with what was seen and what was doubted.",
)
def read(images: tuple[str, ...], as_json: bool, folder: Path | None) -> None:
    """Read the dice in pictures.

    A file that cannot be read is named on standard error; the rest are still read, and the exit status is 1.
    """
    if folder:
        _make(folder)
    failed = False
    for name in tqdm(images, unit="picture", delay=PROGRESS_AFTER_S, leave=False, disable=None):
        try:
            picture = load_picture(Path(name))
            started = time.perf_counter()
            reading = reader.read(picture)
            ms = (time.perf_counter() - started) * 1000
            _say(_json_line(name, reading, ms) if as_json else f"{_shown(name)}: {_in_words(reading)}")
            if folder:
                _save(annotate(picture, reading), folder, Path(name).stem)
        except PictureError as error:
            _say(f"cargotray: {_shown(name)}: {error}", is_error=True)
            failed = True
        except (MemoryError, cv2.error) as error:
            if isinstance(error, cv2.error) and not re.search("memory|alloc", str(error)):
                raise
            _say(f"cargotray: {_shown(name)}: there is not enough memory for so large a picture", is_error=True)
            failed = True
    if failed:
        raise click.exceptions.Exit(1)


def _json_line(name: str, reading: Reading, ms: float) -> str:
    dice = [
        {
            **_place(die.x, die.y, die.size),
            "value": die.value,
            "confidence": round(die.confidence, 3),
            "doubt": die.doubt,
            "chances": [round(chance, 4) for chance in die.chances],
            **{name: round(getattr(die, name), 4) for name in ("presence", "flat", "whole", "symbol")},
        }
        for die in reading.dice
    ]
    doubts = [{"reason": doubt.reason, **_place(doubt.x, doubt.y, doubt.size)} for doubt in reading.doubts]
    return json.dumps({"file": name, "dice": dice, "sure": reading.sure, "doubts": doubts, "ms": round(ms, 1)})


def _place(x: float, y: float, size: float) -> dict[str, float]:
    return {"x": round(x, 1), "y": round(y, 1), "size": round(size, 1)}


def _in_words(reading: Reading) -> str:
    faces = " ".join(map(str, reading.faces)) or "no dice"
    doubts = "; ".join(f"{doubt.reason.replace('_', ' ')} at {doubt.x:.0f},{doubt.y:.0f}" for doubt in reading.doubts)
    return f"{faces} (not sure: {doubts})" if doubts else faces


def _shown(name: str) -> str:
    """A file's name on one line, with control characters and undecodable bytes escaped."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in name)


def _say(line: str, *, is_error: bool = False) -> None:
    with tqdm.external_write_mode(file=sys.stderr):
        click.echo(line, err=is_error)


def _make(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise click.ClickException(f"cannot make the folder {_shown(str(folder))}: {error.strerror}") from error


def _save(picture: Image, folder: Path, stem: str) -> None:
    """Never replaces a file: it may be the original, or the copy of a namesake from another folder."""
    path, copy = folder / f"{stem}.jpg", 1
    try:
        while path.exists():
            copy += 1
            path = folder / f"{stem}-{copy}.jpg"
        path.write_bytes(cv2.imencode(".jpg", picture)[1].tobytes())
    except OSError as error:
        raise PictureError(f"cannot save its marked copy in {_shown(str(folder))}: {error.strerror}") from error
