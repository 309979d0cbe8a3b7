"""One player's turn: five dice, the roles taken aboard in order, and the cargo."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from device.rules.errors import IllegalMove
from device.rules.house import DICE, HouseRules
from device.rules.moves import Throw

ROLE_NAMES = ("ship", "captain", "crew", "mate")


class TurnEnd(StrEnum):
    STOOD = "stood"
    LAST_THROW = "thrown_out"
    SKIPPED = "skipped"


@dataclass(frozen=True)
class Roll:
    """A throw as the sheet records it."""

    move: int
    """Its position among the game's moves, from 0."""
    faces: tuple[int, ...]
    kept: int | None
    """The cargo die that stayed while one was thrown alone."""
    crew: tuple[int, ...]
    """Everyone aboard after it."""
    cargo: tuple[int, ...]


@dataclass(frozen=True)
class Turn:
    """A turn, in play or finished. Outside ordinary play it only says who is awaited and with how many dice."""

    player: str
    rolls_allowed: int
    to_throw: int = DICE
    throws: tuple[Roll, ...] = ()
    crew: tuple[int, ...] = ()
    cargo: tuple[int, ...] = ()
    """Empty until the crew is full."""
    end: TurnEnd | None = None
    bonus: int = 0
    """What dropping anchor added."""
    unseen: bool = False
    """It was skipped because the tray missed its end."""

    @property
    def rolls_used(self) -> int:
        return len(self.throws)

    @property
    def rolls_left(self) -> int:
        return self.rolls_allowed - self.rolls_used

    @property
    def can_stand(self) -> bool:
        return bool(self.cargo) and self.end is None

    @property
    def score(self) -> int:
        """0 without a full crew, and never 0 with one."""
        return sum(self.cargo) + self.bonus


def take_aboard(wanted: Sequence[int], faces: Sequence[int]) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """Splits a throw into the wanted roles that it supplies, in order, and the other dice."""
    aboard, others = [], list(faces)
    for role in wanted:
        if role not in others:
            break
        others.remove(role)
        aboard.append(role)
    return tuple(aboard), tuple(others)


def throw_sizes(turn: Turn, rules: HouseRules) -> tuple[int, ...]:
    """How many dice may be thrown, the usual number first."""
    return (turn.to_throw, 1) if turn.cargo and rules.may_shift else (turn.to_throw,)


def check_throw(turn: Turn, throw: Throw, rules: HouseRules) -> None:
    """Refuses the wrong number of dice, and a `keep` that cannot be honoured."""
    count = len(throw.faces)
    if count not in throw_sizes(turn, rules):
        if turn.cargo and count == 1:
            raise IllegalMove(f"Both cargo dice go together: {turn.player} throws 2 dice, or stands.")
        wanted = " or ".join(str(size) for size in sorted(throw_sizes(turn, rules)))
        raise IllegalMove(f"{turn.player} throws {wanted} {'die' if wanted == '1' else 'dice'} now, not {count}.")
    if throw.keep is not None and count == turn.to_throw:
        raise IllegalMove("A die is kept only under Shifting Cargo, when the other cargo die is thrown alone.")
    if throw.keep is not None and throw.keep not in turn.cargo:
        raise IllegalMove(f"There is no {throw.keep} to keep: the cargo is {turn.cargo[0]} and {turn.cargo[1]}.")


def after_throw(turn: Turn, throw: Throw, rules: HouseRules, move: int) -> Turn:
    """The turn with this throw in it, ended if that was the last one allowed."""
    check_throw(turn, throw, rules)
    kept = (throw.keep or max(turn.cargo)) if len(throw.faces) < turn.to_throw else None
    aboard, others = take_aboard(rules.roles[len(turn.crew) :], throw.faces)
    crew = turn.crew + aboard
    cargo = () if crew != rules.roles else others if kept is None else (kept, *others)
    return replace(
        turn,
        to_throw=DICE - len(crew),
        throws=(*turn.throws, Roll(move, throw.faces, kept, crew, cargo)),
        crew=crew,
        cargo=cargo,
        end=TurnEnd.LAST_THROW if turn.rolls_left == 1 else None,
    )


def after_stand(turn: Turn, rules: HouseRules) -> Turn:
    if not turn.can_stand:
        raise IllegalMove(f"{turn.player} cannot stand yet: there is no {ROLE_NAMES[len(turn.crew)]} aboard.")
    return replace(turn, end=TurnEnd.STOOD, bonus=turn.rolls_left if rules.dropping_anchor else 0)


def after_skip(turn: Turn, *, unseen: bool = False) -> Turn:
    return replace(turn, end=TurnEnd.SKIPPED, cargo=(), unseen=unseen)
