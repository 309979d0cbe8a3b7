"""How a virtual table looks: its tray, dice, players, light and camera."""

import math
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TypeAlias

from vision.frame import Outline, Point
from vision.render.paint import Style

WIDTH, HEIGHT = 960, 720

Colour: TypeAlias = tuple[float, float, float]
"""Blue, green and red, 0 to 255."""

NEAR, LEFT, FAR, RIGHT = (quarter * math.pi / 2 for quarter in (1, 2, 3, 0))
"""Seats, as directions from the middle of the picture."""

_ROUND_CORNERS = 48


class Shape(StrEnum):
    RECTANGULAR = "rectangular"
    ROUND = "round"
    OCTAGONAL = "octagonal"


class Surface(StrEnum):
    FELT = "felt"
    WEAVE = "weave"
    WOOD = "wood"
    PLASTIC = "plastic"


@dataclass(frozen=True)
class DiceSet:
    style: Style
    size: float
    """A side, in pixels."""


@dataclass(frozen=True)
class Player:
    seat: float
    dice: DiceSet
    """Thrown only at a table where each has their own."""
    skin: Colour
    sleeve: Colour | None = None
    glove: Colour | None = None


@dataclass(frozen=True)
class Light:
    level: float = 1.0
    warmth: float = 0.1
    """From -1, daylight, to 1, a filament lamp."""
    falloff: float = 0.25
    """About the share of the light that is lost at the picture's far corner."""


_IVORY = DiceSet(Style(body=(196, 218, 226), edge=0.22, ball=1.6, gloss=0.15), 52)
_PLAYERS = (
    Player(NEAR - 0.18, DiceSet(Style((40, 36, 190), (238, 240, 240), ball=1.6), 48), (140, 168, 222), (110, 62, 36)),
    Player(LEFT - 0.15, DiceSet(Style((170, 80, 28), (238, 240, 240), ball=1.6), 58), (70, 98, 146), (60, 150, 196)),
    Player(FAR + 0.12, DiceSet(Style((60, 205, 238)), 44), (108, 146, 198)),
    Player(RIGHT + 0.15, DiceSet(Style((34, 32, 32), (235, 235, 235)), 54), (50, 68, 104), (190, 196, 200)),
)


@dataclass(frozen=True)
class Appearance:
    """The defaults are green felt in a walnut rim, with ivory dice. Lengths are in pixels."""

    shape: Shape = Shape.RECTANGULAR
    centre: Point = (WIDTH / 2, HEIGHT / 2)
    half_size: Point = (366, 280)
    """Of the inner rim, across and down. A round or octagonal tray is as wide as it is high."""
    turned: float = 0.0
    """Radians."""
    keystone: Point = (0.0, 0.0)
    """How much smaller the right and the lower edge appear, from a camera that is not quite overhead."""
    rim_width: float = 34
    wall_width: float = 17
    """How much of the inner wall the camera sees."""
    surface: Surface = Surface.FELT
    cloth: Colour = (66, 104, 26)
    rim: Colour = (40, 70, 116)
    table: Colour = (112, 156, 194)
    texture_seed: int = 0
    dice: DiceSet = _IVORY
    players: tuple[Player, ...] = _PLAYERS
    light: Light = field(default_factory=Light)
    shadow_direction: Point = (0.6, 0.8)
    flicker: float = 0.0
    """The depth of the bands that a lamp on the mains leaves in the picture, as a share of the light."""
    focal_length: float = 1300
    exposure_s: float = 1 / 60
    noise: float = 1.5
    """The sensor's, as a standard deviation in grey levels."""
    picture_size: tuple[int, int] = (WIDTH, HEIGHT)
    tilt: Point = (0.0, 0.0)
    """Radians by which the camera is off vertical, which shows the sides of dice."""

    @property
    def middle(self) -> Point:
        """Of the picture."""
        return self.picture_size[0] / 2, self.picture_size[1] / 2

    @property
    def scale(self) -> float:
        """The picture's width as a share of the usual one."""
        return self.picture_size[0] / WIDTH

    @property
    def outline(self) -> Outline:
        return self.ring(0)

    @property
    def floor(self) -> Outline:
        return self.ring(-self.wall_width)

    def ring(self, outwards: float) -> Outline:
        """The tray's shape, that far outside the inner rim."""
        across, down = self.half_size[0] + outwards, self.half_size[1] + outwards
        if self.shape is Shape.RECTANGULAR:
            return tuple(self._seen(x * across, y * down) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1)))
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
