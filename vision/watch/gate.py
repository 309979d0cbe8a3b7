"""The motion gate: tells things that move from light that changes.

Each frame is compared with the last one that showed motion, so a slow creep adds up. Whatever changed smoothly
over an area is taken out first, which leaves lamps, mains flicker and soft shadows unnoticed. So is the slight
change along every edge that a trembling camera makes.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.frame import Image
from vision.watch.thumbs import LEVELS, blobs, edges, log_levels

_SMOOTH_PX = 11  # a change that is even over about a die's width is light
_LEAST_CHANGE = 0.09  # in log brightness; above video compression's shimmer on a die's edge
_NOISE_MARGIN = 7.0  # times the median noise, which single pixels of a still picture hardly reach
_NOISE_LEARNING = 0.4
_NOISE_EVERY_S = 0.25
_TREMBLE = 0.45  # of an edge's contrast: what a shift of about half a pixel changes
_LEAST_PIXELS = 5
_FLIPS_OF_A_LAMP = 3  # on, off, on: a die never comes and goes in one place that often
_LAMP_PERIOD_S = 2.0
_LAMP_MEMORY_S = 120.0
_ONE_WAY = 0.9  # share of a spot's change that has one sign when a lamp switches; a moving thing has two edges
_LARGEST_LAMP = 0.03  # of the picture


@dataclass(frozen=True, eq=False)
class Motion:
    mask: Image | None
    """Where something moved, or None if nothing did."""
    repeated: bool = False
    """The very same picture as the last, which says nothing of whether the dice have stopped."""
    crept: bool = False
    """The change has built up too slowly to be seen from one frame to the next, as when the camera drifts."""


@dataclass
class _Spot:
    """A small place that got brighter or darker all at once, and may be a blinking lamp."""

    box: tuple[slice, slice]
    brighter: bool
    t: float
    flips: int = 1

    def holds(self, x: float, y: float) -> bool:
        rows, columns = self.box
        return bool(rows.start <= y < rows.stop and columns.start <= x < columns.stop)

    @property
    def is_lamp(self) -> bool:
        return self.flips >= _FLIPS_OF_A_LAMP


class MotionGate:
    def __init__(self, first: Image) -> None:
        self.watched: Image = np.full_like(first, 255)
        """Motion counts only where this is 255."""
        self._previous = first
        self._anchor = log_levels(first)
        self._moving = False
        self._noise = 0.0
        self._thresholds: Image | None = None
        self._noise_at = 0.0
        self._spots: list[_Spot] = []

    def see(self, t: float, grey: Image) -> Motion:
        if cv2.norm(grey, self._previous, cv2.NORM_INF) == 0:
            return Motion(None, repeated=True)
        before, self._previous = self._previous, grey
        levels = log_levels(grey)
        change = cv2.subtract(levels, self._anchor)
        if self._thresholds is None or t - self._noise_at >= _NOISE_EVERY_S:
            self._thresholds, self._noise_at = self._follow_noise(_sharp(change), grey), t
        thresholds = cv2.LUT(grey, self._thresholds)
        mask, follows_motion, self._moving = self._moved(change, thresholds, levels), self._moving, False
        if mask is None:
            return Motion(None)
        crept = not follows_motion and self._moved(cv2.subtract(levels, log_levels(before)), thresholds, levels) is None
        self._anchor, self._moving = levels, True
        self._keep_moving_things(t, mask, change)
        return Motion(mask if cv2.countNonZero(mask) else None, crept=crept)

    def _moved(self, change: Image, thresholds: Image, levels: Image) -> Image | None:
        excess = cv2.subtract(_sharp(change), thresholds)
        if cv2.countNonZero(self._where(excess > 0)) < _LEAST_PIXELS:
            return None
        mask = self._where(excess > _TREMBLE * cv2.min(edges(levels), edges(self._anchor)))
        return mask if cv2.countNonZero(mask) >= _LEAST_PIXELS else None

    def _where(self, found: Image) -> Image:
        return cv2.bitwise_and(found.view(np.uint8), self.watched)

    def _follow_noise(self, sharp: Image, grey: Image) -> Image:
        """The change that counts, for each grey level. It follows the camera's noise, which weighs most in the dark."""
        noise = float(np.median(sharp[::7, ::7] * LEVELS[grey[::7, ::7]]))
        self._noise += (noise - self._noise) * (1 if self._thresholds is None else _NOISE_LEARNING)
        thresholds: Image = np.maximum(np.float32(_LEAST_CHANGE), _NOISE_MARGIN * self._noise / LEVELS)
        return thresholds

    def _keep_moving_things(self, t: float, mask: Image, change: Image) -> None:
        """Wipes specks and blinking lamps from the mask."""
        self._spots = [s for s in self._spots if t - s.t < (_LAMP_MEMORY_S if s.is_lamp else _LAMP_PERIOD_S)]
        for blob in blobs(cv2.dilate(mask, np.ones((5, 5), np.uint8))):
            box, is_small = blob.box, mask[blob.box].size <= _LARGEST_LAMP * mask.size
            if is_small and (cv2.countNonZero(mask[box]) < _LEAST_PIXELS or self._blinked(t, box, change[box])):
                mask[box] = 0

    def _blinked(self, t: float, box: tuple[slice, slice], change: Image) -> bool:
        strong = change[np.abs(change) > _LEAST_CHANGE]
        total = float(strong.sum())
        if abs(total) <= _ONE_WAY * float(np.abs(strong).sum()):
            return False
        rows, columns = box
        x, y = (columns.start + columns.stop) / 2, (rows.start + rows.stop) / 2
        spot = next((spot for spot in self._spots if spot.holds(x, y)), None)
        if spot is None:
            self._spots.append(_Spot(box, total > 0, t))
            return False
        spot.flips += spot.brighter != (total > 0)
        spot.brighter, spot.t = total > 0, t
        return spot.is_lamp


def _sharp(change: Image) -> Image:
    return cv2.absdiff(change, cv2.blur(change, (_SMOOTH_PX, _SMOOTH_PX)))
