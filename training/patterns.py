"""The patterns of floors, as square grey swatches of any range. A die on one is about 36 pixels wide."""

from collections.abc import Callable

import cv2
import numpy as np

from training.numerals import GLYPHS, draw_numeral
from training.randomness import RandomGenerator
from vision.frame import Image

SWATCH = 384
_Y, _X = np.mgrid[:SWATCH, :SWATCH].astype(np.float32)


def _noise(rng: RandomGenerator, grain_x: float, grain_y: float | None = None) -> Image:
    return rng.noise(SWATCH, SWATCH, grain_x, grain_y)


def _felt(rng: RandomGenerator) -> Image:
    return sum((_noise(rng, grain) * rng.random() for grain in (1.5, 3, 8, 25)), _noise(rng, 80))


def _carpet(rng: RandomGenerator) -> Image:
    grain = rng.scale(1.5, 8)
    tufts = _noise(rng, grain, grain * rng.uniform(1, 2))
    return np.asarray(np.tanh(tufts * rng.scale(0.5, 3) + rng.uniform(-1.5, 1.5)))


def _pile(rng: RandomGenerator) -> Image:
    """Shag, loops or fleece, in fibrous lumps that may be as large as dice, often with bright flecks of lint."""
    lump, fibre = rng.scale(8, 45), rng.scale(1.5, 4)
    lumps = np.sqrt(abs(_noise(rng, lump))) * rng.uniform(0.3, 2) + _noise(rng, lump * 0.7) * rng.uniform(0, 0.5)
    fibres = _noise(rng, fibre, fibre * rng.scale(1, 6)) * rng.uniform(0.1, 0.4)
    lint = np.maximum(_noise(rng, rng.scale(3, 9)) - rng.uniform(2.1, 2.7), 0) * rng.choice([0, rng.uniform(4, 12)])
    return np.asarray(lumps + fibres + lint)


def _polish(rng: RandomGenerator) -> Image:
    """Curved metal, glass or foil, which draws the room out into streaks and the lamps into glints."""
    slope = _noise(rng, rng.scale(25, 90), rng.scale(60, 250))
    streaks = abs(np.sin(slope * rng.uniform(1, 5))) ** rng.scale(2, 30) * np.maximum(_noise(rng, 40) + 0.5, 0)
    glints = np.maximum(_noise(rng, rng.scale(4, 12)) - 2, 0) * rng.uniform(0, 8)
    return np.asarray(np.minimum(streaks + glints, 2) + slope * rng.uniform(0, 0.3))


def _wood(rng: RandomGenerator) -> Image:
    rings = np.sin((_X + _noise(rng, 60, 200) * rng.uniform(2, 25)) / rng.scale(0.8, 7))
    knots = np.maximum(_noise(rng, 10, 18) - 2.1, 0) * rng.uniform(0, 12)
    return np.asarray(rings**3 * rng.random() + _noise(rng, 2, 50) * 0.6 + _noise(rng, 15, 150) * 0.6 - knots)


def _weave(rng: RandomGenerator) -> Image:
    pitch, wobble = rng.scale(0.7, 4), rng.uniform(0, 2)
    warp = np.sin((_X + _noise(rng, 12) * wobble) / pitch)
    weft = np.sin((_Y + _noise(rng, 12) * wobble) / (pitch * rng.uniform(1, 2)))
    threads = warp * weft if rng.happens(0.5) else np.minimum(warp, weft)
    return np.asarray(np.tanh((threads + _noise(rng, pitch * 3) * rng.uniform(0, 0.6)) * rng.scale(1, 5)))


def _stripes(rng: RandomGenerator) -> Image:
    pitch, bias = rng.scale(1, 14), rng.uniform(-0.8, 0.8)
    bands = np.tanh((np.sin((_X + _noise(rng, 90) * rng.uniform(0, 6)) / pitch) + bias) * pitch)
    across = np.tanh((np.sin(_Y / pitch) + bias) * pitch)
    return np.asarray(rng.choice([bands, bands, bands + across, bands * across]))


def _leather(rng: RandomGenerator) -> Image:
    return np.asarray(np.sqrt(np.abs(_noise(rng, rng.scale(3, 14)))) + _noise(rng, 50) * 0.2)


def _blotches(rng: RandomGenerator) -> Image:
    field = _noise(rng, rng.scale(7, 40))
    return np.asarray(np.tanh(((np.abs(field) if rng.happens(0.5) else field) - rng.uniform(0.1, 1.3)) * 12))


def _dots(rng: RandomGenerator) -> Image:
    """Polka dots or scattered specks: pips with no die."""
    ink = np.zeros((SWATCH, SWATCH), np.uint8)
    pitch = rng.randint(9, 60)
    radius, scatter = pitch * rng.uniform(0.06, 0.3), rng.choice([0, pitch])
    stagger = rng.choice([0, pitch // 2])
    for row, y in enumerate(range(0, SWATCH, pitch)):
        for x in range(row % 2 * stagger, SWATCH, pitch):
            centre = (round(x + rng.random() * scatter), round(y + rng.random() * scatter))
            cv2.circle(ink, centre, max(1, round(radius * (rng.random() if scatter else 1))), (255,), -1, cv2.LINE_AA)
    return ink.astype(np.float32)


def _dust(rng: RandomGenerator) -> Image:
    """Lint, dents and stains on a plain surface."""
    specks = sum(np.maximum(_noise(rng, rng.scale(2, 10)) - rng.uniform(1.5, 2.4), 0) for _ in range(2))
    return np.asarray(specks + _noise(rng, 2) * rng.uniform(0, 0.1) + _noise(rng, 30) * rng.uniform(0, 0.15))


def _print(rng: RandomGenerator) -> Image:
    """Lines of lettering."""
    ink = np.zeros((SWATCH, SWATCH), np.uint8)
    height, weight = rng.scale(9, 45), rng.uniform(0.1, 0.28)
    for y in np.arange(0, SWATCH, height * rng.uniform(1.4, 3)):
        for x in np.arange(0, SWATCH, height * rng.uniform(0.75, 1)):
            if rng.happens(0.8):
                draw_numeral(ink, rng.randrange(GLYPHS), np.array([x, y]), height, 0, 255, weight)
    return ink.astype(np.float32)


def _litter(rng: RandomGenerator) -> Image:
    """Overlapping shapes, scratches and print, as on a busy cloth or a newspaper."""
    ink = np.full((SWATCH, SWATCH), 128, np.uint8)
    for _ in range(rng.randint(20, 250)):
        shade, reach = rng.randrange(256), rng.scale(4, 70)
        centre = np.array([rng.randrange(SWATCH), rng.randrange(SWATCH)])
        if rng.happens(0.3):
            draw_numeral(ink, rng.randrange(GLYPHS), centre, reach / 2, rng.angle(), shade, rng.uniform(0.1, 0.3))
        elif rng.happens(0.4):
            box = (centre.tolist(), (reach, reach * rng.uniform(0.2, 1)), rng.uniform(0, 180))
            cv2.ellipse(ink, box, (shade,), rng.choice([-1, -1, 2]), cv2.LINE_AA)
        else:
            corners = np.array([centre + rng.vector(reach) for _ in range(rng.randint(2, 4))], np.int32)
            cv2.fillPoly(ink, [corners], (shade,), cv2.LINE_AA)
    return ink.astype(np.float32)


def _lattice(rng: RandomGenerator, pitch: float) -> tuple[Image, Image]:
    """Each pixel's offset, in pitches, from the nearest point of a square or staggered grid that may sag a little."""
    sag = rng.choice([0, pitch * rng.uniform(0, 0.12)])
    stagger, rows = rng.choice([(0, 1), (0.5, 0.866), (0.5, rng.uniform(0.6, 1.2))])
    down = (_Y + _noise(rng, 50) * sag) / (pitch * rows)
    across = (_X + _noise(rng, 50) * sag) / pitch + np.floor(down) * stagger
    return across % 1 - 0.5, (down % 1 - 0.5) * rows


def _holes(rng: RandomGenerator) -> Image:
    """Perforated metal, pegboard or wire mesh."""
    pitch = rng.scale(4, 26)
    across, down = _lattice(rng, pitch)
    far = np.hypot(across, down) if rng.happens(0.7) else np.maximum(abs(across), abs(down))
    edge = (far - rng.uniform(0.15, 0.42)) * pitch
    rim = np.exp(-edge * edge) * across * rng.uniform(0, 5)
    return np.asarray(np.tanh(edge * 1.5) + rim + _noise(rng, 90) * rng.uniform(0, 0.3))


def _dimples(rng: RandomGenerator) -> Image:
    """Dents or studs in rows, each lit from one side."""
    across, down = _lattice(rng, rng.scale(5, 30))
    hollow = np.exp(-((np.hypot(across, down * rng.uniform(0.7, 1)) / rng.uniform(0.15, 0.35)) ** 4))
    lit = hollow * (rng.uniform(0.2, 1) + across * rng.uniform(0, 6))
    return np.asarray(lit + _felt(rng) * rng.uniform(0, 0.15))


def _quilt(rng: RandomGenerator) -> Image:
    """Puffed squares between seams, with tufts or a printed pattern."""
    pitch = rng.scale(16, 80)
    across, down = _lattice(rng, pitch)
    puff = np.sqrt(abs(np.cos(across * np.pi) * np.cos(down * np.pi))) + across * rng.uniform(0, 1)
    tufts = np.exp(-((np.hypot(across, down) * pitch / rng.uniform(1.5, 4)) ** 2)) * rng.choice([0, 1])
    printed = _dots(rng) / 255 * rng.choice([0, 0, 0.5, -0.5])
    return np.asarray(puff - tufts + printed + _felt(rng) * rng.uniform(0, 0.12))


def _keys(rng: RandomGenerator) -> Image:
    """A keyboard, keypad or mosaic: rows of squares as large as dice, with a mark on each."""
    ink = np.full((SWATCH, SWATCH), rng.choice([0, 40, 220]), np.uint8)
    pitch, cap = rng.randint(26, 56), rng.randint(70, 130)
    half, rounding = pitch * rng.uniform(0.36, 0.46), rng.randint(1, 8)
    height, mark = pitch * rng.uniform(0.15, 0.4), rng.choice([0, 255, 255])
    offset, stagger = rng.vector(pitch * rng.choice([0, 0.2])), pitch * rng.choice([0, 0.25, 0.5])
    square = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (half - rounding / 2)
    for row, y in enumerate(range(0, SWATCH + pitch, pitch)):
        for x in np.arange(row * stagger % pitch - pitch, SWATCH + pitch, pitch):
            corners = (square + np.array([x, y])).astype(np.int32)
            cv2.fillConvexPoly(ink, corners, (cap,))
            cv2.polylines(ink, [corners], True, (cap + 15,), rounding, cv2.LINE_AA)
            for level in rng.choice([[0.0], [0.0], [0.0], [-0.2, 0.2], list[float]()]):
                place = np.array([x, y + level * pitch]) + offset * (1, not level)
                if rng.happens(0.2):  # a full stop or a colon
                    cv2.circle(ink, place.astype(int).tolist(), max(1, round(height / 6)), (mark,), -1, cv2.LINE_AA)
                elif rng.happens(0.25):  # a word, along the key's edge
                    for at in np.arange(-half * 0.7, half * rng.uniform(0, 0.8), pitch * 0.11):
                        draw_numeral(
                            ink, rng.randrange(GLYPHS), np.array([x + at, y + half * 0.6]), pitch * 0.13, 0, mark, 0.2
                        )
                else:
                    draw_numeral(ink, rng.randrange(GLYPHS), place, height, 0, mark, 0.14)
    return ink.astype(np.float32)


def _hide(rng: RandomGenerator) -> Image:
    """Animal print: stripes, spots, or broken rings round a darker middle."""
    grain = rng.scale(8, 26)
    field = _noise(rng, grain, grain * rng.choice([1, 1, 1, 5])) + _noise(rng, grain / 3) * 0.2
    level = rng.uniform(0, 0.7)
    marks = np.tanh((level - field) * 9)
    if rng.happens(0.6):
        marks += (1 + np.tanh((field - level - rng.uniform(0.5, 0.8)) * 9)) * 0.6
    return np.asarray(marks + _noise(rng, 1.5, 4) * rng.uniform(0, 0.25))


def _rings(rng: RandomGenerator) -> Image:
    """The bottom of a cup, a plate or a turned bowl."""
    profile = rng.noise(SWATCH, 1, rng.scale(4, 25))[0]
    return np.asarray(profile[np.hypot(_X - SWATCH / 2, _Y - SWATCH / 2).astype(int)])


# Each pattern, how common it is, and the range of its contrast.
PATTERNS: list[tuple[Callable[[RandomGenerator], Image], float, tuple[float, float]]] = [
    (_felt, 7, (0.02, 0.4)),
    (_wood, 4, (0.1, 0.6)),
    (_carpet, 2, (0.15, 1)),
    (_pile, 2.5, (0.3, 1)),
    (_polish, 1.2, (0.5, 1)),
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
    (_keys, 2.5, (0.5, 1)),
    (_hide, 1.3, (0.5, 1)),
    (_rings, 0.6, (0.1, 0.7)),
]
