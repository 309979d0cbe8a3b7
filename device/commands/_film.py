"""What `watch` and `replay` share: a video's frames with a progress bar, and the tray's outline."""

import math
from collections.abc import Iterator
from contextlib import closing

import click
import cv2
import numpy as np
from tqdm import tqdm

from device.cameras.video import VideoFile
from vision.frame import Frame, Outline

_QUIET_S = 2.0  # a short film is over before a progress bar could be read
_SMALLEST_TRAY_PX = 1000
_FARTHEST_PX = 100_000


def frames_of(video: str) -> Iterator[Frame]:
    cv2.setNumThreads(1)  # on thumbnails, more threads add a quarter to the CPU time and finish no sooner
    with closing(VideoFile(video)) as film:
        total = film.frame_count or None
        yield from tqdm(film.frames(), total=total, unit=" frames", delay=_QUIET_S, leave=False, disable=None)


def numbers(_context: click.Context, _option: click.Parameter, text: str | None) -> list[float]:
    try:
        values = [float(word) for word in (text or "").split(",") if word.strip()]
    except ValueError:
        values = [math.nan]
    if not all(map(math.isfinite, values)):
        raise click.BadParameter(f"{text!r} is not a list of numbers with commas between.")
    return values


def _outline(context: click.Context, option: click.Parameter, text: str | None) -> Outline | None:
    if text is None:
        return None
    values = numbers(context, option, text)
    if len(values) < 6 or len(values) % 2 or max(map(abs, values)) > _FARTHEST_PX:
        raise click.BadParameter("give x,y in pixels for each of three or more corners.")
    corners = tuple(zip(values[::2], values[1::2], strict=True))
    if cv2.contourArea(np.array(corners, np.float32)) < _SMALLEST_TRAY_PX:
        raise click.BadParameter("those corners enclose next to nothing. Give them in pixels, in order round the rim.")
    return corners


tray_option = click.option(
    "--tray", metavar="X,Y,...", callback=_outline, help="The corners of the tray in pixels. Dice outside are ignored."
)
