"""What the room's light and a cheap camera do to a scene."""

import cv2
import numpy as np

from training.randomness import LUMA, RandomGenerator
from vision.frame import Image

COARSE = 4  # light varies slowly, so it is worked out on a smaller grid
BRIGHTEST_MEAN = 215  # a camera's own exposure control allows no more
DIM_MEAN = 60  # a camera lifts the shadows of a picture this dark
LEAST_DIE_PIXELS = 13  # the smallest dice that people can still read
_SHRINKING = (cv2.INTER_AREA, cv2.INTER_AREA, cv2.INTER_LINEAR, cv2.INTER_CUBIC)  # the last two alias
_ENLARGING = (cv2.INTER_LINEAR, cv2.INTER_CUBIC)


def add_glare(rng: RandomGenerator, floor: Image) -> None:
    """The lamp's reflection in a glossy floor."""
    height, width = floor.shape[:2]
    field = rng.noise(width // COARSE, height // COARSE, width / COARSE * rng.uniform(0.3, 0.8))
    glare = cv2.resize(np.clip(field - 0.3, 0, 1.5) ** 2 * rng.uniform(10, 80), (width, height))
    floor += cv2.merge([glare] * 3)


def photograph(rng: RandomGenerator, scene: Image, die_size: float, *, coarse: bool, blooming: bool = False) -> Image:
    """The 8-bit picture that a camera might take of a float scene whose smallest dice are `die_size` wide.

    A `coarse` one is taken with few pixels on each die, and enlarged afterwards.
    """
    height, width = scene.shape[:2]
    lit = scene * _illumination(rng, width, height, die_size)
    lit = _bloomed(rng, lit, die_size) if blooming else _softened(rng, lit, die_size)
    mean = float(lit[::8, ::8].mean())
    # Blurring comes before clipping, so that a blown white face eats into its pips as it does in a camera.
    picture = cv2.convertScaleAbs(lit, alpha=min(1.0, BRIGHTEST_MEAN / mean))
    if coarse:
        shrink = rng.scale(LEAST_DIE_PIXELS, min(die_size, 32)) / die_size
        picture = cv2.resize(picture, None, fx=shrink, fy=shrink, interpolation=rng.choice(_SHRINKING))
    picture = _developed(rng, _noisy(rng, picture), dim=mean < DIM_MEAN)
    return cv2.resize(picture, (width, height), interpolation=rng.choice(_ENLARGING)) if coarse else picture


def _developed(rng: RandomGenerator, picture: Image, *, dim: bool) -> Image:
    if rng.happens(0.3):  # a phone's sharpening, which leaves halos
        amount = rng.uniform(0.3, 1.3)
        blurred = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.8, 2))
        picture = cv2.addWeighted(picture, 1 + amount, blurred, -amount, 0)
    haze = rng.uniform(0, 40) if rng.happens(0.25) else 0
    tone = (np.arange(256) / 255) ** rng.scale(0.7, 1 if dim else 1.35) * (255 - haze) + haze
    picture = cv2.LUT(picture, tone.astype(np.uint8))
    if rng.happens(0.12):
        picture = cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    if rng.happens(0.75):
        encoded = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(40, 95)])[1]
        picture = np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR))
    return picture


def _illumination(rng: RandomGenerator, width: int, height: int, die_size: float) -> Image:
    columns, rows = width // COARSE, height // COARSE
    field = np.exp(rng.noise(columns, rows, columns * rng.uniform(0.5, 1.5)) * rng.uniform(0, 0.25))
    if rng.happens(0.35):  # the shadow of a wall, a hand or a player, which falls across dice too
        edge = rng.noise(columns, rows, die_size / COARSE * rng.scale(1.5, 8)) - rng.uniform(0, 0.8)
        field *= 1 - np.clip(edge * rng.scale(2, 30), 0, 1) * rng.uniform(0.2, 0.55)
    exposure = rng.choices([rng.uniform(0.75, 1.1), rng.uniform(0.33, 0.75), rng.uniform(1.1, 1.75)], [5, 3, 2])
    warmth = rng.gauss(0.03, 0.13)
    tint = np.exp(np.array([-warmth * 1.3, rng.gauss(0, 0.04), warmth]))
    tint *= exposure[0] / (tint @ LUMA)
    return cv2.resize(cv2.merge([field * float(gain) for gain in tint]), (width, height))


def _softened(rng: RandomGenerator, picture: Image, die_size: float) -> Image:
    if rng.happens(0.1):  # a shaken camera
        reach = rng.vector(min(3.0, die_size * rng.uniform(0.03, 0.08)))
        streak = np.zeros((7, 7), np.float32)
        cv2.line(streak, np.rint(3 - reach).astype(int).tolist(), np.rint(3 + reach).astype(int).tolist(), (1,))
        return cv2.filter2D(picture, -1, streak / streak.sum())
    return cv2.GaussianBlur(picture, (0, 0), 0.3 + die_size * 0.04 * rng.random() ** 2.5)


def _bloomed(rng: RandomGenerator, picture: Image, die_size: float) -> Image:
    """A soft lens mixes light, not grey levels. So pale pips swell until they touch, and dark ones shrink."""
    gamma = rng.uniform(1.8, 3)
    light = cv2.GaussianBlur(cv2.pow(np.maximum(picture, 0), gamma), (0, 0), die_size * rng.uniform(0.015, 0.06))
    return cv2.pow(light, 1 / gamma)


def _noisy(rng: RandomGenerator, picture: Image) -> Image:
    height, width = picture.shape[:2]
    grain = 2 if rng.happens(0.3) else 1
    # Uniform bytes are much quicker to draw than a bell curve, and blur and JPEG round them off.
    speckle: Image = np.frombuffer(rng.arrays.bytes(height // grain * (width // grain) * 3), np.uint8)
    speckle = cv2.resize(speckle.reshape(height // grain, width // grain, 3), (width, height))
    strength = rng.scale(0.5, 7) / 74  # 74 is the deviation of such bytes
    return cv2.addWeighted(picture, 1, speckle, strength, -127.5 * strength)
