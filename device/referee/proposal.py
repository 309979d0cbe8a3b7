"""A complete throw on its way into the game, and how the dice can answer a question about it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

from device.referee.ledger import Ledger, faces_of, match_faces, within
from device.referee.wanted import Wanted
from device.rules import DICE, Game, Move, Phase, Throw, play, take_aboard
from vision.reading import Reason
from vision.watch import Arrival, Lying, Rest, distance

_UNSEEN_FACE = 1
_ONE_BY_ONE_S = 0.1
_SETTLED = 0.08  # die widths by which the top of a leaning die moves at least, when it is let down


@dataclass(frozen=True)
class Proposal:
    dice: tuple[Lying, ...]
    before: Move | None = None
    """The stand, or the choice of starter, that these dice imply."""
    keep: int | None = None
    amend: bool = False
    """It takes the place of the last throw, which was its first die alone."""
    ambiguous: bool = False
    """It may not be a throw at all."""

    @property
    def faces(self) -> tuple[int, ...]:
        return tuple(die.die.value for die in self.dice)

    @property
    def doubtful(self) -> list[Lying]:
        return [die for die in self.dice if die.die.doubt]

    @property
    def sure(self) -> bool:
        return not self.doubtful and not self.ambiguous

    def showing(self, faces: Sequence[int]) -> Self:
        dice = (replace(die, die=replace(die.die, value=face)) for die, face in zip(self.dice, faces, strict=True))
        return replace(self, dice=tuple(dice))

    def moves(self, game: Game) -> tuple[Move, ...]:
        throw = Throw(self.faces, self.keep)
        if self.before is None:
            return (throw,)
        return (self.before, throw) if play(game, self.before).phase is Phase.PLAYING else (self.before,)


def complete(ledger: Ledger, wanted: Wanted) -> Proposal | None:
    """The throw that the newly thrown dice make, if there are as many as the rules ask for."""
    thrown = ledger.among(ledger.thrown)
    real = [die for die in thrown if not die.suspect]
    if len(real) < ledger.most:
        return None
    unread = [*(_beneath(die) for die in real if die.die.doubt is Reason.STACKED), *(d for d in thrown if d.suspect)]
    # One die is a throw only if nothing suggests a second. Otherwise the right count outweighs a suspect place.
    sizes = sorted(wanted.sizes, key=lambda size: DICE + 1 if size == 1 else size)
    size = next((size for size in sizes if real and len(real) <= size <= len(real) + len(unread)), None)
    if size is None:
        return None
    return Proposal(
        tuple([*sorted(real, key=lambda die: die.die.x), *unread][:size]),
        wanted.before_five if size == DICE else None,
        _kept_cargo(ledger, wanted) if size < wanted.sizes[0] else None,
        ambiguous=ledger.ambiguous or _laid_down(real, wanted),
    )


def _laid_down(dice: Sequence[Lying], wanted: Wanted) -> bool:
    """Five dice that come one by one, with the faces they had, may have been put back by a hand that was not seen."""
    one_by_one = all(later - earlier > _ONE_BY_ONE_S for earlier, later in pairwise(sorted(die.since for die in dice)))
    return len(dice) == DICE and one_by_one and within(faces_of(dice), wanted.crew + wanted.loose)


def _beneath(top: Lying) -> Lying:
    return replace(top, id=-top.id, die=replace(top.die, value=_UNSEEN_FACE, confidence=0.0, pips=()), suspect=True)


def _kept_cargo(ledger: Ledger, wanted: Wanted) -> int | None:
    """The cargo die that was not picked up. None leaves it to the rules, which keep the higher."""
    lying = Counter(ledger.kept_faces)
    if within(wanted.crew, ledger.kept_faces):
        lying -= Counter(wanted.crew)
    left = set(lying) & set(wanted.loose)
    return left.pop() if len(left) == 1 else None


def mended(proposal: Proposal, rest: Rest, game: Game) -> Proposal | None:
    """The proposal with doubtful dice that have been flattened or thrown again, or None if this rest does not."""
    now = {die.id: die for die in rest.dice}
    new = [die for die in rest.dice if die.arrival in (Arrival.ROLLED, Arrival.UNCOVERED) and not die.suspect]
    gone = [die for die in proposal.dice if die.id not in now and not die.die.doubt]
    slid = match_faces([die for die in new if die.arrival is Arrival.UNCOVERED], gone)
    new = [die for die in new if die.id not in slid]
    missing = [die for die in proposal.doubtful if die.id not in now]
    picked_up = [die for die in gone if die not in slid.values()]
    aboard = _aboard(proposal, game)
    if missing and len(new) == len(missing) + len(picked_up) != len(proposal.dice) - len(aboard):
        missing += picked_up
    elif len(new) > len(missing) or (new and not within((die.die.value for die in picked_up), aboard)):
        return None
    swaps = {old.id: die for old, die in zip(sorted(missing, key=lambda die: die.id), new, strict=False)}
    for die in proposal.doubtful:
        if (same := now.get(die.id)) and (same.arrival is Arrival.KNOCKED or distance(same.die, die.die) > _SETTLED):
            swaps[die.id] = same
    if not swaps:
        return None
    swaps |= {old.id: now[die] for die, old in slid.items()}
    return replace(proposal, dice=tuple(swaps.get(die.id, die) for die in proposal.dice))


def _aboard(proposal: Proposal, game: Game) -> tuple[int, ...]:
    return take_aboard(game.rules.roles[DICE - len(proposal.dice) :], proposal.faces)[0]
