"""What dice lie on: cloth, wood, leather and print, with the walls of a tray."""

from collections.abc import Callable

import cv2
import numpy as np

from training.chance import Chance
from training.numerals import GLYPHS, draw_numeral
from vision.frame import Image

SWATCH = 384
SWATCHES = 1200
_Y, _X = np.mgrid[:SWATCH, :SWATCH].astype(np.float32)


def _noise(chance: Chance, grain_x: float, grain_y: float | None = None) -> Image:
    return chance.noise(SWATCH, SWATCH, grain_x, grain_y)


def _felt(chance: Chance) -> Image:
    return sum((_noise(chance, grain) * chance.random() for grain in (1.5, 3, 8, 25)), _noise(chance, 80))


def _carpet(chance: Chance) -> Image:
    grain = chance.scale(1.5, 8)
    tufts = _noise(chance, grain, grain * chance.uniform(1, 2))
    return np.asarray(np.tanh(tufts * chance.scale(0.5, 3) + chance.uniform(-1.5, 1.5)))


def _wood(chance: Chance) -> Image:
    rings = np.sin((_X + _noise(chance, 60, 200) * chance.uniform(2, 25)) / chance.scale(0.8, 7))
    knots = np.maximum(_noise(chance, 10, 18) - 2.1, 0) * chance.uniform(0, 12)
    return np.asarray(rings**3 * chance.random() + _noise(chance, 2, 50) * 0.6 + _noise(chance, 15, 150) * 0.6 - knots)


def _weave(chance: Chance) -> Image:
    pitch, wobble = chance.scale(0.7, 4), chance.uniform(0, 2)
    warp = np.sin((_X + _noise(chance, 12) * wobble) / pitch)
    weft = np.sin((_Y + _noise(chance, 12) * wobble) / (pitch * chance.uniform(1, 2)))
    threads = warp * weft if chance.happens(0.5) else np.minimum(warp, weft)
    return np.asarray(np.tanh((threads + _noise(chance, pitch * 3) * chance.uniform(0, 0.6)) * chance.scale(1, 5)))


def _stripes(chance: Chance) -> Image:
    pitch, bias = chance.scale(1, 14), chance.uniform(-0.8, 0.8)
    bands = np.tanh((np.sin((_X + _noise(chance, 90) * chance.uniform(0, 6)) / pitch) + bias) * pitch)
    across = np.tanh((np.sin(_Y / pitch) + bias) * pitch)
    return np.asarray(chance.choice([bands, bands, bands + across, bands * across]))


def _leather(chance: Chance) -> Image:
    return np.asarray(np.sqrt(np.abs(_noise(chance, chance.scale(3, 14)))) + _noise(chance, 50) * 0.2)


def _blotches(chance: Chance) -> Image:
    field = _noise(chance, chance.scale(7, 40))
    return np.asarray(np.tanh(((np.abs(field) if chance.happens(0.5) else field) - chance.uniform(0.1, 1.3)) * 12))


def _dots(chance: Chance) -> Image:
    """Polka dots or scattered specks: pips with no die."""
    ink = np.zeros((SWATCH, SWATCH), np.uint8)
    pitch = chance.randint(9, 60)
    radius, scatter = pitch * chance.uniform(0.06, 0.3), chance.choice([0, pitch])
    stagger = chance.choice([0, pitch // 2])
    for row, y in enumerate(range(0, SWATCH, pitch)):
        for x in range(row % 2 * stagger, SWATCH, pitch):
            centre = (round(x + chance.random() * scatter), round(y + chance.random() * scatter))
            cv2.circle(
                ink, centre, max(1, round(radius * (chance.random() if scatter else 1))), (255,), -1, cv2.LINE_AA
            )
    return ink.astype(np.float32)


def _dust(chance: Chance) -> Image:
    """Lint, dents and stains on a plain surface."""
    specks = sum(np.maximum(_noise(chance, chance.scale(2, 10)) - chance.uniform(1.5, 2.4), 0) for _ in range(2))
    return np.asarray(
        specks + _noise(chance, 2) * chance.uniform(0, 0.1) + _noise(chance, 30) * chance.uniform(0, 0.15)
    )


def _print(chance: Chance) -> Image:
    """Lines of lettering."""
    ink = np.zeros((SWATCH, SWATCH), np.uint8)
    height, weight = chance.scale(9, 45), chance.uniform(0.1, 0.28)
    for y in np.arange(0, SWATCH, height * chance.uniform(1.4, 3)):
        for x in np.arange(0, SWATCH, height * chance.uniform(0.75, 1)):
            if chance.happens(0.8):
                draw_numeral(ink, chance.randrange(GLYPHS), np.array([x, y]), height, 0, 255, weight)
    return ink.astype(np.float32)


def _litter(chance: Chance) -> Image:
    """Overlapping shapes, scratches and print, as on a busy cloth or a newspaper."""
    ink = np.full((SWATCH, SWATCH), 128, np.uint8)
    for _ in range(chance.randint(20, 250)):
        shade, reach = chance.randrange(256), chance.scale(4, 70)
        centre = np.array([chance.randrange(SWATCH), chance.randrange(SWATCH)])
        if chance.happens(0.3):
            draw_numeral(
                ink, chance.randrange(GLYPHS), centre, reach / 2, chance.angle(), shade, chance.uniform(0.1, 0.3)
            )
        elif chance.happens(0.4):
            box = (centre.tolist(), (reach, reach * chance.uniform(0.2, 1)), chance.uniform(0, 180))
            cv2.ellipse(ink, box, (shade,), chance.choice([-1, -1, 2]), cv2.LINE_AA)
        else:
            corners = np.array([centre + chance.vector(reach) for _ in range(chance.randint(2, 4))], np.int32)
            cv2.fillPoly(ink, [corners], (shade,), cv2.LINE_AA)
    return ink.astype(np.float32)


# Each pattern, how common it is, and the range of its contrast.
_PATTERNS: list[tuple[Callable[[Chance], Image], float, tuple[float, float]]] = [
    (_felt, 7, (0.02, 0.4)),
    (_wood, 4, (0.1, 0.6)),
    (_carpet, 2, (0.15, 1)),
    (_weave, 2, (0.15, 1)),
    (_leather, 1, (0.1, 0.6)),
    (_stripes, 1, (0.3, 1)),
    (_blotches, 1, (0.3, 1)),
    (_dust, 3, (0.1, 0.9)),
    (_print, 1.5, (0.3, 1)),
    (_dots, 1, (0.3, 1)),
    (_litter, 2, (0.5, 1)),
]


class Floors:
    """A stock of grey swatches, made as they are first needed, and recoloured at each use."""

    def __init__(self, seed: str) -> None:
        self._seed = seed
        self._swatches: dict[int, tuple[Image, tuple[float, float]]] = {}

    def floor(self, chance: Chance, width: int, height: int, die_size: float, colour: Image | None = None) -> Image:
        """A float BGR picture of an empty floor, of any colour unless given, often with part of a tray's wall."""
        floor = self._cloth(chance, width, height, die_size, colour)
        if chance.happens(0.4):
            _add_wall(chance, floor, self._cloth(chance, width, height, die_size), die_size)
        return floor.astype(np.float32)

    def _swatch(self, number: int) -> tuple[Image, tuple[float, float]]:
        if number not in self._swatches:
            chance = Chance(f"{self._seed}/swatch/{number}")
            pattern, _, contrast = chance.choices(_PATTERNS, [weight for _, weight, _ in _PATTERNS])[0]
            field = pattern(chance)
            field = (field - field.min()) / (np.ptp(field) + 1e-6)
            field = field * 220 + 18 + _noise(chance, 1.5) * chance.uniform(0, 10)
            self._swatches[number] = np.clip(field, 0, 255).astype(np.uint8), contrast
        return self._swatches[number]

    def _cloth(self, chance: Chance, width: int, height: int, die_size: float, colour: Image | None = None) -> Image:
        swatch, contrasts = self._swatch(chance.randrange(SWATCHES))
        centre = (chance.uniform(128, 256), chance.uniform(128, 256))
        placing = cv2.getRotationMatrix2D(centre, chance.uniform(0, 360), die_size / 36 * chance.scale(0.7, 1.6))
        placing[:, 2] += np.array([width, height]) / 2 - centre
        grey = cv2.warpAffine(swatch, placing, (width, height), borderMode=cv2.BORDER_REFLECT)
        base = chance.colour(saturation=(0, 0.15) if chance.happens(0.4) else (0.1, 1))
        contrast = chance.scale(*contrasts)
        if colour is not None:
            base, contrast = colour, contrast / 3
        shades = [base * (1 - contrast), base, base * (1 + contrast) + 25 * contrast]
        if contrast > 0.5 and chance.happens(0.5):
            shades[chance.randrange(3)] = chance.colour()
        ramp = np.clip(shades[:: chance.choice([1, -1])], 0, 255).astype(np.uint8)
        levels = np.arange(256)
        table = np.stack([np.interp(levels, (0, 128, 255), channel) for channel in ramp.T], axis=-1).astype(np.uint8)
        return cv2.merge([cv2.LUT(grey, np.ascontiguousarray(channel)) for channel in table.T])


def _add_wall(chance: Chance, floor: Image, outside: Image, die_size: float) -> None:
    """Keeps the floor inside a box or an oval, with bands of wall and rim round it."""
    height, width = floor.shape[:2]
    centre = (width * chance.uniform(0.2, 0.8), height * chance.uniform(0.2, 0.8))
    span, angle = np.array([width, height]) * chance.uniform(0.7, 1.3), chance.uniform(0, 180)
    oval = chance.happens(0.3)

    def fill(canvas: Image, grown: float, colour: list[float]) -> None:
        box = (centre, tuple(span + grown), angle)
        if oval:
            cv2.ellipse(canvas, box, colour, -1, cv2.LINE_AA)
        else:
            cv2.fillConvexPoly(canvas, cv2.boxPoints(box).astype(np.int32), colour, cv2.LINE_AA)

    wall, grown = chance.colour(), die_size * chance.uniform(0.5, 4)
    for _ in range(chance.randint(1, 4)):
        fill(outside, grown, (wall * chance.uniform(0.3, 1.1)).tolist())
        grown *= chance.uniform(0.3, 0.9)
    inside = np.zeros((height, width), np.uint8)
    fill(inside, 0, [255])
    cv2.copyTo(outside, (inside < 128).view(np.uint8), floor)
