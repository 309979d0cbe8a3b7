"""Notices a die-sized thing that has come into the tray and that the reader passed over."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.frame import Image
from vision.reading import Die
from vision.watch.cover import differs
from vision.watch.thumbs import disc, grey, log_levels, window

_BODY = 0.9  # die widths from a die's centre that its corners and side faces reach
_THINNEST = 0.6  # die widths
_LARGEST = 5.0  # die faces
_PIPS = 0.15  # spread of log brightness on a face with a single pip; felt and shadows have less


def leftovers(
    picture: Image, view: Image, floor: Image, open_tray: Image, dice: Sequence[Die], die_size: float
) -> list[tuple[float, float, float]]:
    """The x, y and size, in the picture's pixels, of each such thing."""
    scale = view.shape[1] / picture.shape[1]
    changed: Image = differs(view, floor) & open_tray
    for die in dice:
        cv2.circle(changed, (round(die.x * scale), round(die.y * scale)), round(die.size * scale * _BODY), (0,), -1)
    changed = cv2.morphologyEx(changed, cv2.MORPH_OPEN, disc(max(3, _THINNEST * die_size * scale)))
    _, _, stats, centres = cv2.connectedComponentsWithStats(changed)
    found = []
    for area, centre in zip(stats[1:, cv2.CC_STAT_AREA], centres[1:], strict=True):
        x, y = ((float(n) + 0.5) / scale for n in centre)
        if area > _LARGEST * (die_size * scale) ** 2:
            continue
        face = cv2.blur(grey(picture[window(x, y, die_size * 0.7)]), (3, 3))
        place = window(x * scale, y * scale, die_size * scale * 1.6)
        came = np.std(view[place], axis=(0, 1)).sum() > np.std(floor[place], axis=(0, 1)).sum()
        if came and float(np.std(log_levels(face))) > _PIPS:
            found.append((x, y, die_size))
    return found
