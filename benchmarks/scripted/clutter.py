"""Small flat things that end up in a tray."""

import math
from dataclasses import dataclass
from functools import lru_cache
from random import Random
from typing import Literal

import cv2
import numpy as np

from device.virtual.floor import step
from device.virtual.sprite import Sprite, with_shadow
from vision.frame import Point
from vision.render.paint import Colour

_COLOURS: list[Colour] = [(176, 178, 180), (70, 150, 190), (60, 96, 164), (228, 232, 234), (48, 44, 180), (44, 42, 42)]


@dataclass(frozen=True)
class Clutter:
    """A small flat thing that is no die."""

    kind: Literal["coin", "button", "note"]
    place: Point
    radius: float
    colour: Colour
    yaw: float


def random_clutter(place: Point, die_size: float, rng: Random) -> Clutter:
    radius, yaw = die_size * rng.uniform(0.45, 0.85), rng.uniform(0, math.tau)
    return Clutter(rng.choice(("coin", "button", "note")), place, radius, rng.choice(_COLOURS), yaw)


@lru_cache(maxsize=2)
def clutter_sprite(thing: Clutter) -> Sprite:
    """A coin with a rim and a head, a button with four holes, or a scrap of paper with lines of writing."""
    half = math.ceil(thing.radius) + 8
    layer = np.zeros((2 * half, 2 * half, 4), np.uint8)
    body, ink = (*thing.colour, 255), (*(0.55 * channel for channel in thing.colour), 255)

    def at(angle: float, share: float) -> tuple[int, int]:
        x, y = step((half, half), thing.yaw + angle, share * thing.radius)
        return round(x), round(y)

    if thing.kind == "note":
        cv2.fillConvexPoly(layer, np.array([at(a, 1) for a in (0.6, 2.54, 3.74, -0.6)], np.int32), body, cv2.LINE_AA)
        for angle in (-0.4, 0, 0.4):
            cv2.line(layer, at(angle, 0.65), at(math.pi - angle, 0.65), ink, 1, cv2.LINE_AA)
    else:
        cv2.circle(layer, (half, half), round(thing.radius), body, cv2.FILLED, cv2.LINE_AA)
        cv2.circle(layer, (half, half), round(0.85 * thing.radius), ink, 1, cv2.LINE_AA)
        marks = [(at(0, 0.1), 0.35)] if thing.kind == "coin" else [(at(q * math.pi / 2, 0.33), 0.11) for q in range(4)]
        for centre, share in marks:
            cv2.circle(layer, centre, round(share * thing.radius), ink, cv2.FILLED, cv2.LINE_AA)
    return Sprite.of(with_shadow(layer, (1.5, 1.5), 3, darkness=0.4), (half, half))
