"""Colours and lights a ray-cast die, and says how it lies."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import cv2
import numpy as np

from vision.frame import Image, Point
from vision.reading import LAYOUTS
from vision.render.surface import Surface, cast

Colour: TypeAlias = tuple[float, float, float]
"""Blue, green and red, 0 to 255."""

FACE_VALUES = (2, 5, 3, 4, 1, 6)
"""The values on a die's +x, -x, +y, -y, +z and -z faces."""

SOFTNESS = 1.6  # pixels across the edge of a pip
HAS_PIP = np.array(
    [[(column, row) in LAYOUTS.get(value, ()) for column in (-1, 0, 1) for row in (-1, 0, 1)] for value in range(7)]
).ravel()


@dataclass(frozen=True, eq=False)
class Style:
    """How a set of dice looks. Lengths are in half sides."""

    body: Colour = (235, 240, 242)
    pip: Colour = (25, 22, 22)
    pip_radius: float = 0.19
    spread: float = 0.5
    """From the middle of a face to a row of pips."""
    edge: float = 0.16
    """The radius of the rounded edges, above 0."""
    ball: float = 1.75
    """The radius of the ball that cuts the corners: 1.74 cuts nothing, and 1.41 makes the faces round."""
    dimple: float = 0.7
    """The slope at the rim of a pip's hollow."""
    gloss: float = 0.3
    pip_gloss: float = 0.3
    shininess: float = 40.0

    def coat(self, surface: Surface, value: Image) -> tuple[Image, Image, Image]:
        """For each ray, given its face's value: the unlit colour, how much of it is a pip's, and the normal."""
        u, v = surface.u, surface.v
        column, row = (np.clip(np.rint(each / self.spread), -1, 1) for each in (u, v))
        across, along = (u - column * self.spread) / self.pip_radius, (v - row * self.spread) / self.pip_radius
        inside = (1 - np.hypot(across, along)) * self.pip_radius * surface.size / SOFTNESS + 0.5
        ink = np.clip(inside, 0, 1) * HAS_PIP[value * 9 + (column * 3 + row + 4).astype(int)]
        body, pip = (np.array(each, np.float32)[:, None] for each in (self.body, self.pip))
        return body + (pip - body) * ink, ink, dimpled(surface, ink * self.dimple, across, along)

    def finish(self, surface: Surface, colour: Image, ink: Image) -> tuple[Image, Image]:
        """The lit colour as it is seen, and the opacity."""
        return colour, np.full_like(ink, 255)


@dataclass(frozen=True)
class Light:
    direction: tuple[float, float, float] = (-0.35, -0.45, 1.0)
    """Towards the lamp; any length."""
    ambient: float = 0.55
    """The share of the light that comes from all round."""
    sparkle: tuple[float, float, float] | None = None
    """Towards a second, small lamp, which only makes glints."""


def paint(surface: Surface, style: Style, light: Light, values: tuple[int, ...] = FACE_VALUES) -> Image:
    """The 8-bit BGRA sprite of a surface. A flat top face gets the style's own colours, plus any glare."""
    colour, ink, normal = style.coat(surface, np.array(values)[surface.face])

    lamp, eye = _unit(light.direction), _unit((-surface.lean[0], -surface.lean[1], 1))
    matte = (normal + surface.normal) / 2  # light bounces about inside a pip, which evens out its shading
    direct = np.maximum(lamp @ matte, 0) / max(float(lamp[2]), 0.5)
    colour *= light.ambient * (0.55 + 0.45 * matte[2]) + (1 - light.ambient) * direct
    glare = _highlight(lamp + eye, normal, style.shininess)
    if light.sparkle:
        glare += _highlight(_unit(light.sparkle) + eye, normal, style.shininess * 2)
    colour += glare * 255 * (style.gloss + (style.pip_gloss - style.gloss) * ink)
    return _sprite(surface, *style.finish(surface, colour, ink))


def _highlight(halfway: Image, normal: Image, shininess: float) -> Image:
    return np.asarray(np.exp(np.maximum((_unit(halfway) @ normal - 1) * shininess, -20)))


def _unit(vector: Image | tuple[float, float, float]) -> Image:
    array = np.asarray(vector, np.float32)
    return np.asarray(array / np.sqrt(array @ array))


def dimpled(surface: Surface, slope: Image, across: Image, along: Image) -> Image:
    u_axis = surface.rotation[:, [1, 1, 2, 2, 0, 0]].take(surface.face, axis=1)
    v_axis = surface.rotation[:, [2, 2, 0, 0, 1, 1]].take(surface.face, axis=1)
    normal = surface.normal - u_axis * (across * slope) - v_axis * (along * slope)
    return np.asarray(normal / np.sqrt((normal * normal).sum(axis=0)))


def _sprite(surface: Surface, colour: Image, alpha: Image) -> Image:
    planes = np.zeros((4, surface.rays**2), np.uint8)
    # Rays that miss take the mean colour, so that shrinking leaves no dark fringe.
    for plane, channel in zip(planes, np.minimum(colour, 255).astype(np.uint8), strict=False):
        plane[:] = channel.mean()
        plane[surface.index] = channel
    planes[3, surface.index] = alpha
    grid = cv2.merge(list(planes.reshape(4, surface.rays, surface.rays)))
    return cv2.resize(grid, (surface.pixels, surface.pixels), interpolation=cv2.INTER_AREA)


def draw_die(style: Style, size: float, rotation: Image, *, lean: Point, light: Light) -> Image:
    """A square 8-bit BGRA sprite with the die's centre in its middle. Colour is not multiplied by alpha.

    `size` is the die's side in pixels. `lean` is how far a point shifts in the picture for each unit
    of height: under an overhead camera, its offset from the picture's middle over the focal length.
    """
    return paint(cast(size, rotation, lean, style.edge, style.ball), style, light)


def turn(axis: Sequence[float], angle: float) -> Image:
    """The rotation by `angle` radians about `axis`."""
    vector = np.array(axis, float)
    return np.asarray(cv2.Rodrigues(vector * angle / np.linalg.norm(vector))[0])


def lying(value: int, spin: float = 0.0) -> Image:
    """The rotation of a die that lies flat with `value` on top, spun by `spin` radians."""
    axis, negative = divmod(FACE_VALUES.index(value), 2)
    upright = np.roll(np.eye(3), 2 - axis, axis=0)
    return np.asarray(turn((0, 0, 1), spin) @ turn((1, 0, 0), math.pi * negative) @ upright)
