"""Rotations of a die."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from vision.frame import Image
from vision.render.paint import FACE_VALUES


def turn(axis: Sequence[float], angle: float) -> Image:
    """The rotation by `angle` radians about `axis`."""
    vector = np.array(axis, float)
    return np.asarray(cv2.Rodrigues(vector * angle / np.linalg.norm(vector))[0])


def lying(value: int, spin: float = 0.0) -> Image:
    """The rotation of a die that lies flat with `value` on top, spun by `spin` radians."""
    axis, negative = divmod(FACE_VALUES.index(value), 2)
    upright = np.roll(np.eye(3), 2 - axis, axis=0)
    return np.asarray(turn((0, 0, 1), spin) @ turn((1, 0, 0), math.pi * negative) @ upright)


def top_value(rotation: Image) -> int:
    """The value of the face that points most nearly up."""
    axis = int(np.argmax(np.abs(rotation[2])))
    return FACE_VALUES[2 * axis + int(rotation[2, axis] < 0)]
