"""The model: every way to explain the new dice in the tray, and how likely each is.

A story picks which of the new dice were *thrown*. It must then say what each of the others is: an old die that was
*slid* or *knocked*, one that was *put down*, or *no die* on the floor. Each thing that it says is a term with a weight
in `weights.py`, and its score is their sum. A die that rolled to rest with the others is the yardstick, and costs
nothing. Stories with one outcome for the game add their chances together. docs/following.md has a worked example.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import combinations, pairwise
from statistics import median
from typing import NamedTuple, TypeAlias

from device.referee.ledger import Entry, Ledger
from device.referee.wanted import Wanted
from device.referee.weights import WEIGHTS
from device.rules import DICE
from vision.reading import Reason
from vision.watch.evidence import Arrival, Lying, distance

TOGETHER_S = 0.4  # the dice of one throw stop, or come to light, with shorter pauses than this
_APART_S, _LATE_S = 0.28, 1.2  # a hand takes longer than the first to go from one die to the next
_LONGEST_KNOCK_S = 1.5  # from leaving its place to lying still again
_IN_PLACE, _SHORT_WAY, _PALM = 0.6, 3.2, 3.8  # die widths
_LOW_ENOUGH = 0.75
RAISED = 0.15  # a palm is nearer the lens than the floor is by more than this share
_BY_HAND = {"slid", "put down"}

Terms: TypeAlias = dict[str, float]
"""How much of each weight a story takes."""


class Outcome(Enum):
    NOTHING = auto()
    PART = auto()
    TOO_MANY = auto()
    THROW = auto()


@dataclass(frozen=True)
class Story:
    outcome: Outcome
    thrown: tuple[Lying, ...]
    moved: Mapping[int, Entry]
    """For each new die that is an old one in another place, by id: which it is."""
    terms: Terms
    score: float
    unreal: frozenset[int] = frozenset()
    """The ids of the finds that are no dice on the floor."""

    @property
    def result(self) -> tuple[int, ...]:
        """The faces that it would put in the game."""
        return tuple(sorted(die.die.value for die in self.thrown)) if self.outcome is Outcome.THROW else ()


class _Option(NamedTuple):
    """One thing that a die may be, if it was not thrown."""

    score: float
    die: Lying
    terms: Terms
    source: Entry | None = None


def explain(ledger: Ledger, wanted: Wanted, *, cups: bool = False) -> list[Story]:
    """Every story, the best first. `cups` says that throws at this table have lately been made under cover."""
    stories, dice = list(_stories(ledger, wanted, cups)), ledger.unexplained
    early, later = dice[: wanted.handed_back], dice[wanted.handed_back :]
    if early and later and later[0].since - early[-1].since > _LATE_S and _may_be_handed_back(early, ledger, wanted):
        before = _added(_landing(early, ledger, cups), {"kept dice handed back": 1, "  and more came later": 1})
        for story in _stories(ledger.dismissing(early[-1].since), wanted, cups):
            stories.append(replace(story, terms=_added(before, story.terms), score=story.score + _score(before)))
    return sorted(stories, key=lambda story: -story.score)


def _stories(ledger: Ledger, wanted: Wanted, cups: bool) -> Iterator[Story]:
    dice = ledger.unexplained
    dice += [_beneath(die) for die in dice if _may_be_stacked(die, dice)][:1]
    options = sorted((option for die in dice for option in _options(die, ledger)), key=lambda o: -o.score)
    for chosen in (each for size in range(DICE + 2) for each in combinations(dice, size)):
        ids = {die.id for die in chosen}
        if (chosen and all(die.suspect for die in chosen)) or any(n < 0 and -n not in ids for n in ids):
            continue
        # A die of an unfinished throw that is moved is still a part of it, and no other is.
        fitting = [o for o in options if (o.die.id in ids) == bool(o.source and o.source.thrown)]
        picked = _best_for_each([o for o in fitting if "knocked" not in o.terms or _near(o.die, chosen, _LATE_S)])
        others = [o for o in picked if o.die.id not in ids]
        moved = {option.die.id: option.source for option in others if option.source}
        unreal = frozenset(option.die.id for option in others if "no die, though read" in option.terms)
        common = _added(_handling(others, chosen, ledger, wanted), *(option.terms for option in others))
        landing = _landing(chosen, ledger, cups)
        if again := {o.die.id: o for o in picked if o.die.id in ids and o.score > 0}:
            as_first = [s.lying if d.id in again and (s := again[d.id].source) else d for d in chosen]
            landing = max(
                landing, _added(_landing(as_first, ledger, cups), *(o.terms for o in again.values())), key=_score
            )
        for outcome, prior in _outcomes(chosen, moved, ledger, wanted):
            terms = _added(landing, common, prior)
            yield Story(outcome, chosen, moved, terms, _score(terms), unreal)
            if outcome is Outcome.THROW:  # it must not win only because every other story is worse still
                terms = _added({"they came in some way that no story tells": 1}, common)
                yield Story(Outcome.NOTHING, (), moved, terms, _score(terms), unreal)


def chances(stories: Sequence[Story]) -> dict[tuple[int, ...], float]:
    """The chance of each result. No faces means that the game does not change."""
    odds: dict[tuple[int, ...], float] = {}
    for story in stories:
        odds[story.result] = odds.get(story.result, 0) + math.exp(story.score - stories[0].score)
    return {result: each / sum(odds.values()) for result, each in odds.items()}


def _outcomes(
    thrown: Sequence[Lying], moved: Mapping[int, Entry], ledger: Ledger, wanted: Wanted
) -> Iterator[tuple[Outcome, Terms]]:
    """What so many thrown dice can mean under the rules, and what people usually do."""
    count = len(thrown)
    taken = max((entry.gone.left for entry in ledger.old if entry.thrown and entry.gone), default=-math.inf)
    if not count:
        yield Outcome.NOTHING, {}
    elif count > max(wanted.sizes):
        yield Outcome.TOO_MANY, {"too many dice": 1}
    elif count not in wanted.sizes or max(die.since for die in thrown) < taken:  # taking dice away makes no throw
        yield Outcome.PART, {"part of a throw": 1}
        if _may_be_handed_back(thrown, ledger, wanted):
            yield Outcome.NOTHING, {"kept dice handed back": 1}
    elif count == DICE:
        lying = _lying_beside(thrown, moved, ledger)
        stands = bool(wanted.before_five and wanted.crew)
        terms = {"a stand that nobody pressed": 1.0, "  for each point of cargo over 7": sum(wanted.cargo) - 7}
        yield Outcome.THROW, {"five thrown while old dice lie there": bool(lying), **(terms if stands else {})}
    else:
        lying = _lying_beside(thrown, moved, ledger)
        unthrown = (lying - Counter(wanted.crew)).total() - (wanted.sizes[0] - count) if wanted.crew else 0
        alone = count < wanted.sizes[0]
        terms = {"a throw of one cargo die": alone, "a die that should have been thrown still lies there": unthrown > 0}
        yield Outcome.THROW, terms


def _lying_beside(thrown: Sequence[Lying], moved: Mapping[int, Entry], ledger: Ledger) -> Counter[int]:
    """The faces of the dice in play that lay in the tray as these landed."""
    landed = max(die.since for die in thrown)
    taken_later = [entry for entry in ledger.old if entry.gone and entry.gone.left > landed + TOGETHER_S]
    return ledger.counted + Counter(entry.counted for entry in (*moved.values(), *taken_later) if entry.counted)


def _may_be_handed_back(dice: Sequence[Lying], ledger: Ledger, wanted: Wanted) -> bool:
    return len(dice) == wanted.handed_back == DICE - ledger.counted.total() and Counter(wanted.cargo) <= ledger.counted


def _landing(thrown: Sequence[Lying], ledger: Ledger, cups: bool) -> Terms:
    """Thrown dice are mostly seen rolling, and stop together. Under a cup none rolls, and all appear at once."""
    fresh = sorted((die for die in thrown if die.id > 0), key=lambda die: die.since)
    uncovered = sum(die.arrival is Arrival.UNCOVERED and not die.unseen for die in fresh)
    terms: Terms = defaultdict(float, {"thrown, but unread": sum(die.suspect for die in fresh)})
    terms["thrown, and under another"] = len(thrown) - len(fresh)
    terms["  that looks flat"] = sum(die.die.flat > 1 / 2 for die in thrown if die.id < 0)
    terms["thrown, and its place was bare just before"] = sum(
        die.arrival is Arrival.UNCOVERED and die.since - die.hidden > fresh[0].since + _APART_S for die in fresh
    )
    terms["rolled, but from under a hand"] = sum(
        die.arrival is Arrival.ROLLED and die.hidden > _APART_S for die in fresh
    )
    span = _span(fresh)
    terms["huddled, as on a palm that cannot be made out"] = as_on_a_palm(fresh)
    terms["uncovered, for each die width beyond a hand"] = (uncovered > len(fresh) / 2) * min(
        max(span - 2 * _SHORT_WAY, 0), 4
    )
    if cup := 0 < uncovered == len(fresh):
        terms.update({"no die was seen rolling": 1, "  at a table that uses a cup": cups})
        terms["  and there is only one"] = len(fresh) == 1
        terms["  for each second that they were hidden"] = min(2.0, max(die.hidden for die in fresh))
        terms["  and they lie wider than a cup"] = span > 2 * _SHORT_WAY
    else:
        terms["thrown, but uncovered"] = uncovered
    for number, (earlier, later) in enumerate(pairwise(fresh), start=1):
        gap, hand_left = later.since - earlier.since, any(earlier.since < t < later.since for t in ledger.clear_at)
        far = all(distance(a.die, b.die) > _SHORT_WAY for a in fresh[:number] for b in fresh[number:])
        if gap <= _APART_S:
            terms["  and another with it"] += terms["a late die"] > 0
        elif _hidden_with(later, fresh[0]):
            terms["hidden since the first came"] += 1
            terms["  far from the rest"] += far
        elif later.arrival is Arrival.UNCOVERED and not hand_left:
            terms["uncovered later, by the same hand"] += 1
            terms["  far from the others"] += far
        else:
            terms["a late die" if hand_left or gap > _LATE_S else "a pause in the throw"] += 1
            terms["  where none was seen rolling"] += cup
            terms["  after a hand had moved on"] += gap > _LATE_S and earlier.arrival is Arrival.UNCOVERED
    pauses = sum(later.since - earlier.since > _APART_S for earlier, later in pairwise(fresh))
    return {**terms, "they came to light one by one": max(0, pauses - 2) if uncovered else 0}


def _handling(others: Sequence[_Option], thrown: Sequence[Lying], ledger: Ledger, wanted: Wanted) -> Terms:
    """A hand moves kept dice as it likes, and others one at a time, but not during a throw."""
    by_hand = sorted((o for o in others if o.terms.keys() & _BY_HAND), key=lambda option: option.die.since)
    handled = [option.die for option in by_hand if not option.terms.get("  hardly at all")]
    faces = Counter(die.die.value for die in handled)
    crew_away = Counter(wanted.crew) - (ledger.counted - Counter(wanted.cargo))
    all_kept = crew_away == faces
    back = sum("  after a time out of the tray" in option.terms for option in by_hand)
    out = [entry for entry in ledger.old if entry.has_left]
    as_they_lay = len(handled) == DICE and faces == Counter(entry.lying.die.value for entry in out[-DICE:])
    kept = Counter(o.die.die.value for o in by_hand if o.die.arrival is not Arrival.ROLLED or all_kept) & crew_away
    gaps = [(b.since - a.since, a, b) for a, b in pairwise(handled)]
    in_turn = [a.arrival is b.arrival is Arrival.ROLLED for gap, a, b in gaps if _APART_S / 2 <= gap < _LATE_S]
    return {
        "handled, with the face of a kept die": kept.total(),
        "seen rolling, but they are just the kept dice": all_kept
        * sum(o.terms.get("  but seen rolling", 0) for o in by_hand),
        "put back, though others are still out": not thrown
        and back > kept.total()
        and len(by_hand) < sum(bool(e.counted) for e in out),
        "put back, all five as they lay": as_they_lay and sum(d.arrival is Arrival.ROLLED for d in handled) < DICE / 2,
        "shifted along with another": max(0, len(by_hand) - len(handled) - 1),
        "handled straight after another": len(in_turn),
        "  by a hand that was not seen": sum(in_turn),
        "put down where a hand had lain since the last": sum(g > _APART_S and _hidden_with(b, a) for g, a, b in gaps),
        "handled along with another": max(0, sum(g < _APART_S / 2 for g, _, _ in gaps) - max(0, kept.total() - 1)),
        "handled once a throw had begun": sum(any(die.since > each.since for each in thrown) for die in handled),
        "handled just as a throw landed": sum(_near(die, thrown, 2 * TOGETHER_S) for die in handled),
    }


def as_on_a_palm(dice: Sequence[Lying]) -> bool:
    """Whether dice that came in the open are huddled, and either look too large or all stopped in one frame."""
    rolled = sum(die.arrival is Arrival.ROLLED for die in dice)
    if not rolled or _span(dice) > _PALM:
        return False
    as_one = rolled >= DICE - 1 and len({die.since for die in dice}) == 1
    return as_one or min(die.raised for die in dice) > RAISED


def _span(dice: Sequence[Lying]) -> float:
    return max((distance(a.die, b.die) for a, b in combinations(dice, 2)), default=0)


def _hidden_with(later: Lying, first: Lying) -> bool:
    """Whether a die's place has been out of sight ever since another came, so that both may have come together."""
    return later.since - later.hidden < first.since - min(first.hidden, _APART_S) / 2


def _near(die: Lying, thrown: Sequence[Lying], seconds: float) -> bool:
    return any(abs(die.since - each.since) < seconds for each in thrown)


def _options(new: Lying, ledger: Ledger) -> Iterator[_Option]:
    """What a die may be, other than thrown."""
    if new.suspect:
        yield _Option(0, new, {})
        return
    die, rolled = new.die, new.arrival is Arrival.ROLLED and not new.unseen
    choices: list[tuple[Terms, Entry | None]] = [
        (
            {
                "no die, though read": 1,
                "  as the reader half thought": min(1, 2 * (1 - die.presence)),
                "  being in doubt": die.doubt in (Reason.UNCLEAR, Reason.STRAY_PIPS),
                "  being too small": min(max(-new.raised * 5 - 1, 0), 1),
                "  being half hidden": die.doubt is Reason.HIDDEN,
                "  being on a hand": new.hand,
                "  being raised": min(max(new.raised * 5 - 0.5, 0), 1) if ledger.covered else 0,
            },
            None,
        )
    ]
    choices.append(({"put down": 1, "  but it rolled": rolled}, None))
    for source in ledger.old:
        if source.gone and (source.gone.left <= new.since + TOGETHER_S or distance(source.lying.die, die) < _IN_PLACE):
            choices += [(terms, source) for terms in _moves(source, new, rolled)]
    yield from (_Option(_score(terms), new, terms, source) for terms, source in choices)


def _moves(source: Entry, new: Lying, rolled: bool) -> Iterator[Terms]:
    """The ways in which an old die could have become a new one."""
    assert source.gone
    was, die = source.lying, new.die
    far, away = distance(was.die, die), 0.0 if source.gone.empty is None else max(0.0, new.since - source.gone.empty)
    turned = 1 - min(1.0, sum(a * b for a, b in zip(was.die.chances, die.chances, strict=True)) * 1.05)
    turned *= source.counted != die.value
    change = [a - b for a, b in zip(was.colour, new.colour, strict=False)] or [0.0]
    # A shadow darkens all three colours alike, and a good deal.
    colour = {"moved, and of another colour": min(1.0, max(0.0, max(change) - min(change) - 0.2, abs(change[0]) - 0.8))}
    colour["moved, from a find that may have been no die"] = bool(was.die.doubt and not (source.counted or die.doubt))
    long_gone = new.since - source.gone.left > _LATE_S
    in_place = far < _IN_PLACE and away < _LATE_S and not (long_gone and away > _APART_S)
    yield colour | {
        "slid": 1,
        "  but seen rolling": rolled and not in_place,
        "  showing another face": turned,
        "  hardly at all": in_place,
        "  as when the tray is shoved": in_place and source.gone.struck,
        "  but seen rolling there": in_place and rolled,
        "  after a long time out of sight": in_place and long_gone,
        "  a short way": not in_place and far < _SHORT_WAY and away < _LATE_S,
        "  after a time out of the tray": away >= _LATE_S,
        "  and left under a hand that lingered": not in_place and min(new.hidden, 2.0),
    }
    if away < _LONGEST_KNOCK_S and not new.unseen:
        yield colour | {
            "knocked": 1,
            "  with no hand near": source.gone.struck,
            "  for each die width": far,
            "  for each doubling of that": math.log2(far + 0.25),
            "  for each second that it took": 0
            if source.gone.empty is None
            else max(0.0, new.since - source.gone.left),
            "  for each second out of a hand": 0 if source.gone.struck else away,
            "  and turned over": turned,
        }


def _best_for_each(options: Sequence[_Option]) -> list[_Option]:
    """One option for each die, taking the best first. No old die becomes two."""
    chosen: dict[int, _Option] = {}
    used: set[int] = set()
    for option in options:
        if option.die.id not in chosen and not (option.source and option.source.lying.id in used):
            chosen[option.die.id] = option
            used.update([option.source.lying.id] if option.source else [])
    return list(chosen.values())


def _may_be_stacked(lying: Lying, dice: Sequence[Lying]) -> bool:
    """It is read as stacked, or half looks it and is larger than the others, being nearer the lens."""
    die = lying.die
    larger = math.log(die.size / median([each.die.size for each in dice if each is not lying] or [die.size]))
    return die.doubt is Reason.STACKED or (not die.doubt and die.flat - 2 * min(larger, 0.1) < _LOW_ENOUGH)


def _beneath(top: Lying) -> Lying:
    """The die that may lie under a stacked one. Nothing is known of its face."""
    unknown = replace(top.die, value=1, confidence=0.0, chances=(1 / 6,) * 6, pips=(), doubt=Reason.STACKED)
    return replace(top, id=-top.id, die=unknown, suspect=True)


def _added(*parts: Terms) -> Terms:
    total: Terms = {}
    for terms in parts:
        for name, amount in terms.items():
            if amount:
                total[name] = total.get(name, 0) + amount
    return total


def _score(terms: Terms) -> float:
    return sum(WEIGHTS[name] * amount for name, amount in terms.items())
