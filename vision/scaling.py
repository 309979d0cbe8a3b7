"""Shrinks pictures quickly and without aliasing."""

import cv2

from vision.frame import Image


def resized(picture: Image, width: int, height: int) -> Image:
    """Halves while it can, which OpenCV does several times faster than any other averaging, then interpolates."""
    while picture.shape[1] >= width * 2 and picture.shape[0] >= height * 2:
        picture = cv2.resize(picture, (picture.shape[1] // 2, picture.shape[0] // 2))
    return picture if picture.shape[:2] == (height, width) else cv2.resize(picture, (width, height))
