"""Reads the dice in a picture: the finder proposes, each proposal is examined, and the verdicts are reconciled."""

import math
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

import cv2
import numpy as np

from vision.frame import Image, Outline
from vision.reader.finder import Proposal, propose
from vision.reader.inspector import Look
from vision.reader.reconcile import SIZE_SPREAD, clash, survivors, with_lean_judged
from vision.reader.verdict import CONVINCING, LIKELY, Verdict, examine
from vision.reading import Die, Doubt, Reading, Reason

LEAST_PIXELS = 16  # a smaller picture cannot hold a readable die
FINEST_SWEEP = 26.0  # finds dice down to about 16 pixels
FINEST_SHARE = 1 / 40  # of the picture's long side, so that a huge picture costs no more than a small one
WORTH_A_LOOK = 0.12  # the finder's score
WORTH_A_SECOND_SWEEP = 0.05
WORTH_A_LOOK_WHEN_SHORT = 0.01
PLAIN_ODDS = 3000
MOST_FALSE_LEADS = 24  # proposals that come to nothing, after which only likely ones are examined


def read(
    picture: Image,
    *,
    outline: Outline | None = None,
    die_size: float | None = None,
    count: int | None = None,
    known: Sequence[Die] = (),
) -> Reading:
    """The dice in an 8-bit BGR picture, and whatever is in doubt. Safe to call from several threads.

    `outline` limits the search, and leaves out dice whose centre is outside it. `die_size`, a side in
    pixels, makes it several times quicker; dice within about a third of it are found. `count` is how many
    dice there should be: the search widens if there are fewer, and a different number is a doubt.
    `known` dice have not changed since an earlier reading, and are returned as they are.
    """
    if picture.ndim != 3 or picture.shape[2] != 3 or picture.dtype != np.uint8:
        raise ValueError(f"a picture must be 8-bit BGR, not {picture.dtype} of shape {picture.shape}")
    if die_size is not None and not 0 < die_size < math.inf:
        raise ValueError(f"a die's size must be a positive number of pixels, not {die_size}")

    search = _Search(picture, outline, count, known)
    search.sweep([max(die_size, LEAST_PIXELS)] if die_size else search.every_size(), WORTH_A_LOOK)
    reading = search.reading()
    if not die_size and (sizes := [die.size for die in reading.dice if not die.doubt]):
        # The octaves may have caught these dice at the edge of the finder's range, and missed one like them.
        search.sweep([max(median(sizes), LEAST_PIXELS)], WORTH_A_SECOND_SWEEP)
        reading = search.reading()
    if count is not None and not search.has_them_all():
        # Sizes between the first ones, and beyond them in case the dice have been changed.
        between = [die_size * 0.7, die_size * 1.5] if die_size else [size * 1.4 for size in search.every_size()]
        search.sweep([max(size, LEAST_PIXELS) for size in between], WORTH_A_LOOK_WHEN_SHORT)
        reading = search.reading()
    return reading


class _Search:
    """The verdicts so far on one picture."""

    def __init__(self, picture: Image, outline: Outline | None, count: int | None, known: Sequence[Die]) -> None:
        self._picture = picture
        self._outline = np.array(outline, np.float32) if outline else None
        self._count = count
        self._known = tuple(known)
        self._verdicts: list[Verdict] = []

    def every_size(self) -> list[float]:
        """Die sizes an octave apart, up to one that nearly fills the picture."""
        finest = max(FINEST_SWEEP, max(self._picture.shape[:2]) * FINEST_SHARE)
        octaves = math.log2(max(1.0, min(self._picture.shape[:2]) * 0.8 / finest))
        return [finest * 2**octave for octave in range(int(octaves) + 1)]

    def sweep(self, sizes: list[float], least_score: float) -> None:
        left, top, region = self._region(margin=min(sizes))
        if min(region.shape[:2]) < LEAST_PIXELS:
            return
        false_leads = 0
        for found in propose(region, sizes, least_score):
            proposal = replace(found, x=found.x + left, y=found.y + top)
            if proposal.score < LIKELY and (false_leads >= MOST_FALSE_LEADS or self.has_them_all()):
                break
            if not self._inside(proposal, slack=proposal.size / 3) or self._accounted_for(proposal):
                continue
            verdict = examine(self._picture, proposal)
            if verdict:
                self._verdicts.append(verdict)
            false_leads += verdict is None or verdict.look.presence < LIKELY

    def reading(self) -> Reading:
        count = self._count
        verdicts = [verdict for verdict in survivors(self._verdicts, self._known) if self._inside(verdict.look)]
        found = [verdict.die for verdict in verdicts if verdict.is_die]
        suspects = [verdict.die for verdict in verdicts if not verdict.is_die]
        if count is not None:
            # The count says how many of the finds are dice, but cannot argue a plain one away.
            ranked = sorted(verdicts, key=lambda verdict: -verdict.odds)
            room = max(count - len(self._known), sum(verdict.odds > PLAIN_ODDS for verdict in verdicts))
            found = [verdict.die for verdict in ranked[:room]]
            suspects = [replace(spare.die, doubt=Reason.UNCLEAR) for spare in ranked[room:] if spare.is_die]
        dice = [*self._known, *with_lean_judged(found, self._known, max(self._picture.shape[:2]))]
        doubtful = [*dice, *suspects]
        doubts = [Doubt(die.doubt, die.x, die.y, die.size) for die in doubtful if die.doubt]
        if count is not None and len(dice) != count:
            left, top, region = self._region(margin=0)
            height, width = region.shape[:2]
            doubts.append(Doubt(Reason.COUNT, left + width / 2, top + height / 2, min(width, height)))
        return Reading(tuple(sorted(dice, key=lambda die: (die.x, die.y))), tuple(doubts))

    def has_them_all(self) -> bool:
        """Whether the count is made up of dice that are certainly there."""
        if self._count is None:
            return False
        certain = [v for v in survivors(self._verdicts, self._known) if v.is_certain and self._inside(v.look)]
        return len(self._known) + len(certain) >= self._count

    def _region(self, margin: float) -> tuple[int, int, Image]:
        if self._outline is None:
            return 0, 0, self._picture
        left, top = np.maximum(self._outline.min(axis=0) - margin * 0.6, 0).astype(int).tolist()
        right, bottom = np.maximum(self._outline.max(axis=0) + margin * 0.6, 0).astype(int).tolist()
        return left, top, self._picture[top:bottom, left:right]

    def _inside(self, place: Proposal | Look, slack: float = 0.0) -> bool:
        height, width = self._picture.shape[:2]
        if min(place.x, place.y, width - place.x, height - place.y) < -slack:
            return False
        return self._outline is None or cv2.pointPolygonTest(self._outline, (place.x, place.y), True) >= -slack

    def _accounted_for(self, proposal: Proposal) -> bool:
        """Whether a proposal is only another view, or a part, of a die that is already certain."""
        # Looking at a stack again and again would at last give a view in which it seems to be one die.
        certain = [v.look for v in self._verdicts if v.is_certain and v.doubt in (None, Reason.STACKED)]
        # A convincing proposal of a quite different size may show that the "die" was only a pip, or a huddle.
        spread = SIZE_SPREAD if proposal.score > CONVINCING else math.inf
        return any(clash(proposal, die) for die in self._known) or any(
            clash(proposal, look) and 1 / spread < proposal.size / look.size < spread for look in certain
        )
