"""Weighs the inspector's looks and the pip counter's count for one place.

A die is sure when the two agree, or when the inspector is beyond doubt and the counter cannot tell.
One look settles most dice; further looks are spent only on the rest.
"""

import math
from dataclasses import dataclass

from vision.frame import Image
from vision.reader.finder import Proposal
from vision.reader.inspector import TROUBLES, Look, inspect, pooled
from vision.reader.pips import count_pips
from vision.reading import Die, Pip, Reason

# Turns (radians) and mirrorings of the further looks, which are taken in rounds.
FURTHER_LOOKS = (((0.8, True),), ((3.5, False), (2.7, True)), ((1.6, False), (4.4, True), (5.5, False)))

# Beliefs that a pip die is there.
NOTHING = 0.04
FAINT = 0.12
SUSPECT = 0.3
LIKELY = 0.5
PRESENT = 0.85
CERTAIN = 0.985
CONVINCING = 0.9  # from the finder, which sees less

AGREED = 0.9  # belief in a value that is enough when the counter finds the same
BEYOND_DOUBT = 0.985  # and when it cannot tell
BEYOND_GLARE = 0.99  # a two or a four needs more, being a three or a five with glare on its middle pip
TROUBLED = 0.5
TROUBLE_MARGINS = (0.3, 0.22, 0.1)  # how far from that the belief must be to spare each round of further looks
WELL_PLACED = 0.15  # sides; a look from further off is only good for finding the centre


@dataclass(frozen=True)
class Verdict:
    look: Look
    pips: tuple[Pip, ...]
    score: float
    """The finder's."""

    @property
    def seconded(self) -> bool:
        """Whether the finder or the counter sees a die here, whatever the inspector says."""
        return self.score > CONVINCING or len(self.pips) > 1

    @property
    def is_die(self) -> bool:
        """Whether this is more than a suspect. Many things look like part of a die."""
        supported = self.seconded or (self.score > LIKELY and self.doubt is not Reason.HIDDEN)
        return self.look.presence >= (LIKELY if supported else PRESENT)

    @property
    def is_certain(self) -> bool:
        """Whether a die is surely there, whatever it shows and however it lies."""
        return self.look.presence > CERTAIN and self.score > LIKELY

    @property
    def odds(self) -> float:
        """Of a die being there, from both networks. Good for ranking, since the two are not independent."""
        return self.look.presence / (1.0001 - self.look.presence) * math.sqrt(self.score / (1.01 - self.score))

    @property
    def agreed(self) -> bool:
        return len(self.pips) == self.look.value

    @property
    def doubt(self) -> Reason | None:
        look = self.look
        trouble = TROUBLES[1 + int(look.troubles[1:].argmax())] if 1 - look.troubles[0] > TROUBLED else None
        if trouble and not (trouble is Reason.COCKED and self.agreed):
            return trouble
        if look.presence < LIKELY and len(self.pips) > 1:
            return Reason.STRAY_PIPS
        # A lone spot is no layout, so agreeing on a one does not show that there is a die.
        present = look.presence > (LIKELY if self.agreed and look.value > 1 else PRESENT)
        belief = look.values.max()
        agreed, alone = (BEYOND_DOUBT, BEYOND_GLARE) if look.value in (2, 4) else (AGREED, BEYOND_DOUBT)
        readable = belief > agreed if self.agreed else belief > alone and not self.pips
        # A counted die is called cocked last, because the other dice may yet show that it is the camera that leans.
        return trouble if present and readable else Reason.UNCLEAR

    @property
    def die(self) -> Die:
        look = self.look
        confidence = float(look.presence * look.values.max() * min(1, look.troubles[0] / (1 - TROUBLED)))
        pips, rise = self.pips if self.agreed else (), (float(look.rise[0]), float(look.rise[1]))
        _, cocked, stacked, hidden = look.troubles.tolist()
        return Die(
            *(look.value, look.x, look.y, look.size, confidence, pips, self.doubt, rise),
            chances=tuple(look.values.tolist()),
            presence=look.presence,
            flat=1 - cocked - stacked,
            whole=1 - hidden,
        )


def examine(picture: Image, proposal: Proposal) -> Verdict | None:
    """What is at a proposed place, or None if it is plainly no pip die."""
    look = inspect(picture, proposal.x, proposal.y, proposal.size)
    moved = math.hypot(look.x - proposal.x, look.y - proposal.y) / look.size
    looks = [look] if max(moved, abs(math.log(look.size / proposal.size))) < WELL_PLACED else []
    for poses, margin in zip(FURTHER_LOOKS, TROUBLE_MARGINS, strict=True):
        if look.presence < (NOTHING if proposal.score > LIKELY else FAINT) and (looks or proposal.score < CONVINCING):
            break
        flatness = look.troubles[0] - (1 - TROUBLED)
        decided = flatness > margin or (len(looks) > 1 and flatness < -margin)
        if looks and decided and min(look.presence, look.values.max()) > BEYOND_DOUBT:
            verdict = _counted(picture, look, proposal)
            if verdict.agreed or (len(looks) > 1 and verdict.doubt is None):
                return verdict
        looks += [inspect(picture, look.x, look.y, look.size, *pose) for pose in poses]
        look = pooled(looks)
    least = 0 if proposal.score > CONVINCING else FAINT
    return _counted(picture, look, proposal) if look.presence >= least else None


def _counted(picture: Image, look: Look, proposal: Proposal) -> Verdict:
    return Verdict(look, count_pips(picture, look.x, look.y, look.size), proposal.score)
