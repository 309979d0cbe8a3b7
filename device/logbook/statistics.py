"""The logbook's statistics, from each player's summed tallies, and Pearson's chi-squared test of the dice."""

from collections.abc import Sequence
from datetime import datetime
from math import erfc, exp, pi, sqrt
from typing import Any

from device.logbook.seasons import evening_of, rank
from device.logbook.tally import Tally
from device.rules.errors import BadInput
from device.rules.house import FACES
from device.rules.names import name_key

# With this many dice, a face that comes up a quarter of the time is caught more than nine times in ten.
# With far fewer, "they look fair" would be said of nearly any dice.
DICE_NEEDED = 600
# The logbook is opened again and again, so the usual one in twenty would soon accuse honest dice.
SUSPECT_BELOW = 0.01


def period_start(period: str, now: datetime) -> datetime | None:
    """When "tonight" or "month" began, in `now`'s time zone. None for "all"."""
    day = evening_of(now)
    starts = {"tonight": day, "month": day.replace(day=1), "all": None}
    if period not in starts:
        raise BadInput('The period must be "tonight", "month" or "all".')
    return starts[period]


def statistics(totals: Sequence[Tally]) -> dict[str, Any]:
    """JSON with `players`, ranked as in a league table, and `fairness`. A mean of nothing is null."""
    ranked = sorted(totals, key=lambda tally: (rank(tally.points, tally.finished, tally.wins), name_key(tally.name)))
    counts = [sum(tally.faces[face - 1] for tally in totals) for face in FACES]
    return {"players": [_player(tally) for tally in ranked], "fairness": fairness(counts)}


def _player(tally: Tally) -> dict[str, Any]:
    return {
        "name": tally.name,
        "games": tally.games,
        "finished": tally.finished,
        "wins": tally.wins,
        "points": tally.points,
        "turns": tally.turns,
        "crew_rate": _mean(tally.crews, tally.turns),
        "mean_cargo": _mean(tally.cargo, tally.crews),
        "luck": _mean(tally.luck, tally.turns),
        "skill": _mean(tally.best_choices, tally.choices),
        "choices": tally.choices,
    }


def _mean(total: float, count: int) -> float | None:
    return total / count if count else None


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
