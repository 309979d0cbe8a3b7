"""Cut-out pictures, and a die as one: in perspective, with a shadow, and smeared by its motion."""

import math
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from device.virtual.appearance import Appearance, DiceSet
from device.virtual.timeline import Pose
from vision.frame import Image, Point
from vision.render.paint import Light, draw_die

UNIT_GAIN = 128
"""The gain that leaves a pixel as it is, so that 8 bits reach twice as bright."""
SHADOW_LENGTH = 0.2
"""Of a die on the floor, in die sides."""
BLUR_STEP_PX = 4
MOST_EXPOSURES = 5


@dataclass(frozen=True, eq=False)
class Sprite:
    colour: Image
    """BGR, already multiplied by its opacity."""
    clear: Image
    """In three channels, how much of what lies beneath shows through, out of 255."""
    anchor: Point

    @classmethod
    def of(cls, layer: Image, anchor: Point) -> "Sprite":
        """From 8-bit BGRA whose colour is multiplied by its opacity."""
        left, top, width, height = cv2.boundingRect(cv2.extractChannel(layer, 3))
        layer = layer[top : top + height, left : left + width]
        clear = cv2.cvtColor(255 - layer[..., 3], cv2.COLOR_GRAY2BGR)
        return cls(cv2.cvtColor(layer, cv2.COLOR_BGRA2BGR), clear, (anchor[0] - left, anchor[1] - top))

    def paste(self, picture: Image, place: Point, gains: Image) -> None:
        """Draws it with its anchor at `place`, as much of it as is in the picture, lit by the picture's gains."""
        left, top = round(place[0] - self.anchor[0]), round(place[1] - self.anchor[1])
        x0, y0 = max(left, 0), max(top, 0)
        x1, y1 = min(left + self.colour.shape[1], picture.shape[1]), min(top + self.colour.shape[0], picture.shape[0])
        if x0 < x1 and y0 < y1:
            own, beneath = np.s_[y0 - top : y1 - top, x0 - left : x1 - left], picture[y0:y1, x0:x1]
            cv2.multiply(beneath, self.clear[own], beneath, scale=1 / 255)
            cv2.add(beneath, cv2.multiply(self.colour[own], gains[y0:y1, x0:x1], scale=1 / UNIT_GAIN), beneath)


def with_shadow(layer: Image, offset: Point, softness: int, darkness: float) -> Image:
    """The BGRA layer with its own shadow beneath it. The layer must have a margin wide enough."""
    opacity = np.ascontiguousarray(layer[..., 3])
    moved = cv2.warpAffine(opacity, np.array([[1.0, 0, offset[0]], [0, 1, offset[1]]]), opacity.shape[::-1])
    shadow = cv2.blur(cv2.blur(moved, (softness, softness)), (softness, softness))
    shadowed = layer.copy()
    shadowed[..., 3] = cv2.add(opacity, cv2.multiply(shadow, 255 - opacity, scale=darkness / 255))
    return shadowed


def die_sprite(pose: Pose, appearance: Appearance, scale: float = 1.0) -> Sprite:
    size, lean = pose.dice_set.size, appearance.lean(pose.place)
    nearer = scale / (1 - pose.height * size / appearance.focal_length)
    drawn_lean = lean if pose.yaw is None else (0.0, 0.0)
    layer = _drawing(pose.dice_set, tuple(pose.rotation.flat), drawn_lean, appearance.shadow_direction)

    length = size * (SHADOW_LENGTH + 0.15 * pose.height)
    dx, dy = appearance.shadow_direction
    shadow = (dx * length - lean[0] * size / 2, dy * length - lean[1] * size / 2)
    smear = (pose.velocity[0] * appearance.exposure_s, pose.velocity[1] * appearance.exposure_s)
    margin = max(map(abs, shadow)) + max(map(abs, smear)) / 2 + 0.2 * size
    half = math.ceil(len(layer) / 2 * nearer + margin)
    exposed = _exposed(layer, half, nearer, pose.yaw or 0.0, smear, pose.spin * appearance.exposure_s)
    return Sprite.of(with_shadow(exposed, shadow, round(size / 7), darkness=0.5), (half, half))


@lru_cache(maxsize=400)
def _drawing(dice_set: DiceSet, rotation: tuple[float, ...], lean: Point, shadow_direction: Point) -> Image:
    lamp = Light((-0.55 * shadow_direction[0], -0.55 * shadow_direction[1], 1.0))
    drawn = draw_die(dice_set.style, dice_set.size, np.reshape(rotation, (3, 3)), lean=lean, light=lamp)
    return cv2.cvtColor(drawn, cv2.COLOR_RGBA2mRGBA)


def _exposed(layer: Image, half: int, scale: float, yaw: float, smear: Point, swept: float) -> Image:
    """The mean of the layer over an exposure in which it moves by `smear` and turns by `swept`."""
    travel = math.hypot(*smear) + abs(swept) * len(layer) / 3
    exposures = min(MOST_EXPOSURES, 1 + int(travel / BLUR_STEP_PX))
    middle = (len(layer) - 1) / 2
    mean = layer
    for index in range(exposures):
        share = (index + 0.5) / exposures - 0.5
        matrix = cv2.getRotationMatrix2D((middle, middle), -math.degrees(yaw + swept * share), scale)
        matrix[:, 2] += np.multiply(smear, share) + half - 0.5 - middle
        glimpse = cv2.warpAffine(layer, matrix, (2 * half, 2 * half))
        mean = cv2.addWeighted(mean, index / (index + 1), glimpse, 1 / (index + 1), 0) if index else glimpse
    return mean
