"""Dice in all their variety, which the product's plain `Style` has no need of."""

import math
from dataclasses import dataclass

import numpy as np

from vision.frame import Image
from vision.render import paint
from vision.render.paint import HAS_PIP, SOFTNESS, Colour, dimpled
from vision.render.surface import Surface


@dataclass(frozen=True, eq=False)
class Style(paint.Style):
    pip_hole: float = 0.0
    """The share of a pip's radius that is left bare, which makes it a ring."""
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

    def coat(self, surface: Surface, value: Image) -> tuple[Image, Image, Image]:
        colour = _body_colour(surface, self, value)
        if self.numerals is None:
            ink, across, along = _pips(self, value, surface.u, surface.v, softness=SOFTNESS / surface.size)
            normal = dimpled(surface, ink * self.dimple, across, along)
            if self.printed is not None:
                ink = np.maximum(ink, _look_up(self.printed, surface, value))
        else:
            ink, normal = _look_up(self.numerals, surface, value), surface.normal
        inks = np.array([self.accent if n in self.accented else self.pip for n in range(7)], np.float32).T
        return colour + (inks.take(value, axis=1) - colour) * ink, ink, normal

    def finish(self, surface: Surface, colour: Image, ink: Image) -> tuple[Image, Image]:
        if self.sheen is not None:
            colour += _look_up(self.sheen[None], surface, 0) * (1 - ink) * (surface.normal[2] > 0.8)
        return colour, 255 - (1 - ink) * (90 * self.translucency)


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
    present = HAS_PIP[value * 9 + (column * 3 + row + 4).astype(int)]
    for bare in style.without_pips:
        present &= value != bare
    return np.minimum(np.maximum(inside, 0), 1) * present, across, along
