"""Chooses among the candidates in a picture, using what dice in one tray have in common."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

from vision.reader.area import Place
from vision.reader.evidence import LIKELY, SURE, Candidate
from vision.reader.inspector import LOGO
from vision.reader.perspective import misfits
from vision.reading import Die, Reason

SAME_DIE = 0.68  # sides between centres; flush dice are a whole side apart
ASKEW, IN_LINE = 0.32, 0.2  # sides of misfit in a die's rise; the first is about 19 degrees


def overlap(one: Place, other: Place, apart: float = SAME_DIE) -> bool:
    """Whether one's centre is on the other's face, or they are less than that many sides `apart`."""
    reach = max(apart * (one.size + other.size) / 2, max(one.size, other.size) / 2)
    return math.hypot(one.x - other.x, one.y - other.y) < reach


def suppress(found: Sequence[Candidate], known: Sequence[Die], sizes: Iterable[float], least: float) -> list[Candidate]:
    """One candidate for each die or suspect place that is not among the known dice, the likeliest first.

    Each is weighed beside the sizes of the other dice, and the `sizes` that play has measured.
    """
    kept: list[Candidate] = []
    for candidate in sorted(found, key=lambda candidate: -candidate.presence):
        taken: list[Place] = [*known, *(other.prediction for other in kept)]
        if not any(overlap(candidate.prediction, other) for other in taken):
            kept.append(candidate)
    sizes = [*sizes, *(die.size for die in known)]
    plain = [each for each in kept if each.presence * each.faces[: LOGO - 1].sum() > SURE]
    weighed = (each.beside([*sizes, *(other.prediction.size for other in plain if other is not each)]) for each in kept)
    return sorted((each for each in weighed if each.presence > least), key=lambda candidate: -candidate.presence)


def readable(candidates: Sequence[Candidate]) -> list[Candidate]:
    """The candidates that show pips or a plain logo. Beside a numeral die, a seeming logo or doubtful 1 is another."""
    numerals = any(each.doubt is Reason.NUMERAL and each.presence > LIKELY for each in candidates)
    listed = [each for each in candidates if each.face < LOGO or each.doubt is Reason.LOGO]
    return [each for each in listed if not (numerals and each.doubt and each.die.value == 1)]


def with_lean_judged(dice: Sequence[Die], known: Sequence[Die], long_side: float) -> list[Die]:
    """The dice, with one that leans otherwise than the rest in doubt, and those that all lean alike cleared."""
    misfit = misfits((*dice, *known), long_side)
    askew = [die for die in dice if misfit.get(die, 0) > ASKEW]
    # One cocked die also spoils the yardstick for the others; it is the one that shows most of its sides.
    cocked = max(askew, key=lambda die: misfit[die] + math.hypot(*die.rise or ()), default=None)
    level = [die for die in dice if die.doubt is Reason.COCKED and die.pips and misfit.get(die, math.inf) < IN_LINE]
    return [
        replace(die, doubt=Reason.COCKED) if die is cocked else replace(die, doubt=None) if die in level else die
        for die in dice
    ]
