"""How a virtual table looks: its tray, dice, player, light and camera."""

import math
from dataclasses import dataclass, field

from vision.frame import Outline, Point
from vision.render.paint import Colour, Style

WIDTH, HEIGHT = 960, 720

CORNERS = ((-1, -1), (1, -1), (1, 1), (-1, 1))


@dataclass(frozen=True)
class DiceSet:
    style: Style
    size: float
    """A side, in pixels."""


@dataclass(frozen=True)
class Player:
    seat: float = math.pi / 2 - 0.18
    """The direction from the middle of the picture."""
    skin: Colour = (140, 168, 222)
    sleeve: Colour | None = (110, 62, 36)


@dataclass(frozen=True)
class Light:
    level: float = 1.0
    warmth: float = 0.1
    """From -1, daylight, to 1, a filament lamp."""
    falloff: float = 0.25
    """About the share of the light that is lost at the picture's far corner."""


_IVORY = DiceSet(Style(body=(196, 218, 226), edge=0.22, ball=1.6, gloss=0.15), 52)


@dataclass(frozen=True)
class Appearance:
    """The defaults are green felt in a walnut rim, with ivory dice. Lengths are in pixels."""

    half_size: Point = (366, 280)
    """Of the inner rim, across and down."""
    rim_width: float = 34
    wall_width: float = 17
    """How much of the inner wall the camera sees."""
    cloth: Colour = (66, 104, 26)
    rim: Colour = (40, 70, 116)
    table: Colour = (112, 156, 194)
    texture_seed: int = 0
    dice: DiceSet = _IVORY
    light: Light = field(default_factory=Light)
    shadow_direction: Point = (0.6, 0.8)
    focal_length: float = 1300
    exposure_s: float = 1 / 60
    noise: float = 1.5
    """The sensor's, as a standard deviation in grey levels."""
    picture_size: tuple[int, int] = (WIDTH, HEIGHT)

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
        return tuple((self.middle[0] + x * across, self.middle[1] + y * down) for x, y in CORNERS)

    def lean(self, place: Point) -> Point:
        """How far something at that place shifts in the picture, for each unit of its height."""
        return (place[0] - self.middle[0]) / self.focal_length, (place[1] - self.middle[1]) / self.focal_length


DEFAULT_APPEARANCE = Appearance()
