"""Turns a scene into a camera's picture. What has not changed since the last picture is not drawn again."""

import math
from dataclasses import replace
from functools import cache, partial
from random import Random

import cv2
import numpy as np

from device.virtual.appearance import Appearance, Light
from device.virtual.background import draw_background
from device.virtual.floor import step
from device.virtual.hand import draw_hand
from device.virtual.sprite import UNIT_GAIN, Sprite, die_sprite
from device.virtual.timeline import Pose, Scene
from vision.frame import Image, Point

STILL_PICTURES = 6
"""A still scene is drawn with this many different noises, which are then shown in no fixed order."""
_SPARE_ROWS = 64
_NOISE_SPREAD = 32

_GRID = 16  # pixels to a cell of light
_WARM = np.array([-0.2, -0.02, 0.12], np.float32)


class Renderer:
    def __init__(self, appearance: Appearance, seed: int) -> None:
        self._appearance = appearance
        self._rng = Random(f"noise {seed}")
        self._hand = cache(partial(draw_hand, unit=appearance.dice.size, shadow_direction=appearance.shadow_direction))
        self._noise = cv2.convertScaleAbs(_noise(*appearance.picture_size), alpha=appearance.noise / _NOISE_SPREAD)
        # Three layers, each kept until the part of the scene that it shows changes.
        self._empty = self._still = self._clean = self._gains = np.zeros(0)
        self._empty_scene: Scene | None = None
        self._resting: dict[Pose, Sprite] = {}
        self._scene: Scene | None = None
        self._stills: list[Image] = []

    def render(self, scene: Scene, t: float) -> Image:
        if scene != self._scene:
            self._scene, self._clean, self._stills = scene, self._draw(scene), []
        return self._expose(t)

    def _expose(self, t: float) -> Image:
        if len(self._stills) < STILL_PICTURES:
            self._stills.append(cv2.add(self._clean, self._some_noise()))
        else:
            self._stills.append(self._stills.pop(self._rng.randrange(STILL_PICTURES - 2)))
        return self._stills[-1]

    def _draw(self, scene: Scene) -> Image:
        picture = self._draw_still_things(scene).copy()
        for pose in sorted((pose for pose in scene.dice if pose.moving), key=self._depth):
            self._paste(die_sprite(pose, self._appearance), picture, pose.place)
        if hand := scene.hand:
            self._paste(self._hand(hand.player, hand.grip), picture, hand.place)
        return picture

    def _draw_still_things(self, scene: Scene) -> Image:
        resting = sorted((pose for pose in scene.dice if not pose.moving), key=self._depth)
        if (empty := replace(scene, dice=(), hand=None)) != self._empty_scene:
            self._empty_scene, self._empty = empty, self._draw_empty_tray(empty)
        elif resting == list(self._resting):
            return self._still
        self._resting = {pose: self._resting.get(pose) or die_sprite(pose, self._appearance) for pose in resting}
        self._still = self._empty.copy()
        for pose, sprite in self._resting.items():
            self._paste(sprite, self._still, pose.place)
        return self._still

    def _draw_empty_tray(self, scene: Scene) -> Image:
        return self._light_up(draw_background(self._appearance), self._lamp(self._appearance.light))

    def _light_up(self, picture: Image, gains: Image) -> Image:
        """What is pasted from now on is lit by the same coarse grid of gains."""
        self._gains = cv2.resize(
            np.clip(gains * UNIT_GAIN + 0.5, 0, 255).astype(np.uint8), self._appearance.picture_size
        )
        return cv2.multiply(picture, self._gains, scale=1 / UNIT_GAIN)

    def _lamp(self, light: Light) -> Image:
        width = self._appearance.picture_size[0]
        lamp = step(self._appearance.middle, math.atan2(*self._appearance.shadow_direction[::-1]), -width / 5)
        level = light.level * (1.04 - light.falloff * (self._distances(lamp) / width * 1.4) ** 2)
        return np.asarray(level * (1 + light.warmth * _WARM))

    def _distances(self, place: Point) -> Image:
        width, height = self._appearance.picture_size
        y, x = (np.mgrid[: height // _GRID, : width // _GRID].astype(np.float32) + 0.5) * _GRID
        return np.asarray(np.hypot(x - place[0], y - place[1])[..., None])

    def _paste(self, sprite: Sprite, picture: Image, place: Point) -> None:
        sprite.paste(picture, place, self._gains)

    def _some_noise(self) -> Image:
        width, height = self._appearance.picture_size
        start = self._rng.randrange(_SPARE_ROWS * width) * 3
        return self._noise.reshape(-1)[start : start + height * width * 3].reshape(height, width, 3)

    def _depth(self, pose: Pose) -> tuple[float, float]:
        """Dice further from the middle are drawn first: each leans outwards, over its outer neighbour's side."""
        return pose.height, -math.dist(pose.place, self._appearance.middle)


@cache
def _noise(width: int, height: int) -> Image:
    """Grain two pixels wide, mostly of brightness, as a camera's processing leaves it. It is only ever added."""
    rng, shape = np.random.default_rng(0), ((height + _SPARE_ROWS) // 2, width // 2)
    coarse = 0.9 * rng.standard_normal((*shape, 1), np.float32) + 0.45 * rng.standard_normal((*shape, 3), np.float32)
    grain = cv2.resize(coarse, None, fx=2, fy=2)
    return np.asarray(np.clip((grain / grain.std() + 2.5) * _NOISE_SPREAD, 0, 255), np.uint8)
