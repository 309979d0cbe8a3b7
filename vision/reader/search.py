"""Reads the dice in a picture: the finder and the pip counter propose places, and all three witnesses judge them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from statistics import median

import numpy as np

from vision.frame import Image, Outline
from vision.reader.area import Place, SearchArea
from vision.reader.choice import SIZE_SPREAD, overlap, readable, suppress, with_lean_judged
from vision.reader.empty_tray import SAME_MARKS, floor_likeness
from vision.reader.evidence import CERTAIN, LIKELY, PLAIN, SURE, Candidate, examine
from vision.reader.finder import Proposal, propose
from vision.reader.pips import count_pips
from vision.reader.spots import propose_from_pips
from vision.reading import Die, Doubt, Reading, Reason

LEAST_PIXELS = 16  # a smaller picture cannot hold a readable die
FINEST_SWEEP = 26.0  # finds dice down to about 16 pixels
FINEST_SHARE = 1 / 40  # of the picture's long side, so that a huge picture costs no more than a small one
WORTH_A_LOOK = 0.12  # the finder's score
WORTH_A_CLOSE_SEARCH = 0.01
PROMISING, CONVINCING = 0.5, 0.9
MOST_FALSE_LEADS = 24  # proposals that come to nothing, after which only likely ones are examined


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

    search = _Search(picture, SearchArea(picture, outline, changed), count, known, floor, die_size)
    if die_size:
        search.sweep([max(die_size, LEAST_PIXELS)], WORTH_A_CLOSE_SEARCH)
    else:
        search.sweep(search.every_size(), WORTH_A_LOOK)
    reading = search.reading()
    if not die_size and (sizes := [die.size for die in reading.dice if not die.doubt]):
        # The octaves may have caught these dice at the edge of the finder's range, and missed one like them.
        search.sweep([max(median(sizes), LEAST_PIXELS)], WORTH_A_CLOSE_SEARCH, pips=False)
        reading = search.reading()
    if count is not None and not search.has_them_all():
        # Sizes between the first ones, and beyond them in case the dice have been changed.
        between = [die_size * 0.7, die_size * 1.5] if die_size else [size * 1.4 for size in search.every_size()]
        search.sweep([max(size, LEAST_PIXELS) for size in between], WORTH_A_CLOSE_SEARCH)
        reading = search.reading()
    return reading


class _Search:
    """The candidates so far on one picture."""

    def __init__(
        self,
        picture: Image,
        area: SearchArea,
        count: int | None,
        known: Sequence[Die],
        floor: Image | None,
        die_size: float | None,
    ) -> None:
        self._picture = picture
        self._area = area
        self._floor = floor
        self._die_size = None if count else die_size
        self._count = count
        self._known = tuple(known)
        self._candidates: list[Candidate] = []

    def every_size(self) -> list[float]:
        """Die sizes an octave apart, up to one that nearly fills the picture."""
        finest = max(FINEST_SWEEP, max(self._picture.shape[:2]) * FINEST_SHARE)
        octaves = math.log2(max(1.0, min(self._picture.shape[:2]) * 0.8 / finest))
        return [finest * 2**octave for octave in range(int(octaves) + 1)]

    def sweep(self, sizes: list[float], least_score: float, *, pips: bool = True) -> None:
        self._examine(self._proposed(partial(propose, sizes=sizes, least_score=least_score), min(sizes)))
        if pips:
            plain = [candidate.prediction for candidate in self._candidates if candidate.odds > PLAIN]
            self._examine(self._proposed(partial(propose_from_pips, sizes=sizes), min(sizes), plain))

    def _proposed(
        self, proposer: Callable[[Image], list[Proposal]], size: float, found: Sequence[Place] = ()
    ) -> list[Proposal]:
        left, top, region = self._area.to_search(size, found)
        proposals = proposer(region) if min(region.shape[:2]) >= LEAST_PIXELS else []
        return [Proposal(each.x + left, each.y + top, each.size, each.score) for each in proposals]

    def _examine(self, proposals: list[Proposal]) -> None:
        false_leads = 0
        for proposal in proposals:
            if 0 < proposal.score < PROMISING and (false_leads >= MOST_FALSE_LEADS or self.has_them_all()):
                continue
            if not self._area.holds(proposal, slack=proposal.size / 3) or self._accounted_for(proposal):
                continue
            if not self._area.has_changed(proposal):
                continue
            if (like_floor := floor_likeness(self._picture, self._floor, proposal)) > SAME_MARKS:
                continue
            if not proposal.score and not count_pips(self._picture, proposal.x, proposal.y, proposal.size):
                continue  # the counter withdraws its own proposal on a closer look
            self._candidates.append(examine(self._picture, proposal, like_floor))
            false_leads += self._candidates[-1].odds < LIKELY

    def reading(self) -> Reading:
        count = self._count
        candidates = self._chosen()
        ranked = sorted(readable(candidates), key=lambda candidate: -candidate.odds)
        room = sum(candidate.odds > LIKELY for candidate in ranked)
        if count is not None:
            # The count says how many of the candidates are dice, but cannot argue a plain one away.
            room = max(count - len(self._known), sum(candidate.odds > CERTAIN for candidate in ranked))
        found = [candidate.die for candidate in ranked[:room]]
        spare = [
            candidate
            for candidate in candidates
            if candidate not in ranked[:room] and (count is None or candidate.odds > LIKELY)
        ]
        suspects = [replace(candidate.die, doubt=candidate.doubt or Reason.UNCLEAR) for candidate in spare]
        dice = [*self._known, *with_lean_judged(found, self._known, max(self._picture.shape[:2]))]
        doubtful = [*dice, *suspects]
        doubts = [Doubt(die.doubt, die.x, die.y, die.size) for die in doubtful if die.doubt]
        if count is not None and len(dice) != count:
            left, top, region = self._area.tray()
            height, width = region.shape[:2]
            doubts.append(Doubt(Reason.COUNT, left + width / 2, top + height / 2, min(width, height)))
        return Reading(tuple(sorted(dice, key=lambda die: (die.x, die.y))), tuple(doubts))

    def has_them_all(self) -> bool:
        """Whether the count is made up of dice that are certainly there."""
        if self._count is None:
            return False
        return len(self._known) + sum(candidate.odds > PLAIN for candidate in self._chosen()) >= self._count

    def _chosen(self) -> list[Candidate]:
        return [
            candidate
            for candidate in suppress(self._candidates, self._known, self._die_size)
            if self._area.holds(candidate.prediction)
        ]

    def _accounted_for(self, proposal: Proposal) -> bool:
        """Whether a proposal is only another view, or a part, of a die that has been found."""
        if any(overlap(proposal, die) for die in self._known):
            return True
        near = [
            candidate
            for candidate in self._candidates
            if candidate.odds > SURE and overlap(proposal, candidate.prediction)
        ]
        if proposal.score < PROMISING:
            return bool(near)
        # A convincing proposal of a quite different size may show that the "die" was only a pip, or a huddle.
        spread = SIZE_SPREAD if proposal.score > CONVINCING else math.inf
        # Looking at a stack again and again would at last give a view in which it seems to be one die.
        settled = [
            candidate.prediction
            for candidate in near
            if candidate.odds > PLAIN and candidate.doubt in (None, Reason.STACKED)
        ]
        return any(1 / spread < proposal.size / prediction.size < spread for prediction in settled)
