"""The dice that the referee knows of: those it has accounted for, and those that still need a story."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, replace
from typing import Self

from device.rules import DICE
from vision.watch.evidence import Arrival, Departure, Lying, Rest
from vision.watch.tracker import LOST_S

_FLEETING_S = 0.3
_MOST_NEW, _MOST_GONE = 8, 12  # beyond these the oldest are let go, which bounds the number of stories


@dataclass(frozen=True)
class Entry:
    lying: Lying
    """As last seen, but with the arrival and the time that were first reported."""
    counted: int | None = None
    """The face at which it was last counted, if it is one of the five dice in play."""
    gone: Departure | None = None
    thrown: bool = False
    """It was part of a throw that was never completed."""
    unreal: bool = False
    """When last in view, it was thought to be no die on the floor."""

    @property
    def has_left(self) -> bool:
        """It is gone, and not only hidden."""
        return self.gone is not None and self.gone.empty is not None

    @property
    def may_be_hidden(self) -> bool:
        """All or part of it."""
        return not self.has_left and (self.gone is not None or self.lying.die.doubt is not None)

    @property
    def was_glimpsed(self) -> bool:
        """It went before it had been seen properly: on its way, on a palm, or half under a hand."""
        unsure = self.unreal or bool(self.lying.die.doubt)
        return self.gone is not None and (unsure or self.gone.left - self.lying.since < _FLEETING_S)


@dataclass(frozen=True)
class Ledger:
    old: tuple[Entry, ...] = ()
    new: tuple[Entry, ...] = ()
    covered: bool = False
    t: float = 0.0
    clear_at: tuple[float, ...] = ()
    """The times of the latest rests with no hand over the tray."""

    @property
    def unexplained(self) -> list[Lying]:
        return sorted((entry.lying for entry in self.new if not entry.gone), key=lambda die: die.since)

    @property
    def may_be_in_hand(self) -> bool:
        """A hand is over the tray, and some new die was not seen to roll."""
        return self.covered and any(die.arrival is not Arrival.ROLLED for die in self.unexplained)

    @property
    def in_view(self) -> dict[int, Lying]:
        return {entry.lying.id: entry.lying for entry in (*self.old, *self.new) if not entry.gone}

    @property
    def counted(self) -> Counter[int]:
        """The faces of the dice in play that lie where they did."""
        return Counter(entry.counted for entry in self.old if entry.counted and not entry.gone)

    def seeing(
        self, rest: Rest, moved: Mapping[int, Entry], thrown: Iterable[Lying], unreal: Set[int] = frozenset()
    ) -> Self:
        """After another rest. A new die that leaves is remembered as what the best story said it was."""
        here, went = {die.id: die for die in rest.dice}, {each.id: each for each in rest.departures}

        def now(entry: Entry) -> Entry:
            if die := here.pop(entry.lying.id, None):
                return replace(
                    entry, lying=replace(die, arrival=entry.lying.arrival, since=entry.lying.since), gone=None
                )
            number = entry.lying.id
            gone = went.get(number) or entry.gone or Departure(number, self.t, rest.t)
            return replace(entry, gone=gone, unreal=entry.unreal if entry.gone else number in unreal)

        old, new, part = [*map(now, self.old)], [*map(now, self.new)], {die.id for die in thrown}
        # A part of a throw that is seen in its place again had only been hidden.
        new = [*(replace(each, thrown=False) for each in old if each.thrown and not each.gone), *new]
        old = [each for each in old if each.gone or not each.thrown]
        for die in here.values():
            (old if die.arrival is Arrival.STAYED else new).append(Entry(die))
        # A glimpsed die that seems to have gone may only be half covered, and is kept in mind for a while.
        glimpsed = [e for e in new if e.lying.id not in moved and e.was_glimpsed]
        awaited = [each for each in glimpsed if each.gone and rest.t - each.gone.left < LOST_S][-_MOST_NEW:]
        others = [entry for entry in new if entry not in awaited]
        done = [entry for entry in others if entry.has_left or entry in others[:-_MOST_NEW]]
        rested = [each for each in done if each not in glimpsed]
        old = _carried_on(
            old, [replace(entry, thrown=entry.lying.id in part and bool(entry.gone)) for entry in rested], moved
        )
        stale = [entry for entry in old if entry.gone][:-_MOST_GONE]
        old, new = [each for each in old if each not in stale], [each for each in new if each not in done]
        clear_at = self.clear_at if rest.covered else (*self.clear_at[-_MOST_NEW:], rest.t)
        return type(self)(tuple(old), tuple(new), rest.covered, rest.t, clear_at)

    def counting(self, dice: Iterable[Lying], moved: Mapping[int, Entry]) -> Self:
        """Once these dice are in the game. Five open a turn, so any that were counted before are out of play."""
        thrown = {die.id: die for die in dice}
        others = [entry for entry in self.new if entry.lying.id not in thrown]
        old = _carried_on([entry for entry in self.old if entry.lying.id not in thrown], others, moved)
        old = [replace(entry, counted=None) if len(thrown) == DICE else entry for entry in old if not entry.has_left]
        # One that was counted unseen, under another, is hidden there until the other is moved.
        old += [
            Entry(die, die.die.value, Departure(die.id, die.since) if die.id < 0 else None) for die in thrown.values()
        ]
        return replace(self, old=tuple(old), new=())

    def dismissing(self, until: float = math.inf) -> Self:
        """Once the new dice that had come by this time are known to be no throw."""
        chosen = [entry for entry in self.new if entry.lying.since <= until]
        return replace(self, old=(*self.old, *chosen), new=tuple(entry for entry in self.new if entry not in chosen))

    def afresh(self) -> Self:
        """The game has changed under the dice, so whatever lies there is taken as it is, and is not in play."""
        return replace(self, old=tuple(Entry(entry.lying, gone=entry.gone) for entry in self.dismissing().old), new=())


def _carried_on(old: list[Entry], settled: list[Entry], moved: Mapping[int, Entry]) -> list[Entry]:
    """A die that was only moved takes the place of what it was."""
    was = {entry.lying.id: moved[entry.lying.id] for entry in settled if entry.lying.id in moved}
    replaced = {source.lying.id for source in was.values()}
    return [entry for entry in old if not (entry.gone and entry.lying.id in replaced)] + [
        replace(entry, counted=was[entry.lying.id].counted) if entry.lying.id in was else entry
        for entry in settled
        if not entry.lying.suspect or not entry.gone
    ]
