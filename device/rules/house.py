"""House rules as data. The rest of the package asks these few properties and never names a variant."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from enum import StrEnum
from typing import Any, Self

from device.rules.errors import BadInput, quote

DICE = 5
FACES = range(1, 7)
THROWS = 3


class Order(StrEnum):
    CLASSIC = "classic"
    BOW_TO_STERN = "bow_to_stern"


class Scoring(StrEnum):
    TARGET = "target"
    SINGLE_ROUND = "single_round"
    ROUNDS = "rounds"
    POINTS = "points"
    CHIPS = "chips"


class Ties(StrEnum):
    ROLL_OFF = "roll_off"
    SPLIT = "split"
    CARRY = "carry"


class Starter(StrEnum):
    LISTED = "listed"
    HIGH_DIE = "high_die"


class NextStarter(StrEnum):
    SAME = "same"
    ROTATE = "rotate"
    WINNER = "winner"
    ADMIRALS_CHOICE = "admirals_choice"


@dataclass(frozen=True)
class Scheme:
    """What a way of scoring counts, and what ends the game under it."""

    adds_scores: bool = False
    """A turn's score goes on the total as the turn ends."""
    prizes: tuple[int, ...] = ()
    """What a round's places earn, best first."""
    has_pot: bool = False
    """Rounds are played for antes, until one player is left in."""
    one_round: bool = False
    """Totals start from 0 each round, and winning a round wins the game."""
    usual_target: int | None = None
    """None where no total ends the game."""

    @property
    def places(self) -> int:
        """How many of a round's places earn something."""
        return len(self.prizes) or int(self.has_pot or self.one_round)


_USUAL_TARGET = 100
_SCHEMES = {
    Scoring.TARGET: Scheme(adds_scores=True, usual_target=_USUAL_TARGET),
    Scoring.SINGLE_ROUND: Scheme(adds_scores=True, one_round=True),
    Scoring.ROUNDS: Scheme(prizes=(1,), usual_target=3),
    Scoring.POINTS: Scheme(prizes=(3, 2, 1), usual_target=10),
    Scoring.CHIPS: Scheme(has_pot=True),
}
# Ship, captain, crew, mate.
_ROLES = {Order.CLASSIC: (6, 5, 4, 3), Order.BOW_TO_STERN: (1, 2, 3, 4)}
_RANGES = {"target": (1, 1000), "chips": (1, 100), "round_limit": (0, 100)}


@dataclass(frozen=True)
class HouseRules:
    """One table's way to play. Build it with `parse`, which checks the values and picks the usual target."""

    order: Order = Order.CLASSIC
    mate: bool = False
    shifting_cargo: bool = False
    dropping_anchor: bool = False
    first_sets_limit: bool = False
    scoring: Scoring = Scoring.TARGET
    target: int = _USUAL_TARGET
    chips: int = 5
    finish_round: bool = False
    ties: Ties = Ties.ROLL_OFF
    starter: Starter = Starter.LISTED
    next_starter: NextStarter = NextStarter.SAME
    round_limit: int = 0
    """0 is no limit."""

    @classmethod
    def parse(cls, given: object) -> Self:
        """Reads a JSON `rules` object. A refusal names the key and what it allows."""
        if not isinstance(given, Mapping):
            raise BadInput(f'House rules must be an object such as {{"mate": true}}, not {quote(given)}.')
        defaults = {field.name: field.default for field in fields(cls)}
        for key in given:
            if key not in defaults:
                raise BadInput(f"There is no house rule {quote(key)}. The rules are {', '.join(defaults)}.")
        values = {key: _checked(key, value, defaults[key]) for key, value in given.items()}
        values.setdefault("target", _SCHEMES[values.get("scoring", Scoring.TARGET)].usual_target or _USUAL_TARGET)
        return cls(**values)

    def to_json(self) -> dict[str, str | int | bool]:
        """Every key, in a form that `parse` reads back."""
        return {key: value.value if isinstance(value, StrEnum) else value for key, value in vars(self).items()}

    @property
    def roles(self) -> tuple[int, ...]:
        """The faces to take aboard, in order."""
        return _ROLES[self.order][: 4 if self.mate else 3]

    @property
    def cargo_dice(self) -> int:
        return DICE - len(self.roles)

    @property
    def may_shift(self) -> bool:
        """Whether one cargo die may be kept while the other is thrown."""
        return self.shifting_cargo and self.cargo_dice > 1

    @property
    def scheme(self) -> Scheme:
        return _SCHEMES[self.scoring]

    @property
    def goal(self) -> int | None:
        """The total that ends the game, or None where `target` has no effect."""
        return self.target if self.scheme.usual_target else None

    @property
    def is_race(self) -> bool:
        """Whether points are what counts, and a round's places earn nothing."""
        return self.scheme.places == 0

    @property
    def starting_total(self) -> int:
        return self.chips if self.scheme.has_pot else 0


def _checked(key: str, value: object, default: object) -> Any:
    if isinstance(default, StrEnum):
        choices = {choice.value: choice for choice in type(default)}
        if isinstance(value, str) and value in choices:
            return choices[value]
        allowed = "one of " + ", ".join(choices)
    elif isinstance(default, bool):
        if isinstance(value, bool):
            return value
        allowed = "true or false"
    else:
        least, most = _RANGES[key]
        if type(value) is int and least <= value <= most:
            return value
        allowed = f"a whole number from {least} to {most}"
    raise BadInput(f'The house rule "{key}" must be {allowed}, not {quote(value)}.')
