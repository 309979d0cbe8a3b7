"""The table, light and camera of one game."""

import math
from dataclasses import replace
from random import Random

from device.virtual import Look, random_look
from device.virtual.floor import step
from device.virtual.variety import shrunk

CHANCES = {"640x480": 0.75, "auto_exposure": 0.25, "small": 0.3, "tilted": 0.15, "dim": 0.12}
SMALLEST_DIE = 30
"""Pixels."""


def choose_room(seed: int) -> tuple[Look, list[str]]:
    """The look, and the names of what is special about it."""
    rng, look = Random(f"room {seed}"), random_look(seed)
    room = [name for name, chance in CHANCES.items() if rng.random() < chance]
    if "640x480" in room:
        room = [name for name in room if name != "small"]
        look = shrunk(look, 2 / 3, (640, 480), smallest_die=SMALLEST_DIE)
    elif "small" in room:
        look = shrunk(look, rng.uniform(0.65, 0.8), look.picture_size, smallest_die=SMALLEST_DIE)
    if "tilted" in room:
        x, y = step((0, 0), rng.uniform(0, math.tau), rng.uniform(0.12, 0.3))
        look = replace(look, tilt=(x, y), keystone=(0.7 * x, 0.7 * y))
    if "dim" in room:
        light = replace(look.light, level=rng.uniform(0.3, 0.45))
        look = replace(look, light=light, noise=rng.uniform(3, 5), exposure_s=1 / 30)
    return look, room + ["bands"] * bool(look.flicker)
