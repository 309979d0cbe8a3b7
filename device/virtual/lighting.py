"""The light on the table, as a picture of gains by which the evenly lit scene is multiplied."""

import math

import cv2
import numpy as np

from device.virtual.floor import Floor, step
from device.virtual.look import Look
from device.virtual.sprite import UNIT_GAIN
from device.virtual.timeline import Scene
from vision.frame import Image, Point

SHADOW_DEPTH = 0.4
SHADOW_RADIUS = 260
SHADOW_EDGE = 70
GLOW_RADIUS = 170
BAND_ROWS = 240
"""A rolling shutter that reads the picture in 30 ms crosses three flashes of a lamp on 50 Hz mains."""
FLASHES_A_SECOND = 100.7
"""Never quite a multiple of the frame rate, so the bands drift."""

_GRID = 16
_WARM = np.array([-0.2, -0.02, 0.12], np.float32)
_GLOW = np.array([0.05, 0.3, 0.6], np.float32)
_LED_COLOUR = (90, 200, 255)


class Lighting:
    def __init__(self, look: Look) -> None:
        self._look = look
        width, height = look.picture_size
        self._y, self._x = (np.mgrid[: height // _GRID, : width // _GRID].astype(np.float32) + 0.5) * _GRID
        self._key: object = None
        self._gains: Image = np.empty(0)
        self._bands: Image | None = None

    def gains(self, scene: Scene) -> Image:
        key = (scene.light, scene.shadow, scene.leds_lit)
        if key != self._key:
            coarse = np.clip(self._coarse(scene) * UNIT_GAIN + 0.5, 0, 255).astype(np.uint8)
            self._key, self._gains = key, cv2.resize(coarse, self._look.picture_size)
        return self._gains

    def flicker(self, t: float) -> Image:
        width, height = self._look.picture_size
        if self._bands is None:
            wave = 1 + self._look.flicker * np.sin(np.arange(height + BAND_ROWS) * math.tau / BAND_ROWS)
            self._bands = np.tile(np.round(wave * UNIT_GAIN).astype(np.uint8)[:, None, None], (1, width, 3))
        first = int(t * FLASHES_A_SECOND % 1 * BAND_ROWS)
        return self._bands[first : first + height]

    def _coarse(self, scene: Scene) -> Image:
        light, width = scene.light, self._look.picture_size[0]
        lamp = step(self._look.middle, math.atan2(*self._look.shadow_direction[::-1]), -width / 5)
        level = light.level * (1.04 - light.falloff * (self._distance(lamp) / width * 1.4) ** 2)
        if scene.shadow:
            outside = np.clip((self._distance(scene.shadow) / self._look.scale - SHADOW_RADIUS) / SHADOW_EDGE, 0, 1)
            level = level * (1 - SHADOW_DEPTH * (1 - outside))
        gains: Image = level[..., None] * (1 + light.warmth * _WARM)
        if scene.leds_lit:
            gains += (
                np.exp(-((self._distance(_leds(self._look)[1]) / self._look.scale / GLOW_RADIUS) ** 2))[..., None]
                * _GLOW
            )
        return gains

    def _distance(self, place: Point) -> Image:
        distance: Image = np.hypot(self._x - place[0], self._y - place[1])
        return distance


def draw_leds(picture: Image, look: Look, shift: tuple[int, int]) -> None:
    for x, y in _leds(look):
        centre = (round(x) + shift[0], round(y) + shift[1])
        cv2.circle(picture, centre, 9, _LED_COLOUR, cv2.FILLED, cv2.LINE_AA)
        cv2.circle(picture, centre, 5, (235, 255, 255), cv2.FILLED, cv2.LINE_AA)


def _leds(look: Look) -> list[Point]:
    """Three, on the far rim."""
    rim = Floor(look.ring(look.rim_width / 2))
    return [rim.edge(-math.pi / 2 + offset) for offset in (-0.45, -0.33, -0.21)]
