"""Tells a cocked die from a flat one seen aslant, by comparing it with the other dice.

A flat die's top is displaced from its foot by a *rise* that depends only on where it lies: the
camera's own tilt, plus a part that grows with the distance from the point beneath the lens.
"""

from collections.abc import Sequence

import numpy as np

from vision.inspector import Look

# The growth of the rise across the picture's long side, from a telephoto to a very wide lens.
SPREADS = np.linspace(0, 2.0, 11)[:, None, None]
FIT_SLACK = 0.04  # sides; lenses that explain the other dice this nearly as well as the best are all possible
LOOSEST_FIT = 0.16  # if the others agree less well than this, they are no yardstick


def misfit(die: Look, others: Sequence[Look], long_side: float) -> float | None:
    """How far, in sides, a die's rise is from any that the others allow. None if they cannot say."""
    if len(others) < 2:
        return None
    offsets = np.array([(other.x - die.x, other.y - die.y) for other in others]) / long_side
    predictions = np.array([other.rise for other in others]) - SPREADS * offsets
    expected = predictions.mean(axis=1)
    scatter = np.linalg.norm(predictions - expected[:, None], axis=2).mean(axis=1)
    if scatter.min() > LOOSEST_FIT:
        return None
    return float(np.linalg.norm(expected - die.rise, axis=1)[scatter < scatter.min() + FIT_SLACK].min())
