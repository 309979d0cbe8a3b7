"""Places: ranking players, breaking ties by throwing, and what each place earns."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import takewhile
from typing import Self

from device.rules.house import HouseRules, Ties

Places = tuple[tuple[str, ...], ...]
"""Groups of level players, best first."""


def rank(scores: Mapping[str, int]) -> Places:
    """Level players stay in the order given."""
    levels = sorted(set(scores.values()), reverse=True)
    return tuple(tuple(name for name, score in scores.items() if score == level) for level in levels)


def first_place(places: Places, ties: Ties) -> tuple[str, ...]:
    """Whoever is alone at the top, or shares it where ties are split."""
    return places[0] if places and (len(places[0]) == 1 or ties is Ties.SPLIT) else ()


def awards(places: Places, rules: HouseRules, pot: int) -> dict[str, int]:
    """The tokens, points or chips that each player takes from a round."""
    if rules.scheme.has_pot:
        winners = first_place(places, rules.ties)
        return {name: pot // len(winners) for name in winners}
    earned: dict[str, int] = {}
    prizes = rules.scheme.prizes
    for group in places:
        if prizes and (len(group) == 1 or rules.ties is Ties.SPLIT):
            earned |= dict.fromkeys(group, prizes[0])
        prizes = prizes[len(group) :]
    return earned


class Stake(StrEnum):
    """What a roll-off decides."""

    START = "start"
    ROUND = "round"
    GAME = "game"


@dataclass(frozen=True)
class RollOff:
    """Ties being broken by throwing, best place first. The high-die throw is one too, with everybody level."""

    stake: Stake
    places: Places
    wanted: int = 1
    """How many places, from the top, have something hanging on them."""
    sums: tuple[int, ...] = ()
    """What the first of `tied` have thrown so far."""
    to_target: bool = True
    """False when the game is ending on its round limit."""

    @property
    def tied(self) -> tuple[str, ...]:
        """Who is throwing, in order. Empty once every place that matters is settled."""
        ahead = 0
        for group in self.places:
            if len(group) > 1 and ahead < self.wanted:
                return group
            ahead += len(group)
        return ()

    def after(self, thrown: int) -> Self:
        """Once all of `tied` have thrown, their group is replaced by the order they threw."""
        tied, sums = self.tied, (*self.sums, thrown)
        if len(sums) < len(tied):
            return replace(self, sums=sums)
        at = self.places.index(tied)
        order = rank(dict(zip(tied, sums, strict=True)))
        return replace(self, places=self.places[:at] + order + self.places[at + 1 :], sums=())

    def without(self, name: str) -> Self:
        places = tuple(rest for group in self.places if (rest := tuple(each for each in group if each != name)))
        return self._regrouped(places)

    def passing_over(self, absent: Set[str]) -> Self:
        """Absent players lose a tie to those who are there to throw."""
        parts = (
            tuple(name for name in group if (name in absent) is last) for group in self.places for last in (False, True)
        )
        return self._regrouped(tuple(part for part in parts if part))

    def _regrouped(self, places: Places) -> Self:
        """Throws already made still count for those who are still tied."""
        thrown, result = dict(zip(self.tied, self.sums, strict=False)), replace(self, places=places, sums=())
        for name in takewhile(thrown.__contains__, result.tied):
            result = result.after(thrown[name])
        return result
