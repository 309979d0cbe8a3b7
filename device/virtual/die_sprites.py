"""Dice as the camera sees them: in perspective, with a shadow, and smeared by their motion."""

import math
from functools import lru_cache

import cv2
import numpy as np

from device.virtual.look import DiceSet, Look
from device.virtual.sprite import Sprite, with_shadow
from device.virtual.timeline import PALM_SCALE, Pose
from vision.frame import Image, Point
from vision.render import Light, draw_die

SHADOW_LENGTH = 0.2
"""Of a die on the floor, in die sides."""
BLUR_STEP_PX = 4
MOST_EXPOSURES = 5


def die_sprite(pose: Pose, look: Look) -> Sprite:
    size = pose.dice_set.size
    x, y = ((pose.place[axis] - look.middle[axis]) / look.focal_length + look.tilt[axis] for axis in (0, 1))
    lean = (x, y)
    nearer = PALM_SCALE if pose.on_palm else 1 / (1 - pose.height * size / look.focal_length)
    drawn_lean = lean if pose.yaw is None else (0.0, 0.0)
    layer = _drawing(pose.dice_set, tuple(pose.rotation.flat), drawn_lean, look.shadow_direction)

    length = size * (SHADOW_LENGTH + 0.15 * pose.height)
    dx, dy = look.shadow_direction
    shadow = (dx * length - lean[0] * size / 2, dy * length - lean[1] * size / 2)
    smear = (pose.velocity[0] * look.exposure_s, pose.velocity[1] * look.exposure_s)
    margin = max(map(abs, shadow)) + max(map(abs, smear)) / 2 + 0.2 * size
    half = math.ceil(len(layer) / 2 * nearer + margin)
    exposed = _exposed(layer, half, nearer, pose.yaw or 0.0, smear, pose.spin * look.exposure_s)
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
