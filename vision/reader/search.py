"""Reads the dice in a picture: the finder proposes places, and all three witnesses judge them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from statistics import median

import numpy as np

from vision.frame import Image, Outline
from vision.reader.area import Place, SearchArea
from vision.reader.choice import overlap, readable, suppress, with_lean_judged
from vision.reader.evidence import HOPELESS, LIKELY, SETTLED, SURE, Candidate, examine, floor_likeness
from vision.reader.finder import Proposal, propose
from vision.reading import Die, Doubt, Reading, Reason

FINEST_SWEEP = 27.0  # finds dice down to about 16 pixels
FINEST_SHARE = 1 / 40  # of the picture's long side, so that a huge picture costs no more than a small one
WORTH_A_LOOK, WORTH_A_CLOSE_LOOK, PROMISING = 0.1, 0.002, 0.5  # the finder's scores
NEARLY_SAME_BOX = 0.6  # so that a proposal between two flush dice does not displace theirs
SAME_MARKS = 0.85  # the correlation with the empty tray above which a place is floor
MOST_FALSE_LEADS = 24  # proposals that come to nothing, after which only promising ones are examined


def read(
    picture: Image,
    *,
    outline: Outline | None = None,
    die_size: float | None = None,
    count: int | None = None,
    known: Sequence[Die] = (),
    floor: Image | None = None,
    changed: Image | None = None,
) -> Reading:
    """The dice in an 8-bit BGR picture, and whatever is in doubt. Safe to call from several threads.

    `outline` limits the search, and leaves out dice whose centre is outside it. `die_size`, a side in
    pixels, makes it several times quicker; dice within about a third of it are found. `count` is how many
    dice there should be: the search widens if there are fewer, and a different number is a doubt.
    `known` dice have not changed since an earlier reading, and are returned as they are. `floor` is a picture
    of the empty tray, in any light: what it shows too is no die. `changed` is a mask of any resolution over
    the whole picture, nonzero where something has changed since `known` was read: only there is searched.
    """
    if picture.ndim != 3 or picture.shape[2] != 3 or picture.dtype != np.uint8:
        raise ValueError(f"a picture must be 8-bit BGR, not {picture.dtype} of shape {picture.shape}")
    if die_size is not None and not 0 < die_size < math.inf:
        raise ValueError(f"a die's size must be a positive number of pixels, not {die_size}")
    if floor is not None and (floor.shape != picture.shape or floor.dtype != np.uint8):
        raise ValueError(f"the floor must be 8-bit and of shape {picture.shape}, not {floor.dtype} of {floor.shape}")
    if changed is not None and (changed.ndim != 2 or not changed.size):
        raise ValueError(f"the mask of changes must have rows and columns only, not shape {changed.shape}")

    search = Search(picture, SearchArea(picture, outline, changed), die_size, count, known, floor)
    search.run()
    return search.reading()


@dataclass
class Search:
    """The candidates so far on one picture."""

    picture: Image
    area: SearchArea
    die_size: float | None = None
    count: int | None = None
    known: Sequence[Die] = ()
    floor: Image | None = None
    _candidates: list[Candidate] = field(default_factory=list)

    def run(self) -> None:
        finest = max(FINEST_SWEEP, max(self.picture.shape[:2]) * FINEST_SHARE)
        octaves = [finest * 2**n for n in range(1 + round(math.log2(max(1, min(self.picture.shape[:2]) / finest))))]
        if self.die_size:
            self._sweep([self.die_size], WORTH_A_CLOSE_LOOK)
        else:
            self._sweep(octaves, WORTH_A_LOOK)
            # The octaves may have caught some dice at the edge of the finder's range, and missed one like them.
            if sizes := [candidate.prediction.size for candidate in self.chosen(SURE)]:
                self._sweep([median(sizes)], WORTH_A_CLOSE_LOOK)
        if self.count is not None and len(self.known) + len(self.chosen(SURE)) < self.count:
            self._sweep([size * math.sqrt(2) for size in octaves], WORTH_A_CLOSE_LOOK)

    def chosen(self, least: float) -> list[Candidate]:
        kept = suppress(self._candidates, self.known, [self.die_size] if self.die_size else [], least)
        return [each for each in kept if self.area.holds(each.prediction)]

    def reading(self) -> Reading:
        candidates = [candidate for candidate in self.chosen(0) if candidate.is_suspect]
        ranked = readable(candidates)
        room = sum(candidate.presence > LIKELY for candidate in ranked)
        if self.count is not None:
            # The count says how many of the candidates are dice, but cannot argue a plain one away.
            room = max(self.count - len(self.known), sum(candidate.presence > SETTLED for candidate in ranked))
        listed = ranked[:room]
        spare = [each for each in candidates if each not in listed and (each.presence > LIKELY or not self.count)]
        suspects = [replace(each.die, doubt=each.doubt or Reason.UNCLEAR) for each in spare]
        dice = [*self.known, *with_lean_judged([each.die for each in listed], self.known, max(self.picture.shape[:2]))]
        doubts = [Doubt(die.doubt, die.x, die.y, die.size) for die in (*dice, *suspects) if die.doubt]
        if self.count is not None and len(dice) != self.count:
            (left, top), (right, bottom) = (corner.tolist() for corner in self.area.tray_box)
            doubts.append(Doubt(Reason.COUNT, (left + right) / 2, (top + bottom) / 2, min(right - left, bottom - top)))
        return Reading(tuple(sorted(dice, key=lambda die: (die.x, die.y))), tuple(doubts))

    def _sweep(self, sizes: list[float], least_score: float) -> None:
        false_leads = 0
        for proposal in propose(self.area, sizes, least_score, NEARLY_SAME_BOX):
            if (proposal.score < PROMISING and false_leads >= MOST_FALSE_LEADS) or self._accounted_for(proposal):
                continue
            like_floor = 0.0 if self.floor is None else floor_likeness(self.picture, self.floor, proposal)
            if like_floor < SAME_MARKS:
                candidate = examine(self.picture, proposal, like_floor)
                false_leads += candidate.presence < LIKELY
                self._candidates += [candidate] if candidate.presence > HOPELESS else []

    def _accounted_for(self, proposal: Proposal) -> bool:
        """Whether a proposal is only another view, or a part, of a die that has been found."""
        least = LIKELY if proposal.score < PROMISING else SETTLED
        found: list[Place] = [*self.known, *(each.prediction for each in self._candidates if each.presence > least)]
        return any(overlap(proposal, die, apart=0) for die in found)  # just beside it may lie a neighbour
