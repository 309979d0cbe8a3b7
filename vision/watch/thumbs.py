"""Small copies of frames, which are all that the watcher looks at until the dice stop."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from vision.frame import Image, Outline

THUMB_PIXELS = 80_000  # leaves a die about 10 to 25 px wide: enough to tell one face from another
DARK_OFFSET = 16  # grey levels; keeps the noise in dark places from looking like a large change
LEVELS = np.arange(256, dtype=np.float32) + DARK_OFFSET
_LOG = np.log(LEVELS)


def halve(image: Image) -> Image:
    height, width = image.shape[0] // 2, image.shape[1] // 2
    return cv2.resize(image[: height * 2, : width * 2], (width, height), interpolation=cv2.INTER_AREA)


def shrink(image: Image) -> Image:
    """Halves until it is thumbnail-sized; exact halving is several times faster than any other ratio."""
    while image.shape[0] * image.shape[1] > THUMB_PIXELS:
        image = halve(image)
    return image


def grey(picture: Image) -> Image:
    return cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)


def log_levels(image: Image) -> Image:
    """Brightness on a scale where a change of light adds the same to bright and dark things."""
    return cv2.LUT(image, _LOG)


def edges(levels: Image) -> Image:
    """The contrast within each 3 px, in each colour."""
    return cv2.morphologyEx(levels, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))


def tray_mask(outline: Outline | None, shape: tuple[int, ...], picture_width: int) -> Image:
    """255 inside the tray and 0 outside, for an image of `shape`. With no outline, all is tray."""
    if outline is None:
        return np.full(shape[:2], 255, np.uint8)
    mask = np.zeros(shape[:2], np.uint8)
    corners = np.rint(np.array(outline) * shape[1] / picture_width).astype(np.int32)
    cv2.fillPoly(mask, [corners], (255,))
    return mask


def disc(diameter: float) -> Image:
    return _disc(max(1, round((diameter - 1) / 2) * 2 + 1))


@cache
def _disc(side: int) -> Image:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side))


def likeness(patches: Image, model: Image) -> Image:
    """The correlation of each of a stack of grey patches with `model`: 1 for the same thing under any light."""
    rows = patches.reshape(len(patches), -1).astype(np.float32)
    rows -= rows.mean(axis=1, keepdims=True)
    wanted = model.ravel().astype(np.float32)
    wanted -= wanted.mean()
    scores: Image = (rows * wanted).sum(axis=1) / (np.linalg.norm(rows, axis=1) * np.linalg.norm(wanted) + 1e-3)
    return scores


def window(x: float, y: float, side: float) -> tuple[slice, slice]:
    """The rows and columns of a square about a point, cut off at the picture's edge."""
    half = max(side, 2) / 2
    return slice(max(0, round(y - half)), max(1, round(y + half))), slice(
        max(0, round(x - half)), max(1, round(x + half))
    )


class Blob(NamedTuple):
    """One connected part of a mask."""

    contour: Image
    box: tuple[slice, slice]
    area: int
    at_edge: bool


def blobs(mask: Image) -> list[Blob]:
    """By their contours, which is several times quicker than labelling every pixel."""
    contours, family = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    found = []
    for contour in (each for number, each in enumerate(contours) if family[0, number, 3] < 0):
        x, y, width, height = cv2.boundingRect(contour)
        box, inside = (slice(y, y + height), slice(x, x + width)), np.zeros((height, width), np.uint8)
        cv2.drawContours(inside, [contour], 0, (255,), -1, offset=(-x, -y))
        at_edge = x == 0 or y == 0 or x + width == mask.shape[1] or y + height == mask.shape[0]
        found.append(Blob(contour, box, cv2.countNonZero(inside & mask[box]), at_edge))
    return found


def only(mask: Image, kept: Iterable[Blob]) -> Image:
    return cv2.bitwise_and(filled(mask, kept), mask)


def filled(mask: Image, kept: Iterable[Blob]) -> Image:
    """255 within these parts of a mask, their holes too."""
    inside = np.zeros_like(mask)
    for blob in kept:
        cv2.drawContours(inside, [blob.contour], 0, (255,), -1)
    return inside
