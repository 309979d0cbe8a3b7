"""What the referee knows of the dice in the tray: which are just thrown, which are kept, and which have gone."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from device.referee.wanted import Wanted
from device.rules import DICE
from vision.watch import Lying, distance

TOGETHER_S = 0.8  # dice that come to light with shorter pauses between them are one movement of the hand


@dataclass(frozen=True)
class Ledger:
    lying: tuple[Lying, ...] = ()
    covered: bool = False
    kept: Mapping[int, int] = field(default_factory=dict)
    """The dice counted in this turn, by id, at the value they were counted."""
    thrown: frozenset[int] = frozenset()
    """Thrown, and not counted yet. Some may have been picked up again."""
    most: int = 0
    """How many of `thrown` lay in view when the last one came. Taking dice away never makes a throw."""
    placed: frozenset[int] = frozenset()
    """Uncovered, and not known to have been thrown."""
    lifted: tuple[Lying, ...] = ()
    """Gone since the tray was last seen with no hand over it."""
    since: float = -math.inf
    """Dice that stopped before this time are not new."""
    ambiguous: bool = False
    """`thrown` may not be a throw at all."""

    def among(self, ids: Iterable[int]) -> list[Lying]:
        chosen = set(ids)
        return [die for die in self.lying if die.id in chosen]

    @property
    def kept_faces(self) -> list[int]:
        """Of the dice counted in this turn, those that are in the tray."""
        return [self.kept[die.id] for die in self.among(self.kept)]

    def without_throw(self) -> Self:
        return replace(self, thrown=frozenset(), most=0, placed=frozenset(), ambiguous=False)

    def with_throw(self, dice: Sequence[Lying], *, ambiguous: bool = False) -> Self:
        return replace(self.without_throw(), thrown=ids_of(dice), most=len(real(dice)), ambiguous=ambiguous)

    def counting(self, faces: Mapping[int, int]) -> Self:
        """Once a throw is in the game. Five dice open a turn, so any counted before are someone else's."""
        kept = faces if len(faces) == DICE else {**self.kept, **faces}
        return replace(self, kept=kept, thrown=self.thrown - set(faces), placed=self.placed - set(faces))

    def afresh(self, t: float) -> Self:
        """Whatever lies in the tray at `t` has been dealt with."""
        kept = {die.id: self.kept.get(die.id, die.die.value) for die in real(self.lying)}
        return replace(self.without_throw(), kept=kept, since=t)


def within(faces: Iterable[int], pool: Iterable[int]) -> bool:
    return not Counter(faces) - Counter(pool)


def ids_of(dice: Iterable[Lying]) -> frozenset[int]:
    return frozenset(die.id for die in dice)


def real(dice: Iterable[Lying]) -> list[Lying]:
    return [die for die in dice if not die.suspect]


def faces_of(dice: Iterable[Lying]) -> list[int]:
    return [die.die.value for die in dice]


def landed_together(some: Sequence[Lying], others: Sequence[Lying]) -> bool:
    return any(abs(one.since - other.since) < TOGETHER_S for one in some for other in others)


def match_faces(dice: Sequence[Lying], gone: Sequence[Lying]) -> dict[int, Lying]:
    """For each die that shows the face of one that has gone, by id: the nearest such."""
    pairs = [(new, old) for new in dice for old in gone if new.die.value == old.die.value]
    found: dict[int, Lying] = {}
    for new, old in sorted(pairs, key=lambda pair: distance(pair[0].die, pair[1].die)):
        if new.id not in found and old not in found.values():
            found[new.id] = old
    return found


def nothing_picked_up(ledger: Ledger, wanted: Wanted) -> bool:
    """The dice that were to be thrown all still lie there, so any new ones are others."""
    return bool(wanted.crew) and sorted(ledger.kept_faces) in (sorted(wanted.loose), sorted(wanted.crew + wanted.loose))
