"""Chooses among the candidates in a picture, using what dice in one tray have in common."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vision.reader.area import Place
from vision.reader.evidence import LIKELY, PLAIN, SURE, SUSPECT, Candidate
from vision.reader.inspector import LOGO, NUMERAL, Prediction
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


def overlap(one: Place, other: Place) -> bool:
    """Whether two candidates are too close to be two dice."""
    reach = max(SAME_DIE * (one.size + other.size) / 2, max(one.size, other.size) / 2)
    return math.hypot(one.x - other.x, one.y - other.y) < reach


def suppress(candidates: Sequence[Candidate], known: Sequence[Die], die_size: float | None = None) -> list[Candidate]:
    """One candidate for each die or suspect place that is not among the known dice, the most believable first."""
    candidates = _in_context(candidates, die_size)
    candidates = [candidate for candidate in candidates if candidate.odds > SUSPECT]
    plain: list[Die | Prediction] = [
        *known,
        *(candidate.prediction for candidate in candidates if candidate.odds > SURE),
    ]
    candidates = [candidate for candidate in candidates if not _is_huddle(candidate, plain)]
    faces = [candidate.prediction for candidate in candidates if candidate.odds > SURE and candidate.value > 1]
    candidates = [candidate for candidate in candidates if not _is_pip(candidate.prediction, faces)]
    if not candidates:
        return []
    usual = _usual_size(_apart(candidates, known), known)
    compared = [
        replace(candidate, context_odds=candidate.context_odds + _size_odds(candidate, usual, len(plain)))
        for candidate in candidates
    ]
    return _apart([candidate for candidate in compared if candidate.odds > SUSPECT], known)


def readable(candidates: Sequence[Candidate]) -> list[Candidate]:
    """The candidates that show pips or a logo. Among numeral dice, a seeming logo or blurred 1 is a numeral."""
    faces = [candidate.face for candidate in candidates if candidate.odds > LIKELY]
    if faces.count(NUMERAL) > 1:
        return [
            candidate
            for candidate in candidates
            if candidate.face < LOGO and (candidate.face > 1 or not candidate.doubt)
        ]
    return [candidate for candidate in candidates if candidate.face < LOGO or candidate.is_plain_logo]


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


def _in_context(candidates: Sequence[Candidate], die_size: float | None) -> list[Candidate]:
    marked = [
        candidate
        for candidate in candidates
        if candidate.score > 0.5 and candidate.value == 1 and candidate.prediction.presence < DOUBTFUL
    ]
    places = _apart(marked, ()) if len(marked) >= MANY else []
    best = max(candidates, key=lambda candidate: candidate.odds, default=None)

    def odds(candidate: Candidate) -> float:
        alike = sum(
            abs(math.log(other.prediction.size / candidate.prediction.size)) < math.log(SAME_SET) for other in places
        )
        tiled = ONE_OF_MANY * (alike >= MANY and len(candidate.pips) < 2 and candidate.prediction.presence < DOUBTFUL)
        if die_size:
            return tiled + OFF_SIZE * max(abs(math.log(candidate.prediction.size / die_size)) - math.log(SIZE_SLACK), 0)
        return tiled + ALL_ALONE * (candidate is best and candidate.agreed)

    return [
        replace(candidate, context_odds=change) if (change := odds(candidate)) else candidate
        for candidate in candidates
    ]


def _usual_size(candidates: Sequence[Candidate], known: Sequence[Die]) -> float:
    """The median size, in which one plain die outweighs many faint ones. A lone spot says least about size."""
    sizes = np.array([*(die.size for die in known), *(candidate.prediction.size for candidate in candidates)])
    odds = [2 * PLAIN] * len(known) + [candidate.odds - SURE * (candidate.value == 1) for candidate in candidates]
    order = sizes.argsort()
    weights = np.exp(np.array(odds) / 2)[order].cumsum()
    return float(sizes[order][weights.searchsorted(weights[-1] / 2)])


def _size_odds(candidate: Candidate, usual: float, plain: int) -> float:
    misfit = abs(math.log(candidate.prediction.size / usual))
    matches = plain > 1 and misfit < math.log(SAME_SET) / 2 and candidate.prediction.presence > DOUBTFUL
    return ODD_SIZE * max(misfit - math.log(SAME_SET), 0) + ONE_OF_THE_SET * matches


def _apart(candidates: Sequence[Candidate], known: Sequence[Die]) -> list[Candidate]:
    kept: list[Candidate] = []
    for candidate in sorted(candidates, key=_precedence, reverse=True):
        taken: list[Die | Prediction] = [*known, *(other.prediction for other in kept)]
        if not any(
            overlap(candidate.prediction, other) or _is_side_face(candidate.prediction, other) for other in taken
        ):
            kept.append(candidate)
    return kept


def _is_side_face(prediction: Prediction, die: Die | Prediction) -> bool:
    """Whether a candidate lies where one of a die's sides shows, and faces the way that side would."""
    if die.rise is None or prediction.pose_probs[0] > PLAINLY_FLAT or prediction.rise @ die.rise > 0:
        return False
    (across, down), steepness = die.rise, math.hypot(*die.rise)
    if steepness < BROAD_SIDE:
        return False
    reach = die.size * (1 + steepness) / 2 / steepness
    return math.hypot(die.x - across * reach - prediction.x, die.y - down * reach - prediction.y) < die.size * 0.55


def _precedence(candidate: Candidate) -> float:
    """A side face can pass for a cocked die, so one that lies flat comes first."""
    return candidate.odds + 3 * float(candidate.prediction.pose_probs[0])


def _is_pip(prediction: Prediction, faces: Sequence[Prediction]) -> bool:
    """Whether a candidate is a tiny one that is really the pip of another die."""
    return prediction.value == 1 and any(
        prediction.size * SAME_SET < other.size and overlap(prediction, other) for other in faces
    )


def _is_huddle(candidate: Candidate, plain: Sequence[Die | Prediction]) -> bool:
    """Whether a candidate is a giant whose pips are really dice: they have pips of their own."""
    inside = [
        other
        for other in plain
        if other.size * SIZE_SPREAD < candidate.prediction.size and overlap(candidate.prediction, other)
    ]
    return len(inside) >= min(candidate.value, 2) and any(other.value > 1 for other in inside)
