"""Fits the shapes that trays come in to a region of a picture."""

import math
from collections.abc import Callable
from typing import TypeAlias

import cv2
import numpy as np

from vision.frame import Image

Polygon: TypeAlias = Image
"""Rows of x and y, clockwise in the picture; or one such row."""

ROUND_CORNERS = 16
_SLACK = {4: 0.075, 6: 0.03, 8: 0.025}
"""How much bigger than the region a polygon with that many sides may be. Rounded corners need some."""
_LEAST_FILLED = 0.85
"""Of a region's convex hull. Dice along the wall take bites out of it."""
_ROUND_ENOUGH = 0.01
"""The median distance of a wall from an ellipse, in radii. An octagon's is about twice this."""


def fit_shape(region: Image) -> Polygon | None:
    """The simplest polygon round a mask's region, with `ROUND_CORNERS` if it is round; None if none fits."""
    contour = max(cv2.findContours(region, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0], key=cv2.contourArea)
    hull = cv2.convexHull(contour)
    area = cv2.contourArea(hull)
    if cv2.contourArea(contour) < _LEAST_FILLED * area:
        return None
    corners = cv2.approxPolyDP(hull, 0.7, True).reshape(-1, 2).astype(float)
    if (polygon := _polygon(corners, 4, area)) is not None:
        return polygon
    wall = _wall_points(contour.reshape(-1, 2), hull, region.shape)
    if len(wall) >= len(contour) / 4 and (ellipse := _ellipse_through_most(wall)) is not None:
        return ellipse
    return next((polygon for sides in (6, 8) if (polygon := _polygon(corners, sides, area)) is not None), None)


def move_sides(polygon: Polygon, distance: Callable[[Polygon, Polygon, Polygon], float]) -> Polygon:
    """Moves each side out by the `distance` for its start, its end and its outward normal."""
    ends = np.roll(polygon, -1, axis=0)
    along = (ends - polygon) / np.linalg.norm(ends - polygon, axis=1, keepdims=True)
    outwards = along[:, ::-1] * (1, -1)
    distances = np.array([distance(*side) for side in zip(polygon, ends, outwards, strict=True)])
    if len(polygon) == ROUND_CORNERS:
        steady = np.median([np.roll(distances, turn) for turn in range(-2, 3)], axis=0)
        return _ellipse((polygon + ends) / 2 + outwards * steady[:, None])
    starts = polygon + outwards * distances[:, None]
    return np.array(
        [starts[i] + along[i] * _meet(starts[i], along[i], starts[i - 1], along[i - 1]) for i in range(len(starts))]
    )


def _wall_points(contour: Polygon, hull: Image, shape: tuple[int, ...]) -> Polygon:
    """The points of a region's edge that are neither round a die nor on the picture's border."""
    near_hull = np.zeros(shape, np.uint8)
    cv2.polylines(near_hull, [hull], True, (1,), 2)
    near_hull[[0, -1]] = near_hull[:, [0, -1]] = 0
    return np.asarray(contour[near_hull[contour[:, 1], contour[:, 0]] > 0])


def _polygon(corners: Polygon, sides: int, area: float) -> Polygon | None:
    """Takes away the side that costs least area until `sides` are left; None if they cost too much."""
    while len(corners) > sides:
        meetings, added = _without_each_side(corners)
        side = int(added.argmin())
        if math.isinf(added[side]):
            return None
        corners = np.vstack([meetings[side], np.roll(corners, -side, axis=0)[2:]])
    return corners if cv2.contourArea(corners.astype(np.float32)) <= (1 + _SLACK[sides]) * area else None


def _without_each_side(corners: Polygon) -> tuple[Polygon, Image]:
    """For each side, where its neighbours would meet if they were drawn on, and the area that this would add."""
    before, start, end, after = (np.roll(corners, turn, axis=0) for turn in (1, 0, -1, -2))
    turning = _cross(start - before, after - end)
    reach = _cross(end - start, after - end) / np.maximum(turning, 1e-9)
    meetings = start + (start - before) * reach[:, None]
    return meetings, np.where(turning > 1e-9, np.abs(_cross(meetings - start, end - start)) / 2, np.inf)


def _cross(a: Polygon, b: Polygon) -> Image:
    return np.asarray(a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0])


def _meet(point: Polygon, direction: Polygon, other_point: Polygon, other_direction: Polygon) -> float:
    """How far along one line it is to the other; 0 if they are all but parallel."""
    sine = float(_cross(direction, other_direction))
    return float(_cross(other_point - point, other_direction)) / sine if abs(sine) > 0.1 else 0.0


def _fit_ellipse(points: Polygon) -> tuple[Polygon, Image]:
    """Its centre, and the matrix that takes the unit circle to it."""
    centre, (width, height), degrees = cv2.fitEllipse(points.astype(np.float32))
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.array(centre), np.array([[cos * width, sin * width], [-sin * height, cos * height]]) / 2


def _ellipse_through_most(points: Polygon) -> Polygon | None:
    """Fits again and again without the worst points, which lie along a row of dice and not the wall."""
    kept = points
    for _ in range(4):
        centre, axes = _fit_ellipse(kept)
        misses = np.abs(np.linalg.norm((points - centre) @ np.linalg.pinv(axes), axis=1) - 1)
        kept = points[misses <= np.percentile(misses, 80)]
    return _ellipse(kept) if np.median(misses) <= _ROUND_ENOUGH else None


def _ellipse(points: Polygon) -> Polygon:
    """The polygon whose sides touch the ellipse through the points."""
    centre, axes = _fit_ellipse(points)
    angles = np.arange(ROUND_CORNERS) * math.tau / ROUND_CORNERS
    return np.asarray(centre + np.column_stack([np.cos(angles), np.sin(angles)]) @ axes / math.cos(angles[1] / 2))
