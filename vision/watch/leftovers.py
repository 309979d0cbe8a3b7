"""Notices a die-sized thing that has come into the tray and that the reader passed over."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from vision.frame import Image, Point
from vision.reading import Die
from vision.watch.cover import in_shade, without_dice
from vision.watch.thumbs import disc, grey, log_levels, window

_APART = 1.15  # die widths; anything nearer to a die's centre is its side or its shadow
_THINNEST = 0.6  # die widths
_LARGEST = 5.0  # die faces
_MIDDLE = 0.9  # die widths
_FACE_PX, _PIP_PX = 15, 5
_PIP = 0.3  # log brightness by which a pip stands out; the grain of felt does less


def leftovers(
    picture: Image, view: Image, floor: Image, open_tray: Image, dice: Sequence[Die], die_size: float
) -> list[Point]:
    """Where each such thing is, in the picture's pixels."""
    scale = view.shape[1] / picture.shape[1]
    changed = without_dice((open_tray > in_shade(view, floor)).view(np.uint8), dice, scale)
    changed = cv2.morphologyEx(changed, cv2.MORPH_OPEN, disc(max(3, _THINNEST * die_size * scale)))
    _, _, stats, centres = cv2.connectedComponentsWithStats(changed)
    found = []
    for area, centre in zip(stats[1:, cv2.CC_STAT_AREA], centres[1:], strict=True):
        x, y = ((float(n) + 0.5) / scale for n in centre)
        if area > _LARGEST * (die_size * scale) ** 2:
            continue
        place = window(x * scale, y * scale, die_size * scale * 1.6)
        came = np.std(view[place], axis=(0, 1)).sum() > np.std(floor[place], axis=(0, 1)).sum()
        apart = all(math.hypot(die.x - x, die.y - y) > _APART * die.size for die in dice)
        if came and apart and _has_spot(picture[window(x, y, die_size * _MIDDLE)]):
            found.append((x, y))
    return found


def _has_spot(face: Image) -> bool:
    """Whether something in it is lighter or darker than all that surrounds it, as a pip is and an edge is not."""
    levels = log_levels(cv2.resize(grey(face), (_FACE_PX, _FACE_PX), interpolation=cv2.INTER_AREA))
    inner = (slice(_PIP_PX // 2, -(_PIP_PX // 2)),) * 2
    square = np.ones((_PIP_PX, _PIP_PX), np.uint8)
    return any(
        cv2.morphologyEx(levels, hat, square)[inner].max() > _PIP for hat in (cv2.MORPH_TOPHAT, cv2.MORPH_BLACKHAT)
    )
