"""The coach: the exact odds of each choice in the turn being played, and which is best for what counts now."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import Literal

from device.rules.game import Game, Phase
from device.rules.house import Ties
from device.rules.odds import Choice, Plan, Position, TurnRules, plan_for_points, plan_to_beat
from device.rules.rivals import ROUND, rivals_under
from device.rules.turn import Turn, after_stand

# Two figures closer than this differ only by rounding.
_SAME = 1e-10


class Goal(StrEnum):
    """What the advice makes as large as it can."""

    POINTS = "points"
    """This turn's mean score."""
    ROUND = "round"
    """The chance of taking the round."""
    PLACES = "places"
    """The mean of the 3, 2 or 1 points for a place."""
    TARGET = "target"
    """The chance of reaching the target this turn."""
    LEAD = "lead"
    """The chance of passing a leader in the last round, or one who has reached the target."""


@dataclass(frozen=True)
class Option:
    """One thing to do now. Each figure supposes that the rest of the turn is played for that figure."""

    action: Literal["stand", "throw"]
    dice: int
    keep: int | None
    label: str
    mean: float
    round_chance: float | None
    """None when playing alone."""
    chance: float | None
    """Of the goal, where that is a chance."""
    points: float | None
    """The mean points for a place, where that is the goal."""


@dataclass(frozen=True)
class Advice:
    goal: Goal
    text: str
    why: str
    crew_chance: float
    round_chance: float | None
    options: tuple[Option, ...]
    best: int
    """An index into `options`."""


def advise(game: Game) -> Advice | None:
    """None unless an ordinary turn is being played. The first call under new rules does most of the work."""
    if game.phase is not Phase.PLAYING or (turn := game.turn) is None:
        return None
    rules = TurnRules.of(game.rules)
    goal, plan = _goal(game, turn)
    aims, means = _worths(plan, turn), _worths(plan_for_points(rules), turn)
    rounds = aims if goal is Goal.ROUND else _worths(_plan_for_prizes(game, turn, ROUND), turn)
    alone = len(game.still_in) == 1
    options = tuple(
        Option(
            action="stand" if choice.stand else "throw",
            dice=_dice(choice, turn),
            keep=choice.keep,
            label=_label(choice, turn, game),
            mean=means[choice],
            round_chance=None if alone else rounds[choice],
            chance=None if goal in (Goal.POINTS, Goal.PLACES) else aim,
            points=aim if goal is Goal.PLACES else None,
        )
        for choice, aim in aims.items()
    )
    first = _top({choice: means[choice] for choice in _top(aims)})[0]
    crew_chance = 1.0 if turn.cargo else plan_to_beat(rules, 0).value(position_of(turn), turn.rolls_left)
    why = _compare(goal, first, aims, means) if turn.cargo else f"A full crew comes {_often(crew_chance)}."
    round_chance = None if alone else max(rounds.values())
    return Advice(
        goal, f"{_label(first, turn, game)}.", why, crew_chance, round_chance, options, list(aims).index(first)
    )


def best_choices(game: Game) -> list[Choice]:
    """Every choice that does as well for the goal as the advised one. Much less work than `advise`."""
    if game.phase is not Phase.PLAYING or game.turn is None:
        return []
    return _top(_worths(_goal(game, game.turn)[1], game.turn))


def position_of(turn: Turn) -> Position:
    return Position(len(turn.crew), tuple(sorted(turn.cargo)))


def _worths(plan: Plan, turn: Turn) -> dict[Choice, float]:
    position, left = position_of(turn), turn.rolls_left
    return {choice: float(plan.worth(position, left, choice)) for choice in plan.choices(position, left)}


def _top(worths: dict[Choice, float]) -> list[Choice]:
    most = max(worths.values())
    return [choice for choice, worth in worths.items() if worth > most - _SAME]


def _goal(game: Game, turn: Turn) -> tuple[Goal, Plan]:
    scheme = game.rules.scheme
    if scheme.places > 1:
        return Goal.PLACES, _plan_for_prizes(game, turn, scheme.prizes)
    if scheme.places == 1:
        return Goal.ROUND, _plan_for_prizes(game, turn, ROUND)
    goal, plan = _plan_to_finish(game, turn)
    if plan.value(position_of(turn), turn.rolls_left) > 0:
        return goal, plan
    return Goal.POINTS, plan_for_points(TurnRules.of(game.rules))


def _plan_for_prizes(game: Game, turn: Turn, prizes: tuple[int, ...]) -> Plan:
    round_, to_come = game.rounds[-1], len(game.owed) - 1
    posted = [played.score for played in round_.scoring_turns]
    sets_limit = game.rules.first_sets_limit and round_.limit is None

    @cache
    def payoff(score: int, left: int) -> float:
        later_allowed = turn.rolls_allowed - left if sets_limit else turn.rolls_allowed
        return rivals_under(game.rules, later_allowed).prize(score, posted, to_come, prizes)

    return Plan(TurnRules.of(game.rules), payoff)


def _plan_to_finish(game: Game, turn: Turn) -> tuple[Goal, Plan]:
    """Plays for the chance of a total that would win the race as things stand."""
    rules = game.rules
    (mine,) = (player.total for player in game.still_in if player.name == turn.player)
    others = [player.total for player in game.still_in if player.name != turn.player]
    leader = max(others, default=0)
    must_lead = leader >= rules.target or (game.is_last_round and bool(others))

    def payoff(score: int, left: int) -> float:
        if mine + score < (leader if must_lead else rules.target):
            return 0.0
        return 1.0 if rules.ties is Ties.SPLIT else 1 / (1 + others.count(mine + score))

    return Goal.LEAD if must_lead else Goal.TARGET, Plan(TurnRules.of(rules), payoff)


def _dice(choice: Choice, turn: Turn) -> int:
    return 0 if choice.stand else 1 if choice.keep else turn.to_throw


def _label(choice: Choice, turn: Turn, game: Game) -> str:
    if choice.stand:
        return f"Stand on {after_stand(turn, game.rules).score}"
    if choice.keep:
        return f"Keep the {choice.keep} and throw one die"
    if turn.cargo:
        return "Throw both cargo dice" if turn.to_throw > 1 else "Throw the cargo die"
    return f"Throw {turn.to_throw} dice"


def _compare(goal: Goal, first: Choice, aims: dict[Choice, float], means: dict[Choice, float]) -> str:
    """Sets the advised choice beside the next best, on the figure that separates them."""
    second = max((choice for choice in aims if choice != first), key=lambda choice: (aims[choice], means[choice]))
    if aims[first] < aims[second] + _SAME:
        goal, aims = Goal.POINTS, means
    ours, theirs = aims[first], aims[second]
    other = "standing" if second.stand else f"keeping the {second.keep}" if second.keep else "throwing"
    if other == "throwing" and first.keep:
        other = "throwing both"
    match goal:
        case Goal.POINTS:
            return f"That scores {ours:.2f} on average, against {theirs:.2f} for {other}."
        case Goal.PLACES:
            return f"That earns {ours:.2f} points on average, against {theirs:.2f} for {other}."
    aim = {Goal.ROUND: "takes the round", Goal.TARGET: "reaches the target", Goal.LEAD: "passes the leader"}[goal]
    return f"That {aim} {_often(ours)}, against {_percent(theirs)} for {other}."


def _often(chance: float) -> str:
    return "every time" if chance > 1 - _SAME else f"{_percent(chance)} of the time"


def _percent(chance: float) -> str:
    """Never rounds a long shot to nothing, or a near thing to certainty."""
    text = f"{chance:.0%}"
    if text == "0%" and chance > _SAME:
        return "under 1%"
    return "over 99%" if text == "100%" and chance < 1 - _SAME else text
