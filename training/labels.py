"""The truth about a generated picture, including which of its faces no eye could read."""

from dataclasses import dataclass

import cv2
import numpy as np

from training.arrange import Placed
from training.dice import Style
from vision.frame import Image, Point
from vision.reading import LAYOUTS, Reason

BLOWN_OUT = 240  # grey level, in every colour
LEAST_CONTRAST = 10  # grey levels between a pip and the face round it
_CIRCLE = np.exp(2j * np.pi * np.arange(8) / 8)
_IN_AND_ROUND = np.array([0, *_CIRCLE[::2] * 0.7, *_CIRCLE * 1.5])  # in radii of a pip
_INSIDE = 5


@dataclass(frozen=True)
class Label:
    """A die's top face."""

    value: int
    """1 to 6, LOGO or NUMERAL."""
    x: float
    y: float
    size: float
    rise: Point
    pose: Reason | None
    """HIDDEN also if the place for a pip is blown out, or a pip is too faint to see."""
    showing: float
    """The share of a grid over its face that nothing covers."""
    unreadable: bool = False
    """The place for a pip is covered or blown out, or a pip is too faint to see."""


@dataclass(frozen=True, eq=False)
class Scene:
    picture: Image
    dice: list[Label]
    negatives: list[tuple[float, float, float]]
    """The x, y and size of things that are not six-sided dice."""


def pip_places(style: Style, value: int) -> Image:
    """On the top face, as complex numbers in sides."""
    across, down = {2: (style.two_spread,) * 2, 6: (style.six_columns, style.six_rows)}.get(value, (1, 1))
    places = np.array([complex(column * across, row * down) for column, row in LAYOUTS[value]]) * style.spread / 2
    return np.asarray(places * np.exp(-1j * style.two_turn * (value == 2)))


def all_pip_places(style: Style) -> Image:
    return np.concatenate([pip_places(style, 5), pip_places(style, 6)[4:]])


def on_top(die: Placed, places: Image) -> Image:
    """The pixels of such places."""
    return die.project(np.stack([places.real, places.imag, np.full(places.shape, 0.5)], axis=-1))


def is_readable(picture: Image, glare: Image, die: Placed, value: int) -> bool:
    """Whether every pip can be seen, and `glare` has blown out no place at which another value has one."""
    radius = die.style.pip_radius / 2
    own = pip_places(die.style, value)[:, None] + _IN_AND_ROUND * radius * (die.style.one_scale if value == 1 else 1)
    shades = _sampled(picture, on_top(die, own)).astype(float)
    contrast = abs(shades[:, :_INSIDE] - np.median(shades[:, _INSIDE:], axis=1, keepdims=True)).max(axis=(1, 2))
    everywhere = on_top(die, all_pip_places(die.style)[:, None] + _IN_AND_ROUND[:_INSIDE] * radius)
    blown = (_sampled(picture, everywhere).min(axis=2) > BLOWN_OUT) & (_sampled(glare, everywhere) > 0)
    return bool(contrast.min() >= LEAST_CONTRAST and not blown.all(axis=1).any())


def _sampled(picture: Image, points: Image) -> Image:
    columns, rows = points.astype(np.float32).transpose(2, 0, 1).copy()
    return cv2.remap(picture, columns, rows, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
