"""Makes one story of the verdicts on a picture, using what dice in one tray have in common."""

import math
from collections.abc import Sequence
from dataclasses import replace
from statistics import median_high

from vision.reader.finder import Proposal
from vision.reader.inspector import Look
from vision.reader.perspective import misfits
from vision.reader.verdict import CERTAIN, CONVINCING, PRESENT, SUSPECT, Verdict
from vision.reading import Die, Reason

SAME_DIE = 0.68  # sides between centres; flush dice are a whole side apart
SIZE_SPREAD = 2.3  # dice thrown together seldom differ more in size, while specks and huddles do
SAME_SET = 1.5  # and those of one set differ less than this, as measured
ASKEW = 0.35  # sides of misfit in a die's rise: about 20 degrees
IN_LINE = 0.2
BROAD_SIDE = 0.4  # a side face narrower than this, in sides, does not pass for a die


def clash(one: Proposal | Look, other: Die | Look) -> bool:
    """Whether two finds are too close to be two dice."""
    reach = max(SAME_DIE * (one.size + other.size) / 2, max(one.size, other.size) / 2)
    return math.hypot(one.x - other.x, one.y - other.y) < reach


def survivors(verdicts: Sequence[Verdict], known: Sequence[Die]) -> list[Verdict]:
    """One verdict for each die or suspect place that is not among the known dice, the most believable first."""
    plain: list[Die | Look] = [*known, *(verdict.look for verdict in verdicts if verdict.look.presence > PRESENT)]
    verdicts = [verdict for verdict in verdicts if not _is_huddle(verdict.look, plain)]
    faces = [verdict.look for verdict in verdicts if verdict.look.presence > PRESENT and verdict.look.value > 1]
    verdicts = [verdict for verdict in verdicts if not _is_pip(verdict.look, faces)]
    clear = [verdict for verdict in _apart(verdicts, known) if not verdict.doubt]
    # A counted layout is a better witness than a lone spot, which may be a speck, or a die in a square tray.
    sizes = [die.size for die in known] + [verdict.look.size for verdict in clear if len(verdict.pips) > 1]
    if not (sizes := sizes or [verdict.look.size for verdict in clear]):
        return _apart([verdict for verdict in verdicts if verdict.look.presence >= SUSPECT], known)
    return _apart([verdict for verdict in verdicts if _fits_in(verdict, median_high(sizes))], known)


def with_lean_judged(dice: Sequence[Die], known: Sequence[Die], long_side: float) -> list[Die]:
    """The dice, with one that leans otherwise than the rest in doubt, and those that all lean alike cleared."""
    measured = [die for die in (*dice, *known) if die.rise and die.doubt in (None, Reason.COCKED)]
    misfit = {die: far for die, far in zip(measured, misfits(measured, long_side), strict=True) if far is not None}
    askew = [die for die in dice if misfit.get(die, 0) > ASKEW]
    # One cocked die also spoils the yardstick for the others; it is the one that shows most of its sides.
    cocked = max(askew, key=lambda die: misfit[die] + math.hypot(*die.rise or ()), default=None)
    level = [die for die in dice if die.doubt is Reason.COCKED and die.pips and misfit.get(die, math.inf) < IN_LINE]
    return [
        replace(die, doubt=Reason.COCKED) if die is cocked else replace(die, doubt=None) if die in level else die
        for die in dice
    ]


def _apart(verdicts: Sequence[Verdict], known: Sequence[Die]) -> list[Verdict]:
    kept: list[Verdict] = []
    for verdict in sorted(verdicts, key=_precedence, reverse=True):
        taken: list[Die | Look] = [*known, *(other.look for other in kept)]
        if not any(clash(verdict.look, other) or _is_side_face(verdict.look, other) for other in taken):
            kept.append(verdict)
    return kept


def _is_side_face(look: Look, die: Die | Look) -> bool:
    """Whether a find lies where one of a die's sides shows, and faces the way that side would."""
    if die.rise is None or look.troubles[0] > PRESENT or look.rise @ die.rise > 0:
        return False
    (across, down), steepness = die.rise, math.hypot(*die.rise)
    if steepness < BROAD_SIDE:
        return False
    reach = die.size * (1 + steepness) / 2 / steepness
    return math.hypot(die.x - across * reach - look.x, die.y - down * reach - look.y) < die.size * 0.55


def _precedence(verdict: Verdict) -> float:
    """A side face can pass for a cocked die, so one that lies flat comes first."""
    look = verdict.look
    return float(look.presence * (3 + look.troubles[0] + verdict.agreed / 10))


def _is_pip(look: Look, faces: Sequence[Look]) -> bool:
    """Whether a find is a tiny one that is really the pip of another die."""
    return look.value == 1 and any(look.size * SAME_SET < other.size and clash(look, other) for other in faces)


def _is_huddle(look: Look, plain: Sequence[Die | Look]) -> bool:
    """Whether a find is a giant whose pips are really dice: they have pips of their own."""
    inside = [other for other in plain if other.size * SIZE_SPREAD < look.size and clash(look, other)]
    return len(inside) >= min(look.value, 2) and any(other.value > 1 for other in inside)


def _fits_in(verdict: Verdict, usual_size: float) -> bool:
    """The less a find is like the clear dice in size, the more it takes to believe in it."""
    presence, size_ratio = verdict.look.presence, max(verdict.look.size / usual_size, usual_size / verdict.look.size)
    if size_ratio > SIZE_SPREAD:
        return presence > CERTAIN and verdict.score > CONVINCING and verdict.agreed and verdict.look.value > 1
    if size_ratio > SAME_SET:
        return presence >= (SUSPECT if verdict.seconded else PRESENT)
    return presence >= SUSPECT or verdict.seconded
