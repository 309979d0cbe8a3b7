"""The table, light and camera of one game."""

import math
from dataclasses import replace
from random import Random

from benchmarks.scripted.appearance import Appearance
from benchmarks.scripted.variety import random_appearance, shrunk
from device.virtual.floor import step

CHANCES = {"640x480": 0.75, "auto_exposure": 0.25, "small": 0.3, "tilted": 0.15, "dim": 0.12}
SMALLEST_DIE = 30
"""Pixels."""


def choose_room(seed: int) -> tuple[Appearance, list[str]]:
    """The look, and the names of what is special about it."""
    rng, appearance = Random(f"room {seed}"), random_appearance(seed)
    room = [name for name, chance in CHANCES.items() if rng.random() < chance]
    if "640x480" in room:
        room = [name for name in room if name != "small"]
        appearance = shrunk(appearance, 2 / 3, (640, 480), smallest_die=SMALLEST_DIE)
    elif "small" in room:
        appearance = shrunk(appearance, rng.uniform(0.65, 0.8), appearance.picture_size, smallest_die=SMALLEST_DIE)
    if "tilted" in room:
        x, y = step((0, 0), rng.uniform(0, math.tau), rng.uniform(0.12, 0.3))
        appearance = replace(appearance, tilt=(x, y), keystone=(0.7 * x, 0.7 * y))
    if "dim" in room:
        light = replace(appearance.light, level=rng.uniform(0.3, 0.45))
        appearance = replace(appearance, light=light, noise=rng.uniform(3, 5), exposure_s=1 / 30)
    return appearance, room + ["bands"] * bool(appearance.flicker)
