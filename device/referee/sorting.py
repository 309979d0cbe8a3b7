"""Sorts the dice in the tray into those just thrown, those kept this turn, and those that mean nothing.

A die that rolled to rest was thrown. One that a hand or cup uncovered was either thrown under a cup or only moved,
and the faces tell which: a moved die shows what it showed before.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from device.referee.ledger import (
    TOGETHER_S,
    Ledger,
    faces_of,
    ids_of,
    landed_together,
    match_faces,
    nothing_picked_up,
    real,
    within,
)
from device.referee.wanted import Wanted
from device.rules import DICE
from vision.watch import Arrival, Lying, Rest, distance

_CUP_LIFT_S = 0.6  # a cup uncovers all its dice in less; a hand that puts them down one by one takes longer
_SAME_LANDING_S = 0.3
_KNOCKED_WIDTHS = 2.5  # how far a kept die goes when hit under the hand that threw
_NUDGED_WIDTHS = 1.0


def notice(ledger: Ledger, rest: Rest, wanted: Wanted) -> Ledger:
    """The ledger once the tray has come to this rest."""
    here = ids_of(rest.dice)
    lifted = tuple(die for die in real((*ledger.lifted, *ledger.lying)) if die.id not in here)
    lifted += _lay_beneath(ledger, [die for die in lifted if die not in ledger.lifted])
    hand_stayed = ledger.covered
    ledger = replace(ledger, lying=rest.dice, covered=rest.covered, lifted=lifted)
    new = [die for die in rest.dice if die.since > ledger.since]
    unstacked = [
        die for die in new if any(old.id < 0 and distance(old.die, die.die) < _NUDGED_WIDTHS for old in lifted)
    ]
    rolled = [die for die in new if die.arrival is Arrival.ROLLED and die not in unstacked]
    uncovered = [die for die in new if die.arrival in (Arrival.UNCOVERED, Arrival.ROLLED) and die not in rolled]
    if real(rolled) and (moved := _crew_set_down(ledger, real(rolled), real(uncovered), wanted)):
        ledger = _slide(ledger, moved)
    elif real(rolled):
        ledger = _after_rolling(ledger, rolled, uncovered, wanted, hand_stayed=hand_stayed)
    elif _landed_under_the_hand(ledger, uncovered, wanted, hand_stayed=hand_stayed):
        ledger = _add(ledger, uncovered, wanted)
    else:
        ledger = _after_uncovering(replace(ledger, thrown=ledger.thrown | ids_of(rolled)), uncovered, wanted)
    return ledger if rest.covered else replace(ledger, lifted=())


def _lay_beneath(ledger: Ledger, gone: Sequence[Lying]) -> tuple[Lying, ...]:
    """The dice that were counted unseen under these, and may come to light now. Their ids are the negatives."""
    tops = (top for top in gone if -top.id in ledger.kept)
    return tuple(replace(top, id=-top.id, die=replace(top.die, value=ledger.kept[-top.id])) for top in tops)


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
    by_hand = [*real(ledger.among(ledger.placed)), *uncovered]
    whole_crew = sorted(ledger.kept_faces + faces_of([*by_hand, *rolled])) == sorted(wanted.crew)
    moved = match_faces([*by_hand, *rolled], ledger.lifted)
    return moved if by_hand and whole_crew and len(rolled) == 1 and len(moved) == len(by_hand) + 1 else {}


def _after_rolling(
    ledger: Ledger, rolled: list[Lying], uncovered: list[Lying], wanted: Wanted, *, hand_stayed: bool
) -> Ledger:
    """Dice uncovered while others rolled either landed under the hand, or are kept dice that it had moved."""
    first = min(die.since for die in (*rolled, *ledger.among(ledger.thrown if hand_stayed else ())))
    held_over = real(ledger.among(ledger.placed))
    alongside = [die for die in real(uncovered) if die.since > first - TOGETHER_S]
    moved = match_faces([*held_over, *real(uncovered)], ledger.lifted)
    count = len(real([*ledger.among(ledger.thrown), *rolled]))
    if count == 1 and len(alongside) == 1 and abs(alongside[0].since - first) < _SAME_LANDING_S and 2 in wanted.sizes:
        landed = alongside
    elif count in wanted.sizes and ids_of(alongside) <= set(moved):
        landed = []
    elif count + len(alongside) in wanted.sizes:
        landed = alongside
    else:
        recent = [die for die in held_over if die.since > first - TOGETHER_S and count not in wanted.sizes]
        landed = [die for die in (*recent, *alongside) if die.id not in moved]
    if count == 1 and not landed:
        landed = _cup_short_of_one(ledger, wanted)
    ledger = _slide(ledger, {new: old for new, old in moved.items() if new not in ids_of(landed)})
    hidden = [die for die in uncovered if die.suspect and die.since > first - TOGETHER_S]
    # One die that was put down earlier, or stopped under the hand, may be what this throw lacks.
    total = count + len(landed)
    unexplained = [die for die in (*held_over, *real(uncovered)) if die.id not in moved and die not in landed]
    lacks_one = total not in wanted.sizes and total + 1 in wanted.sizes[:1]
    if lacks_one and len(unexplained) == 1 and not within(faces_of(unexplained), _crew_away(ledger, wanted)):
        return replace(_add(ledger, [*rolled, *landed, *unexplained], wanted), ambiguous=True)
    return _add(ledger, [*rolled, *landed, *hidden], wanted)


def _landed_under_the_hand(ledger: Ledger, uncovered: list[Lying], wanted: Wanted, *, hand_stayed: bool) -> bool:
    """Whether these dice belong to a throw whose others stopped just now, or complete one that was short."""
    others, late = real(ledger.among(ledger.thrown)), real(uncovered)
    count, just_now = len(others) + len(late), landed_together(others, late)
    # A hand that has just thrown is not also putting back a die that was to be thrown.
    moved = [die for die in ledger.lifted if not just_now or ledger.kept.get(die.id) in wanted.crew]
    if not others or not late or match_faces(late, moved):
        return False
    if len(_batch(late)) < len(late) or count > max(wanted.sizes, default=0):
        return False
    completes = count in wanted.sizes and (hand_stayed or not within(faces_of(late), _crew_away(ledger, wanted)))
    return just_now or completes


def _cup_short_of_one(ledger: Ledger, wanted: Wanted) -> list[Lying]:
    batch = _batch(real(ledger.among(ledger.placed)))
    fits = len(batch) > 1 and len(batch) + 1 in wanted.sizes
    return batch if fits and not within(faces_of(batch), wanted.crew + wanted.loose) else []


def _batch(dice: Sequence[Lying]) -> list[Lying]:
    """The last dice to be uncovered, if they came to light together and not one after another."""
    batch: list[Lying] = []
    for die in sorted(dice, key=lambda die: -die.since):
        if batch and batch[-1].since - die.since > TOGETHER_S:
            break
        batch.append(die)
    return batch if batch and batch[0].since - batch[-1].since <= _CUP_LIFT_S else []


def _after_uncovering(ledger: Ledger, uncovered: list[Lying], wanted: Wanted) -> Ledger:
    ledger = replace(ledger, placed=ledger.placed | ids_of(uncovered))
    waiting = ledger.among(ledger.placed)
    if ledger.covered and within(faces_of(real(waiting)), faces_of(ledger.lifted)):
        return ledger
    batch = _batch(waiting)
    ledger = _slide(ledger, match_faces(real(die for die in waiting if die not in batch), ledger.lifted))
    faces = faces_of(real(batch))
    earlier = len(real(ledger.among(ledger.thrown)))
    fits = bool({len(faces), len(faces) + earlier} & set(wanted.sizes)) or _one_is_hidden(batch, wanted)
    if faces and fits and (uncovered or ledger.lifted):
        if _may_be_cup(ledger, faces, wanted):
            return replace(_add(ledger, batch, wanted), ambiguous=within(faces + ledger.kept_faces, wanted.crew))
        if earlier + len(faces) in wanted.sizes and _was_underneath(ledger, batch):
            return _add(ledger, batch, wanted)
    return ledger if ledger.covered else _slide(ledger, match_faces(real(batch), ledger.lifted))


def _was_underneath(ledger: Ledger, batch: Sequence[Lying]) -> bool:
    """Whether a hand has made two dice of one that was thrown, by sliding it off the other."""
    return len(batch) == 2 and len(ledger.lifted) == 1 and ledger.lifted[0].id in ledger.thrown


def _one_is_hidden(batch: Sequence[Lying], wanted: Wanted) -> bool:
    return len(real(batch)) + 1 in wanted.sizes and any(die.die.doubt for die in batch)


def _may_be_cup(ledger: Ledger, faces: list[int], wanted: Wanted) -> bool:
    """Whether dice uncovered together are more than the old dice in new places."""
    kept, lifted = ledger.kept_faces, faces_of(ledger.lifted)
    handled_since = len(ledger.placed) > len(faces) or len(kept) == DICE
    if sorted(faces) == sorted(lifted) or (sorted(faces) == sorted(wanted.crew + wanted.loose) and not handled_since):
        return False
    if within(faces, faces_of(die for die in ledger.lifted if die.id not in ledger.kept)):
        return False
    if len(faces) == DICE or not wanted.loose:
        return True
    loose_lying = Counter(kept) - Counter(wanted.crew) if within(wanted.crew, kept) else Counter(kept)
    if within(faces, (Counter(wanted.loose) - loose_lying).elements()) or nothing_picked_up(ledger, wanted):
        return False
    crew_away = _crew_away(ledger, wanted)
    return not (within(faces, crew_away) and (len(faces) == len(crew_away) or within(faces, lifted)))


def _add(ledger: Ledger, new: list[Lying], wanted: Wanted) -> Ledger:
    """Adds to a throw that was short. If the new dice are a whole throw by themselves, the earlier ones were strays."""
    earlier = len(real(ledger.among(ledger.thrown)))
    new, sure = _without_knocked(ledger, new, earlier, wanted)
    count = len(real(new))
    # The earlier dice may be the crew, put down by a hand that was not seen.
    like_crew = earlier > 0 and sorted(faces_of(ledger.among(ledger.thrown))) == sorted(wanted.crew)
    next_players = wanted.before_five is not None and earlier > wanted.sizes[0] and count < DICE and not like_crew
    if earlier + count not in wanted.sizes and count in wanted.sizes and not next_players:
        return ledger.with_throw(new, ambiguous=not sure)
    sure &= not (like_crew and count in wanted.sizes[:1] and not ledger.kept_faces)
    return replace(
        ledger, thrown=ledger.thrown | ids_of(new), most=earlier + count, placed=frozenset(), ambiguous=not sure
    )


def _without_knocked(ledger: Ledger, new: list[Lying], earlier: int, wanted: Wanted) -> tuple[list[Lying], bool]:
    """Leaves out a kept die that was hit while the hand hid it, and says whether that is certain."""
    count = earlier + len(real(new))
    crew = [die for die in ledger.lifted if ledger.kept.get(die.id) in wanted.crew]
    if not crew or count in wanted.sizes or count - 1 not in wanted.sizes:
        return new, True
    reach = _NUDGED_WIDTHS if count == DICE else _KNOCKED_WIDTHS
    pairs = sorted(((d, old) for d in real(new) for old in crew), key=lambda pair: distance(pair[0].die, pair[1].die))
    alike = [(die, old) for die, old in pairs if die.die.value == old.die.value]
    die, old = (alike or pairs)[0]
    sure = bool(alike) and distance(die.die, old.die) < reach
    only_one_went = len(ledger.lifted) == 1 and not ledger.covered
    if sure or only_one_went or len(ledger.kept_faces) == len(wanted.crew) - 1 > 0:
        return [other for other in new if other is not die], sure
    return new, True


def _crew_away(ledger: Ledger, wanted: Wanted) -> list[int]:
    return list((Counter(wanted.crew) - Counter(ledger.kept_faces)).elements())
