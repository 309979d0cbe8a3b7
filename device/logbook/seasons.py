"""League tables: the points that a game gives, and what they add up to in a season or an evening."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from typing import Any

from device.rules.game import Ending, Game, RoundState, Seat
from device.rules.names import name_key

_DAY_STARTS = timedelta(hours=6)  # an evening that runs past midnight is still one evening

Result = Mapping[str, Any]
"""A finished game's line in the logbook."""


@dataclass
class Row:
    name: str
    points: float = 0
    games: int = 0
    wins: int = 0
    place: int = 0
    moved: int | None = None
    """Places gained on the latest evening. None for a player who had not played before it."""


def was_decided(game: Game) -> bool:
    """Practice has no winner to count, and nor has a game given up before its first round was over."""
    if game.ending in (Ending.ENDED_EARLY, Ending.OTHERS_LEFT):
        return len(game.players) > 1 and any(round_.state is RoundState.FINISHED for round_ in game.rounds)
    return len(game.players) > 1 and game.ending is not None


def points(game: Game) -> dict[str, float]:
    """One for each rival who finished behind, and half for each who tied."""
    if not game.winners or not was_decided(game):
        return {}
    threw = {turn.player for round_ in game.rounds for turn in round_.turns if turn.throws}
    ranks = {
        each.name: (each.seat is not Seat.LEFT, each.name in game.winners, each.total)
        for each in game.players
        if each.name in threw or not (each.must_throw or each.away or each.seat is Seat.LEFT)
    }
    if len(ranks) < 2:
        return {}
    return {
        name: sum((own > other) + (own >= other) for other in ranks.values()) / 2 - 0.5 for name, own in ranks.items()
    }


def rank(points: float, games: int, wins: int) -> tuple[float, int, int]:
    """The least is the best: most points, then fewest games, then most wins."""
    return -points, games, -wins


def evening_of(time: datetime) -> datetime:
    """When it began, in that time's zone."""
    return (time - _DAY_STARTS).replace(hour=0, minute=0, second=0, microsecond=0) + _DAY_STARTS


def league_table(results: Sequence[Result]) -> list[dict[str, Any]]:
    """Best first. Players who are level share a place."""
    counted = [each for each in results if any(player["points"] is not None for player in each["players"])]
    evenings = [evening_of(datetime.fromisoformat(each["ended"]).astimezone()).date() for each in counted]
    latest = max(evenings, default=None)
    before = _rows([each for each, evening in zip(counted, evenings, strict=True) if evening != latest])
    rows = _rows(counted)
    for key in rows.keys() & before.keys():
        rows[key].moved = before[key].place - rows[key].place
    return [asdict(row) for _, row in sorted(rows.items(), key=lambda item: (item[1].place, item[0]))]


def _rows(results: Sequence[Result]) -> dict[str, Row]:
    rows: dict[str, Row] = {}
    for result in results:
        for player in (each for each in result["players"] if each["points"] is not None):
            row = rows.setdefault(name_key(name := player["name"]), Row(name))
            row.name, row.points = name, row.points + player["points"]
            row.games, row.wins = row.games + 1, row.wins + (name in result["winners"])
    ranks = [rank(row.points, row.games, row.wins) for row in rows.values()]
    for row, own in zip(rows.values(), ranks, strict=True):
        row.place = 1 + sum(other < own for other in ranks)
    return rows
