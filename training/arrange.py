"""Where dice come to rest, and how the camera sees each."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from training.dice import Style
from training.randomness import RandomGenerator
from vision.frame import Image
from vision.reading import Reason
from vision.render.paint import lying, turn

STEEPEST_VIEW = math.radians(38)  # beyond this a side face is nearly as large as the top
COCKED_ANGLES = (math.radians(24), math.radians(45))
LEAST_OVERHANG = 0.12  # sides
_FOOTPRINT = np.array([[-1, -1, 1], [1, -1, 1], [1, 1, 1], [-1, 1, 1]]) / 2


@dataclass(frozen=True, eq=False)
class Placed:
    """A die in a scene. `centre` is that of its body, in pixels."""

    style: Style
    size: float
    centre: Image
    rotation: Image
    lean: tuple[float, float]
    pose: Reason | None = None
    level: int = 0
    """1 for a die that lies on another."""

    def project(self, points: Image) -> Image:
        """The pixels of points given in sides from the die's centre, on its own axes."""
        world = points @ self.rotation.T * self.size
        return np.asarray(self.centre + world[..., :2] + world[..., 2:] * np.array(self.lean))

    @property
    def rise(self) -> Image:
        """From the bottom face's centre to the top's, in sides: how much of the side faces shows."""
        return np.asarray(self.rotation[:2, 2] + self.rotation[2, 2] * np.array(self.lean))

    @property
    def top(self) -> Image:
        return np.asarray(self.centre + self.rise * self.size / 2)


class Arrangement:
    """Adds dice to a scene one by one, never inside each other or off the picture."""

    def __init__(self, rng: RandomGenerator, width: int, height: int, margin: float) -> None:
        self.dice: list[Placed] = []
        self._rng = rng
        self._span = np.array([width, height])
        self._margin = margin
        """How far from the picture's edge a die's top must stay, in sides."""
        tilt = math.radians(rng.triangular(0, 34, 0)) if rng.happens(0.4) else 0.0
        self._tilt = turn((*rng.vector(), 0), tilt)
        self._perspective = rng.uniform(0, 0.5) / max(width, height)
        self._lean = rng.vector(rng.random() ** 1.5 * 0.6)

    def scatter(self, style: Style, size: float) -> None:
        """A die lying flat, alone or against another."""
        for _ in range(30):
            die = self._flat(style, size, self._span * (self._rng.random(), self._rng.random()))
            if self.dice and self._rng.happens(0.3):
                die = self._slid_clear(die, self._rng.choice(self.dice))
            if self._add(die):
                return

    def line_up(self, style: Style) -> None:
        """A die flush against the last, as kept dice are put."""
        if not self.dice or self.dice[-1].pose:
            return
        last, rng = self.dice[-1], self._rng
        gap, slip = rng.choice([1, 1, rng.uniform(1, 1.15)]), rng.choice([0, rng.uniform(-0.3, 0.3)])
        last = last if rng.happens(0.7) or self.dice[-2:][0].pose else self.dice[-2:][0]  # which makes a block
        step = (gap, slip, 0) if rng.happens(0.75) else (slip, gap, 0)
        self._add(replace(last, style=style, centre=last.project(np.array(step))))

    def cock(self, style: Style, size: float) -> None:
        """A die that leans on something."""
        rng = self._rng
        die = self._flat(style, size, self._span * (rng.random(), rng.random()))
        if self.dice and rng.happens(0.5):
            die = self._slid_clear(die, rng.choice(self.dice))
        # Most rest on an edge; some on a corner.
        axis = (1, rng.gauss(0, 0.1), 0) if rng.happens(0.7) else (*rng.vector(), 0)
        rotation = die.rotation @ turn(axis, rng.uniform(*COCKED_ANGLES))
        if rotation[2, 2] < math.cos(COCKED_ANGLES[0]):
            self._add(replace(die, rotation=_best_face_up(rotation, die.lean), pose=Reason.COCKED))

    def stack(self) -> None:
        """A die on top of the last, and far enough off it in the picture for that one to show."""
        if not self.dice or self.dice[-1].pose:
            return
        rng, under = self._rng, self.dice[-1]
        centre = under.project(np.array([*rng.vector(rng.uniform(0.1, 0.45)), 1]))
        rotation = under.rotation @ turn((0, 0, 1), rng.angle())
        size = under.size * rng.uniform(1.02, 1.12)
        if math.dist(centre, under.centre) > LEAST_OVERHANG * size:
            self.dice.append(replace(under, size=size, centre=centre, rotation=rotation, pose=Reason.STACKED, level=1))

    def _flat(self, style: Style, size: float, centre: Image) -> Placed:
        rotation = self._tilt @ lying(1, self._rng.angle())
        return Placed(style, size, centre, rotation, self._lean_at(centre))

    def _lean_at(self, centre: Image) -> tuple[float, float]:
        lean = self._lean + (centre - self._span / 2) * self._perspective
        while self._tilt[:, 2] @ (*-lean, 1) < math.cos(STEEPEST_VIEW) * math.hypot(*lean, 1):
            lean = lean * 0.9
        return float(lean[0]), float(lean[1])

    def _slid_clear(self, die: Placed, neighbour: Placed) -> Placed:
        direction = self._rng.vector((die.size + neighbour.size) / 2)
        for distance in np.arange(0.95, 1.5, 0.06):
            die = replace(die, centre=neighbour.centre + direction * distance, lean=neighbour.lean)
            if not _overlap(die, neighbour):
                break
        return die

    def _add(self, die: Placed) -> bool:
        margin = self._margin * die.size
        inside = bool((die.top > margin).all() and (die.top < self._span - margin).all())
        if inside and not any(_overlap(die, other) for other in self.dice):
            self.dice.append(die)
            return True
        return False


def _best_face_up(rotation: Image, lean: tuple[float, float]) -> Image:
    """The same cube with its axes renamed, so that its top is the face that the camera sees most of."""
    facing = np.array([-lean[0], -lean[1], 1]) @ rotation
    axis = int(np.abs(facing).argmax())
    sign = np.sign(facing[axis])
    return np.asarray(np.roll(rotation, 2 - axis, axis=1) * (1, sign, sign))


def _overlap(one: Placed, other: Placed) -> bool:
    if math.dist(one.centre, other.centre) > one.size + other.size:
        return False
    outlines = [(die.project(_FOOTPRINT * (1, 1, 0))).astype(np.float32) for die in (one, other)]
    return bool(cv2.intersectConvexConvex(outlines[0], outlines[1])[0] > 0.01 * one.size * other.size)
