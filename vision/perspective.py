"""Tells a cocked die from a flat one seen aslant, by comparing it with the other dice.

A flat die's top is displaced from its foot by a *rise* that depends only on where it lies: the
camera's own tilt, plus a part that grows with the distance from the point beneath the lens.
"""

from collections.abc import Sequence

import numpy as np

from vision.frame import Image
from vision.reading import Die

# The growth of the rise across the picture's long side, from a telephoto to a very wide lens.
SPREADS = np.linspace(0, 2.2, 12)[:, None, None]
FIT_SLACK = 0.06  # sides; lenses that explain the other dice this nearly as well as the best are all possible
LOOSEST_FIT = 0.16  # if the others agree less well than this, they are no yardstick


def misfits(dice: Sequence[Die], long_side: float) -> list[float | None]:
    """How far, in sides, each die's rise is from any that the others allow. None where they cannot say."""
    if len(dice) < 2:
        return [None] * len(dice)
    # For each lens, the camera's tilt according to each die.
    tilts = np.array([die.rise for die in dice]) - SPREADS * np.array([(die.x, die.y) for die in dice]) / long_side
    return [_misfit(tilts[:, n], np.delete(tilts, n, axis=1)) for n in range(len(dice))]


def _misfit(own: Image, others: Image) -> float | None:
    expected = others.mean(axis=1)
    scatter = np.linalg.norm(others - expected[:, None], axis=2).mean(axis=1)
    if scatter.min() > LOOSEST_FIT:
        return None
    return float(np.linalg.norm(expected - own, axis=1)[scatter < scatter.min() + FIT_SLACK].min())
