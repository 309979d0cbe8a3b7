"""Things in a tray that are not dice, as 8-bit BGRA sprites. Each is scaled to a die's side, `size`."""

import math

import cv2
import numpy as np

from training.numerals import GLYPHS, draw_numeral
from training.randomness import RandomGenerator
from vision.frame import Image


def clutter(rng: RandomGenerator, size: float) -> Image:
    kinds = {_disc: 4, _spot: 3, _screw: 1.5, _pen: 2, _polyhedron: 2.5, _card: 2.5}
    kinds |= {_plug: 2.5, _key: 1.5, _earphone: 2, _label: 2}
    return rng.choices(list(kinds), list(kinds.values()))[0](rng, size)


def glossy(rng: RandomGenerator, sprite: Image, size: float) -> Image:
    """The same thing, moulded and polished, and often dark. The lamp's glints on it are not pips."""
    side = len(sprite)
    depth = cv2.distanceTransform(sprite[..., 3] // 128, cv2.DIST_L2, 3)
    lumps = rng.noise(side, side, grain := size * rng.scale(0.15, 0.8)) * grain * rng.uniform(0.1, 0.5)
    down, across = np.gradient(cv2.GaussianBlur(np.sqrt(depth * size) / 2 + lumps, (0, 0), 1.5))
    lamp = rng.vector(rng.uniform(0.2, 1))
    glints = np.exp(-((across - lamp[0]) ** 2 + (down - lamp[1]) ** 2) / rng.scale(0.03, 0.2)) * rng.uniform(100, 500)
    lit = sprite[..., :3] * rng.choice([1, rng.uniform(0.1, 0.5)]) + glints[..., None]
    return np.dstack([lit.clip(0, 255).astype(np.uint8), sprite[..., 3]])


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


def _plug(rng: RandomGenerator, size: float) -> Image:
    """A mains plug, charger or socket, whose pins and slots are not pips."""
    half = np.array([rng.uniform(0.7, 1.6), rng.uniform(0.5, 1)]) * size
    sprite, colour = _blank(size * 5), _plastic(rng)
    middle, along = np.full(2, len(sprite) / 2), rng.vector()
    across = np.array([-along[1], along[0]])
    _cable(rng, sprite, middle, -along, size * rng.uniform(0.05, 0.14), colour)
    _slab(sprite, middle, along, half, size * rng.uniform(0.05, 0.4), colour)
    sticking_out, metal = rng.happens(0.5), _metal_or_paint(rng) if rng.happens(0.5) else np.full(3, 20.0)
    pitch, radius = half[1] * rng.uniform(0.35, 0.6), size * rng.uniform(0.04, 0.1)
    length = size * (rng.uniform(0.4, 0.9) if sticking_out else rng.uniform(0.15, 0.4))
    for side in rng.choice([(-1, 1), (-1, 0, 1)]):
        start = (
            middle + across * side * pitch + along * (half[0] if sticking_out else half[0] * (0.3 - 0.8 * (not side)))
        )
        _rod(sprite, start, start + along * length, radius, metal)
    return _mottled(rng, sprite, 0.05)


def _key(rng: RandomGenerator, size: float) -> Image:
    """A door key, often on a ring. The hole in its bow is not a one."""
    sprite, metal = _blank(size * 5), rng.colour((0.06, 0.14), (0, 0.6), (0.4, 0.95))
    middle, along, bow = np.full(2, len(sprite) / 2), rng.vector(), size * rng.uniform(0.4, 0.8)
    _rod(sprite, middle, middle + along * size * rng.uniform(1.5, 2.2), size * 0.2, metal)
    for _ in range(5):
        notch = middle + along * size * rng.uniform(0.9, 2.1) + np.array([-along[1], along[0]]) * size * 0.22
        _punch(sprite, notch, size * rng.uniform(0.05, 0.12))
    _slab(sprite, middle, along, np.full(2, bow), bow * rng.uniform(0.3, 1), rng.choice([metal, _plastic(rng)]))
    hole = middle - along * bow * rng.uniform(0.45, 0.7)
    _punch(sprite, hole, bow * rng.uniform(0.12, 0.25))
    if rng.happens(0.6):
        radius = size * rng.uniform(0.5, 0.9)
        centre = (hole - along * radius).astype(int).tolist()
        cv2.circle(sprite, centre, round(radius), _opaque(metal), max(1, round(size * 0.08)))
    return _mottled(rng, sprite, 0.25)


def _earphone(rng: RandomGenerator, size: float) -> Image:
    sprite, colour = _blank(size * 5), _plastic(rng)
    middle, along, radius = np.full(2, len(sprite) / 2), rng.vector(), size * rng.uniform(0.3, 0.55)
    stem = middle + along * size * rng.uniform(0.7, 1.4)
    if rng.happens(0.7):
        _cable(rng, sprite, stem, along, size * 0.05, colour)
    _rod(sprite, middle, stem, radius * 0.4, colour)
    _rod(sprite, middle, middle + rng.vector(radius * rng.random()), radius, colour)
    for _ in range(rng.randint(1, 3)):  # grilles and sensors
        grille = middle + rng.vector(radius * rng.uniform(0.2, 0.8))
        _line(sprite, grille, grille + rng.vector(radius * 0.3), radius * rng.uniform(0.08, 0.3), _plastic(rng) * 0.4)
    return sprite


def _label(rng: RandomGenerator, size: float) -> Image:
    """A tag, battery or wrapper, with a bar code and lines of print."""
    half = np.array([rng.scale(0.6, 1.8), rng.scale(0.35, 0.8)]) * size
    sprite, paper, ink = _blank(math.hypot(*half) * 2), _plastic(rng), _plastic(rng)
    middle, angle = np.full(2, len(sprite) / 2), rng.angle()
    along, across = _towards(angle), _towards(angle + math.pi / 2)
    _slab(sprite, middle, along, half, size * rng.uniform(0.02, 0.2), paper)
    marks = np.zeros(sprite.shape[:2], np.uint8)
    for _ in range(rng.randint(1, 3)):
        height, row = half[1] * rng.uniform(0.3, 0.9), across * half[1] * rng.uniform(-0.5, 0.5)
        for at in np.arange(-half[0] * rng.uniform(0, 0.75), half[0] * rng.uniform(0, 0.75), height * 0.7):
            glyph = 1 if rng.happens(0.3) else rng.randrange(GLYPHS)
            draw_numeral(marks, glyph, middle + row + along * at, height, angle, 255, rng.uniform(0.12, 0.4))
    sprite[marks > 128] = _opaque(ink if abs(ink - paper).max() > 60 else 255 - paper)
    return _mottled(rng, sprite, 0.1)


def mat(rng: RandomGenerator, size: float, body: Image) -> Image:
    """A cup, lid, coaster or card for a die to lie in or on. It is often of the colour of the die's `body`."""
    if rng.happens(0.25):
        return _card(rng, size * 1.5)
    radius = size * rng.scale(0.7, rng.choice([1, 1.6]))
    sprite, colour = _blank(radius * 3), body + rng.uniform(0, 25) if rng.happens(0.6) else _plastic(rng)
    middle = np.full(2, len(sprite) / 2)
    for share in (*sorted((rng.uniform(1, 1.45) for _ in range(rng.randint(0, 5))), reverse=True), 1):
        _line(
            sprite,
            middle + rng.vector(radius * 0.03),
            middle,
            radius * share,
            colour * rng.uniform(0.6, 1.2) + rng.uniform(0, 80) * (share > 1),
        )
    if rng.happens(0.6):  # a deep one is darkest at the bottom, and its rim is out of focus
        outwards = np.hypot(*(np.indices(sprite.shape[:2]) - middle[0])) / radius
        lit = sprite[..., :3] * rng.uniform(0.5, 1) + outwards[..., None] ** rng.uniform(1.5, 4) * rng.uniform(5, 45)
        sprite[..., :3] = cv2.blur(cv2.convertScaleAbs(lit), (1 + round(size * rng.uniform(0, 0.12)),) * 2)
    return _mottled(rng, sprite, 0.06)


def _plastic(rng: RandomGenerator) -> Image:
    return (
        rng.colour(saturation=(0, 0.1), value=rng.choice([(0.8, 1), (0.05, 0.3)])) if rng.happens(0.7) else rng.colour()
    )


def _slab(sprite: Image, middle: Image, along: Image, half: Image, rounding: float, colour: Image) -> None:
    """A box with rounded corners, shaded darker towards its edge."""
    inner, angle = np.maximum(half - rounding, 0.5), math.degrees(math.atan2(along[1], along[0]))
    corners = cv2.boxPoints((middle.tolist(), (inner * 2).tolist(), angle)).astype(np.int32)
    for reach, shade in ((rounding, 0.75), (rounding * 0.7, 1)):
        cv2.fillConvexPoly(sprite, corners, _opaque(colour * shade))
        cv2.polylines(sprite, [corners], True, _opaque(colour * shade), max(1, round(reach * 2)))


def _cable(rng: RandomGenerator, sprite: Image, start: Image, along: Image, radius: float, colour: Image) -> None:
    heading, bend = math.atan2(along[1], along[0]), 0.0
    for _ in range(30):
        end = start + _towards(heading) * len(sprite) / 25
        _line(sprite, start, end, radius, colour)
        bend += rng.gauss(0, 0.12)
        start, heading = end, heading + bend


def _punch(sprite: Image, centre: Image, radius: float) -> None:
    cv2.circle(sprite, centre.astype(int).tolist(), max(1, round(radius)), (0, 0, 0, 0), -1)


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
