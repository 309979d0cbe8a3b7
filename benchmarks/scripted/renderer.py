"""Draws the virtual tray in a room whose light changes, and whose camera and tray get knocked."""

import math
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import cv2
import numpy as np

from benchmarks.scripted.appearance import Appearance
from benchmarks.scripted.clutter import Clutter, clutter_sprite
from benchmarks.scripted.grips import PALM_SCALE, OnPalm
from device.virtual.appearance import Light
from device.virtual.background import draw_background, polygon_mask
from device.virtual.floor import Floor
from device.virtual.renderer import Renderer
from device.virtual.sprite import UNIT_GAIN, Sprite, die_sprite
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
_GLOW = np.array([0.05, 0.3, 0.6], np.float32)
_LED_COLOUR = (90, 200, 255)
_background = lru_cache(maxsize=2)(draw_background)


@dataclass(frozen=True)
class RoomScene(Scene):
    light: Light
    shadow: Point | None
    leds_lit: bool
    shift: tuple[int, int]
    """Of the whole picture."""
    shove: tuple[int, int]
    """Of the tray on the table."""
    clutter: Clutter | None


class RoomRenderer(Renderer):
    _appearance: Appearance
    _shift = (0, 0)

    def _expose(self, t: float) -> Image:
        if not self._appearance.flicker:
            return super()._expose(t)
        first = int(t * FLASHES_A_SECOND % 1 * BAND_ROWS)
        picture = cv2.multiply(self._clean, self._bands[first : first + len(self._clean)], scale=1 / UNIT_GAIN)
        return cv2.add(picture, self._some_noise(), picture)

    @cached_property
    def _bands(self) -> Image:
        width, height = self._appearance.picture_size
        wave = 1 + self._appearance.flicker * np.sin(np.arange(height + BAND_ROWS) * math.tau / BAND_ROWS)
        return np.tile(np.round(wave * UNIT_GAIN).astype(np.uint8)[:, None, None], (1, width, 3))

    def _draw(self, scene: Scene) -> Image:
        held = [pose for pose in scene.dice if isinstance(pose, OnPalm)]
        picture = super()._draw(replace(scene, dice=tuple(pose for pose in scene.dice if pose not in held)))
        for pose in held:
            self._paste(die_sprite(pose, self._appearance, PALM_SCALE), picture, pose.place)
        return picture

    def _draw_empty_tray(self, scene: Scene) -> Image:
        assert isinstance(scene, RoomScene)
        appearance, gains, self._shift = self._appearance, self._lamp(scene.light), scene.shift
        if scene.shadow:
            outside = np.clip((self._distances(scene.shadow) / appearance.scale - SHADOW_RADIUS) / SHADOW_EDGE, 0, 1)
            gains *= 1 - SHADOW_DEPTH * (1 - outside)
        if scene.leds_lit:
            gains += np.exp(-((self._distances(_leds(appearance)[1]) / appearance.scale / GLOW_RADIUS) ** 2)) * _GLOW
        picture = self._light_up(_placed(appearance, scene.shove, scene.shift), gains)
        if thing := scene.clutter:
            place = thing.place[0] + scene.shove[0], thing.place[1] + scene.shove[1]
            self._paste(clutter_sprite(thing), picture, place)
        if scene.leds_lit:
            _draw_leds(picture, appearance, scene.shift)
        return picture

    def _paste(self, sprite: Sprite, picture: Image, place: Point) -> None:
        super()._paste(sprite, picture, (place[0] + self._shift[0], place[1] + self._shift[1]))


@lru_cache(maxsize=2)
def _placed(appearance: Appearance, shove: tuple[int, int], shift: tuple[int, int]) -> Image:
    return _moved(_with_tray_moved(_background(appearance, appearance.surface), appearance, *shove), *shift)


def _with_tray_moved(background: Image, appearance: Appearance, dx: int, dy: int) -> Image:
    """The tray and its shadow are that much further along, on a table that has stayed."""
    if not dx and not dy:
        return background
    around = polygon_mask(
        appearance.picture_size, np.array(appearance.ring(1.5 * appearance.rim_width + math.hypot(dx, dy) + 12))
    )
    return cv2.copyTo(_moved(background, dx, dy), around, background.copy())


def _moved(picture: Image, dx: int, dy: int) -> Image:
    height, width = picture.shape[:2]
    kept = picture[max(0, -dy) : height - max(0, dy), max(0, -dx) : width - max(0, dx)]
    return cv2.copyMakeBorder(kept, max(0, dy), max(0, -dy), max(0, dx), max(0, -dx), cv2.BORDER_REPLICATE)


def _draw_leds(picture: Image, appearance: Appearance, shift: tuple[int, int]) -> None:
    for x, y in _leds(appearance):
        centre = (round(x) + shift[0], round(y) + shift[1])
        cv2.circle(picture, centre, 9, _LED_COLOUR, cv2.FILLED, cv2.LINE_AA)
        cv2.circle(picture, centre, 5, (235, 255, 255), cv2.FILLED, cv2.LINE_AA)


def _leds(appearance: Appearance) -> list[Point]:
    """Three, on the far rim."""
    rim = Floor(appearance.ring(appearance.rim_width / 2))
    return [rim.edge(-math.pi / 2 + offset) for offset in (-0.45, -0.33, -0.21)]
