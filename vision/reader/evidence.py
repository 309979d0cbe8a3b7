"""Hears the three witnesses on one place, and combines what they say into chances.

Each witness adds log-odds to the case for a die. What it can take away is limited, so none can silence the others.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from vision.frame import Image
from vision.reader.empty_tray import repeats
from vision.reader.finder import Proposal
from vision.reader.inspector import LOGO, NUMERAL, POSES, Prediction, averaged, inspect
from vision.reader.pips import clarity, count_pips
from vision.reading import Die, Pip, Reason


class Weight(NamedTuple):
    """What a network's log-odds are multiplied by, and the least and most that they can then add."""

    factor: float
    least: float
    most: float

    def of(self, chance: float) -> float:
        odds = max(chance, 1e-9) / max(1 - chance, 1e-9)
        return min(max(self.factor * math.log(odds), self.least), self.most)


# Log-odds that a pip die is there.
FINDER = Weight(0.7, -1.5, 3.5)
INSPECTOR = Weight(0.8, -3.5, 7.0)
PRIOR = -1.2
LAYOUTS = (0.0, 0.5, 1.2, 2.5, 3.0, 3.5, 3.5)  # by the number of pips counted: one or two spots may be chance
CLARITY, USUAL_CLARITY = Weight(2.0, -2.0, 2.5), 6.0
DISPUTED = 0.4  # the share of the counter's log-odds that is left when the inspector names another value
PART_OF_SOMETHING = -1.5  # many things look like a partly hidden die
LIKE_FLOOR, CHANCE_LIKENESS = -20.0, 0.6  # for a correlation with the empty tray, beyond what chance gives
REPEAT, FREE_REPEATS, MOST_REPEATS = -1.0, 3, 11  # like dice may lie side by side, but a pattern goes on

# The value.
COUNTED = 7.0  # how many times likelier a value is for being counted
COUNTER_ALONE = 0.05  # the chance that the counter is right, however sure the inspector is of another value

# Where chances are rounded.
CERTAIN, PLAIN, SURE, LIKELY, SUSPECT = 9.0, 5.0, 1.5, 0.0, -1.7  # log-odds that a die is there
SURE_VALUE, SURE_LOGO = 0.985, 0.75  # some logos look a little like numerals
UNWITNESSED = 3.0  # the log-odds that a logo needs, since no pips vouch for it
ODD_POSE = 0.5

# Turns (radians) and mirrorings of further crops, tried in rounds while an odd pose's chance is this near ODD_POSE.
AUGMENTATIONS = (((0.8, True),), ((3.5, False), (2.7, True)), ((1.6, False), (4.4, True), (5.5, False)))
POSE_MARGINS = (0.3, 0.22, 0.1)
HOPELESS = -3.0  # log-odds at which no more predictions are spent
WELL_PLACED = 0.15  # sides; a prediction from further off is only good for finding the centre


@dataclass(frozen=True)
class Candidate:
    """What the inspector, the counter and the finder say of one place."""

    prediction: Prediction
    pips: tuple[Pip, ...]
    score: float
    clarity: float = USUAL_CLARITY
    repeats: int = 0
    """How often the same marks come again close by."""
    context_odds: float = 0.0
    """Log-odds from how it compares with the other dice."""
    like_floor: float = 0.0

    @cached_property
    def odds(self) -> float:
        """The log-odds that a pip die is there."""
        counter = LAYOUTS[len(self.pips)] + CLARITY.of(self.clarity / (self.clarity + USUAL_CLARITY))
        counter *= 1 if self.agreed else DISPUTED
        finder = FINDER.of(self.score)
        finder -= max(finder, 0) * float(self.faces[LOGO - 1 :].sum())  # it takes any key or counter for a marked die
        witnesses = finder + INSPECTOR.of(self.prediction.presence) + counter
        pattern = REPEAT * max(min(self.repeats, MOST_REPEATS) - FREE_REPEATS, 0)
        pattern += LIKE_FLOOR * max(self.like_floor - CHANCE_LIKENESS, 0)
        return (
            PRIOR + witnesses + PART_OF_SOMETHING * float(self.prediction.pose_probs[3]) + pattern + self.context_odds
        )

    @cached_property
    def faces(self) -> Image:
        """The chances of 1 to 6 pips, a logo and a numeral."""
        if not (counted := len(self.pips)):
            return self.prediction.values
        chances = self.prediction.values.copy()
        chances[counted - 1] *= COUNTED
        if counted in (2, 4):  # glare on the middle pip of a three or a five fools both witnesses alike
            chances[counted] *= COUNTED
        chances *= (1 - COUNTER_ALONE) / chances.sum()
        chances[counted - 1] += COUNTER_ALONE
        return chances

    @cached_property
    def chances(self) -> Image:
        """Of the values 1 to 6. A logo usually stands for the 1, and a numeral may be any."""
        chances: Image = self.faces[:6] + self.faces[NUMERAL - 1] / 6
        chances[0] += self.faces[LOGO - 1]
        return chances

    @cached_property
    def value(self) -> int:
        return int(self.chances.argmax()) + 1

    @cached_property
    def face(self) -> int:
        return int(self.faces.argmax()) + 1

    @property
    def is_plain_logo(self) -> bool:
        return bool(self.face == LOGO and self.odds > UNWITNESSED and self.chances[0] > SURE_LOGO)

    @property
    def agreed(self) -> bool:
        return len(self.pips) == self.face

    @property
    def doubt(self) -> Reason | None:
        if self.face == NUMERAL:
            return Reason.NUMERAL
        pose_probs = self.prediction.pose_probs
        pose = POSES[1 + int(pose_probs[1:].argmax())] if 1 - pose_probs[0] > ODD_POSE else None
        if pose and not (pose is Reason.COCKED and self.agreed):
            return pose
        if self.odds < LIKELY and len(self.pips) > 1:
            return Reason.STRAY_PIPS
        if self.is_plain_logo:
            return Reason.LOGO
        # A counted die is called cocked last, because the other dice may yet show that it is the camera that leans.
        return pose if self.odds > SURE and self.faces.max() > SURE_VALUE else Reason.UNCLEAR

    @property
    def die(self) -> Die:
        prediction, presence = self.prediction, 1 / (1 + math.exp(-self.odds))
        normal, cocked, stacked, hidden = prediction.pose_probs.tolist()
        return Die(
            self.value,
            prediction.x,
            prediction.y,
            prediction.size,
            confidence=presence * float(self.chances.max()) * min(1, normal / (1 - ODD_POSE)),
            pips=self.pips if self.agreed else (),
            doubt=self.doubt,
            rise=(float(prediction.rise[0]), float(prediction.rise[1])),
            chances=tuple(self.chances.tolist()),
            presence=presence * float(1 - self.faces[NUMERAL - 1]),
            flat=max(1 - cocked - stacked, 0.0),
            whole=1 - hidden,
            symbol=float(self.faces[LOGO - 1]),
        )


def examine(picture: Image, proposal: Proposal, like_floor: float = 0.0) -> Candidate:
    """What is at a proposed place. One prediction settles most dice, and further ones are spent only on the rest."""

    def combined(prediction: Prediction) -> Candidate:
        pips = count_pips(picture, prediction.x, prediction.y, prediction.size)
        candidate = Candidate(prediction, pips, proposal.score, repeats=repeated, like_floor=like_floor)
        if not candidate.pips or candidate.odds + CLARITY.least > CERTAIN:
            return candidate
        return replace(candidate, clarity=clarity(picture, prediction.x, prediction.y, prediction.size, candidate.pips))

    repeated = 0
    prediction = inspect(picture, proposal.x, proposal.y, proposal.size)
    moved = math.hypot(prediction.x - proposal.x, prediction.y - proposal.y) / prediction.size
    predictions = [prediction] if max(moved, abs(math.log(prediction.size / proposal.size))) < WELL_PLACED else []
    first = candidate = combined(prediction)
    if HOPELESS < candidate.odds < CERTAIN:
        repeated = repeats(picture, prediction)
        candidate = replace(candidate, repeats=repeated)
    for augmentations, margin in zip(AUGMENTATIONS, POSE_MARGINS, strict=True):
        if candidate.odds < HOPELESS or _is_settled(candidate, len(predictions), margin):
            break
        predictions += [
            inspect(picture, candidate.prediction.x, candidate.prediction.y, candidate.prediction.size, *pose)
            for pose in augmentations
        ]
        candidate = combined(averaged(predictions))
    # Further crops can wander off a die with no outline, and that is no evidence against it.
    return (
        replace(first, repeats=repeated)
        if candidate.odds < SUSPECT and first.pips and first.odds > candidate.odds
        else candidate
    )


def _is_settled(candidate: Candidate, predictions: int, margin: float) -> bool:
    flatness = candidate.prediction.pose_probs[0] - (1 - ODD_POSE)
    decided = flatness > margin or (predictions > 1 and flatness < -margin)
    witnessed = predictions > 1 or (predictions == 1 and candidate.agreed)
    return bool(witnessed and decided and candidate.odds > PLAIN and candidate.prediction.values.max() > SURE_VALUE)
