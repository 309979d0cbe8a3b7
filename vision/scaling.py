"""Shrinks pictures quickly and without aliasing."""

import cv2

from vision.frame import Image


def resized(picture: Image, width: int, height: int) -> Image:
    """Halves while it can, which OpenCV does several times faster than any other averaging."""
    halvings = 0
    while picture.shape[1] > width * 3 * 2**halvings / 2:
        halvings += 1
    picture = cv2.resize(picture, (width << halvings, height << halvings))
    for step in reversed(range(halvings)):
        picture = cv2.resize(picture, (width << step, height << step), interpolation=cv2.INTER_AREA)
    return picture
