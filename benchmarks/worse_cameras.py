"""Follows films as a worse camera would have seen them: `python -m benchmarks.worse_cameras FOLDER`."""

import math
import random
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

import click
import cv2
import numpy as np

from benchmarks._films import observations, outline_of, start_of, truth_of
from device.cameras.video import VideoFile
from device.commands._playback import play_film
from vision.frame import Frame
from vision.watch.detection import Observation

WIDTH, HEIGHT = 640, 480
_SWAYS = ((0.2, 0.01), (0.7, 0.004), (2, 0.0012), (6, 0.0003))  # times a second, and shares of the picture's height
_LIGHT, _NOISE, _JPEG_QUALITY, _NOISE_MARGIN = 0.45, 5, 50, 40


def drifting(frames: Iterator[Frame], seed: str) -> Iterator[Frame]:
    """On a springy arm, the picture never stops shifting, turning and swelling."""
    rng = random.Random(seed)
    axes = [[(rng.uniform(0.7, 1.3) * hz * math.tau, rng.uniform(0, 7), far) for hz, far in _SWAYS] for _ in range(4)]
    for frame in frames:
        x, y, turn, zoom = (sum(far * math.sin(rate * frame.t + lag) for rate, lag, far in each) for each in axes)
        matrix = cv2.getRotationMatrix2D((WIDTH / 2, HEIGHT / 2), 40 * turn, 1 + zoom / 2)
        matrix[:, 2] += np.array([x, y]) * HEIGHT
        picture = cv2.warpAffine(frame.picture, matrix, (WIDTH, HEIGHT), borderMode=cv2.BORDER_REPLICATE)
        yield replace(frame, picture=picture)


def dark(frames: Iterator[Frame], _: str) -> Iterator[Frame]:
    """Dim, noisy and coarsely compressed, with every third frame lost."""
    rng, shape = random.Random(1), (HEIGHT + _NOISE_MARGIN, WIDTH + _NOISE_MARGIN, 3)
    noises = [np.random.default_rng(n).normal(0, _NOISE, shape).astype(np.int16) for n in range(4)]
    for frame in (frame for n, frame in enumerate(frames) if n % 3 != 2):
        top, left = rng.randrange(_NOISE_MARGIN), rng.randrange(_NOISE_MARGIN)
        noise = rng.choice(noises)[top : top + HEIGHT, left : left + WIDTH]
        noisy = cv2.add(cv2.convertScaleAbs(frame.picture, alpha=_LIGHT), noise, dtype=cv2.CV_8U)
        picture = cv2.imdecode(cv2.imencode(".jpg", noisy, [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY])[1], 1)
        assert picture is not None
        yield Frame(frame.t, picture)


def slow(frames: Iterator[Frame], _: str) -> Iterator[Frame]:
    """Every third frame."""
    return islice(frames, 1, None, 3)


CAMERAS = {camera.__name__: camera for camera in (drifting, dark, slow)}


def seen_by(camera: str, film: Path) -> list[Observation]:
    scale = WIDTH / next(VideoFile(film).frames()).picture.shape[1]
    small = (
        replace(frame, picture=cv2.resize(frame.picture, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA))
        for frame in VideoFile(film).frames()
    )
    return observations(CAMERAS[camera](small, film.stem), outline_of(truth_of(film), scale))


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--camera", "cameras", multiple=True, default=[*CAMERAS], type=click.Choice([*CAMERAS]))
def main(folder: Path, cameras: tuple[str, ...]) -> None:
    """Counts the films in which every throw has the right player and faces. Each question takes its guess."""
    cv2.setNumThreads(1)
    all_right = True
    for camera in cameras:
        total = Counter[str]()
        for film in sorted(folder.glob("*.mp4")):
            truth = truth_of(film)
            game = play_film(seen_by(camera, film), start_of(truth), truth["stand_at"])
            wanted = [(each["player"], each["faces"]) for each in truth["throws"]]
            right = [(each.player, each.faces) for each in game.throws] == wanted
            total.update(films=1, right=int(right), questions=game.questions)
            click.echo(f"{camera}, {film.stem}: {'right' if right else 'wrong'}")
        click.echo(f"{camera}: {total['right']} of {total['films']} films right, with {total['questions']} questions")
        all_right &= 0 < total["films"] == total["right"]
    sys.exit(not all_right)


if __name__ == "__main__":
    main()
