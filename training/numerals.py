"""Digits and a few letters as pen strokes."""

import math

import cv2
import numpy as np

from vision.frame import Image

# One stroke for each digit and then letter, as x,y pairs on a grid 0 to 4 wide and 0 to 8 tall.
_STROKES = (
    "20 01 04 07 28 47 44 41 20",
    "02 20 28",
    "01 10 30 41 43 08 48",
    "01 10 30 41 43 24 45 47 38 18 07",
    "38 30 05 45",
    "40 00 04 33 45 47 38 18 07",
    "41 30 10 02 07 18 38 47 45 34 14 05",
    "00 40 18",
    "24 03 01 20 41 43 05 07 28 47 45 24",
    "07 18 38 46 41 30 10 01 03 14 34 43",
    "08 20 48 35 15",
    "00 08 04 44 40 48",
    "40 00 04 34 04 08 48",
    "08 00 30 42 34 04 48",
    "08 00 48 40",
    "00 40 20 28",
    "08 00 25 40 48",
)
GLYPHS = len(_STROKES)
_SUBPIXEL_BITS = 4


def draw_numeral(ink: Image, digit: int, centre: Image, height: float, angle: float, shade: int, weight: float) -> None:
    """Draws on an 8-bit grey picture; `weight` is the stroke's width as a share of the height."""
    points = (np.array([[int(x), int(y)] for x, y in map(tuple, _STROKES[digit].split())]) - (2, 4)) * height / 8
    cos, sin = math.cos(angle), math.sin(angle)
    placed = (points @ np.array([[cos, sin], [-sin, cos]]) + centre) * 2**_SUBPIXEL_BITS
    thickness = max(1, round(height * weight))
    cv2.polylines(ink, [placed.astype(np.int32)], False, (shade,), thickness, cv2.LINE_AA, _SUBPIXEL_BITS)
