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

_HAS_PIP = np.array(
    [[(column, row) in LAYOUTS.get(value, ()) for column in (-1, 0, 1) for row in (-1, 0, 1)] for value in range(7)]
).ravel()


@dataclass(frozen=True, eq=False)
class Style:
    """How a set of dice looks. Lengths are in half sides."""

    body: Colour = (235, 240, 242)
    pip: Colour = (25, 22, 22)
    pip_radius: float = 0.19
    pip_hole: float = 0.0
    """The share of a pip's radius that is left bare, which makes it a ring."""
    spread: float = 0.5
    """From the middle of a face to a row of pips."""
    six_columns: float = 1.0
    """The gap between the columns of the six, as a share of that in the four."""
    six_rows: float = 1.0
    two_spread: float = 1.0
    """The gap between the pips of the two, as a share of the usual."""
    two_turn: float = 0.0
    """Radians from the diagonal; some twos lie along the face."""
    one_scale: float = 1.0
    """How much bigger the pip of the one is."""
    accent: Colour = (35, 30, 200)
    accented: tuple[int, ...] = ()
    """The values whose pips have the accent colour, such as the red one and four."""
    edge: float = 0.16
    """The radius of the rounded edges, above 0."""
    ball: float = 1.75
    """The radius of the ball that cuts the corners: 1.74 cuts nothing, and 1.41 makes the faces round."""
    dimple: float = 0.7
    """The slope at the rim of a pip's hollow."""
    gloss: float = 0.3
    pip_gloss: float = 0.3
    shininess: float = 40.0
    translucency: float = 0.0
    """How strongly the far face's pips show through, 0 to 1."""
    edge_glow: float = 0.0
    """How much lighter the curved parts are than the faces, as clear or worn dice have them; may be negative."""
    sheen: Image | None = None
    """A square map of light to add, 0 to 255: a window or a strip lamp mirrored in the faces."""
    grain: Image | None = None
    """A square map of brightness about 1, for wood or marbling."""
    numerals: Image | None = None
    """Seven square maps of ink, 0 to 1, indexed by value, which replace the pips."""
    printed: Image | None = None
    """Seven more such maps, which are printed beside the pips."""
    without_pips: tuple[int, ...] = ()
    """The values that show only what is printed, such as a skull for the one."""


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
    value = np.array(values)[surface.face]
    colour = _body_colour(surface, style, value)
    if style.numerals is None:
        ink, across, along = _pips(style, value, surface.u, surface.v, softness=1.6 / surface.size)
        normal = _dimpled(surface, ink * style.dimple, across, along)
        if style.printed is not None:
            ink = np.maximum(ink, _look_up(style.printed, surface, value))
    else:
        ink, normal = _look_up(style.numerals, surface, value), surface.normal
    inks = np.array([style.accent if n in style.accented else style.pip for n in range(7)], np.float32).T
    colour = colour + (inks.take(value, axis=1) - colour) * ink

    lamp, eye = _unit(light.direction), _unit((-surface.lean[0], -surface.lean[1], 1))
    matte = (normal + surface.normal) / 2  # light bounces about inside a pip, which evens out its shading
    direct = np.maximum(lamp @ matte, 0) / max(float(lamp[2]), 0.5)
    colour *= light.ambient * (0.55 + 0.45 * matte[2]) + (1 - light.ambient) * direct
    glare = _highlight(lamp + eye, normal, style.shininess)
    if light.sparkle:
        glare += _highlight(_unit(light.sparkle) + eye, normal, style.shininess * 2)
    colour += glare * 255 * (style.gloss + (style.pip_gloss - style.gloss) * ink)
    if style.sheen is not None:
        colour += _look_up(style.sheen[None], surface, 0) * (1 - ink) * (surface.normal[2] > 0.8)
    return _sprite(surface, colour, 255 - (1 - ink) * (90 * style.translucency))


def _highlight(halfway: Image, normal: Image, shininess: float) -> Image:
    return np.asarray(np.exp(np.maximum((_unit(halfway) @ normal - 1) * shininess, -20)))


def _unit(vector: Image | tuple[float, float, float]) -> Image:
    array = np.asarray(vector, np.float32)
    return np.asarray(array / np.sqrt(array @ array))


def _look_up(maps: Image, surface: Surface, which: Image | int) -> Image:
    half = (maps.shape[-1] - 1) / 2.05
    return np.asarray(maps[which, ((surface.v + 1.02) * half).astype(int), ((surface.u + 1.02) * half).astype(int)])


def _body_colour(surface: Surface, style: Style, value: Image) -> Image:
    colour: Image = np.array(style.body, np.float32)[:, None]
    if style.grain is not None:
        colour = colour * _look_up(style.grain[None], surface, 0)
    if style.translucency:
        # The far face is seen smaller and, through a slanted view, shifted. Its pips take the body's colour.
        shift_u, shift_v = surface.lean[0] * 0.7, surface.lean[1] * 0.7
        ghost = _pips(style, 7 - value, surface.u * 1.08 + shift_u, surface.v * 1.08 + shift_v, softness=0.1)[0]
        tinted = np.minimum(colour * 2 + 25, np.array(style.pip, np.float32)[:, None])
        colour = colour + (tinted - colour) * (ghost * style.translucency)
    if style.edge_glow:
        flatness = np.abs(surface.rotation.T @ surface.normal).max(axis=0)
        colour = colour + (colour + 40) * (np.minimum((1 - flatness) * 15, 1) * style.edge_glow)
    return np.asarray(np.maximum(colour, 0))


def _pips(style: Style, value: Image, u: Image, v: Image, softness: float) -> tuple[Image, Image, Image]:
    """How much of each ray is in a pip, and its offset from that pip's centre in radii."""
    # One cell covers the whole face of a one, since its pip may be big.
    column_gap = np.array([1, 30, style.two_spread, 1, 1, 1, style.six_columns], np.float32)[value] * style.spread
    row_gap = np.array([1, 30, style.two_spread, 1, 1, 1, style.six_rows], np.float32)[value] * style.spread
    if style.two_turn:
        cos, sin, two = math.cos(style.two_turn), math.sin(style.two_turn), value == 2
        u, v = np.where(two, u * cos - v * sin, u), np.where(two, u * sin + v * cos, v)
    radius = np.array([1, style.one_scale, 1, 1, 1, 1, 1], np.float32)[value] * style.pip_radius
    column = np.where(value == 6, np.sign(u), np.minimum(np.maximum(np.rint(u / column_gap), -1), 1))
    row = np.minimum(np.maximum(np.rint(v / row_gap), -1), 1)
    column, row = (np.where(value == 2, np.sign(u + v), cell) for cell in (column, row))
    across, along = (u - column * column_gap) / radius, (v - row * row_gap) / radius
    far = np.sqrt(across * across + along * along)
    inside = (np.minimum(1 - far, far - style.pip_hole) if style.pip_hole else 1 - far) * radius / softness + 0.5
    present = _HAS_PIP[value * 9 + (column * 3 + row + 4).astype(int)]
    for bare in style.without_pips:
        present &= value != bare
    return np.minimum(np.maximum(inside, 0), 1) * present, across, along


def _dimpled(surface: Surface, slope: Image, across: Image, along: Image) -> Image:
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


_OVERHEAD_LAMP = Light()


def draw_die(
    style: Style, size: float, rotation: Image, *, lean: Point = (0.0, 0.0), light: Light = _OVERHEAD_LAMP
) -> Image:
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
