"""Exact odds within one turn, by dynamic programming over every way the dice can fall.

A turn is a walk of at most three steps between a few dozen positions. Give each way of ending it a payoff, and
working back from the last throw gives the best choice everywhere. Mean score, the chance of a crew and the chance
of beating a score differ only in that payoff.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache
from itertools import combinations_with_replacement
from math import factorial, prod
from typing import NamedTuple, Self

from device.rules.house import DICE, FACES, HouseRules
from device.rules.turn import take_aboard

Payoff = Callable[[int, int], float]
"""What it is worth to end the turn, given the score and the throws left unused."""


class TurnRules(NamedTuple):
    """The house rules that bear on a single turn."""

    roles: tuple[int, ...]
    may_shift: bool
    dropping_anchor: bool

    @classmethod
    def of(cls, rules: HouseRules) -> Self:
        return cls(rules.roles, rules.may_shift, rules.dropping_anchor)


class Position(NamedTuple):
    """What a player has between throws."""

    aboard: int = 0
    cargo: tuple[int, ...] = ()


class Choice(NamedTuple):
    """Stand, throw all the dice that are not aboard, or keep one cargo die and throw the other."""

    stand: bool = False
    keep: int | None = None


STAND = Choice(stand=True)
THROW = Choice()


@cache
def _landings(roles: tuple[int, ...], aboard: int, keep: int | None) -> tuple[tuple[Position, float], ...]:
    """Every position that one throw can lead to, with its chance."""
    kept = (keep,) if keep else ()
    thrown = DICE - aboard - len(kept)
    ways: Counter[Position] = Counter()
    for faces in combinations_with_replacement(FACES, thrown):
        new, others = take_aboard(roles[aboard:], faces)
        cargo = tuple(sorted(kept + others)) if aboard + len(new) == len(roles) else ()
        orders = factorial(thrown) // prod(map(factorial, Counter(faces).values()))
        ways[Position(aboard + len(new), cargo)] += orders
    return tuple((position, count / len(FACES) ** thrown) for position, count in ways.items())


class Plan:
    """The play that makes a payoff's mean as large as it can be. `left` always counts throws not yet made."""

    def __init__(self, rules: TurnRules, payoff: Payoff) -> None:
        self._rules = rules
        self._payoff = payoff
        self._throws: dict[tuple[int, int | None, int], float] = {}
        self._values: dict[tuple[Position, int], float] = {}

    def choices(self, position: Position, left: int) -> list[Choice]:
        """Standing comes first, so that it is preferred when nothing is better."""
        if not left:
            return [STAND]
        if not position.cargo:
            return [THROW]
        keeps = sorted(set(position.cargo), reverse=True) if self._rules.may_shift else []
        return [STAND, THROW, *(Choice(keep=face) for face in keeps)]

    def worth(self, position: Position, left: int, choice: Choice) -> float:
        """The mean payoff of making this choice and playing best afterwards."""
        if choice.stand:
            return self._payoff(self._score(position, left), left)
        key = (position.aboard, choice.keep, left)
        if key not in self._throws:
            landings = _landings(self._rules.roles, position.aboard, choice.keep)
            self._throws[key] = sum(chance * self.value(landed, left - 1) for landed, chance in landings)
        return self._throws[key]

    def value(self, position: Position, left: int) -> float:
        """The worth of the best choice."""
        key = (position, left)
        if key not in self._values:
            self._values[key] = max(self.worth(position, left, choice) for choice in self.choices(position, left))
        return self._values[key]

    def _score(self, position: Position, left: int) -> int:
        return sum(position.cargo) + (left if self._rules.dropping_anchor else 0)


@cache
def plan_for_points(rules: TurnRules) -> Plan:
    """Its values are mean scores."""
    return Plan(rules, lambda score, left: score)


@cache
def plan_to_beat(rules: TurnRules, mark: int) -> Plan:
    """Its values are chances of scoring more than `mark`. To beat 0 is to get a full crew."""
    return Plan(rules, lambda score, left: score > mark)


def best_scores(rules: TurnRules, worth: Callable[[int], float], allowed: int) -> dict[int, float]:
    """The chance of each score under the best play for `worth`. Faster than a `Plan`: a full table needs thousands."""
    cargoes, throws, arrivals, bust = _cargo_play(rules, allowed)
    values: list[float] = []
    choices: list[list[int | None]] = []  # by throws left, then by cargo: which throw to make, or None to stand
    for left in range(allowed):
        means = [sum([chance * values[to] for to, chance in throw]) for throw in throws] if left else []
        values, chosen = [], list[int | None]()
        for total, options in cargoes:
            value, choice = worth(total + left * rules.dropping_anchor), None
            for option in options if left else ():
                if means[option] > value:
                    value, choice = means[option], option
            values.append(value)
            chosen.append(choice)
        choices.append(chosen)

    scores = defaultdict(float, {0: bust})
    thrown = [0.0] * len(throws)
    for left in reversed(range(allowed)):
        reached = list(arrivals[left])
        for share, throw in zip(thrown, throws, strict=True):
            for to, chance in throw if share else ():
                reached[to] += share * chance
        thrown = [0.0] * len(throws)
        for (total, _), chance, choice in zip(cargoes, reached, choices[left], strict=True):
            if choice is None:
                scores[total + left * rules.dropping_anchor] += chance
            else:
                thrown[choice] += chance
    return dict(scores)


class _CargoPlay(NamedTuple):
    """All of a turn that no choice affects, with cargoes and throws known by their place in these lists."""

    cargoes: list[tuple[int, list[int]]]
    """Each one's sum, and the throws that may be made from it."""
    throws: list[list[tuple[int, float]]]
    """The cargoes that each leads to, with their chances."""
    arrivals: dict[int, list[float]]
    """By throws left: the chance of completing the crew just then, with each cargo."""
    bust: float


@cache
def _cargo_play(rules: TurnRules, allowed: int) -> _CargoPlay:
    full = len(rules.roles)
    places = {landed.cargo: at for at, (landed, _) in enumerate(_landings(rules.roles, full, None))}
    keeps = [None, *FACES] if rules.may_shift else [None]
    throws = [[(places[to.cargo], chance) for to, chance in _landings(rules.roles, full, keep)] for keep in keeps]
    cargoes = [(sum(cargo), [0, *(sorted(set(cargo), reverse=True) if rules.may_shift else [])]) for cargo in places]
    arrivals, short = {}, {0: 1.0}
    for left in reversed(range(allowed)):
        arrivals[left], before, short = [0.0] * len(places), short, defaultdict(float)
        for aboard, chance in before.items():
            for landed, step in _landings(rules.roles, aboard, None):
                if landed.cargo:
                    arrivals[left][places[landed.cargo]] += chance * step
                else:
                    short[landed.aboard] += chance * step
    return _CargoPlay(cargoes, throws, arrivals, sum(short.values()))
