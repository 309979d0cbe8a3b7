"""The one source of randomness, so that a seed decides every picture."""

import colorsys
import math
import random

import cv2
import numpy as np

from vision.frame import Image

LUMA = np.array([0.114, 0.587, 0.299], np.float32)


class RandomGenerator(random.Random):
    """A seeded generator that also speaks of angles, colours and noise."""

    def __init__(self, seed: str) -> None:
        super().__init__(seed)
        self.arrays = np.random.default_rng(self.getrandbits(64))

    def happens(self, probability: float) -> bool:
        return self.random() < probability

    def scale(self, low: float, high: float) -> float:
        """Evenly spread by ratio, as sizes and strengths are."""
        return math.exp(self.uniform(math.log(low), math.log(high)))

    def angle(self) -> float:
        return self.uniform(0, math.tau)

    def vector(self, length: float = 1.0) -> Image:
        angle = self.angle()
        return np.array([math.cos(angle) * length, math.sin(angle) * length])

    def colour(
        self,
        hue: tuple[float, float] = (0, 1),
        saturation: tuple[float, float] = (0, 1),
        value: tuple[float, float] = (0.08, 0.95),
    ) -> Image:
        """BGR, 0 to 255."""
        rgb = colorsys.hsv_to_rgb(self.uniform(*hue) % 1, self.uniform(*saturation), self.uniform(*value))
        return np.array([level * 255 for level in reversed(rgb)], np.float32)

    def noise(self, width: int, height: int, grain_x: float, grain_y: float | None = None) -> Image:
        """Smooth noise of deviation about 1, with blobs of the given size in pixels."""
        cells = (int(height / (grain_y or grain_x)) + 2, int(width / grain_x) + 2)
        coarse = self.arrays.standard_normal(cells, np.float32)
        return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)
