"""What dice lie on: cloth, wood, leather and print, with the walls of a tray."""

import cv2
import numpy as np

from training.patterns import PATTERNS, SWATCH
from training.randomness import RandomGenerator
from vision.frame import Image

SWATCHES = 2400


class Floors:
    """A stock of grey swatches, made as they are first needed, and recoloured at each use."""

    def __init__(self, seed: str) -> None:
        self._seed = seed
        self._swatches: dict[int, tuple[Image, tuple[float, float]]] = {}

    def floor(
        self, rng: RandomGenerator, width: int, height: int, die_size: float, colour: Image | None = None
    ) -> Image:
        """A float BGR picture of an empty floor, of any colour unless given, often with part of a tray's wall."""
        floor = self._cloth(rng, width, height, die_size, colour)
        if rng.happens(0.4):
            _add_wall(rng, floor, self._cloth(rng, width, height, die_size), die_size)
        return floor.astype(np.float32)

    def _swatch(self, number: int) -> tuple[Image, tuple[float, float]]:
        if number not in self._swatches:
            rng = RandomGenerator(f"{self._seed}/swatch/{number}")
            pattern, _, contrast = rng.choices(PATTERNS, [weight for _, weight, _ in PATTERNS])[0]
            field = pattern(rng)
            field = (field - field.min()) / (np.ptp(field) + 1e-6)
            field = field * 220 + 18 + rng.noise(SWATCH, SWATCH, 1.5) * rng.uniform(0, 10)
            self._swatches[number] = np.clip(field, 0, 255).astype(np.uint8), contrast
        return self._swatches[number]

    def _cloth(
        self, rng: RandomGenerator, width: int, height: int, die_size: float, colour: Image | None = None
    ) -> Image:
        swatch, contrasts = self._swatch(rng.randrange(SWATCHES))
        centre = (rng.uniform(128, 256), rng.uniform(128, 256))
        placing = cv2.getRotationMatrix2D(centre, rng.uniform(0, 360), die_size / 36 * rng.scale(0.7, 1.6))
        placing[:, 2] += np.array([width, height]) / 2 - centre
        grey = cv2.warpAffine(swatch, placing, (width, height), borderMode=cv2.BORDER_REFLECT)
        base = rng.colour(saturation=(0, 0.15) if rng.happens(0.4) else (0.1, 1))
        contrast = rng.scale(*contrasts)
        if colour is not None:
            base, contrast = colour, contrast / 3
        shades = [base * (1 - contrast), base, base * (1 + contrast) + 25 * contrast]
        if contrast > 0.5 and rng.happens(0.5):
            shades[rng.randrange(3)] = rng.colour()
        ramp = np.clip(shades[:: rng.choice([1, -1])], 0, 255).astype(np.uint8)
        levels = np.arange(256)
        table = np.stack([np.interp(levels, (0, 128, 255), channel) for channel in ramp.T], axis=-1).astype(np.uint8)
        return cv2.merge([cv2.LUT(grey, np.ascontiguousarray(channel)) for channel in table.T])


def _add_wall(rng: RandomGenerator, floor: Image, outside: Image, die_size: float) -> None:
    """Keeps the floor inside a box or an oval, with bands of wall and rim round it."""
    height, width = floor.shape[:2]
    centre = (width * rng.uniform(0.2, 0.8), height * rng.uniform(0.2, 0.8))
    span, angle = np.array([width, height]) * rng.uniform(0.7, 1.3), rng.uniform(0, 180)
    oval = rng.happens(0.3)

    def fill(canvas: Image, grown: float, colour: list[float]) -> None:
        box = (centre, tuple(span + grown), angle)
        if oval:
            cv2.ellipse(canvas, box, colour, -1, cv2.LINE_AA)
        else:
            cv2.fillConvexPoly(canvas, cv2.boxPoints(box).astype(np.int32), colour, cv2.LINE_AA)

    wall, grown = rng.colour(), die_size * rng.uniform(0.5, 4)
    for _ in range(rng.randint(1, 4)):
        fill(outside, grown, (wall * rng.uniform(0.3, 1.1)).tolist())
        grown *= rng.uniform(0.3, 0.9)
    inside = np.zeros((height, width), np.uint8)
    fill(inside, 0, [255])
    cv2.copyTo(outside, (inside < 128).view(np.uint8), floor)
