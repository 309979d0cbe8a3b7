"""Draws the empty tray on its table, evenly lit."""

import math
from collections.abc import Callable

import cv2
import numpy as np

from device.virtual.appearance import Appearance
from vision.frame import Image, Outline
from vision.render.paint import Colour

Size = tuple[int, int]
Texture = Callable[[Size, np.random.Generator], Image]

_FINE = 4
"""Bits of sub-pixel precision for polygon corners."""


def wood(size: Size, rng: np.random.Generator) -> Image:
    rings: Image = np.sin(clouds(size, rng, 4, 14) * 9)
    return 0.045 * rings + 0.05 * clouds(size, rng, 10, 260) + 0.025 * clouds(size, rng, 90, 360)


def felt(size: Size, rng: np.random.Generator) -> Image:
    return 0.03 * clouds(size, rng, 9, 7) + 0.015 * clouds(size, rng, 80, 60) + 0.04 * clouds(size, rng, 480, 360)


def draw_background(appearance: Appearance, surface: Texture = felt) -> Image:
    rng, size = np.random.default_rng(appearance.texture_seed), appearance.picture_size
    picture = _material(wood(size, rng), appearance.table)
    outer, inner, floor = appearance.ring(appearance.rim_width), appearance.outline, appearance.floor
    cast = np.array(appearance.shadow_direction) * appearance.rim_width * 0.45

    picture = _shade(picture, 1 - 0.5 * _soft(polygon_mask(size, np.array(outer) + cast), 25))
    rim = _material(wood(size, rng), appearance.rim)
    cv2.copyTo(_shade(rim, _facets(appearance)), polygon_mask(size, np.array(outer)), picture)
    for ring, brightness in ((outer, 0.6), (inner, 1.35)):
        edge = tuple(min(255.0, channel * brightness) for channel in appearance.rim)
        cv2.polylines(picture, [_fixed(np.array(ring))], True, edge, 2, cv2.LINE_AA, _FINE)

    open_to_sky = 0.72 + 0.28 * _soft(polygon_mask(size, np.array(floor)), 41)
    lit = 0.68 + 0.32 * _soft(polygon_mask(size, np.array(floor) + cast), 13)
    cloth = _shade(_material(surface(size, rng), appearance.cloth), open_to_sky * lit)
    share = polygon_mask(size, np.array(floor), cv2.LINE_AA).astype(np.float32) / 255
    return cv2.blendLinear(cloth, picture, share, 1 - share)


def _facets(appearance: Appearance) -> Image:
    """How bright each piece of the rim and of the inner wall is, by the way it faces."""
    shade = np.ones(appearance.picture_size[::-1], np.float32)
    light = math.atan2(appearance.shadow_direction[1], appearance.shadow_direction[0])
    rings: list[tuple[Outline, Outline, float, float]] = [
        (appearance.ring(appearance.rim_width + 2), appearance.outline, 1.0, 0.06),
        (appearance.outline, appearance.floor, 0.58, 0.16),
    ]
    for outside, inside, level, swing in rings:
        for index in range(len(outside)):
            (ax, ay), (bx, by) = outside[index - 1], outside[index]
            facing = math.atan2(ax - bx, by - ay)
            quad = np.array([outside[index - 1], outside[index], inside[index], inside[index - 1]])
            cv2.fillConvexPoly(shade, _fixed(quad), level + swing * math.cos(facing - light), cv2.LINE_8, _FINE)
    return cv2.blur(shade, (2, 2))


def _material(texture: Image, colour: Colour) -> Image:
    return cv2.merge([cv2.convertScaleAbs(texture, alpha=channel, beta=channel) for channel in colour])


def clouds(size: Size, rng: np.random.Generator, across: int, down: int) -> Image:
    """Smooth noise with about that many lumps each way."""
    lumps: Image = rng.standard_normal((down, across), np.float32)
    return np.asarray(cv2.resize(lumps, size, interpolation=cv2.INTER_CUBIC))


def _shade(picture: Image, gain: Image) -> Image:
    return cv2.multiply(picture, cv2.merge([cv2.convertScaleAbs(gain, alpha=200)] * 3), scale=1 / 200)


def _fixed(corners: Image) -> Image:
    return np.asarray(np.round(corners * 2**_FINE), np.int32)


def polygon_mask(size: Size, corners: Image, line: int = cv2.LINE_8) -> Image:
    mask = np.zeros(size[::-1], np.uint8)
    cv2.fillConvexPoly(mask, _fixed(corners), 255, line, _FINE)
    return mask


def _soft(mask: Image, width: int) -> Image:
    return cv2.blur(cv2.blur(mask, (width, width)), (width // 2, width // 2)).astype(np.float32) / 255
