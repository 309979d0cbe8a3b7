"""The logbook's statistics, from each player's summed tallies."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from device.logbook.fairness import fairness
from device.logbook.tally import Tally
from device.rules import BadInput, name_key
from device.rules.house import FACES

_DAY_STARTS = timedelta(hours=6)  # an evening that runs past midnight is still one evening


def period_start(period: str, now: datetime) -> datetime | None:
    """When "tonight" or "month" began, in `now`'s time zone. None for "all"."""
    day = (now - _DAY_STARTS).replace(hour=0, minute=0, second=0, microsecond=0) + _DAY_STARTS
    starts = {"tonight": day, "month": day.replace(day=1), "all": None}
    if period not in starts:
        raise BadInput('The period must be "tonight", "month" or "all".')
    return starts[period]


def statistics(totals: Sequence[Tally]) -> dict[str, Any]:
    """JSON with `players`, most wins first, and `fairness`. A mean of nothing is null."""
    ranked = sorted(totals, key=lambda tally: (-tally.wins, -tally.games, name_key(tally.name)))
    counts = [sum(tally.faces[face - 1] for tally in totals) for face in FACES]
    return {"players": [_player(tally) for tally in ranked], "fairness": fairness(counts)}


def _player(tally: Tally) -> dict[str, Any]:
    return {
        "name": tally.name,
        "games": tally.games,
        "finished": tally.finished,
        "wins": tally.wins,
        "turns": tally.turns,
        "crew_rate": _mean(tally.crews, tally.turns),
        "mean_cargo": _mean(tally.cargo, tally.crews),
        "luck": _mean(tally.luck, tally.turns),
        "skill": _mean(tally.best_choices, tally.choices),
        "choices": tally.choices,
    }


def _mean(total: float, count: int) -> float | None:
    return total / count if count else None
