"""Where the tray is in the picture, and whether the camera has moved since.

The floor is the smooth region in the middle of the picture. It is fitted with the simplest of a few shapes, and
each side is then moved out, over any shadow and up the inner wall, to where the lit top of the rim begins.
"""

import math
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np

from vision.frame import Frame, Image, Outline, resized
from vision.shapes import Polygon, fit_shape, move_sides

_WORKING_SIDE = 400
_DARK_OFFSET = 20
"""Grey levels added before taking logarithms, so that noise in dark places is not taken for edges."""
_EDGE_STRENGTHS = (2.5, 3.5, 5.0, 7.0, 10.0)
"""Tried in turn, as multiples of the floor's own roughness."""
_SMOOTHEST_FLOOR = 0.003
_MUCH_LARGER = 1.4
_FLOOR_SHARE = (0.15, 0.92)
"""Of the picture. More than that is a bare table."""
_NARROWEST_FLOOR = 11
"""Working pixels. A gap in the floor's edge that is narrower than this leads nowhere."""
_WIDEST_WALL = 42
_LEAST_RISE = 0.035
"""In log brightness a pixel, from the shaded wall to the top of the rim."""
_MARGIN = 5
"""Working pixels allowed for a wall that cannot be made out."""

SMALL_SHIFT = 0.06
"""Of the picture's longer side: as far as an outline may be moved without anyone checking it."""
_SHIFT_SIDE = 240
_SAME_VIEW = 0.35
"""The correlation that two pictures of one table keep, whatever the light, the dice and a hand do."""
_DETAIL = 0.05
_LEAST_DETAIL = 0.08
"""The share of the picture's border with edges in it, below which there is nothing to go by but the dice."""
_TOO_DARK = 14
_CHECK_VIEW_S = 2.0


def propose_outline(picture: Image) -> Outline | None:
    """The inner rim of the tray in the middle of the picture, or None. A few dice may lie in it."""
    scale = _WORKING_SIDE / max(picture.shape[:2])
    if min(picture.shape[:2]) * scale < 4 * _NARROWEST_FLOOR:
        return None
    small = cv2.medianBlur(cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), 3)
    levels = np.log(small.astype(np.float32) + _DARK_OFFSET)
    edges = _edges(levels)
    roughness = max(float(np.median(_middle(edges))), _SMOOTHEST_FLOOR)
    floors = (_floor(edges < strength * roughness) for strength in _EDGE_STRENGTHS)
    shapes = (shape for floor in floors if floor is not None and (shape := fit_shape(floor)) is not None)
    if (first := next(shapes, None)) is None:
        return None
    if len(first) in (6, 8):  # a faint band of light can cut such a piece from a plain tray
        least = _MUCH_LARGER * _area(first)
        first = next((each for each in shapes if len(each) == 4 and _area(each) > least), first)
    rim = move_sides(first, partial(_wall_width, levels.mean(axis=2)))
    corners = np.clip((rim + 0.5) / scale, 0, picture.shape[1::-1])
    return tuple((float(x), float(y)) for x, y in corners)


class OutlineSearch:
    """Looks for the tray by itself, ever more seldom, and afresh once the camera has moved.

    A shadow or a heap of dice can only cut a piece off what is found, so the largest outline of one view is kept.
    """

    def __init__(self) -> None:
        self.found: Outline | None = None
        self.view_since = math.inf
        self._view: Image | None = None
        self._check_at = self._search_at = -math.inf
        self._pause_s, self._seemed_moved = _CHECK_VIEW_S, False

    def see(self, frame: Frame) -> Outline | None:
        """Give it still frames."""
        if frame.t < self._check_at:
            return self.found
        height, width = frame.picture.shape[:2]
        view = cv2.cvtColor(
            resized(frame.picture, _SHIFT_SIDE, max(1, _SHIFT_SIDE * height // width)), cv2.COLOR_BGR2GRAY
        )
        moved = self._view is None or _has_moved(self._view, view)
        if moved and (self._seemed_moved or self._view is None):  # twice running, so no arm that is keeping still
            self.found, self._view, self.view_since, moved = None, view, frame.t, False
            self._search_at, self._pause_s = frame.t, _CHECK_VIEW_S
        self._seemed_moved, self._check_at = moved, frame.t + _CHECK_VIEW_S / (2 if moved else 1)
        if frame.t >= self._search_at and not moved:
            self._search_at, self._pause_s = frame.t + self._pause_s, min(self._pause_s * 1.5, 60)
            self.found = max(filter(None, (self.found, propose_outline(frame.picture))), key=_area, default=None)
        return self.found


def _has_moved(before: Image, after: Image) -> bool:
    """`camera_shift` cannot tell that a bare table has given way to a tray."""
    shift, had, has = camera_shift(before, after), *(_border_detail(_detail(each, 1)) for each in (before, after))
    return shift.large or math.hypot(shift.dx, shift.dy) > _SHIFT_SIDE * SMALL_SHIFT / 3 or had < _LEAST_DETAIL <= has


def _area(polygon: Polygon | Outline) -> float:
    return cv2.contourArea(np.array(polygon, np.float32))


def _edges(levels: Image) -> Image:
    smooth = cv2.GaussianBlur(levels, (0, 0), 1.0)
    slope = np.hypot(cv2.Sobel(smooth, -1, 1, 0, scale=1 / 8), cv2.Sobel(smooth, -1, 0, 1, scale=1 / 8))
    return np.asarray(np.maximum(np.maximum(slope[..., 0], slope[..., 1]), slope[..., 2]))


def _middle(image: Image) -> Image:
    height, width = image.shape[:2]
    return image[height // 4 : -height // 4, width // 4 : -width // 4]


def _floor(smooth: Image) -> Image | None:
    """A mask of the smooth region that fills most of the picture's middle, if it is of a tray's size."""
    # Specks of texture are wiped first, or they would wall the region in; a real edge is long.
    _, labels, stats, _ = cv2.connectedComponentsWithStats((~smooth).view(np.uint8))
    is_speck = np.maximum(stats[:, cv2.CC_STAT_WIDTH], stats[:, cv2.CC_STAT_HEIGHT]) < _WORKING_SIDE / 6
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (_NARROWEST_FLOOR, _NARROWEST_FLOOR))
    _, regions = cv2.connectedComponents(cv2.erode((smooth | is_speck.take(labels.astype(int))).view(np.uint8), disc))
    votes = np.bincount(_middle(regions).ravel(), minlength=2)
    floor = cv2.dilate((regions == 1 + votes[1:].argmax()).view(np.uint8), disc)
    return floor if _FLOOR_SHARE[0] <= floor.mean() <= _FLOOR_SHARE[1] else None


def _wall_width(brightness: Image, start: Polygon, end: Polygon, outwards: Polygon) -> float:
    """How far beyond one side of the floor the brightness first rises sharply."""
    along = start + np.linspace(0.1, 0.9, 24)[:, None, None] * (end - start)
    places = (along + np.arange(2 * _WIDEST_WALL)[:, None] * outwards).astype(np.float32)
    profiles = cv2.remap(brightness, places[..., 0], places[..., 1], cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    rise = np.median(profiles[:, 2:] - profiles[:, :-2], axis=0) / 2
    rise[: _MARGIN - 1] = 0
    near, level = rise[: _WIDEST_WALL - 2], np.median(profiles, axis=0)
    # Under a low lamp the wall's shadow lies across the floor, and the rim is beyond both.
    still_in_shade = near.max() < _LEAST_RISE and level[len(near)] < level[0] - 2 * _LEAST_RISE
    rise = rise if still_in_shade else near
    sharp = np.flatnonzero(rise >= max(_LEAST_RISE, 0.5 * rise.max()))
    return float(sharp[0] + 1.5) if len(sharp) else _MARGIN


@dataclass(frozen=True)
class Shift:
    """How far the view has slid, in the pixels of the pictures compared."""

    dx: float = 0.0
    dy: float = 0.0
    large: bool = False
    """The camera has moved too far, or turned: the outline must be set again, and `dx` and `dy` mean nothing."""


def only_tray(picture: Image, outline: Outline) -> Image:
    """A copy in which everything outside the tray is black."""
    if not outline:
        return np.zeros_like(picture)
    mask = np.zeros(picture.shape[:2], np.uint8)
    cv2.fillPoly(mask, [np.rint(outline).astype(np.int32)], (255,))
    return cv2.copyTo(picture, mask)


def camera_shift(reference_grey: Image, grey: Image) -> Shift:
    """Compares two grey pictures of one size, whose light and dice may differ. With nothing to go by, no shift."""
    if reference_grey.shape != grey.shape:
        return Shift(large=True)
    scale = min(1.0, _SHIFT_SIDE / max(grey.shape))
    before, after = _detail(reference_grey, scale), _detail(grey, scale)
    if min(cv2.mean(reference_grey)[0], cv2.mean(grey)[0]) < _TOO_DARK or _border_detail(before) < _LEAST_DETAIL:
        return Shift()
    reach = math.ceil(SMALL_SHIFT * max(before.shape)) + 1
    padded = cv2.copyMakeBorder(after, reach, reach, reach, reach, cv2.BORDER_CONSTANT)
    scores = cv2.matchTemplate(padded, before, cv2.TM_CCORR_NORMED)
    x, y = cv2.minMaxLoc(scores)[3]
    aligned = padded[y : y + before.shape[0], x : x + before.shape[1]]
    if max(abs(x - reach), abs(y - reach)) == reach or not _edges_agree(before, aligned):
        return Shift(large=True)
    dx, dy = x - reach + _peak(scores[y, x - 1 : x + 2]), y - reach + _peak(scores[y - 1 : y + 2, x])
    return Shift(dx / scale, dy / scale)


def _detail(grey: Image, scale: float) -> Image:
    """Edges under any light, none counting for more than another, so that bright dice do not outvote the rim."""
    small = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    levels = cv2.GaussianBlur(np.log(small.astype(np.float32) + _DARK_OFFSET), (0, 0), 0.8)
    return np.asarray(np.clip(levels - cv2.blur(levels, (9, 9)), -2 * _DETAIL, 2 * _DETAIL))


def _edges_agree(before: Image, after: Image) -> bool:
    """Upright and level edges must each agree, since a rim that slides along itself still matches itself."""
    for axis in (0, 1):
        old, new = np.diff(before, axis=axis), np.diff(after, axis=axis)
        likeness = float((old * new).sum() / (np.linalg.norm(old) * np.linalg.norm(new) + 1e-9))
        if _border_detail(old) >= _LEAST_DETAIL / 4 and likeness < _SAME_VIEW:
            return False
    return True


def _border_detail(detail: Image) -> float:
    marked = np.abs(detail) > _DETAIL
    return float((marked.sum() - _middle(marked).sum()) / (marked.size - _middle(marked).size))


def _peak(scores: Image) -> float:
    """Where the parabola through three scores is highest, from the middle one."""
    left, middle, right = map(float, scores)
    return (right - left) / (2 * (2 * middle - left - right) + 1e-9)
