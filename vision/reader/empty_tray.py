"""Tells the floor's own marks from dice."""

import cv2

from vision.frame import Image
from vision.reader.area import Place
from vision.reader.inspector import square_crop

PIXELS = 20  # across a die's side
NUDGE = 2  # of those pixels, by which the tray may have shifted
SAME_MARKS = 0.85  # correlation


def floor_likeness(picture: Image, floor: Image | None, place: Place) -> float:
    """How like the empty tray a place looks, as a correlation, which ignores the strength of the light."""
    if floor is None:
        return 0.0
    now, empty = _detail(picture, place, PIXELS), _detail(floor, place, PIXELS + 2 * NUDGE)
    if cv2.meanStdDev(now)[1][0, 0] <= 1:
        return 0.0
    return float(cv2.matchTemplate(empty, now, cv2.TM_CCOEFF_NORMED).max())


def _detail(picture: Image, place: Place, pixels: int) -> Image:
    return cv2.cvtColor(square_crop(picture, place.x, place.y, place.size / PIXELS, pixels), cv2.COLOR_BGR2GRAY)
