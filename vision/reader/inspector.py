"""The inspector: a network that looks closely at one place, enlarged to a standard size.

It has two sizes: a small one for the first look, and one with finer crops for what that leaves in doubt. It says
whether a six-sided die is there, what it shows, whether it lies properly, and just where it is.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.frame import Image, resized
from vision.reader.area import Place
from vision.reader.network import Network
from vision.reading import Reason

SPANS = (1.82, 4.57)  # sides across the close crop, which shows the side faces, and the wide one of the surroundings
CROPS = ((40, 32), (56, 48))  # pixels across those two, for the small network and for the large
BORDER = (1 - 1 / SPANS[0]) / 2  # the share of a close crop on each side of the face
WIDE_LEVELS = 2 * np.log2((np.arange(256, dtype=np.float32) + 16) / 96)  # what each grey level is in a wide crop
ALIASING = 1.5  # pixels of the picture to one of a crop, from which small pips would alias
CONTRAST_FLOOR = 6.0  # grey levels
POSES = (None, Reason.COCKED, Reason.STACKED, Reason.HIDDEN)

# The network's outputs.
PRESENCE, VALUE, POSE, SHIFT, GROWTH, RISE = 0, slice(1, 9), slice(9, 13), slice(13, 15), 15, slice(16, 18)
LOGO, NUMERAL = 7, 8  # what a face may show besides 1 to 6 pips
SHIFT_UNIT = 0.2  # of a side; SHIFT, GROWTH and RISE are counted in these, to be near 1

_TURN = 1.1  # radians between views
_LEVELS, _UPRIGHT = np.arange(256.0)[:, None], np.eye(2)
small, large = Network("inspector-small"), Network("inspector-large")


@dataclass(frozen=True, eq=False)
class Prediction:
    """The inspector's opinion of one place."""

    x: float
    y: float
    size: float
    logits: Image
    """For PRESENCE, for each VALUE (1 to 6 pips, LOGO and NUMERAL) and for each POSE. They are not calibrated."""
    rise: Image
    """From the centre of the die's bottom to that of its top, in sides."""


def axes(angle: float, mirrored: bool) -> Image:
    """The directions in the picture of a crop's x and y, as columns."""
    cos, sin, flip = math.cos(angle), math.sin(angle), -1 if mirrored else 1
    return np.array([[cos * flip, -sin], [sin * flip, cos]])


def square_crop(picture: Image, place: Place, side: float, pixels: int, directions: Image = _UPRIGHT) -> Image:
    """A square crop centred on a place, in which the die is `side` pixels across."""
    x, y, step = place.x, place.y, place.size / side
    fine = 1 if step < ALIASING else 2  # sampled finer, and then averaged
    (a, b), (c, d) = (directions * (step / fine)).tolist()
    middle = (pixels * fine - 1) / 2
    matrix = np.array([[a, b, x - (a + b) * middle], [c, d, y - (c + d) * middle]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    crop = cv2.warpAffine(picture, matrix, (pixels * fine,) * 2, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return resized(crop, pixels, pixels)


def crops(picture: Image, place: Place, directions: Image, pixels: tuple[int, int]) -> tuple[Image, Image]:
    """The close crop is scaled so that a dark face is clear. The wide one keeps its brightness, which shows glare."""
    close, wide = (square_crop(picture, place, n / span, n, directions) for span, n in zip(SPANS, pixels, strict=True))
    edge = round(len(close) * BORDER)
    mean, deviation = cv2.meanStdDev(close[edge:-edge, edge:-edge])
    gain = 1 / (math.sqrt(float((deviation * deviation).sum()) / 3) + CONTRAST_FLOOR)
    levels = ((_LEVELS - mean.T) * gain).clip(-4, 4).astype(np.float32)[None]
    return cv2.LUT(close, levels), cv2.LUT(wide, WIDE_LEVELS)


def inspect(picture: Image, place: Place, view: int = 0) -> Prediction:
    """View 0 is the small network's. The large one's are turned, and odd ones are mirrored."""
    directions = axes(view * _TURN, view % 2 == 1)
    output = (large if view else small)(*crops(picture, place, directions, CROPS[view > 0])).ravel().astype(float)
    shift = directions @ output[SHIFT] * SHIFT_UNIT * place.size
    return Prediction(
        x=place.x + float(shift[0]),
        y=place.y + float(shift[1]),
        size=place.size * math.exp(min(max(output[GROWTH] * SHIFT_UNIT, -0.5), 0.5)),
        logits=output[: POSE.stop],
        rise=directions @ output[RISE] * SHIFT_UNIT,
    )


def averaged(predictions: Sequence[Prediction]) -> Prediction:
    """The mean opinion of several crops of one place."""
    fields = zip(*(vars(prediction).values() for prediction in predictions), strict=True)
    return Prediction(*(sum(field[1:], field[0]) / len(field) for field in fields))
