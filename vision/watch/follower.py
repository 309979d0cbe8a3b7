"""Asks the model what the tracks mean: whether a throw is complete, and of which dice."""

import math
from collections import defaultdict
from collections.abc import Sequence
from enum import IntEnum
from itertools import combinations
from operator import add
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np

from vision.watch.detection import Observation
from vision.watch.inputs import DICE, DiceCounts, Memory, Wanted, recent, scene_row, track_rows
from vision.watch.network import Operations, forward
from vision.watch.track import Track
from vision.watch.tracker import Tracker

MODEL = Path(__file__).with_name("follower.npz")
WEIGHTS = {name: each.astype(np.float32) for name, each in np.load(MODEL).items()}
NOTHING, BUSY, THROWS = 0, 1, 2
"""The outcomes. From `THROWS` on come 1 to 5 new dice, and then 1 to 5 dice in place of the last throw."""
KINDS = 2 * DICE
"""Of throw. A track has a logit of being in each, and then of each `Fact`."""
_SLIGHT = 0.002
_OFTENEST_S, _WHILE_MOVING_S, _BACK_OFF, _GIVE_UP_S = 0.06, 0.3, 0.4, 5.0


class Fact(IntEnum):
    """About a track's die. Those that a verdict does not use help the network to learn."""

    STACKED, OUT_OF_TURN, REAL, PRESENT, THROWN, LATEST, HANDLED, ON_HAND, UNSETTLED, CREW, READ_RIGHT = range(11)


class Candidate(NamedTuple):
    """Dice that may have been thrown."""

    tracks: tuple[Track, ...]
    chance: float
    """That dice with these faces were."""
    revises: bool = False
    """They take the place of the last throw."""

    @property
    def faces(self) -> list[int]:
        return sorted(track.reading.value for track in self.tracks)


class Verdict(NamedTuple):
    candidates: Sequence[Candidate] = ()
    """The likeliest first."""
    busy: float = 0.0
    """The chance that dice have been thrown, and are still moving or cannot all be seen."""
    on_hand: float = 0.0
    """The chance that a die in view lies on a hand or in a cup, for the one that is likeliest to."""

    def revised(self, faces: Sequence[int] = ()) -> float:
        """The chance that other dice take the place of the last throw, and do not show these faces."""
        return sum(each.chance for each in self.candidates if each.revises and each.faces != sorted(faces))


class Follower:
    def __init__(self) -> None:
        self.tracker, self.memory = Tracker(), Memory()
        self.asked = -math.inf

    def see(self, observation: Observation) -> bool:
        """Whether a new verdict is due. That is ever more seldom while no track changes."""
        tracker, t = self.tracker, observation.t
        tracker.see(observation)
        if observation.detections is None:
            return False
        if tracker.mark == -math.inf:
            tracker.set_mark(t)
        moving = any(track.born == t and track.trail.steps for track in tracker.in_view)
        wait = max(_WHILE_MOVING_S if moving else _OFTENEST_S, _BACK_OFF * (t - tracker.changed))
        if t - self.asked < wait or self.asked - tracker.changed > _GIVE_UP_S:
            return False
        self.asked = t
        return True

    def count(self, tracks: Sequence[Track], wanted: Wanted, t: float, *, in_question: bool = False) -> None:
        """These dice were a throw by time `t`. With none, whatever was thrown by then has been dealt with."""
        memory = self.memory
        self.tracker.set_mark(t)
        memory.last, memory.last_sizes, memory.in_question = tracks, wanted.sizes if tracks else (), in_question
        if tracks:
            memory.die_sizes.append(median(track.size for track in tracks))
            memory.rolled.append(sum(track.trail.steps > 0 for track in tracks) / len(tracks))
        for track in tracks:
            track.counted = True
        self.look_again()

    def look_again(self) -> None:
        self.tracker.changed = self.tracker.t

    def tracks(self) -> list[Track]:
        """Those to judge, or none if no die has stopped since the mark."""
        tracks, mark = recent(self.tracker, self.memory), self.tracker.mark
        return tracks if any(each.born > mark and (each.stopped or not each.in_view) for each in tracks) else []

    def inputs(self, tracks: Sequence[Track], wanted: Wanted) -> tuple[list[float], list[list[float]]]:
        known = self.tracker, self.memory, wanted, DiceCounts(tracks, self.tracker.mark)
        return scene_row(*known), track_rows(tracks, *known)

    def verdict(self, wanted: Wanted) -> Verdict:
        if not (tracks := self.tracks()):
            return Verdict()
        chances, members = chances_of(*self.inputs(tracks, wanted))
        facts = members[KINDS:]
        for track, *logits in zip(tracks, facts[Fact.STACKED], facts[Fact.OUT_OF_TURN], strict=True):
            track.stacked, track.out_of_turn = map(_sigmoid, logits)
        raised = [_sigmoid(each) for track, each in zip(tracks, facts[Fact.ON_HAND], strict=True) if track.in_view]
        if not self.memory.last:  # there is no throw to take the place of
            chances[THROWS:] = map(add, chances[THROWS : THROWS + DICE], chances[THROWS + DICE :])
        candidates = [
            Candidate(dice, chance * share, revises=kind >= DICE)
            for kind, chance in enumerate(chances[THROWS:])
            if chance > _SLIGHT
            for dice, share in _sets(tracks, members[kind], kind % DICE + 1)
            if chance * share > _SLIGHT
        ]
        return Verdict(sorted(candidates, key=lambda each: -each.chance), chances[BUSY], max(raised, default=0))


def chances_of(scene: list[float], rows: list[list[float]]) -> tuple[list[float], list[list[float]]]:
    """Of each outcome; and for each kind of throw, the logit of each track's being in it."""
    ops = Operations()
    outcomes, members = forward(WEIGHTS, np.array([scene], np.float32), np.array([rows], np.float32), ops)
    return ops.softmax(outcomes[0]).tolist(), members[0].T.tolist()


def _sigmoid(logit: float) -> float:
    return (1 + math.tanh(logit / 2)) / 2


def _sets(tracks: Sequence[Track], logits: Sequence[float], size: int) -> list[tuple[tuple[Track, ...], float]]:
    """For each set of faces, the likeliest tracks that show them, and the chance of all that do."""
    ranked = sorted(zip(logits, tracks, strict=True), key=lambda each: -each[0])[: size + 3]
    best = sum(logit for logit, _ in ranked[:size])
    likeliest: dict[tuple[int, ...], tuple[Track, ...]] = {}
    odds: dict[tuple[int, ...], float] = defaultdict(float)
    for chosen in combinations([(logit, track, track.reading.value) for logit, track in ranked], size):
        its_logits, dice, values = zip(*chosen, strict=True)
        likeliest.setdefault(faces := tuple(sorted(values)), dice)
        odds[faces] += math.exp(sum(its_logits) - best)
    total = sum(odds.values())
    return [(likeliest[faces], each / total) for faces, each in odds.items()]
