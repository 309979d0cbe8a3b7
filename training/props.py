"""Things in a tray that are not dice, as 8-bit BGRA sprites. Each is scaled to a die's side, `size`."""

import math

import cv2
import numpy as np

from training.numerals import draw_numeral
from training.randomness import RandomGenerator
from vision.frame import Image


def clutter(rng: RandomGenerator, size: float) -> Image:
    return rng.choices([_disc, _spot, _screw, _pen, _polyhedron, _card], [5, 3, 2, 3, 2, 2.5])[0](rng, size)


def cover(rng: RandomGenerator, size: float) -> Image:
    """Something to lie over a die."""
    return rng.choices([hand, _pen, _card, _disc], [5, 1, 2, 1])[0](rng, size)


def hand(rng: RandomGenerator, size: float) -> Image:
    """A hand and sleeve, with the fingertips near the sprite's middle."""
    unit = size / 2  # drawn at half scale, since it is large and smooth
    sprite = _blank(unit * 11)
    skin = rng.colour((0.01, 0.09), (0.2, 0.65), (0.25, 1))
    heading, middle = rng.angle(), np.full(2, len(sprite) / 2)
    palm = middle - _towards(heading) * unit * 3.4
    splay, jointed = rng.uniform(0.02, 0.3), rng.happens(0.5)
    nail = rng.colour() if rng.happens(0.3) else skin * 0.8 + 45
    for finger in (-2.6, -1.5, 1.5, -0.5, 0.5):
        point = palm + _towards(heading + finger * 0.5) * unit * 1.6
        direction, radius = heading + finger * splay, unit * rng.uniform(0.36, 0.52)
        for _ in range(rng.choice([1, 2, 3, 3, 3])):
            end = point + _towards(direction) * unit * rng.uniform(0.5, 1.1)
            _rod(sprite, point, end, radius, skin, rounded_start=jointed)
            point, direction = end, direction + rng.uniform(-0.2, 0.2)
        if rng.happens(0.5):
            _line(sprite, point - _towards(direction) * radius * 0.4, point, radius * 0.6, nail)
    _rod(sprite, palm, palm - _towards(heading) * unit, unit * 1.8, skin, rounded_start=jointed)
    wrist = palm - _towards(heading) * unit * 2.5
    _rod(sprite, wrist, wrist - _towards(heading) * unit * 6, unit * 1.6, rng.choice([skin, rng.colour()]))
    for _ in range(rng.randint(0, 3)):  # moles, rings and buttons
        place = palm + rng.vector(unit * rng.uniform(0, 1.5))
        _line(sprite, place, place, unit * rng.uniform(0.05, 0.25), skin * rng.uniform(0.2, 1.3))
    return cv2.resize(_mottled(rng, sprite, 0.05), None, fx=2, fy=2)


def _disc(rng: RandomGenerator, size: float) -> Image:
    """A coin, bottle cap, washer, counter or cup."""
    radius = size * rng.scale(0.35, 1.2 if rng.happens(0.85) else 2.5)
    sprite = _blank(radius * 2.3)
    middle, colour = np.full(2, len(sprite) / 2), _metal_or_paint(rng)
    if rng.happens(0.3):
        for tooth in range(21):
            place = middle + _towards(tooth * math.tau / 21) * radius
            _line(sprite, place, place, radius * 0.1, colour * rng.uniform(0.5, 1.2))
    _line(sprite, middle, middle, radius, colour * rng.uniform(0.5, 1.2))
    for share in sorted((rng.uniform(0.6, 0.95) for _ in range(rng.randint(1, 3))), reverse=True):
        _line(sprite, middle, middle, radius * share, colour * rng.uniform(0.6, 1.2))
    if rng.happens(0.4):
        _stamp(rng, sprite, [middle], radius * rng.uniform(0.6, 1.2), rng.choice([colour * 0.6, rng.colour()]))
    elif rng.happens(0.2):
        _line(sprite, middle, middle, radius * rng.uniform(0.4, 0.65), rng.colour())
    return _mottled(rng, sprite, 0.25)


def _spot(rng: RandomGenerator, size: float) -> Image:
    """A crumb, hole or knot: what the pip of a one looks like without its die."""
    sprite = _blank(size)
    middle = np.full(2, len(sprite) / 2)
    colour = rng.colour(saturation=(0, 0.5), value=rng.choice([(0, 0.3), (0.7, 1), (0, 1)]))
    sprite[..., :3] = colour
    _line(sprite, middle, middle, size * rng.scale(0.04, 0.4), colour)
    sprite[..., 3] = cv2.convertScaleAbs(cv2.blur(sprite[..., 3], (3, 3)), alpha=rng.uniform(0.3, 1.5))
    return sprite


def _screw(rng: RandomGenerator, size: float) -> Image:
    radius = size * rng.scale(0.15, 0.55)
    sprite = _blank(radius * 2.4)
    middle, colour, slot = np.full(2, len(sprite) / 2), _metal_or_paint(rng), rng.angle()
    _rod(sprite, middle, middle, radius, colour)
    reach = radius * rng.uniform(0.4, 0.9)
    for angle in (slot, slot + math.pi / 2)[: rng.randint(1, 2)]:
        _line(sprite, middle - _towards(angle) * reach, middle + _towards(angle) * reach, radius * 0.12, colour * 0.25)
    return sprite


def _pen(rng: RandomGenerator, size: float) -> Image:
    sprite = _blank(size * 5)
    middle, along = np.full(2, len(sprite) / 2), rng.vector(size * rng.uniform(0.8, 2))
    radius, start = size * rng.uniform(0.15, 0.45), -1.0
    for end in (*sorted(rng.uniform(-1, 1) for _ in range(rng.randint(0, 3))), 1.0):
        _rod(sprite, middle + along * start, middle + along * end, radius, _metal_or_paint(rng))
        start = end
    for _ in range(rng.randint(0, 3)):
        glint = middle + along * rng.uniform(-1, 1)
        _line(sprite, glint, glint + along * rng.scale(0.01, 0.3), radius * 0.2, np.full(3, 250))
    return sprite


def _polyhedron(rng: RandomGenerator, size: float) -> Image:
    """A many-sided numeral die: a triangle ringed by slanting facets."""
    radius = size * rng.scale(0.6, 1.8)
    sprite = _blank(radius * 2.2)
    middle, colour, spin = np.full(2, len(sprite) / 2), rng.colour(), rng.angle()
    rim = [middle + _towards(spin + corner * math.tau / 6) * radius for corner in range(6)]
    top = [middle + _towards(spin + corner * math.tau / 3) * radius * 0.62 for corner in range(3)]
    facets = [top, *([top[k], top[k - 1], rim[2 * k - 1]] for k in range(3))]
    facets += [[top[k], rim[2 * k], rim[2 * k + side]] for k in range(3) for side in (-1, 1)]
    for facet in facets:
        cv2.fillConvexPoly(sprite, np.array(facet, np.int32), _opaque(colour * rng.uniform(0.6, 1.1)))
    sprite = _mottled(rng, sprite, 0.25)
    _stamp(rng, sprite, [np.mean(facet, axis=0) for facet in facets[:4]], radius * 0.35, rng.colour())
    return sprite


def _card(rng: RandomGenerator, size: float) -> Image:
    """A box, scrap of paper or key cap, often with print on it."""
    span = (size * rng.scale(0.7, 3), size * rng.scale(1.3, 3))
    sprite = _blank(math.hypot(*span))
    middle = np.full(2, len(sprite) / 2)
    corners = cv2.boxPoints((middle.tolist(), span, rng.uniform(0, 180))).astype(np.int32)
    cv2.fillConvexPoly(sprite, corners, _opaque(rng.colour()))
    places = [middle + rng.vector(min(span) * rng.uniform(0, 0.4)) for _ in range(rng.randint(0, 4))]
    _stamp(rng, sprite, places, size * rng.uniform(0.2, 0.6), rng.colour())
    return sprite


def _blank(width: float) -> Image:
    return np.zeros((int(width) + 4, int(width) + 4, 4), np.uint8)


def _towards(angle: float) -> Image:
    return np.array([math.cos(angle), math.sin(angle)])


def _metal_or_paint(rng: RandomGenerator) -> Image:
    return rng.colour((0.04, 0.14), (0, 0.7), (0.3, 0.9)) if rng.happens(0.6) else rng.colour()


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


def _stamp(rng: RandomGenerator, sprite: Image, places: list[Image], height: float, colour: Image) -> None:
    ink = np.zeros(sprite.shape[:2], np.uint8)
    for place in places:
        draw_numeral(ink, rng.randrange(10), place, height, rng.angle(), 255, rng.uniform(0.1, 0.2))
    sprite[ink > 128] = np.minimum(_opaque(colour), 255)


def _mottled(rng: RandomGenerator, sprite: Image, most: float) -> Image:
    shade = 1 + rng.noise(len(sprite), len(sprite), rng.scale(1.5, 10)) * rng.uniform(0, most)
    return cv2.multiply(sprite, cv2.merge([shade, shade, shade, np.ones_like(shade)]), dtype=cv2.CV_8U)
