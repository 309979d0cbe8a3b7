"""Hand-arranged pictures of dice."""

import cv2
import numpy as np

from training.dice import Style
from vision.render.paint import Light, draw_die, lying

GREEN = (60, 115, 35)
WHITE_DICE = Style()
SPOTS = [(90, 80), (230, 110), (380, 90), (130, 250), (340, 260), (240, 200)]


def felt(colour=GREEN, width=480, height=360):
    grain = cv2.blur(np.random.default_rng(1).normal(0, 8, (height, width)), (3, 3))
    return np.clip(grain[..., None] + colour, 0, 255).astype(np.uint8)


def paste(picture, sprite, x, y):
    left, top = round(x) - len(sprite) // 2, round(y) - len(sprite) // 2
    alpha = sprite[..., 3:] / 255
    window = picture[top : top + len(sprite), left : left + len(sprite)]
    window[:] = window * (1 - alpha) + sprite[..., :3] * alpha


def put(picture, value, x, y, *, size=50, style=WHITE_DICE, spin=0.4, tilt=None):
    """Lays a die, with its shadow, under a camera above the picture's middle."""
    height, width = picture.shape[:2]
    lean = ((x - width / 2) / (width * 1.5), (y - height / 2) / (width * 1.5))
    rotation = lying(value, spin) if tilt is None else tilt @ lying(value, spin)
    sprite = draw_die(style, size, rotation, lean=lean, light=Light())
    shadow = np.zeros_like(sprite)
    shadow[..., 3] = cv2.blur(sprite[..., 3], (5, 5)) // 3
    paste(picture, shadow, x + size / 10, y + size / 8)
    paste(picture, sprite, x, y)
    return picture


def throw(faces, *, floor=GREEN, size=50, style=WHITE_DICE):
    picture = felt(floor)
    for value, (x, y) in zip(faces, SPOTS, strict=False):
        put(picture, value, x, y, size=size, style=style, spin=x / 70)
    return picture
