"""Turns a scene into a camera's picture. What has not changed since the last picture is not drawn again."""

import math
from dataclasses import replace
from functools import cache, lru_cache
from random import Random

import cv2
import numpy as np

from device.virtual.backdrop import draw_backdrop, moved, with_tray_moved
from device.virtual.clutter import clutter_sprite
from device.virtual.die_sprites import die_sprite
from device.virtual.hand_sprite import draw_hand
from device.virtual.lighting import Lighting, draw_leds
from device.virtual.look import Look, Player
from device.virtual.sprite import UNIT_GAIN, Sprite
from device.virtual.timeline import Grip, Pose, Scene
from vision.frame import Image, Point

STILL_PICTURES = 6
"""A still scene is drawn with this many different noises, which are then shown in no fixed order."""
_SPARE_ROWS = 64
_NOISE_SPREAD = 32

_backdrop = lru_cache(maxsize=2)(draw_backdrop)


class Painter:
    def __init__(self, look: Look, seed: int) -> None:
        self._look = look
        self._rng = Random(f"noise {seed}")
        self._lighting = Lighting(look)
        self._hands: dict[tuple[Player, Grip], Sprite] = {}
        self._noise = cv2.convertScaleAbs(_noise(*look.picture_size), alpha=look.noise / _NOISE_SPREAD)
        # Three layers, each kept until the part of the scene that it shows changes.
        self._bare = self._stage = self._clean = _backdrop(look)
        self._bare_scene: Scene | None = None
        self._resting: dict[Pose, Sprite] = {}
        self._scene: Scene | None = None
        self._stills: list[Image] = []

    def paint(self, scene: Scene, t: float) -> Image:
        if scene != self._scene:
            self._scene, self._clean, self._stills = scene, self._draw(scene), []
        if self._look.flicker:
            picture = cv2.multiply(self._clean, self._lighting.flicker(t), scale=1 / UNIT_GAIN)
            return cv2.add(picture, self._some_noise(), picture)
        if len(self._stills) < STILL_PICTURES:
            self._stills.append(cv2.add(self._clean, self._some_noise()))
        else:
            self._stills.append(self._stills.pop(self._rng.randrange(STILL_PICTURES - 2)))
        return self._stills[-1]

    def _draw(self, scene: Scene) -> Image:
        gains = self._lighting.gains(scene)
        picture = self._set_stage(scene, gains).copy()
        for pose in sorted((pose for pose in scene.dice if pose.moving and not pose.on_palm), key=self._depth):
            die_sprite(pose, self._look).paste(picture, _shifted(pose.place, scene.shift), gains)
        if scene.leds_lit:
            draw_leds(picture, self._look, scene.shift)
        if hand := scene.hand:
            self._hand(hand.player, hand.grip).paste(picture, _shifted(hand.place, scene.shift), gains)
        for pose in (pose for pose in scene.dice if pose.on_palm):
            die_sprite(pose, self._look).paste(picture, _shifted(pose.place, scene.shift), gains)
        return picture

    def _set_stage(self, scene: Scene, gains: Image) -> Image:
        """The lit tray with the dice that lie still."""
        resting = sorted((pose for pose in scene.dice if not pose.moving), key=self._depth)
        bare = replace(scene, dice=(), hand=None)
        if bare != self._bare_scene:
            self._bare = cv2.multiply(_placed(self._look, scene.shove, scene.shift), gains, scale=1 / UNIT_GAIN)
            if thing := scene.clutter:
                place = _shifted(_shifted(thing.place, scene.shove), scene.shift)
                clutter_sprite(thing).paste(self._bare, place, gains)
        elif resting == list(self._resting):
            return self._stage
        self._resting = {pose: self._resting.get(pose) or die_sprite(pose, self._look) for pose in resting}
        self._bare_scene, self._stage = bare, self._bare.copy()
        for pose, sprite in self._resting.items():
            sprite.paste(self._stage, _shifted(pose.place, scene.shift), gains)
        return self._stage

    def _hand(self, player: Player, grip: Grip) -> Sprite:
        if (player, grip) not in self._hands:
            self._hands[player, grip] = draw_hand(player, grip, self._look.dice.size, self._look.shadow_direction)
        return self._hands[player, grip]

    def _some_noise(self) -> Image:
        width, height = self._look.picture_size
        start = self._rng.randrange(_SPARE_ROWS * width) * 3
        return self._noise.reshape(-1)[start : start + height * width * 3].reshape(height, width, 3)

    def _depth(self, pose: Pose) -> tuple[float, float]:
        """Dice further from the middle are drawn first: each leans outwards, over its outer neighbour's side."""
        return pose.height, -math.dist(pose.place, self._look.middle)


@lru_cache(maxsize=2)
def _placed(look: Look, shove: tuple[int, int], shift: tuple[int, int]) -> Image:
    return moved(with_tray_moved(_backdrop(look), look, *shove), *shift)


@cache
def _noise(width: int, height: int) -> Image:
    """Grain two pixels wide, mostly of brightness, as a camera's processing leaves it. It is only ever added."""
    rng, shape = np.random.default_rng(0), ((height + _SPARE_ROWS) // 2, width // 2)
    coarse = 0.9 * rng.standard_normal((*shape, 1), np.float32) + 0.45 * rng.standard_normal((*shape, 3), np.float32)
    grain = cv2.resize(coarse, None, fx=2, fy=2)
    return np.asarray(np.clip((grain / grain.std() + 2.5) * _NOISE_SPREAD, 0, 255), np.uint8)


def _shifted(place: Point, shift: tuple[int, int]) -> Point:
    return place[0] + shift[0], place[1] + shift[1]
