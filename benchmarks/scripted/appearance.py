"""What a scripted table has beyond the product's own: other shapes and cloths, several players, a tilted camera."""

import math
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from device.virtual import appearance as plain
from device.virtual.appearance import HEIGHT, WIDTH, DiceSet
from device.virtual.background import Size, Texture, clouds, felt, wood
from vision.frame import Image, Outline, Point
from vision.render.paint import Style

NEAR, LEFT, FAR, RIGHT = (quarter * math.pi / 2 for quarter in (1, 2, 3, 0))
"""Seats."""
_ROUND_CORNERS = 48


class Shape(StrEnum):
    RECTANGULAR = "rectangular"
    ROUND = "round"
    OCTAGONAL = "octagonal"


@dataclass(frozen=True, kw_only=True)
class Player(plain.Player):
    dice: DiceSet
    """Thrown only at a table where each has their own."""


def weave(size: Size, rng: np.random.Generator) -> Image:
    across, down = (np.sin(np.arange(length, dtype=np.float32) * 1.1) for length in size)
    return np.asarray(0.12 * np.outer(down, across) + 0.04 * clouds(size, rng, 240, 180))


def plastic(size: Size, rng: np.random.Generator) -> Image:
    return 0.012 * clouds(size, rng, 6, 5)


SURFACES = (felt, felt, felt, weave, wood, plastic)
"""As often as they are found."""
_PLAYERS = (
    Player(dice=DiceSet(Style((40, 36, 190), (238, 240, 240), ball=1.6), 48)),
    Player(
        LEFT - 0.15, (70, 98, 146), (60, 150, 196), dice=DiceSet(Style((170, 80, 28), (238, 240, 240), ball=1.6), 58)
    ),
    Player(FAR + 0.12, (108, 146, 198), None, dice=DiceSet(Style((60, 205, 238)), 44)),
    Player(RIGHT + 0.15, (50, 68, 104), (190, 196, 200), dice=DiceSet(Style((34, 32, 32), (235, 235, 235)), 54)),
)


@dataclass(frozen=True)
class Appearance(plain.Appearance):
    """A round or octagonal tray is as wide as it is high."""

    shape: Shape = Shape.RECTANGULAR
    centre: Point = (WIDTH / 2, HEIGHT / 2)
    turned: float = 0.0
    """Radians."""
    keystone: Point = (0.0, 0.0)
    """How much smaller the right and the lower edge appear, from a camera that is not quite overhead."""
    tilt: Point = (0.0, 0.0)
    """Radians by which the camera is off vertical, which shows the sides of dice."""
    surface: Texture = felt
    players: tuple[Player, ...] = _PLAYERS
    flicker: float = 0.0
    """The depth of the bands that a lamp on the mains leaves in the picture, as a share of the light."""

    def lean(self, place: Point) -> Point:
        x, y = super().lean(place)
        return x + self.tilt[0], y + self.tilt[1]

    def ring(self, outwards: float) -> Outline:
        across, down = self.half_size[0] + outwards, self.half_size[1] + outwards
        if self.shape is Shape.RECTANGULAR:
            return tuple(self._seen(x * across, y * down) for x, y in plain.CORNERS)
        count = _ROUND_CORNERS if self.shape is Shape.ROUND else 8
        radius = down / math.cos(math.pi / count)
        angles = (math.tau * (corner + 0.5) / count for corner in range(count))
        return tuple(self._seen(radius * math.cos(angle), radius * math.sin(angle)) for angle in angles)

    def _seen(self, x: float, y: float) -> Point:
        cos, sin = math.cos(self.turned), math.sin(self.turned)
        x, y = x * cos - y * sin, x * sin + y * cos
        distance = 1 + self.keystone[0] * x / self.picture_size[0] + self.keystone[1] * y / self.picture_size[1]
        return self.centre[0] + x / distance, self.centre[1] + y / distance


DEFAULT_APPEARANCE = Appearance()
