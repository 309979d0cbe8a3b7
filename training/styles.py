"""Random sets of dice: their colours, shapes, pips and finish."""

import math
from dataclasses import replace

import cv2
import numpy as np

from training.dice import Style
from training.logos import fine_print, logo, serial_number
from training.numerals import draw_numeral
from training.randomness import LUMA, RandomGenerator
from vision.frame import Image

LEAST_CONTRAST = 75  # grey levels between painted pips and the body
PALEST_CLEAR = 150  # grey level; any paler, and no white pip would stand out
_USUAL, _PALE = (6, 6, 1, 1.5), (8, 0, 1, 0)  # how common white, black, gold and bright pips are; clear dice have pale
MAP = 40  # pixels across a face's grain or numeral


def pip_style(rng: RandomGenerator) -> Style:
    kinds = [_household_style, _casino_style, _tiny_pips, _sunken_pips, _metal_pips, _dark_on_dark, _coloured_pips]
    return rng.choices(kinds, [68, 10, 5, 4, 7, 3, 3])[0](rng)


def with_logo(rng: RandomGenerator, style: Style) -> Style:
    """The same dice with a logo in place of the one."""
    printed = np.zeros((7, MAP, MAP), np.float32)
    printed[1] = logo(rng, MAP)
    return replace(style, printed=printed, without_pips=(1,))


def _casino_style(rng: RandomGenerator) -> Style:
    """Clear and sharp-edged, with large flush pips and often the house's name."""
    hue = rng.choice([(-0.03, 0.02), (-0.03, 0.02), (0, 1)])
    body = rng.colour(hue, (0.65, 1), (0.3, 0.95))
    printed = np.zeros((7, MAP, MAP), np.float32)
    printed[1] = fine_print(rng, MAP) * rng.choice([0, rng.uniform(0.2, 0.7)])
    printed[2] = np.roll(printed[1], MAP * 3 // 10, axis=0) * (np.abs(np.arange(MAP) - MAP / 2) < MAP / 8)[:, None]
    for value in (2, 4, 6):  # a serial number, stamped between the pips
        if rng.happens(0.4):
            printed[value] = serial_number(rng, MAP) * rng.uniform(0.3, 1)
    gloss = rng.uniform(0, 0.35)
    return Style(
        body=tuple(body * min(1.0, 0.8 * PALEST_CLEAR / float(body @ LUMA))),
        pip=tuple(rng.colour(saturation=(0, 0.12), value=(0.85, 1))),
        pip_radius=rng.uniform(0.19, 0.27),
        pip_hole=rng.uniform(0.3, 0.6) if rng.happens(0.1) else 0.0,
        spread=rng.uniform(0.55, 0.66),
        edge=rng.uniform(0.02, 0.06),
        dimple=0.0,
        gloss=gloss,
        pip_gloss=gloss,
        translucency=rng.uniform(0.3, 1),
        edge_glow=rng.uniform(-0.4, 0.8),
        sheen=_sheen(rng) * 110 if rng.happens(0.3) else None,
        printed=printed,
    )


def _household_style(rng: RandomGenerator) -> Style:
    kinds = {"white": 34, "colour": 21, "black": 15, "wood": 6, "metal": 3, "translucent": 16, "any": 8}
    (kind,) = rng.choices(list(kinds), list(kinds.values()))
    body = _body(rng, kind)
    oriental = kind == "white" and rng.happens(0.25)
    ball = rng.choice([1.75, rng.uniform(1.45, 1.7), rng.uniform(1.35, 1.48)])
    spread = rng.uniform(0.36, 0.49) if ball < 1.48 else rng.uniform(0.4, 0.61)
    six_rows = rng.uniform(1, min(1.25, 0.63 / spread)) if rng.happens(0.5) else 1.0
    radius = min(rng.uniform(0.11, 0.3), spread * six_rows * 0.48)
    marbled = kind == "wood" or (kind in ("colour", "translucent", "any", "black") and rng.happens(0.3))
    clear = kind == "translucent"
    ink = _ink(rng, body, _PALE if clear else _USUAL)
    contrast = abs(float((ink - body) @ LUMA))
    dimple = 0.0 if rng.happens(0.15) else rng.uniform(0.3, 1.2)
    gloss = rng.random() ** 2 * min(0.6, contrast / 330)
    close_two = rng.happens(0.7 if oriental else 0.15)
    return Style(
        body=tuple(body),
        pip=tuple(ink),
        pip_radius=radius,
        spread=spread,
        six_columns=rng.uniform(0.62, 1) if rng.happens(0.45) else 1.0,
        six_rows=six_rows,
        two_spread=rng.uniform(max(radius * 0.9, 0.22) / spread, 1) if close_two else 1.0,
        two_turn=math.pi / 4 if close_two and rng.happens(0.5) else 0.0,
        one_scale=rng.uniform(1.2, 0.48 / radius) if oriental or rng.happens(0.18) else 1.0,
        accent=tuple(rng.colour((-0.03, 0.03), (0.65, 1), (0.55, 0.9))),
        accented=rng.choice([(1,), (1, 4)]) if oriental else (),
        edge=rng.scale(0.04, 0.42),
        ball=ball,
        dimple=dimple,
        gloss=gloss,
        pip_gloss=rng.random() ** 1.5 * contrast / 230 if dimple else gloss,
        shininess=rng.scale(20, 150),
        translucency=rng.uniform(0.1, 0.85) * min(1, contrast / 170) if clear else 0.0,
        edge_glow=rng.uniform(-0.4, 0.8 if clear else 0.2) if rng.happens(0.75 if clear else 0.2) else 0.0,
        sheen=_sheen(rng) * contrast if rng.happens(0.45 if clear or kind == "black" else 0.1) else None,
        grain=_grain(rng, 1 if kind == "wood" else rng.uniform(1, 2)) if marbled else None,
    )


def _tiny_pips(rng: RandomGenerator) -> Style:
    style = _household_style(rng)
    return replace(style, pip_radius=rng.uniform(0.075, 0.13), one_scale=min(style.one_scale, 3), grain=None)


def _sunken_pips(rng: RandomGenerator) -> Style:
    """Drilled and never painted, or worn bare, so that they show mostly by their shadows."""
    body = _body(rng, rng.choice(["white", "wood", "colour", "metal"]))
    return _repainted(rng, body, body * rng.uniform(0.45, 0.75), dimple=rng.uniform(1, 2.2), glint=0.15)


def _metal_pips(rng: RandomGenerator) -> Style:
    """Studs, which mirror the lamp on one side and the room on the other."""
    body = _body(rng, rng.choice(["black", "wood", "colour"]))
    body *= min(1.0, 95 / float(body @ LUMA))
    return _repainted(rng, body, rng.colour((0.06, 0.15), (0, 0.65), (0.6, 0.9)), rng.uniform(-1.8, 1.8), glint=1)


def _dark_on_dark(rng: RandomGenerator) -> Style:
    body = rng.colour(saturation=(0, 1), value=(0.3, 0.6))
    body *= rng.uniform(50, 95) / float(body @ LUMA)
    return _repainted(rng, body.clip(0, 230), body * rng.uniform(0.05, 0.35), rng.uniform(0.3, 1.2), glint=0.3)


def _coloured_pips(rng: RandomGenerator) -> Style:
    """Toys, on which some faces have their own colour."""
    style = _household_style(rng)
    accent = _ink(rng, np.array(style.body, np.float32), _PALE if style.translucency else (0.1, 0.1, 1, 8))
    return replace(style, accent=tuple(accent), accented=tuple(rng.sample(range(1, 7), 3)))


def _repainted(rng: RandomGenerator, body: Image, pip: Image, dimple: float, glint: float) -> Style:
    style = _household_style(rng)
    return replace(
        style,
        body=tuple(body),
        pip=tuple(pip),
        pip_radius=max(style.pip_radius, 0.15),
        dimple=dimple,
        gloss=rng.random() ** 2 * 0.15,
        pip_gloss=rng.random() * glint,
        accented=(),
        translucency=0.0,
        sheen=None,
        grain=_grain(rng, 0.5) if rng.happens(0.3) else None,
    )


def numeral_style(rng: RandomGenerator) -> Style:
    """Dice with digits, which must never be read as pips."""
    ink = np.zeros((7, MAP, MAP), np.uint8)
    height, weight = MAP * rng.uniform(0.35, 0.72), rng.uniform(0.08, 0.26)
    typeset, font, thickness = rng.happens(0.5), rng.choice([0, 2, 3, 4]), rng.randint(1, 3)
    for value in range(1, 7):
        if typeset:
            (width, tall), _ = cv2.getTextSize(str(value), font, height / 22, thickness)
            corner = (MAP - width) // 2, (MAP + tall) // 2
            cv2.putText(ink[value], str(value), corner, font, height / 22, (255,), thickness, cv2.LINE_AA)
        else:
            draw_numeral(ink[value], value, np.array([MAP / 2, MAP / 2]), height, 0, 255, weight)
    if rng.happens(0.5):
        ink[6, min(int(MAP / 2 + height * 0.62), MAP - 3) :][:2, 14:26] = 255
    grain = _grain(rng, rng.uniform(1, 3)) if rng.happens(0.5) else None
    numerals = ink.astype(np.float32) / 255
    return replace(_household_style(rng), numerals=numerals, grain=grain, translucency=0.0, accented=())


def _body(rng: RandomGenerator, kind: str) -> Image:
    match kind:
        case "white":
            return rng.colour((0.08, 0.17), (0, rng.choice([0.08, 0.4])), (0.72, 0.98))
        case "black":
            return rng.colour(saturation=(0, 0.4), value=(0.05, 0.22))
        case "wood":
            return rng.colour((0.05, 0.12), (0.3, 0.7), (0.4, 0.9))
        case "metal":
            return rng.colour((0.05, 0.14), (0, 0.6), (0.45, 0.85))
        case "translucent":
            tint = rng.colour(saturation=(0.55, 1), value=(0.15, 0.8))
            return tint * min(1.0, PALEST_CLEAR / float(tint @ LUMA))
        case "colour":
            return rng.colour(saturation=(0.6, 1), value=(0.35, 0.95))
    return rng.colour()


def _ink(rng: RandomGenerator, body: Image, weights: tuple[float, ...]) -> Image:
    while True:
        white = rng.colour(saturation=(0, 0.15), value=(0.75, 1))
        black = rng.colour(saturation=(0, 0.4), value=(0.02, 0.2))
        gold = rng.colour((0.1, 0.17), (0.4, 0.9), (0.7, 1))
        inks = [white, black, gold, rng.colour(saturation=(0.6, 1))]
        ink = rng.choices(inks, weights)[0]
        if abs((ink - body) @ LUMA) > LEAST_CONTRAST:
            return ink


def _sheen(rng: RandomGenerator) -> Image:
    """A bright streak or a soft patch, as a share of the pips' contrast."""
    if rng.happens(0.5):
        return np.asarray(np.clip(rng.noise(MAP, MAP, rng.uniform(12, 30)), 0, 1) * rng.uniform(0.1, 0.4))
    streak = np.zeros((MAP, MAP), np.float32)
    middle, along = MAP / 2 + rng.vector(rng.uniform(0, 15)), rng.vector(rng.uniform(8, 20))
    ends = (middle - along).astype(int).tolist(), (middle + along).astype(int).tolist()
    cv2.line(streak, *ends, (rng.uniform(0.25, 0.85),), rng.randint(1, 5))
    return cv2.GaussianBlur(streak, (0, 0), rng.uniform(0.7, 2))


def _grain(rng: RandomGenerator, strength: float = 1.0) -> Image:
    field = rng.noise(MAP, MAP, rng.scale(2, 9), rng.scale(3, 40))
    return np.asarray(np.maximum(1 + field * rng.uniform(0.04, 0.17) * strength, 0.1))
