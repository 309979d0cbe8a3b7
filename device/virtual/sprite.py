"""Cut-out pictures, and laying them on a picture."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.frame import Image, Point

UNIT_GAIN = 128
"""The gain that leaves a pixel as it is, so that 8 bits reach twice as bright."""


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
