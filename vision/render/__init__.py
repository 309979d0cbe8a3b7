"""Draws one die as a sprite, for the virtual tray and for the pictures that the networks learn from.

Axes: x runs right and y down, as in a picture, and z points up at the camera. A rotation is a 3x3
matrix whose columns are the die's own axes.
"""

from vision.frame import Image, Point
from vision.render.paint import FACE_VALUES, Light, Style, paint
from vision.render.pose import lying, top_value, turn
from vision.render.surface import Surface, cast

__all__ = ["FACE_VALUES", "Light", "Style", "Surface", "cast", "draw_die", "lying", "paint", "top_value", "turn"]

_OVERHEAD_LAMP = Light()


def draw_die(
    style: Style, size: float, rotation: Image, *, lean: Point = (0.0, 0.0), light: Light = _OVERHEAD_LAMP
) -> Image:
    """A square 8-bit BGRA sprite with the die's centre in its middle. Colour is not multiplied by alpha.

    `size` is the die's side in pixels. `lean` is how far a point shifts in the picture for each unit
    of height: under an overhead camera, its offset from the picture's middle over the focal length.
    """
    return paint(cast(size, rotation, lean, style.edge, style.ball), style, light)
