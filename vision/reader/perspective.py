"""Tells a cocked die from a flat one seen aslant, by comparing it with the other dice.

A flat die's top is displaced from its foot by a *rise* that depends only on where it lies: the
camera's own tilt, plus a part that grows with the distance from the point beneath the lens.
"""

from functools import lru_cache

import numpy as np

from vision.reading import Die, Reason

# The growth of the rise across the picture's long side, from a long lens to a very wide lens.
SPREADS = np.linspace(0.3, 2.3, 11)[:, None]
FIT_SLACK = 0.06  # sides; lenses that explain the other dice this nearly as well as the best are all possible
LOOSEST_FIT = 0.16  # if the others agree less well than this, they are no yardstick
SHORTEST = 0.7  # the share of its true rise that a die may seem to have, when its sides are hard to see


@lru_cache(maxsize=2)  # dice lie still while others roll
def misfits(dice: tuple[Die, ...], long_side: float) -> dict[Die, float]:
    """How far, in sides, each die's rise is from any that the others allow, where they can say."""
    dice = tuple(die for die in dice if die.rise and die.doubt in (None, Reason.LOGO, Reason.COCKED))
    if len(dice) < 2:
        return {}
    # For each lens, the camera's tilt according to each die; vectors are complex numbers.
    rises = np.array([complex(*die.rise or ()) for die in dice])
    tilts = rises - SPREADS * np.array([complex(die.x, die.y) for die in dice]) / long_side
    others = (1 - np.eye(len(dice))) / (len(dice) - 1)
    scatter = (abs(tilts[:, None] - (tilts @ others)[..., None]) * others).sum(axis=2)
    best, expected = scatter.min(axis=0), rises - tilts + tilts @ others
    nearest = expected * (rises / (expected + 1e-9)).real.clip(SHORTEST, 1)
    least = np.where(scatter < best + FIT_SLACK, abs(rises - nearest), np.inf).min(axis=0)
    return {die: far for die, far, fit in zip(dice, least.tolist(), best.tolist(), strict=True) if fit <= LOOSEST_FIT}
