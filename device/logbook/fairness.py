"""Whether the dice look fair: Pearson's chi-squared test on how often each face has come up."""

from collections.abc import Sequence
from math import erfc, exp, pi, sqrt
from typing import Any

# With this many dice, a face that comes up a quarter of the time is caught more than nine times in ten.
# With far fewer, "they look fair" would be said of nearly any dice.
DICE_NEEDED = 600
# The logbook is opened again and again, so the usual one in twenty would soon accuse honest dice.
SUSPECT_BELOW = 0.01


def fairness(counts: Sequence[int]) -> dict[str, Any]:
    """The verdict on the counts of ones to sixes, as JSON."""
    dice = sum(counts)
    result = {"counts": list(counts), "throws": dice, "needed": DICE_NEEDED}
    if dice < DICE_NEEDED:
        text = f"Too few throws to tell: the camera has read {dice} of the {DICE_NEEDED} real dice that it takes."
        return result | {"verdict": "too_few", "p": None, "text": text}
    expected = dice / len(counts)
    p = _chi_squared_tail(sum((count - expected) ** 2 for count in counts) / expected)
    if p >= SUSPECT_BELOW:
        text = f"The dice look fair: {dice:,} were read, and chance alone explains the differences."
        return result | {"verdict": "fair", "p": p, "text": text}
    face, count = max(enumerate(counts, 1), key=lambda pair: abs(pair[1] - expected))
    text = (
        f"The dice look uneven: {face} came up {count:,} times in {dice:,}, where about {expected:,.0f} is usual. "
        f"Fair dice stray this far less than once in {1 / SUSPECT_BELOW:.0f} tries."
    )
    return result | {"verdict": "suspect", "p": p, "text": text}


def _chi_squared_tail(x: float) -> float:
    """The chance of `x` or more with five degrees of freedom, which has a closed form."""
    return erfc(sqrt(x / 2)) + sqrt(2 * x / pi) * exp(-x / 2) * (1 + x / 3)
