"""The part of a picture that is worth searching: inside the tray, and changed since the last reading."""

from collections.abc import Sequence
from typing import Protocol

import cv2
import numpy as np

from vision.frame import Image, Outline

TRAY_MARGIN = 0.6  # sides; a die may overhang the outline
CHANGE_MARGIN = 1.5  # sides; only a corner of a die may have changed, and the finder needs its surroundings
LEAST_CHANGE_MARGIN = 0.9  # of the largest size that is sought, whose face at least must be in view


class Place(Protocol):
    @property
    def x(self) -> float: ...
    @property
    def y(self) -> float: ...
    @property
    def size(self) -> float: ...


class SearchArea:
    def __init__(self, picture: Image, outline: Outline | None, changed: Image | None) -> None:
        self._picture, self._extent = picture, np.array(picture.shape[1::-1])
        self._outline = np.array(outline, np.float32) if outline else None
        self._changed = None if changed is None else (changed != 0).astype(np.uint8)
        corners = np.clip(np.array(outline or [(0, 0), self._extent]), 0, self._extent)
        self.tray_box = corners.min(axis=0), corners.max(axis=0)

    def to_search(self, sizes: Sequence[float]) -> tuple[int, int, Image]:
        """The left, top and pixels of the box that holds every die of those sizes that may be new."""
        low, high = self.tray_box[0] - min(sizes) * TRAY_MARGIN, self.tray_box[1] + min(sizes) * TRAY_MARGIN
        if self._changed is not None:
            scale = self._extent / self._changed.shape[::-1]
            left, top, width, height = cv2.boundingRect(self._changed)
            margin = max(min(sizes) * CHANGE_MARGIN, max(sizes) * LEAST_CHANGE_MARGIN) if width else 0
            low = np.maximum(low, scale * (left, top) - margin)
            high = np.minimum(high, scale * (left + width, top + height) + margin)
        left, top, right, bottom = np.maximum([*low, *high], 0).astype(int).tolist()
        return left, top, self._picture[top:bottom, left:right]

    def holds(self, place: Place, slack: float = 0.0) -> bool:
        """Whether a place's centre is in the picture and the tray, or within `slack` pixels of that."""
        if min(place.x, place.y, self._picture.shape[1] - place.x, self._picture.shape[0] - place.y) < -slack:
            return False
        return self._outline is None or cv2.pointPolygonTest(self._outline, (place.x, place.y), True) >= -slack

    def has_changed(self, place: Place) -> bool:
        return self._changed is None or bool(around(place, 0.7, self._changed, self._picture).any())


def around(place: Place, sides: float, mask: Image, picture: Image) -> Image:
    """The part of a mask within that many sides of a place in the picture, which may be larger than the mask."""
    across, down, reach = mask.shape[1] / picture.shape[1], mask.shape[0] / picture.shape[0], place.size * sides
    rows = slice(max(int((place.y - reach) * down), 0), max(int((place.y + reach) * down + 1), 0))
    return mask[rows, max(int((place.x - reach) * across), 0) : max(int((place.x + reach) * across + 1), 0)]
