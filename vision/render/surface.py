"""Ray-casts the shape of a die: a cube with rounded edges, its corners cut off by a ball.

Lengths are in half sides, so the cube spans -1 to 1 on each of its own axes.
"""

import math
from dataclasses import dataclass

import numpy as np

from vision.frame import Image, Point

NEWTON_STEPS = 3
HIT_DISTANCE = 0.015
BALL_BLEND = 0.05  # polishing softens the line where a face meets the ball


@dataclass(frozen=True, eq=False)
class Surface:
    """What each ray that hit the die saw. The arrays have one column for each such ray."""

    pixels: int
    """The width of the finished sprite."""
    rays: int
    """The width of the grid of rays."""
    size: float
    rotation: Image
    lean: Point
    index: Image
    """Where in the flattened grid each ray is."""
    normal: Image
    """In the picture's axes."""
    face: Image
    """0 to 5 for the die's +x, -x, +y, -y, +z, -z."""
    u: Image
    v: Image
    """`u` and `v` run from -1 to 1 across the face, along the die's next two axes."""


def cast(size: float, rotation: Image, lean: Point, edge: float, ball: float, fineness: float = 1.5) -> Surface:
    """The visible surface of a die `size` pixels wide; `edge` and `ball` are as in `Style`.

    `fineness` is the rays to a pixel along each side; more than one smooths the sprite's edges.
    """
    projection = np.array([[1, 0, lean[0]], [0, 1, lean[1]]]) @ rotation
    pixels = 2 * math.ceil(np.abs(projection).sum(axis=1).max() * size / 2) + 2
    rays = round(pixels * fineness)
    steps = ((np.arange(rays) + 0.5) / rays * 2 - 1).astype(np.float32) * (pixels / size)
    axes = rotation.astype(np.float32)
    start = (axes[0, :, None, None] * steps + axes[1, :, None, None] * steps[:, None]).reshape(3, -1)
    up = (axes[2] - lean[0] * axes[0] - lean[1] * axes[1])[:, None]
    up = np.where(np.abs(up) < 1e-4, 1e-4, up).astype(np.float32)

    height, lowest = _span_inside(start, up, ball)
    index = np.flatnonzero(height > lowest)
    point, outward, hit = _onto_rounded_cube(start.take(index, axis=1) + up * height[index], up, edge)
    radius = np.sqrt((point * point).sum(axis=0))
    kept = np.flatnonzero(hit & (radius < ball + HIT_DISTANCE))
    point, outward, radius = point.take(kept, axis=1), outward.take(kept, axis=1), radius[kept]

    on_ball = np.clip(1 - (ball - radius) / BALL_BLEND, 0, 1)
    normal = axes @ (outward * (1 - on_ball) + point * (on_ball / radius))
    normal /= np.sqrt((normal * normal).sum(axis=0))
    return Surface(pixels, rays, size, axes, lean, index[kept], normal, *_face_places(point))


def _span_inside(start: Image, up: Image, ball: float) -> tuple[Image, Image]:
    """The heights between which each ray is inside both the sharp cube and the ball."""
    middle, half = start / -up, 1 / np.abs(up)
    steepness = float((up * up).sum())
    nearest = (start * up).sum(axis=0) / -steepness
    chord = np.sqrt(np.maximum(nearest * nearest - ((start * start).sum(axis=0) - ball * ball) / steepness, 0))
    return (
        np.minimum((middle + half).min(axis=0), nearest + chord),
        np.maximum((middle - half).max(axis=0), nearest - chord),
    )


def _onto_rounded_cube(point: Image, up: Image, edge: float) -> tuple[Image, Image, Image]:
    """Slides points down their rays onto the rounded cube: where they end, the normals, and which arrived."""
    for step in range(NEWTON_STEPS + 1):
        outward = point - np.minimum(np.maximum(point, edge - 1), 1 - edge)
        length = np.sqrt((outward * outward).sum(axis=0)) + 1e-6
        if step < NEWTON_STEPS:
            slope = np.maximum((up.T @ outward)[0] / length, 0.1)
            point = point - up * (np.maximum(length - edge, 0) / slope)
    return point, outward / length, length - edge < HIT_DISTANCE


def _face_places(point: Image) -> tuple[Image, Image, Image]:
    x, y, z = point
    reach = np.abs(point)
    on_x = (reach[0] >= reach[1]) & (reach[0] >= reach[2])
    on_y = ~on_x & (reach[1] >= reach[2])

    def pick(for_x: Image | int, for_y: Image | int, for_z: Image | int) -> Image:
        return np.where(on_x, for_x, np.where(on_y, for_y, for_z))

    return pick(0, 2, 4) + (pick(x, y, z) < 0), pick(y, z, x), pick(z, x, y)
