"""Sorts the dice in the tray into those just thrown, those kept this turn, and those that mean nothing.

A die that rolled to rest was thrown. One that a hand or cup uncovered was either thrown under a cup or only moved,
and the faces tell which: a moved die shows what it showed before.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from device.referee.wanted import Wanted
from device.rules import DICE
from vision.watch import Arrival, Lying, Rest, distance

_TOGETHER_S = 0.8  # dice that come to light with shorter pauses between them are one movement of the hand
_CUP_LIFT_S = 0.6  # a cup uncovers all its dice in less; a hand that puts them down one by one takes longer
_SAME_LANDING_S = 0.3
_KNOCKED_WIDTHS = 2.5  # how far a kept die goes when hit under the hand that threw
_NUDGED_WIDTHS = 1.0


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
        return replace(self.without_throw(), thrown=_ids(dice), most=len(_real(dice)), ambiguous=ambiguous)

    def counting(self, faces: Mapping[int, int]) -> Self:
        """Once a throw is in the game. Five dice open a turn, so any counted before are someone else's."""
        kept = faces if len(faces) == DICE else {**self.kept, **faces}
        return replace(self, kept=kept, thrown=self.thrown - set(faces), placed=self.placed - set(faces))

    def afresh(self, t: float) -> Self:
        """Whatever lies in the tray at `t` has been dealt with."""
        kept = {die.id: self.kept.get(die.id, die.die.value) for die in _real(self.lying)}
        return replace(self.without_throw(), kept=kept, since=t)


def within(faces: Iterable[int], pool: Iterable[int]) -> bool:
    return not Counter(faces) - Counter(pool)


def _ids(dice: Iterable[Lying]) -> frozenset[int]:
    return frozenset(die.id for die in dice)


def _real(dice: Iterable[Lying]) -> list[Lying]:
    return [die for die in dice if not die.suspect]


def _faces(dice: Iterable[Lying]) -> list[int]:
    return [die.die.value for die in dice]


def match_faces(dice: Sequence[Lying], gone: Sequence[Lying]) -> dict[int, Lying]:
    """For each die that shows the face of one that has gone, by id: the nearest such."""
    pairs = [(new, old) for new in dice for old in gone if new.die.value == old.die.value]
    found: dict[int, Lying] = {}
    for new, old in sorted(pairs, key=lambda pair: distance(pair[0].die, pair[1].die)):
        if new.id not in found and old not in found.values():
            found[new.id] = old
    return found


def notice(ledger: Ledger, rest: Rest, wanted: Wanted) -> Ledger:
    """The ledger once the tray has come to this rest."""
    here = _ids(rest.dice)
    lifted = tuple(die for die in _real((*ledger.lifted, *ledger.lying)) if die.id not in here)
    hand_stayed = ledger.covered
    ledger = replace(ledger, lying=rest.dice, covered=rest.covered, lifted=lifted)
    new = [die for die in rest.dice if die.since > ledger.since]
    rolled = [die for die in new if die.arrival is Arrival.ROLLED]
    uncovered = [die for die in new if die.arrival is Arrival.UNCOVERED]
    if _real(rolled) and (moved := _crew_set_down(ledger, _real(rolled), _real(uncovered), wanted)):
        ledger = _slide(ledger, moved)
    elif _real(rolled):
        ledger = _after_rolling(ledger, rolled, uncovered, wanted, hand_stayed=hand_stayed)
    elif _landed_under_the_hand(ledger, uncovered, wanted, hand_stayed=hand_stayed):
        ledger = _add(ledger, uncovered, wanted)
    else:
        ledger = _after_uncovering(replace(ledger, thrown=ledger.thrown | _ids(rolled)), uncovered, wanted)
    return ledger if rest.covered else replace(ledger, lifted=())


def _slide(ledger: Ledger, moved: Mapping[int, Lying]) -> Ledger:
    """A die that was only moved carries on as what it was."""
    return replace(
        ledger,
        kept={**ledger.kept, **{new: ledger.kept[old.id] for new, old in moved.items() if old.id in ledger.kept}},
        thrown=ledger.thrown | {new for new, old in moved.items() if old.id in ledger.thrown},
        placed=ledger.placed - set(moved),
        lifted=tuple(die for die in ledger.lifted if die not in moved.values()),
    )


def _crew_set_down(ledger: Ledger, rolled: list[Lying], uncovered: list[Lying], wanted: Wanted) -> dict[int, Lying]:
    """Which die is which, if a hand has just moved the crew and one of them was dropped or seemed to be."""
    by_hand = [*_real(ledger.among(ledger.placed)), *uncovered]
    whole_crew = sorted(ledger.kept_faces + _faces([*by_hand, *rolled])) == sorted(wanted.crew)
    moved = match_faces([*by_hand, *rolled], ledger.lifted)
    return moved if by_hand and whole_crew and len(rolled) == 1 and len(moved) == len(by_hand) + 1 else {}


def _after_rolling(
    ledger: Ledger, rolled: list[Lying], uncovered: list[Lying], wanted: Wanted, *, hand_stayed: bool
) -> Ledger:
    """Dice uncovered while others rolled either landed under the hand, or are kept dice that it had moved."""
    first = min(die.since for die in (*rolled, *ledger.among(ledger.thrown if hand_stayed else ())))
    held_over = _real(ledger.among(ledger.placed))
    alongside = [die for die in _real(uncovered) if die.since > first - _TOGETHER_S]
    moved = match_faces([*held_over, *_real(uncovered)], ledger.lifted)
    count = len(_real([*ledger.among(ledger.thrown), *rolled]))
    if count == 1 and len(alongside) == 1 and abs(alongside[0].since - first) < _SAME_LANDING_S and 2 in wanted.sizes:
        landed = alongside
    elif count in wanted.sizes and _ids(alongside) <= set(moved):
        landed = []
    elif count + len(alongside) in wanted.sizes:
        landed = alongside
    else:
        recent = [die for die in held_over if die.since > first - _TOGETHER_S and count not in wanted.sizes]
        landed = [die for die in (*recent, *alongside) if die.id not in moved]
    if count == 1 and not landed:
        landed = _cup_short_of_one(ledger, wanted)
    ledger = _slide(ledger, {new: old for new, old in moved.items() if new not in _ids(landed)})
    hidden = [die for die in uncovered if die.suspect and die.since > first - _TOGETHER_S]
    return _add(ledger, [*rolled, *landed, *hidden], wanted)


def _landed_under_the_hand(ledger: Ledger, uncovered: list[Lying], wanted: Wanted, *, hand_stayed: bool) -> bool:
    """Whether these dice belong to a throw whose others stopped just now, or while a hand was over the tray."""
    others, late = _real(ledger.among(ledger.thrown)), _real(uncovered)
    if not others or not late or match_faces(late, ledger.lifted):
        return False
    just_now = min(die.since for die in late) - max(die.since for die in others) < _TOGETHER_S
    count = len(others) + len(late)
    return (just_now and count <= max(wanted.sizes, default=0)) or (hand_stayed and count in wanted.sizes)


def _cup_short_of_one(ledger: Ledger, wanted: Wanted) -> list[Lying]:
    batch = _batch(_real(ledger.among(ledger.placed)))
    fits = len(batch) > 1 and len(batch) + 1 in wanted.sizes
    return batch if fits and not within(_faces(batch), wanted.crew + wanted.loose) else []


def _batch(dice: Sequence[Lying]) -> list[Lying]:
    """The last dice to be uncovered, if they came to light together and not one after another."""
    batch: list[Lying] = []
    for die in sorted(dice, key=lambda die: -die.since):
        if batch and batch[-1].since - die.since > _TOGETHER_S:
            break
        batch.append(die)
    return batch if batch and batch[0].since - batch[-1].since <= _CUP_LIFT_S else []


def _after_uncovering(ledger: Ledger, uncovered: list[Lying], wanted: Wanted) -> Ledger:
    ledger = replace(ledger, placed=ledger.placed | _ids(uncovered))
    waiting = ledger.among(ledger.placed)
    if ledger.covered and within(_faces(_real(waiting)), _faces(ledger.lifted)):
        return ledger
    batch = _batch(waiting)
    ledger = _slide(ledger, match_faces(_real(die for die in waiting if die not in batch), ledger.lifted))
    faces = _faces(_real(batch))
    earlier = len(_real(ledger.among(ledger.thrown)))
    fits = bool({len(faces), len(faces) + earlier} & set(wanted.sizes)) or _one_is_hidden(batch, wanted)
    if faces and fits and (uncovered or ledger.lifted):
        if _may_be_cup(ledger, faces, wanted):
            return replace(_add(ledger, batch, wanted), ambiguous=within(faces + ledger.kept_faces, wanted.crew))
        if earlier + len(faces) in wanted.sizes and _was_underneath(ledger, batch):
            return _add(ledger, batch, wanted)
    return ledger if ledger.covered else _slide(ledger, match_faces(_real(batch), ledger.lifted))


def _was_underneath(ledger: Ledger, batch: Sequence[Lying]) -> bool:
    """Whether a hand has made two dice of one that was thrown, by sliding it off the other."""
    return len(batch) == 2 and len(ledger.lifted) == 1 and ledger.lifted[0].id in ledger.thrown


def _one_is_hidden(batch: Sequence[Lying], wanted: Wanted) -> bool:
    return len(_real(batch)) + 1 in wanted.sizes and any(die.die.doubt for die in batch)


def _may_be_cup(ledger: Ledger, faces: list[int], wanted: Wanted) -> bool:
    """Whether dice uncovered together are more than the old dice in new places."""
    kept, lifted = ledger.kept_faces, _faces(ledger.lifted)
    handled_since = len(ledger.placed) > len(faces)
    if sorted(faces) == sorted(lifted) or (sorted(faces) == sorted(wanted.crew + wanted.loose) and not handled_since):
        return False
    if within(faces, _faces(die for die in ledger.lifted if die.id not in ledger.kept)):
        return False
    if len(faces) == DICE or not wanted.loose:
        return True
    loose_lying = Counter(kept) - Counter(wanted.crew) if within(wanted.crew, kept) else Counter(kept)
    if within(faces, (Counter(wanted.loose) - loose_lying).elements()) or nothing_picked_up(ledger, wanted):
        return False
    crew_away = list((Counter(wanted.crew) - Counter(kept)).elements())
    return not (within(faces, crew_away) and (len(faces) == len(crew_away) or within(faces, lifted)))


def nothing_picked_up(ledger: Ledger, wanted: Wanted) -> bool:
    """The dice that were to be thrown all still lie there, so any new ones are others."""
    return bool(wanted.crew) and sorted(ledger.kept_faces) in (sorted(wanted.loose), sorted(wanted.crew + wanted.loose))


def _add(ledger: Ledger, new: list[Lying], wanted: Wanted) -> Ledger:
    """Adds to a throw that was short. If the new dice are a whole throw by themselves, the earlier ones were strays."""
    earlier = len(_real(ledger.among(ledger.thrown)))
    new, sure = _without_knocked(ledger, new, earlier, wanted)
    count = len(_real(new))
    # The earlier dice may be the crew, put down by a hand that was not seen.
    like_crew = earlier > 0 and sorted(_faces(ledger.among(ledger.thrown))) == sorted(wanted.crew)
    next_players = wanted.before_five is not None and earlier > wanted.sizes[0] and count < DICE and not like_crew
    if earlier + count not in wanted.sizes and count in wanted.sizes and not next_players:
        return ledger.with_throw(new, ambiguous=not sure)
    sure &= not (like_crew and count in wanted.sizes[:1] and not ledger.kept_faces)
    return replace(
        ledger, thrown=ledger.thrown | _ids(new), most=earlier + count, placed=frozenset(), ambiguous=not sure
    )


def _without_knocked(ledger: Ledger, new: list[Lying], earlier: int, wanted: Wanted) -> tuple[list[Lying], bool]:
    """Leaves out a kept die that was hit while the hand hid it, and says whether that is certain."""
    count = earlier + len(_real(new))
    crew = [die for die in ledger.lifted if ledger.kept.get(die.id) in wanted.crew]
    if not crew or count in wanted.sizes or count - 1 not in wanted.sizes:
        return new, True
    reach = _NUDGED_WIDTHS if count == DICE else _KNOCKED_WIDTHS
    pairs = sorted(((d, old) for d in _real(new) for old in crew), key=lambda pair: distance(pair[0].die, pair[1].die))
    alike = [(die, old) for die, old in pairs if die.die.value == old.die.value]
    die, old = (alike or pairs)[0]
    sure = bool(alike) and distance(die.die, old.die) < reach
    only_one_went = len(ledger.lifted) == 1 and not ledger.covered
    if sure or only_one_went or len(ledger.kept_faces) == len(wanted.crew) - 1 > 0:
        return [other for other in new if other is not die], sure
    return new, True
