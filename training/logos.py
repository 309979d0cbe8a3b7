"""What makers print in place of a one: skulls, anchors, badges and words, as square maps of ink."""

import math

import cv2
import numpy as np

from training.numerals import GLYPHS, draw_numeral
from training.randomness import RandomGenerator
from vision.frame import Image

PIXELS = 96
_MIDDLE = np.full(2, PIXELS / 2)
INK, BARE = 255, 0


def logo(rng: RandomGenerator, pixels: int) -> Image:
    """Ink from 0 to 1, on a map that spans a die's face."""
    ink: Image = np.zeros((PIXELS, PIXELS), np.uint8)
    rng.choices([_skull, _anchor, _star, _wheel, _heart, _beast, _words], [5, 3, 2, 1, 1, 5, 3])[0](rng, ink)
    if rng.happens(0.15):
        _ring(ink, (0, 0), 0.95, rng.uniform(0.05, 0.12))
    elif rng.happens(0.12):  # cut out of a badge
        badge = np.zeros_like(ink)
        _disc(badge, (0, 0), 1)
        ink = cv2.subtract(badge, ink)
    elif rng.happens(0.15):  # engraved in outline
        ink = cv2.morphologyEx(ink, cv2.MORPH_GRADIENT, np.ones((4, 4), np.uint8))
    placing = cv2.getRotationMatrix2D(_MIDDLE.tolist(), rng.choice([0, 0, 45]), rng.uniform(0.55, 0.9))
    placed = cv2.warpAffine(ink, placing, (PIXELS, PIXELS))
    return cv2.resize(placed, (pixels, pixels), interpolation=cv2.INTER_AREA).astype(np.float32) / 255


def fine_print(rng: RandomGenerator, pixels: int) -> Image:
    """A casino's name or serial number, in a line above or below the pips."""
    ink = np.zeros((PIXELS, PIXELS), np.uint8)
    for row in rng.sample([-0.58, 0.58], rng.randint(1, 2)):
        _lettering(rng, ink, row, rng.randint(3, 7), rng.uniform(0.18, 0.3))
    return cv2.resize(ink, (pixels, pixels), interpolation=cv2.INTER_AREA).astype(np.float32) / 255


def serial_number(rng: RandomGenerator, pixels: int) -> Image:
    """Small digits down the middle of a face."""
    ink = np.zeros((PIXELS, PIXELS), np.uint8)
    _lettering(rng, ink, 0, rng.randint(2, 5), rng.uniform(0.2, 0.36))
    return cv2.resize(cv2.transpose(ink), (pixels, pixels), interpolation=cv2.INTER_AREA).astype(np.float32) / 255


def _skull(rng: RandomGenerator, ink: Image) -> None:
    boned = rng.happens(0.6)
    head = rng.uniform(0.42, 0.58) if boned else rng.uniform(0.62, 0.8)
    top = -rng.uniform(0.1, 0.3)
    if boned:
        level, slope = rng.choice([(0.0, 0.7), (0.55, 0.28)])
        for side in (-1, 1):
            _stroke(ink, [(-0.8 * side, level - slope), (0.8 * side, level + slope)], rng.uniform(0.08, 0.2))
            for end in (-1, 1):
                _disc(ink, (0.8 * side * end, level + slope * end), rng.uniform(0.06, 0.15))
        _disc(ink, (0, top), head * 1.15, BARE)
    _disc(ink, (0, top), head)
    _stroke(ink, [(0, top + head * 0.5), (0, top + head * rng.uniform(0.7, 1))], head * rng.uniform(0.9, 1.2))
    eye = head * rng.uniform(0.2, 0.32)
    for side in (-1, 1):
        _disc(ink, (side * head * 0.42, top + head * 0.1), eye, BARE)
    _disc(ink, (0, top + head * 0.58), eye * 0.45, BARE)
    for tooth in (-0.25, 0, 0.25):
        _stroke(ink, [(tooth * head, top + head), (tooth * head, top + head * 1.5)], 0.04, BARE)


def _anchor(rng: RandomGenerator, ink: Image) -> None:
    width, bar, span = rng.uniform(0.1, 0.24), rng.uniform(0.25, 0.5), rng.uniform(0.55, 0.8)
    _stroke(ink, [(0, -0.55), (0, 0.8)], width)
    _stroke(ink, [(-bar, -0.35), (bar, -0.35)], width)
    _ring(ink, (0, -0.72), 0.16, width * 0.6)
    _stroke(ink, [(span * math.cos(turn), 0.15 + 0.65 * math.sin(turn)) for turn in np.linspace(0, math.pi, 9)], width)
    for side in (-span, span):
        _fill(ink, [(side, -0.05), (side - 0.2, 0.32), (side + 0.2, 0.32)])


def _star(rng: RandomGenerator, ink: Image) -> None:
    points, waist = rng.randint(3, 8), rng.uniform(0.25, 0.5)
    turns = np.arange(2 * points) * math.pi / points
    reaches = [0.95, waist] * points
    _fill(ink, [(far * math.sin(turn), -far * math.cos(turn)) for far, turn in zip(reaches, turns, strict=True)])


def _wheel(rng: RandomGenerator, ink: Image) -> None:
    _ring(ink, (0, 0), rng.uniform(0.5, 0.7), rng.uniform(0.08, 0.2))
    for turn in np.linspace(0, math.tau, rng.choice([4, 6, 8]), endpoint=False):
        _stroke(ink, [(0, 0), (0.9 * math.cos(turn), 0.9 * math.sin(turn))], 0.1)


def _heart(rng: RandomGenerator, ink: Image) -> None:
    """With a stem, it is a spade or a club."""
    for side in (-1, 1):
        _disc(ink, (side * 0.42, -0.25), rng.uniform(0.38, 0.46))
    _fill(ink, [(-0.78, 0), (0.78, 0), (0, 0.9)])
    if rng.happens(0.5):
        _fill(ink, [(0, -0.2), (-0.25, -0.95), (0.25, -0.95)])


def _beast(rng: RandomGenerator, ink: Image) -> None:
    """Stands for the crests, ships and animals that cannot be listed: a ragged shape, often symmetric."""
    field = rng.noise(PIXELS, PIXELS, rng.uniform(9, 24))
    if rng.happens(0.6):
        field[:, PIXELS // 2 :] = field[:, PIXELS // 2 - 1 :: -1]
    distance = np.hypot(*(np.mgrid[:PIXELS, :PIXELS] / _MIDDLE[0] - 1))
    ink[field + 0.5 - 2.5 * distance**4 > 0] = INK
    _stroke(ink, [tuple(rng.vector(rng.uniform(0.3, 0.85))) for _ in range(3)], rng.uniform(0.06, 0.2))


def _words(rng: RandomGenerator, ink: Image) -> None:
    rows = rng.choice([[0.0], [-0.35, 0.35], [-0.55, 0.0, 0.55]])
    for row in rows:
        letters = rng.randint(2, 5)
        _lettering(rng, ink, row, letters, min(2.4 / letters, 1.2 / len(rows)))


def _lettering(rng: RandomGenerator, ink: Image, row: float, letters: int, height: float) -> None:
    weight = rng.uniform(0.12, 0.25)
    for column in (np.arange(letters) - (letters - 1) / 2) * height * 0.75:
        draw_numeral(ink, rng.randrange(GLYPHS), (np.array([column, row]) + 1) * _MIDDLE, height * 48, 0, INK, weight)


def _pixels(points: list[tuple[float, ...]]) -> Image:
    """Points are given from -1 to 1 across the map."""
    return np.asarray((np.array(points) + 1) * _MIDDLE, np.int32)


def _stroke(ink: Image, points: list[tuple[float, ...]], width: float, shade: int = INK) -> None:
    cv2.polylines(ink, [_pixels(points)], False, (shade,), max(1, round(width * PIXELS / 2)))


def _fill(ink: Image, points: list[tuple[float, ...]]) -> None:
    cv2.fillPoly(ink, [_pixels(points)], (INK,))


def _disc(ink: Image, centre: tuple[float, float], radius: float, shade: int = INK) -> None:
    cv2.circle(ink, _pixels([centre])[0].tolist(), round(radius * PIXELS / 2), (shade,), -1)


def _ring(ink: Image, centre: tuple[float, float], radius: float, width: float) -> None:
    cv2.circle(ink, _pixels([centre])[0].tolist(), round(radius * PIXELS / 2), (INK,), round(width * PIXELS / 2))
