"""The patterns of floors, as square grey swatches of any range. A die on one is about 36 pixels wide."""

from collections.abc import Callable

import cv2
import numpy as np

from training.chance import Chance
from training.numerals import GLYPHS, draw_numeral
from vision.frame import Image

SWATCH = 384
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


def _lattice(chance: Chance, pitch: float) -> tuple[Image, Image]:
    """Each pixel's offset, in pitches, from the nearest point of a square or staggered grid that may sag a little."""
    sag = chance.choice([0, pitch * chance.uniform(0, 0.12)])
    stagger, rows = chance.choice([(0, 1), (0.5, 0.866), (0.5, chance.uniform(0.6, 1.2))])
    down = (_Y + _noise(chance, 50) * sag) / (pitch * rows)
    across = (_X + _noise(chance, 50) * sag) / pitch + np.floor(down) * stagger
    return across % 1 - 0.5, (down % 1 - 0.5) * rows


def _holes(chance: Chance) -> Image:
    """Perforated metal, pegboard or wire mesh."""
    pitch = chance.scale(4, 26)
    across, down = _lattice(chance, pitch)
    far = np.hypot(across, down) if chance.happens(0.7) else np.maximum(abs(across), abs(down))
    edge = (far - chance.uniform(0.15, 0.42)) * pitch
    rim = np.exp(-edge * edge) * across * chance.uniform(0, 5)
    return np.asarray(np.tanh(edge * 1.5) + rim + _noise(chance, 90) * chance.uniform(0, 0.3))


def _dimples(chance: Chance) -> Image:
    """Dents or studs in rows, each lit from one side."""
    across, down = _lattice(chance, chance.scale(5, 30))
    hollow = np.exp(-((np.hypot(across, down * chance.uniform(0.7, 1)) / chance.uniform(0.15, 0.35)) ** 4))
    lit = hollow * (chance.uniform(0.2, 1) + across * chance.uniform(0, 6))
    return np.asarray(lit + _felt(chance) * chance.uniform(0, 0.15))


def _quilt(chance: Chance) -> Image:
    """Puffed squares between seams, with tufts or a printed pattern."""
    pitch = chance.scale(16, 80)
    across, down = _lattice(chance, pitch)
    puff = np.sqrt(abs(np.cos(across * np.pi) * np.cos(down * np.pi))) + across * chance.uniform(0, 1)
    tufts = np.exp(-((np.hypot(across, down) * pitch / chance.uniform(1.5, 4)) ** 2)) * chance.choice([0, 1])
    printed = _dots(chance) / 255 * chance.choice([0, 0, 0.5, -0.5])
    return np.asarray(puff - tufts + printed + _felt(chance) * chance.uniform(0, 0.12))


def _keys(chance: Chance) -> Image:
    """A keyboard, keypad or mosaic: rows of squares as large as dice, with a mark on each."""
    ink = np.full((SWATCH, SWATCH), chance.choice([0, 40, 220]), np.uint8)
    pitch, cap = chance.randint(26, 56), chance.randint(70, 130)
    half, rounding = pitch * chance.uniform(0.36, 0.46), chance.randint(1, 8)
    height, mark = pitch * chance.uniform(0.15, 0.4), chance.choice([0, 255, 255])
    offset, stagger = chance.vector(pitch * chance.choice([0, 0.2])), pitch * chance.choice([0, 0.25, 0.5])
    square = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (half - rounding / 2)
    for row, y in enumerate(range(0, SWATCH + pitch, pitch)):
        for x in np.arange(row * stagger % pitch - pitch, SWATCH + pitch, pitch):
            corners = (square + np.array([x, y])).astype(np.int32)
            cv2.fillConvexPoly(ink, corners, (cap,))
            cv2.polylines(ink, [corners], True, (cap + 15,), rounding, cv2.LINE_AA)
            for level in chance.choice([[0.0], [0.0], [0.0], [-0.2, 0.2], list[float]()]):
                place = np.array([x, y + level * pitch]) + offset * (1, not level)
                if chance.happens(0.2):  # a full stop or a colon
                    cv2.circle(ink, place.astype(int).tolist(), max(1, round(height / 6)), (mark,), -1, cv2.LINE_AA)
                else:
                    draw_numeral(ink, chance.randrange(GLYPHS), place, height, 0, mark, 0.14)
    return ink.astype(np.float32)


def _hide(chance: Chance) -> Image:
    """Animal print: stripes, spots, or broken rings round a darker middle."""
    grain = chance.scale(8, 26)
    field = _noise(chance, grain, grain * chance.choice([1, 1, 1, 5])) + _noise(chance, grain / 3) * 0.2
    level = chance.uniform(0, 0.7)
    marks = np.tanh((level - field) * 9)
    if chance.happens(0.6):
        marks += (1 + np.tanh((field - level - chance.uniform(0.5, 0.8)) * 9)) * 0.6
    return np.asarray(marks + _noise(chance, 1.5, 4) * chance.uniform(0, 0.25))


def _rings(chance: Chance) -> Image:
    """The bottom of a cup, a plate or a turned bowl."""
    profile = chance.noise(SWATCH, 1, chance.scale(4, 25))[0]
    return np.asarray(profile[np.hypot(_X - SWATCH / 2, _Y - SWATCH / 2).astype(int)])


# Each pattern, how common it is, and the range of its contrast.
PATTERNS: list[tuple[Callable[[Chance], Image], float, tuple[float, float]]] = [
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
    (_holes, 2, (0.3, 1)),
    (_dimples, 1.5, (0.15, 1)),
    (_quilt, 1.2, (0.15, 0.8)),
    (_keys, 1.5, (0.5, 1)),
    (_hide, 1.3, (0.5, 1)),
    (_rings, 0.6, (0.1, 0.7)),
]
