"""The motion gate: says which parts of a frame need a new look.

Each place is compared with how it was when it last had one, so a slow creep adds up. Whatever is smooth over an area
is taken out first, which leaves lamps, mains flicker and soft shadows unnoticed. So is the slight change along every
edge that a trembling camera makes.
"""

import cv2
import numpy as np

from vision.frame import Frame, Image, Outline

_THUMB_PIXELS = 80_000  # leaves a die about 10 to 25 px wide: enough to tell one face from another
_LEVELS = np.arange(256, dtype=np.float32) + 16  # the offset keeps noise in dark places from looking like change
_LOG = np.log(_LEVELS)  # on this scale, a change of light adds the same to bright and dark things
_SMOOTH_PX = 11  # a change that is even over about a die's width is light
_LEAST_CHANGE = 0.09  # in log brightness; above video compression's shimmer on a die's edge
_NOISE_MARGIN = 7.0  # times the median noise, which single pixels of a still picture hardly reach
_NOISE_LEARNING = 0.4
_NOISE_EVERY_S = 0.25
_TREMBLE = 0.45  # of an edge's contrast: what a shift of about half a pixel changes
_LEAST_PIXELS = 5
_SQUARE = np.ones((3, 3), np.uint8)


def thumbnail(frame: Frame) -> Image:
    """The frame, grey and halved until it is small. Exact halving is several times faster than any other ratio."""
    image = cv2.cvtColor(frame.picture, cv2.COLOR_BGR2GRAY) if frame.small is None else frame.small
    while image.shape[0] * image.shape[1] > _THUMB_PIXELS:
        height, width = image.shape[0] // 2, image.shape[1] // 2
        image = cv2.resize(image[: height * 2, : width * 2], (width, height), interpolation=cv2.INTER_AREA)
    return image


class MotionGate:
    def __init__(self, first: Image) -> None:
        self._watched: Image = np.full_like(first, 255)
        self._anchor = self._previous = _detail(first)
        self._anchor_edges, self._noise = _edges(self._anchor), 0.0
        self._thresholds: Image | None = None
        self._noise_at = 0.0

    def watch(self, outline: Outline | None, picture_width: int) -> None:
        """Motion will count only inside the outline."""
        self._watched[:] = 0 if outline else 255
        if outline:
            corners = np.rint(np.array(outline) * self._watched.shape[1] / picture_width).astype(np.int32)
            cv2.fillPoly(self._watched, [corners], (255,))

    def see(self, t: float, grey: Image) -> Image | None:
        """A mask of what has changed, or None if nothing has."""
        before, detail = self._previous, _detail(grey)
        self._previous = detail
        if self._thresholds is None or t - self._noise_at >= _NOISE_EVERY_S:
            self._thresholds, self._noise_at = self._follow_noise(detail[::7, ::7] - before[::7, ::7], grey), t
        excess = cv2.subtract(cv2.absdiff(detail, self._anchor), cv2.LUT(grey, self._thresholds))
        if cv2.countNonZero(self._where(excess > 0)) < _LEAST_PIXELS:
            return None
        mask = self._where(excess > _TREMBLE * cv2.min(_edges(detail), self._anchor_edges))
        if cv2.countNonZero(mask) < _LEAST_PIXELS:
            return None
        around = cv2.dilate(mask, np.ones((_SMOOTH_PX, _SMOOTH_PX), np.uint8))
        self._anchor = cv2.copyTo(detail, around, self._anchor)
        self._anchor_edges = _edges(self._anchor)
        return mask

    def _where(self, found: Image) -> Image:
        return cv2.bitwise_and(found.view(np.uint8), self._watched)

    def _follow_noise(self, change: Image, grey: Image) -> Image:
        """The change that counts, for each grey level. It follows the camera's noise, which weighs most in the dark."""
        noise = float(np.median(np.abs(change) * _LEVELS[grey[::7, ::7]]))
        self._noise += (noise - self._noise) * (1 if self._thresholds is None else _NOISE_LEARNING)
        thresholds: Image = np.maximum(np.float32(_LEAST_CHANGE), _NOISE_MARGIN * self._noise / _LEVELS)
        return thresholds


def _detail(grey: Image) -> Image:
    levels = cv2.LUT(grey, _LOG)
    return cv2.subtract(levels, cv2.blur(levels, (_SMOOTH_PX, _SMOOTH_PX)))


def _edges(detail: Image) -> Image:
    return cv2.morphologyEx(detail, cv2.MORPH_GRADIENT, _SQUARE)
