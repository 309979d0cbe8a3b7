"""The pictures and shapes that every stage passes on."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import cv2
from numpy.typing import NDArray

Image: TypeAlias = NDArray[Any]
"""An OpenCV array. A *picture* is 8-bit BGR; other kinds say what they hold."""

Point: TypeAlias = tuple[float, float]

Outline: TypeAlias = tuple[Point, ...]
"""The corners of the tray's inner rim, in order, in a picture's pixels."""


@dataclass(frozen=True, eq=False)
class Frame:
    """One moment of film. Nobody writes to its arrays once it is made."""

    t: float
    """Seconds on the camera's own clock, which never runs backwards."""
    picture: Image
    small: Image | None = None
    """The same view, grey and shrunk, from a camera that makes one at no cost."""
    may_repeat: bool = False
    """Compression has taken out the noise, so a still tray gives the very same picture as a frozen camera would."""


def resized(picture: Image, width: int, height: int) -> Image:
    """Halves while it can, which OpenCV does several times faster than any other averaging, then interpolates."""
    while picture.shape[1] >= width * 2 and picture.shape[0] >= height * 2:
        picture = cv2.resize(picture, (picture.shape[1] // 2, picture.shape[0] // 2))
    return picture if picture.shape[:2] == (height, width) else cv2.resize(picture, (width, height))
