"""Tells a cocked die from a flat one seen aslant, by comparing it with the other dice.

A flat die's top is displaced from its foot by a *rise* that depends only on where it lies: the
camera's own tilt, plus a part that grows with the distance from the point beneath the lens.
"""

from collections.abc import Sequence

import numpy as np

from vision.reading import Die

# The growth of the rise across the picture's long side, from a long lens to a very wide lens.
SPREADS = np.linspace(0.3, 2.3, 11)[:, None]
FIT_SLACK = 0.06  # sides; lenses that explain the other dice this nearly as well as the best are all possible
LOOSEST_FIT = 0.16  # if the others agree less well than this, they are no yardstick


def misfits(dice: Sequence[Die], long_side: float) -> list[float | None]:
    """How far, in sides, each die's rise is from any that the others allow. None where they cannot say."""
    if len(dice) < 2:
        return [None] * len(dice)
    # For each lens, the camera's tilt according to each die; vectors are complex numbers.
    places = np.array([complex(die.x, die.y) for die in dice]) / long_side
    tilts = np.array([complex(*die.rise or ()) for die in dice]) - SPREADS * places
    others = (1 - np.eye(len(dice))) / (len(dice) - 1)
    expected = tilts @ others
    scatter = (abs(tilts[:, None] - expected[..., None]) * others).sum(axis=2)
    best = scatter.min(axis=0)
    least = np.where(scatter < best + FIT_SLACK, abs(tilts - expected), np.inf).min(axis=0)
    return [far if fit <= LOOSEST_FIT else None for far, fit in zip(least.tolist(), best.tolist(), strict=True)]
