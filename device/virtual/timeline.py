"""What the scene holds at each moment. Places are picture pixels: x right, y down, and z up at the camera."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from device.virtual.appearance import DiceSet, Player
from vision.frame import Image, Point
from vision.render.paint import Colour

T = TypeVar("T")
Limb = list[tuple[float, float, float]]
"""Joints as (x, y, radius)."""


class Timeline(Generic[T]):
    """One thing's state through time, as a list of pieces that each last until the next begins."""

    def __init__(self, first: T) -> None:
        self._starts = [float("-inf")]
        self._pieces: list[Callable[[float], T]] = [lambda _: first]

    def at(self, t: float) -> T:
        return self._pieces[max(0, bisect_right(self._starts, t) - 1)](t)

    def hold(self, start: float, state: T) -> None:
        """From `start` on it is `state`, whatever was planned for later."""
        self._add(start, lambda _: state)

    def change(self, start: float, seconds: float, state_at: Callable[[float], T], then: T) -> None:
        """For `seconds` it is `state_at` a share that runs from 0 to 1, and afterwards it is `then`."""
        self._add(start, lambda t: state_at((t - start) / seconds))
        self.hold(start + seconds, then)

    def forget(self, before: float) -> None:
        stale = max(0, bisect_right(self._starts, before) - 1)
        del self._starts[:stale], self._pieces[:stale]

    def is_over(self, t: float) -> bool:
        """The thing has gone by `t`, and does not come back."""
        return self._starts[-1] <= t and self.at(t) is None

    def _add(self, start: float, piece: Callable[[float], T]) -> None:
        kept = bisect_right(self._starts, start)
        self._starts[kept:] = [start]
        self._pieces[kept:] = [piece]


@dataclass(frozen=True, eq=False)
class Pose:
    """Where a die is. A die at rest keeps one and the same `Pose`, which is how the renderer knows it is still."""

    dice_set: DiceSet
    place: Point
    rotation: Image
    height: float = 0.0
    """Of its underside above the floor, in die sides."""
    moving: bool = False
    velocity: Point = (0.0, 0.0)
    """Pixels a second."""
    spin: float = 0.0
    """Radians a second about the camera's axis."""
    yaw: float | None = None
    """If given, the die is drawn from straight above and then turned by this, so that one drawing serves often."""


@dataclass(frozen=True, eq=False)
class Grip:
    fingers: list[Limb]
    scale: float = 1.0
    holds: tuple[Limb, Colour] | None = None


@dataclass(frozen=True)
class HandPose:
    player: Player
    place: Point
    """The point that the hand would take a die from."""
    grip: Grip


@dataclass(frozen=True)
class Scene:
    """Everything that decides a picture, but for the sensor's noise."""

    dice: tuple[Pose, ...]
    hand: HandPose | None


def between(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def eased(share: float) -> float:
    """Starts and ends slowly, as an arm does."""
    return share * share * (3 - 2 * share)
