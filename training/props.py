"""Things in a tray that are not dice, as 8-bit BGRA sprites. Each is scaled to a die's side, `size`."""

import math

import cv2
import numpy as np

from training.chance import Chance
from training.numerals import draw_numeral
from vision.frame import Image


def clutter(chance: Chance, size: float) -> Image:
    return chance.choices([_disc, _spot, _screw, _pen, _polyhedron, _card], [5, 3, 2, 3, 2, 2.5])[0](chance, size)


def cover(chance: Chance, size: float) -> Image:
    """Something to lie over a die."""
    return chance.choices([hand, _pen, _card, _disc], [5, 1, 2, 1])[0](chance, size)


def hand(chance: Chance, size: float) -> Image:
    """A hand and sleeve, with the fingertips near the sprite's middle."""
    unit = size / 2  # drawn at half scale, since it is large and smooth
    sprite = _blank(unit * 11)
    skin = chance.colour((0.01, 0.09), (0.2, 0.65), (0.25, 1))
    heading, middle = chance.angle(), np.full(2, len(sprite) / 2)
    palm = middle - _towards(heading) * unit * 3.4
    splay, jointed = chance.uniform(0.02, 0.3), chance.happens(0.5)
    nail = chance.colour() if chance.happens(0.3) else skin * 0.8 + 45
    for finger in (-2.6, -1.5, 1.5, -0.5, 0.5):
        point = palm + _towards(heading + finger * 0.5) * unit * 1.6
        direction, radius = heading + finger * splay, unit * chance.uniform(0.36, 0.52)
        for _ in range(chance.choice([1, 2, 3, 3, 3])):
            end = point + _towards(direction) * unit * chance.uniform(0.5, 1.1)
            _rod(sprite, point, end, radius, skin, rounded_start=jointed)
            point, direction = end, direction + chance.uniform(-0.2, 0.2)
        if chance.happens(0.5):
            _line(sprite, point - _towards(direction) * radius * 0.4, point, radius * 0.6, nail)
    _rod(sprite, palm, palm - _towards(heading) * unit, unit * 1.8, skin, rounded_start=jointed)
    wrist = palm - _towards(heading) * unit * 2.5
    _rod(sprite, wrist, wrist - _towards(heading) * unit * 6, unit * 1.6, chance.choice([skin, chance.colour()]))
    for _ in range(chance.randint(0, 3)):  # moles, rings and buttons
        place = palm + chance.vector(unit * chance.uniform(0, 1.5))
        _line(sprite, place, place, unit * chance.uniform(0.05, 0.25), skin * chance.uniform(0.2, 1.3))
    return cv2.resize(_mottled(chance, sprite, 0.05), None, fx=2, fy=2)


def _disc(chance: Chance, size: float) -> Image:
    """A coin, bottle cap, washer, counter or cup."""
    radius = size * chance.scale(0.35, 1.2 if chance.happens(0.85) else 2.5)
    sprite = _blank(radius * 2.3)
    middle, colour = np.full(2, len(sprite) / 2), _metal_or_paint(chance)
    if chance.happens(0.3):
        for tooth in range(21):
            place = middle + _towards(tooth * math.tau / 21) * radius
            _line(sprite, place, place, radius * 0.1, colour * chance.uniform(0.5, 1.2))
    _line(sprite, middle, middle, radius, colour * chance.uniform(0.5, 1.2))
    for share in sorted((chance.uniform(0.6, 0.95) for _ in range(chance.randint(1, 3))), reverse=True):
        _line(sprite, middle, middle, radius * share, colour * chance.uniform(0.6, 1.2))
    if chance.happens(0.4):
        _stamp(
            chance, sprite, [middle], radius * chance.uniform(0.6, 1.2), chance.choice([colour * 0.6, chance.colour()])
        )
    elif chance.happens(0.2):
        _line(sprite, middle, middle, radius * chance.uniform(0.4, 0.65), chance.colour())
    return _mottled(chance, sprite, 0.25)


def _spot(chance: Chance, size: float) -> Image:
    """A crumb, hole or knot: what the pip of a one looks like without its die."""
    sprite = _blank(size)
    middle = np.full(2, len(sprite) / 2)
    colour = chance.colour(saturation=(0, 0.5), value=chance.choice([(0, 0.3), (0.7, 1), (0, 1)]))
    sprite[..., :3] = colour
    _line(sprite, middle, middle, size * chance.scale(0.04, 0.4), colour)
    sprite[..., 3] = cv2.convertScaleAbs(cv2.blur(sprite[..., 3], (3, 3)), alpha=chance.uniform(0.3, 1.5))
    return sprite


def _screw(chance: Chance, size: float) -> Image:
    radius = size * chance.scale(0.15, 0.55)
    sprite = _blank(radius * 2.4)
    middle, colour, slot = np.full(2, len(sprite) / 2), _metal_or_paint(chance), chance.angle()
    _rod(sprite, middle, middle, radius, colour)
    reach = radius * chance.uniform(0.4, 0.9)
    for angle in (slot, slot + math.pi / 2)[: chance.randint(1, 2)]:
        _line(sprite, middle - _towards(angle) * reach, middle + _towards(angle) * reach, radius * 0.12, colour * 0.25)
    return sprite


def _pen(chance: Chance, size: float) -> Image:
    sprite = _blank(size * 5)
    middle, along = np.full(2, len(sprite) / 2), chance.vector(size * chance.uniform(0.8, 2))
    radius, start = size * chance.uniform(0.15, 0.45), -1.0
    for end in (*sorted(chance.uniform(-1, 1) for _ in range(chance.randint(0, 3))), 1.0):
        _rod(sprite, middle + along * start, middle + along * end, radius, _metal_or_paint(chance))
        start = end
    for _ in range(chance.randint(0, 3)):
        glint = middle + along * chance.uniform(-1, 1)
        _line(sprite, glint, glint + along * chance.scale(0.01, 0.3), radius * 0.2, np.full(3, 250))
    return sprite


def _polyhedron(chance: Chance, size: float) -> Image:
    """A many-sided numeral die: a triangle ringed by slanting facets."""
    radius = size * chance.scale(0.6, 1.8)
    sprite = _blank(radius * 2.2)
    middle, colour, spin = np.full(2, len(sprite) / 2), chance.colour(), chance.angle()
    rim = [middle + _towards(spin + corner * math.tau / 6) * radius for corner in range(6)]
    top = [middle + _towards(spin + corner * math.tau / 3) * radius * 0.62 for corner in range(3)]
    facets = [top, *([top[k], top[k - 1], rim[2 * k - 1]] for k in range(3))]
    facets += [[top[k], rim[2 * k], rim[2 * k + side]] for k in range(3) for side in (-1, 1)]
    for facet in facets:
        cv2.fillConvexPoly(sprite, np.array(facet, np.int32), _opaque(colour * chance.uniform(0.6, 1.1)))
    sprite = _mottled(chance, sprite, 0.25)
    _stamp(chance, sprite, [np.mean(facet, axis=0) for facet in facets[:4]], radius * 0.35, chance.colour())
    return sprite


def _card(chance: Chance, size: float) -> Image:
    """A box, scrap of paper or key cap, often with print on it."""
    span = (size * chance.scale(0.7, 3), size * chance.scale(1.3, 3))
    sprite = _blank(math.hypot(*span))
    middle = np.full(2, len(sprite) / 2)
    corners = cv2.boxPoints((middle.tolist(), span, chance.uniform(0, 180))).astype(np.int32)
    cv2.fillConvexPoly(sprite, corners, _opaque(chance.colour()))
    places = [middle + chance.vector(min(span) * chance.uniform(0, 0.4)) for _ in range(chance.randint(0, 4))]
    _stamp(chance, sprite, places, size * chance.uniform(0.2, 0.6), chance.colour())
    return sprite


def _blank(width: float) -> Image:
    return np.zeros((int(width) + 4, int(width) + 4, 4), np.uint8)


def _towards(angle: float) -> Image:
    return np.array([math.cos(angle), math.sin(angle)])


def _metal_or_paint(chance: Chance) -> Image:
    return chance.colour((0.04, 0.14), (0, 0.7), (0.3, 0.9)) if chance.happens(0.6) else chance.colour()


def _opaque(colour: Image) -> list[float]:
    return [*colour.tolist(), 255]


def _line(sprite: Image, start: Image, end: Image, radius: float, colour: Image) -> None:
    ends = start.astype(int).tolist(), end.astype(int).tolist()
    cv2.line(sprite, *ends, _opaque(colour), max(1, round(radius * 2)))


def _rod(sprite: Image, start: Image, end: Image, radius: float, colour: Image, *, rounded_start: bool = True) -> None:
    """A capsule shaded darker towards its edge. Without a rounded start it blends into what it grows from."""
    beneath = sprite.copy() if not rounded_start else None
    for share, shade in ((1, 0.6), (0.88, 0.76), (0.7, 0.9), (0.45, 1)):
        _line(sprite, start, end, radius * share, colour * shade)
    if beneath is not None:
        np.maximum(sprite, beneath, out=sprite)


def _stamp(chance: Chance, sprite: Image, places: list[Image], height: float, colour: Image) -> None:
    ink = np.zeros(sprite.shape[:2], np.uint8)
    for place in places:
        draw_numeral(ink, chance.randrange(10), place, height, chance.angle(), 255, chance.uniform(0.1, 0.2))
    sprite[ink > 128] = np.minimum(_opaque(colour), 255)


def _mottled(chance: Chance, sprite: Image, most: float) -> Image:
    shade = 1 + chance.noise(len(sprite), len(sprite), chance.scale(1.5, 10)) * chance.uniform(0, most)
    return cv2.multiply(sprite, cv2.merge([shade, shade, shade, np.ones_like(shade)]), dtype=cv2.CV_8U)
