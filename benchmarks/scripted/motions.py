"""The ways in which a die moves, other than rolling."""

import math
from collections.abc import Sequence
from dataclasses import replace

import cv2

from device.virtual.die import ON_ITS_CORNER, STEP_S, Die, along
from device.virtual.floor import step
from device.virtual.timeline import Pose, between, eased
from vision.frame import Point
from vision.render.paint import lying

SPIN_RATE = (45.0, 14.0)
"""Radians a second of a die spinning on its corner, at first and when it falls."""
TOPPLE_S = 0.18


def skid(die: Die, t: float, path: Sequence[Point]) -> float:
    """Is knocked along the path, turning from how it lay at `t` to how it is to lie."""
    seconds = (len(path) - 1) * STEP_S
    _turn_to_rest(die, t, path, seconds)
    return t + seconds


def slide(die: Die, t: float, place: Point, seconds: float) -> None:
    """Is pushed by a finger, at the pace of the hand."""
    path = [between(die.place, place, eased(index / 12)) for index in range(13)]
    die.place = place
    _turn_to_rest(die, t, path, seconds)


def spin(die: Die, t: float, seconds: float) -> float:
    """Stands on a corner and spins, wandering a little, and then falls to its rest."""
    rest, (fast, slow) = die.at_rest(), SPIN_RATE
    upright = ON_ITS_CORNER @ lying(die.face)

    def pose(share: float) -> Pose:
        angle = seconds * share * (fast + (slow - fast) * share / 2)
        place = step(rest.place, angle / 9, 0.12 * die.size * math.sin(math.pi * share))
        return Pose(die.dice_set, place, upright, 0.3, True, spin=fast + (slow - fast) * share, yaw=angle)

    die.timeline.change(t, seconds, pose, then=Pose(die.dice_set, rest.place, upright, moving=True))
    _turn_to_rest(die, t + seconds, [rest.place, rest.place], TOPPLE_S)
    return t + seconds + TOPPLE_S


def _turn_to_rest(die: Die, t: float, path: Sequence[Point], seconds: float) -> None:
    rest = die.at_rest()
    start = die.timeline.at(t) or rest
    undo = cv2.Rodrigues(start.rotation @ rest.rotation.T)[0]

    def pose(share: float) -> Pose:
        _, place, velocity = along(path, share, seconds)
        rotation = cv2.Rodrigues(undo * (1 - share))[0] @ rest.rotation
        return replace(rest, place=place, rotation=rotation, moving=True, velocity=velocity)

    die.timeline.change(t, seconds, pose, then=rest)
