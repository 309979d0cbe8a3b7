"""Whether a picture is fit to read dice from. It speaks only on plain evidence: bare felt is not a blurred picture."""

import cv2
import numpy as np

from vision.frame import Image, Outline, resized

TOO_DARK = "It is too dark to read the dice. Put a light on, and check that nothing covers the camera."
BLURRED = "The picture is blurred. Wipe the camera's lens, and check its focus."

_WORKING_SIDE = 480
_DARKEST = 30
"""Grey levels that the brightest things, in the tray or round it, must reach."""
_DIE_AT_MOST = 61
"""Working pixels. Only things narrower than this are judged, since a broad shadow is soft in any picture."""
_LEAST_CONTRAST = 36
_LEAST_PIXELS = 150
_EDGE_WINDOW = 15
_WIDEST_EDGE = 4.0
"""Working pixels from dark to light, about the width of a pip: blurred more than that, pips run together."""


def picture_fault(picture: Image, outline: Outline | None = None) -> str | None:
    """A sentence for the players if the picture is too dark or blurred."""
    small = _shrunk(picture)
    tray = _tray_mask(outline, small.shape, small.shape[1] / picture.shape[1])
    if _is_dark(small, tray):
        return TOO_DARK
    return BLURRED if _edge_width(cv2.cvtColor(small, cv2.COLOR_BGR2GRAY), tray) > _WIDEST_EDGE else None


def blur(picture: Image) -> float:
    """The width of the sharpest edges, for comparing two pictures of one scene. It is 0 if there are none."""
    grey = cv2.cvtColor(_shrunk(picture), cv2.COLOR_BGR2GRAY)
    return _edge_width(grey, np.ones(grey.shape, bool))


def _shrunk(picture: Image) -> Image:
    scale = min(1, _WORKING_SIDE / max(picture.shape[:2]))
    return resized(picture, *(max(1, round(side * scale)) for side in picture.shape[1::-1]))


def _tray_mask(outline: Outline | None, shape: tuple[int, ...], scale: float) -> Image:
    """The tray, with the edge of its rim."""
    if not outline:
        return np.ones(shape[:2], bool)
    mask, corners = np.zeros(shape[:2], np.uint8), np.rint(np.array(outline) * scale).astype(np.int32)
    cv2.fillPoly(mask, [corners], (1,))
    cv2.polylines(mask, [corners], True, (1,), _EDGE_WINDOW)
    return mask.view(bool)


def _is_dark(small: Image, tray: Image) -> bool:
    """A black tray in a lit room is not dark, nor are lit dice; a panel's LEDs alone do not make a room light."""
    blue, green, red = cv2.split(cv2.blur(small, (3, 3)))
    lit = np.maximum(np.maximum(blue, green), red) >= _DARKEST
    return bool(lit.mean() < 0.1 and np.count_nonzero(lit & tray) < _LEAST_PIXELS)


def _edge_width(grey: Image, tray: Image) -> float:
    """Of the sharpest edges of die-sized things in the tray: their contrast over their slope. 0 if there are none."""
    window = np.ones((_EDGE_WINDOW, _EDGE_WINDOW), np.uint8)
    standing_out = cv2.absdiff(grey, cv2.blur(grey, (_DIE_AT_MOST, _DIE_AT_MOST))) >= _LEAST_CONTRAST * 0.6
    contrast = cv2.morphologyEx(cv2.blur(grey, (2, 2)), cv2.MORPH_GRADIENT, window)
    judged = standing_out & tray & (contrast >= _LEAST_CONTRAST)
    if np.count_nonzero(judged) < _LEAST_PIXELS:
        return 0.0
    slope = cv2.magnitude(
        cv2.Sobel(grey, cv2.CV_32F, 1, 0, scale=1 / 8), cv2.Sobel(grey, cv2.CV_32F, 0, 1, scale=1 / 8)
    )
    return float(np.percentile(contrast[judged] / (cv2.dilate(slope, window)[judged] + 0.01), 10))
