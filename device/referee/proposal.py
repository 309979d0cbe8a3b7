"""A complete throw on its way into the game, and how later dice can change what is known of it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

from device.referee.ledger import Ledger
from device.referee.stories import Story
from device.referee.wanted import wanted_by
from device.rules import DICE, Game, Move, Phase, Throw, play, replay
from vision.reading import Reason
from vision.watch.evidence import Lying

_POSSIBLE = 0.02  # the least chance of a face that is still worth trying


@dataclass(frozen=True)
class Proposal:
    dice: tuple[Lying, ...]
    game: Game
    """The game without it."""
    chance: float = 1.0
    """That these dice were thrown, whatever they show."""
    keep: int | None = None
    amend: bool = False
    """It takes the place of the tray's own last move."""

    @property
    def faces(self) -> tuple[int, ...]:
        return tuple(die.die.value for die in self.dice)

    @property
    def doubtful(self) -> list[Lying]:
        return [die for die in self.dice if die.die.doubt]

    @property
    def before(self) -> Move | None:
        """The stand, or the choice of starter, that these dice imply."""
        return wanted_by(self.game).before_five if len(self.dice) == DICE else None

    @property
    def moves(self) -> tuple[Move, ...]:
        throw = Throw(self.faces, self.keep)
        if self.before is None:
            return (throw,)
        return (self.before, throw) if play(self.game, self.before).phase is Phase.PLAYING else (self.before,)

    @property
    def game_after(self) -> Game:
        return replay(self.game, self.moves)

    def showing(self, faces: Sequence[int]) -> Self:
        dice = (
            replace(die, die=replace(die.die, value=face, chances=()))
            for die, face in zip(self.dice, faces, strict=True)
        )
        return replace(self, dice=tuple(dice))

    def readings(self) -> Iterator[Self]:
        """Itself, and then with each other face that a doubtful die may show, the likeliest first."""
        yield self
        others = [
            (chance, place, face)
            for place, die in enumerate(self.dice)
            for face, chance in enumerate(die.die.chances, start=1)
            if die.die.doubt and face != die.die.value and chance > _POSSIBLE
        ]
        for _, place, face in sorted(others, reverse=True):
            yield self.showing((*self.faces[:place], face, *self.faces[place + 1 :]))

    def as_now_read(self, ledger: Ledger) -> Self:
        return replace(self, dice=tuple(ledger.in_view.get(die.id, die) for die in self.dice))

    def put_right(self, story: Story, ledger: Ledger) -> Self | None:
        """With the doubtful dice laid flat or thrown again, if that is what the new dice in `story` are."""
        here = ledger.in_view
        lifted = [die for die in self.doubtful if abs(die.id) not in here]
        sure = {die.id for die in self.dice if not die.die.doubt}
        slid = {new: old.lying.id for new, old in story.moved.items() if old.lying.id in sure}
        new = [die for die in ledger.unexplained if not die.suspect and die.id not in slid]
        if lifted and len(new) > len(lifted):  # its neighbours were thrown again with it
            lifted = [die for die in self.dice if abs(die.id) not in here and die.id not in slid.values()]
        if not lifted or len(new) != len(lifted):
            return None
        swaps = {old.id: die for old, die in zip(lifted, new, strict=True)}
        return replace(self, dice=tuple(swaps.get(die.id, die) for die in self.dice))


def proposal_of(dice: Sequence[Lying], ledger: Ledger, game: Game, chance: float = 1.0) -> Proposal:
    """Under Shifting Cargo it keeps the die that was not picked up, or else leaves that to the rules."""
    wanted, lying = wanted_by(game), ledger.counted
    if Counter(wanted.crew) <= lying:
        lying -= Counter(wanted.crew)
    left = set(lying) & set(wanted.cargo)
    keep = left.pop() if len(left) == 1 and len(dice) < wanted.sizes[0] else None
    if all(die.id > 0 for die in dice) and all(entry.has_left for entry in ledger.old if entry.gone):
        dice = [_on_the_floor(die) for die in dice]
    return Proposal(tuple(sorted(dice, key=lambda die: (die.suspect, die.die.x))), game, chance, keep)


def _on_the_floor(lying: Lying) -> Lying:
    """A die that looks stacked is not, when every other die is accounted for."""
    if lying.die.doubt is not Reason.STACKED:
        return lying
    return replace(lying, die=replace(lying.die, doubt=None if lying.die.pips else Reason.UNCLEAR))
