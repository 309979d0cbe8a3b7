"""Chooses among the finds in a picture, using what dice in one tray have in common."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vision.reader.area import Place
from vision.reader.evidence import LIKELY, PLAIN, SURE, SUSPECT, Find
from vision.reader.inspector import LOGO, NUMERAL, Look
from vision.reader.perspective import misfits
from vision.reading import Die, Reason

SAME_DIE = 0.68  # sides between centres; flush dice are a whole side apart
SIZE_SPREAD = 2.3  # dice thrown together seldom differ more in size, while specks and huddles do
SAME_SET = 1.4  # and those of one set differ less than this
ODD_SIZE = -5.0  # log-odds for each factor of e beyond that
OFF_SIZE, SIZE_SLACK = -10.0, 4 / 3  # the same, against a size that play has measured
ONE_OF_MANY, MANY, DOUBTFUL = -5.0, 6, 0.8  # so many like things, each with less presence than this, are keys or tiles
ONE_OF_THE_SET = 1.5  # it is as large as the plain dice beside it
ALL_ALONE = 1.0  # a picture that is given with no word of what is in it usually has a die
ASKEW = 0.35  # sides of misfit in a die's rise: about 20 degrees
IN_LINE = 0.2
PLAINLY_FLAT = 0.85
BROAD_SIDE = 0.4  # a side face narrower than this, in sides, does not pass for a die


def clash(one: Place, other: Place) -> bool:
    """Whether two finds are too close to be two dice."""
    reach = max(SAME_DIE * (one.size + other.size) / 2, max(one.size, other.size) / 2)
    return math.hypot(one.x - other.x, one.y - other.y) < reach


def survivors(finds: Sequence[Find], known: Sequence[Die], die_size: float | None = None) -> list[Find]:
    """One find for each die or suspect place that is not among the known dice, the most believable first."""
    finds = _in_context(finds, die_size)
    finds = [find for find in finds if find.odds > SUSPECT]
    plain: list[Die | Look] = [*known, *(find.look for find in finds if find.odds > SURE)]
    finds = [find for find in finds if not _is_huddle(find, plain)]
    faces = [find.look for find in finds if find.odds > SURE and find.value > 1]
    finds = [find for find in finds if not _is_pip(find.look, faces)]
    if not finds:
        return []
    usual = _usual_size(_apart(finds, known), known)
    compared = [replace(find, company=find.company + _size_odds(find, usual, len(plain))) for find in finds]
    return _apart([find for find in compared if find.odds > SUSPECT], known)


def readable(finds: Sequence[Find]) -> list[Find]:
    """The finds that show pips or a logo. Among numeral dice, what seems a logo or a blurred 1 is another numeral."""
    faces = [find.face for find in finds if find.odds > LIKELY]
    if faces.count(NUMERAL) > 1:
        return [find for find in finds if find.face < LOGO and (find.face > 1 or not find.doubt)]
    return [find for find in finds if find.face < LOGO or find.is_plain_logo]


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


def _in_context(finds: Sequence[Find], die_size: float | None) -> list[Find]:
    marked = [find for find in finds if find.score > 0.5 and find.value == 1 and find.look.presence < DOUBTFUL]
    places = _apart(marked, ()) if len(marked) >= MANY else []
    best = max(finds, key=lambda find: find.odds, default=None)

    def odds(find: Find) -> float:
        alike = sum(abs(math.log(other.look.size / find.look.size)) < math.log(SAME_SET) for other in places)
        tiled = ONE_OF_MANY * (alike >= MANY and len(find.pips) < 2 and find.look.presence < DOUBTFUL)
        if die_size:
            return tiled + OFF_SIZE * max(abs(math.log(find.look.size / die_size)) - math.log(SIZE_SLACK), 0)
        return tiled + ALL_ALONE * (find is best and find.agreed)

    return [replace(find, company=change) if (change := odds(find)) else find for find in finds]


def _usual_size(finds: Sequence[Find], known: Sequence[Die]) -> float:
    """The median size, in which one plain die outweighs many faint ones. A lone spot says least about size."""
    sizes = np.array([*(die.size for die in known), *(find.look.size for find in finds)])
    odds = [2 * PLAIN] * len(known) + [find.odds - SURE * (find.value == 1) for find in finds]
    order = sizes.argsort()
    weights = np.exp(np.array(odds) / 2)[order].cumsum()
    return float(sizes[order][weights.searchsorted(weights[-1] / 2)])


def _size_odds(find: Find, usual: float, plain: int) -> float:
    misfit = abs(math.log(find.look.size / usual))
    matches = plain > 1 and misfit < math.log(SAME_SET) / 2 and find.look.presence > DOUBTFUL
    return ODD_SIZE * max(misfit - math.log(SAME_SET), 0) + ONE_OF_THE_SET * matches


def _apart(finds: Sequence[Find], known: Sequence[Die]) -> list[Find]:
    kept: list[Find] = []
    for find in sorted(finds, key=_precedence, reverse=True):
        taken: list[Die | Look] = [*known, *(other.look for other in kept)]
        if not any(clash(find.look, other) or _is_side_face(find.look, other) for other in taken):
            kept.append(find)
    return kept


def _is_side_face(look: Look, die: Die | Look) -> bool:
    """Whether a find lies where one of a die's sides shows, and faces the way that side would."""
    if die.rise is None or look.troubles[0] > PLAINLY_FLAT or look.rise @ die.rise > 0:
        return False
    (across, down), steepness = die.rise, math.hypot(*die.rise)
    if steepness < BROAD_SIDE:
        return False
    reach = die.size * (1 + steepness) / 2 / steepness
    return math.hypot(die.x - across * reach - look.x, die.y - down * reach - look.y) < die.size * 0.55


def _precedence(find: Find) -> float:
    """A side face can pass for a cocked die, so one that lies flat comes first."""
    return find.odds + 3 * float(find.look.troubles[0])


def _is_pip(look: Look, faces: Sequence[Look]) -> bool:
    """Whether a find is a tiny one that is really the pip of another die."""
    return look.value == 1 and any(look.size * SAME_SET < other.size and clash(look, other) for other in faces)


def _is_huddle(find: Find, plain: Sequence[Die | Look]) -> bool:
    """Whether a find is a giant whose pips are really dice: they have pips of their own."""
    inside = [other for other in plain if other.size * SIZE_SPREAD < find.look.size and clash(find.look, other)]
    return len(inside) >= min(find.value, 2) and any(other.value > 1 for other in inside)
