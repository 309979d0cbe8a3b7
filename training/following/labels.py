"""Follows a simulated game knowing the truth, and turns moments of it into examples.

It stands in for the referee: it counts each throw after some delay, and now and then errs as a referee might, so that
the model also learns from the states that follow a mistake.

A throw that is still uncounted must say nothing about whether it was one. So some throws are left uncounted for longer
than the referee ever waits, and their moments are taken more often, to make up for those that have been counted.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from device.referee.wanted import moves_of, wanted_by
from device.rules.correction import replay
from device.rules.game import Game
from device.rules.house import DICE
from device.rules.moves import Throw
from training.following.detector import Source
from training.following.game import play_game
from training.following.players import Attempt, Players
from training.following.world import Die
from training.randomness import RandomGenerator
from vision.watch.detection import Observation
from vision.watch.follower import BUSY, NOTHING, THROWS, Fact, Follower
from vision.watch.track import Track

_MOMENTS = 0.25  # of those at which the follower is due a verdict
_LEFT_WAITING, _WAITING_S, _MEAN_DELAY_S = 0.4, 2.5, 0.3
_NEXT_DIE_S = 0.35  # a throw is not complete if another of its dice is let go this soon
_MISSES, _FALSE_COUNTS, _HASTY_COUNTS, _TYPED_IN, _UNDONE = 0.015, 0.006, 0.015, 0.015, 0.015
_TEMPTED_COUNTS = 0.15  # at each moment when a die is misread with no doubt, or part of a throw would be legal
_RESTARTS = 0.3  # of the times that a pause ends


class Examples(NamedTuple):
    """Moments that have the same number of tracks."""

    scenes: NDArray[np.float16]
    tracks: NDArray[np.float16]
    outcomes: NDArray[np.int64]
    members: NDArray[np.bool_]
    facts: NDArray[np.int16]
    """Of each track, as bits. Learning them gives the network much more to go on than the outcome alone."""
    identities: NDArray[np.int8]
    """Tracks of one die have the same number."""
    spells: NDArray[np.int64]
    """Moments between the same two counts of one game have the same number."""
    times: NDArray[np.float64]


Moment = tuple[list[float], list[list[float]], int, list[bool], list[int], list[int], int, float]
_TYPES = (np.float16, np.float16, np.int64, np.bool_, np.int16, np.int8, np.int64, np.float64)


def examples(seeds: Sequence[str], without: Collection[str] = ()) -> list[Examples]:
    by_count: dict[int, list[list[NDArray[Any]]]] = defaultdict(list)
    for seed in seeds:
        for moment in moments(seed, without):
            by_count[len(moment[1])].append([np.array(part, kind) for part, kind in zip(moment, _TYPES, strict=True)])
    return [Examples(*(np.array(column) for column in zip(*each, strict=True))) for each in by_count.values()]


def moments(seed: str, without: Collection[str] = ()) -> list[Moment]:
    found: list[Moment] = []
    play_game(seed, lambda players: Labeller(players, RandomGenerator(f"teacher {seed}"), found).see, without)
    return found


class Labeller:
    def __init__(self, players: Players, rng: RandomGenerator, found: list[Moment]) -> None:
        self._players, self._rng, self._found, self._follower = players, rng, found, Follower()
        self._game = self._before = players.game
        self._wanted = wanted_by(self._game)
        self._attempt: Attempt | None = None
        self._tracks: dict[Die, list[Track]] = {}
        """For each die of the attempt, those that it has had while it lay as it fell."""
        self._dice: dict[Track, Die] = {}
        self._members: dict[Die, Track] = {}
        self._counted: dict[Die, Track | None] | None = None
        """The attempt's dice as they were counted. It is empty if something else was counted in its place."""
        self._unsure: set[Die] = set()
        self._complete_at = self._count_at = self._mark_at = self._answer_at = math.inf
        self._dismissed = self._false_count = self._paused = self._astray = False
        self._cues, self._name = 0, rng.random()

    def see(self, observation: Observation, sources: Sequence[Source]) -> None:
        follower, players, t = self._follower, self._players, observation.t
        if players.attempts and players.attempts[-1] is not self._attempt and players.attempts[-1].dice:
            self._begin(players.attempts[-1])
        due = follower.see(observation)
        if observation.detections is None:
            return
        for (die, at_rest), track in zip(sources, follower.tracker.in_view, strict=True):
            if die:
                self._dice[track] = die
                if at_rest and not (die.handled and die in self._tracks):
                    had = self._tracks.setdefault(die, [])
                    had += [] if track in had else [track]
        if len(players.cues) > self._cues:
            self._follow_cue(t)
        if t >= self._answer_at:
            self._answer()
        if due and not self._paused and (tracks := follower.tracks()):
            outcome, members = self._label(tracks, t)
            if self._count_at == math.inf and outcome >= THROWS and self._attempt and self._fits(self._attempt):
                self._complete_at, self._mark_at = t, t + self._rng.expovariate(1 / _MEAN_DELAY_S)
                self._count_at = self._mark_at + _WAITING_S * self._rng.happens(_LEFT_WAITING)
            if self._rng.happens(_MOMENTS / self._share_uncounted(t)):
                scene, rows = follower.inputs(tracks, self._wanted)
                facts, dice = [self._facts(track) for track in tracks], [self._dice.get(each) for each in tracks]
                identities = [dice.index(die) if die else place for place, die in enumerate(dice)]
                chosen, spell = [track in members for track in tracks], hash((self._name, follower.tracker.mark))
                self._found.append((scene, rows, outcome, chosen, facts, identities, spell, t))
            self._referee(outcome, members, t)

    def _share_uncounted(self, t: float) -> float:
        """Of throws that have been complete for as long as this one."""
        prompt = math.exp((self._complete_at - t) / _MEAN_DELAY_S) if self._count_at < 1e9 else 1
        return _LEFT_WAITING + (1 - _LEFT_WAITING) * prompt

    def _begin(self, attempt: Attempt) -> None:
        if self._count_at < 1e9:
            self._count(self._follower.tracker.t)
        if self._astray and not self._follower.memory.in_question and self._rng.happens(0.6):
            self._set_game(attempt.game)
            self._astray = False
        self._attempt, self._tracks, self._members, self._count_at = attempt, {}, {}, math.inf
        self._counted, self._dismissed, self._false_count = {} if self._false_count else None, self._paused, False

    def _label(self, tracks: Sequence[Track], t: float) -> tuple[int, list[Track]]:
        attempt, counted = self._attempt, self._counted
        if attempt is None or self._dismissed or not attempt.dice:
            return NOTHING, []
        if (
            counted
            and counted.keys() == {*attempt.dice}
            and all(self._track_of(die, tracks) in (None, counted[die]) for die in self._unsure)
        ):
            return NOTHING, []
        if counted and attempt.next_die_at > t + 1e6:  # a die that is to be thrown again has been picked up
            return NOTHING, []
        found = {die: self._track_of(die, tracks) for die in attempt.dice}
        members = {die: track for die, track in found.items() if track and (track.in_view or not attempt.hides(die))}
        unseen = any(die not in members and not attempt.hides(die) for die in attempt.dice)
        rolling = any(die.unsettled and not die.handled for die in attempt.dice)
        if (
            unseen
            or rolling
            or 0 < attempt.next_die_at - t < _NEXT_DIE_S
            or not 0 < len(members) == len({*members.values()})
        ):
            return BUSY, []
        self._members = members
        return THROWS + DICE * (counted is not None) + len(members) - 1, list(members.values())

    def _facts(self, track: Track) -> int:
        players, die = self._players, self._dice.get(track)
        if die is None or die.likeness < 1:
            return 0
        present, thrown = die in players.world.dice, self._attempt is not None and die in self._attempt.dice
        facts = {
            Fact.STACKED: die.lie == "stacked" and track.in_view and track.stopped,
            Fact.OUT_OF_TURN: die.out_of_turn and track.in_view and track.stopped,
            Fact.REAL: True,
            Fact.PRESENT: present,
            Fact.THROWN: thrown,
            Fact.LATEST: die in self._tracks and self._tracks[die][-1] is track,
            Fact.HANDLED: die.handled,
            Fact.ON_HAND: die.on_hand,
            Fact.UNSETTLED: die.unsettled,
            Fact.CREW: die in players.crew and not thrown,
            Fact.READ_RIGHT: track.reading.value == (die.fate or die.face),
        }
        return sum([holds << fact for fact, holds in facts.items()])

    def _track_of(self, die: Die, tracks: Sequence[Track]) -> Track | None:
        """The latest that shows it well enough to count."""
        unreadable = die.lie != "flat" or die.covered
        good = [
            track
            for track in self._tracks.get(die, ())
            if track in tracks
            and (track.sightings > 1 or not track.in_view)
            and (track.reading.value == die.face or unreadable or die.handled)
        ]
        return max(good, key=lambda track: track.seen, default=None)

    def _referee(self, outcome: int, members: Sequence[Track], t: float) -> None:
        rng, attempt = self._rng, self._attempt
        if attempt and self._counted is None and not self._dismissed and self._is_hasty(attempt):
            self._count_hastily(attempt, members, t)
        elif outcome < THROWS or attempt is None:
            tempted = 1 + 10 * any(die.on_hand for die in self._players.world.dice)
            if outcome == NOTHING and self._count_at == math.inf and rng.happens(_FALSE_COUNTS * tempted):
                self._count_falsely(t)
        elif t >= self._count_at:
            self._count(t)

    def _is_hasty(self, attempt: Attempt) -> bool:
        misread = any(self._is_misread(track) for track in self._follower.tracker.in_view)
        return self._rng.happens(_TEMPTED_COUNTS if misread or self._is_legal_part(attempt) else _HASTY_COUNTS)

    def _is_legal_part(self, attempt: Attempt) -> bool:
        """Whether the dice that lie in view would make a throw, though more were thrown."""
        lying = sum(self._dice.get(track) in attempt.dice for track in self._lying())
        return lying < len(attempt.dice) and lying in self._wanted.sizes

    def _lying(self) -> list[Track]:
        """New dice that are in no doubt."""
        tracker = self._follower.tracker
        new = [track for track in tracker.in_view if track.born > tracker.mark]
        return [track for track in new if track.stopped and not track.reading.doubt]

    def _is_misread(self, track: Track) -> bool:
        die, reading = self._dice.get(track), track.reading
        if die is None or self._attempt is None or die not in self._attempt.dice or die.unsettled or die.handled:
            return False
        return track.stopped and not reading.doubt and reading.value != die.face

    def _fits(self, attempt: Attempt) -> bool:
        game = self._game if self._counted is None else self._before
        sizes = [*wanted_by(game).sizes, DICE]
        return len(attempt.dice) in sizes and game.turn is not None

    def _count(self, t: float) -> None:
        attempt, rng, self._count_at = self._attempt, self._rng, math.inf
        if attempt is None or self._dismissed or not self._fits(attempt) or any(die.unsettled for die in attempt.dice):
            return
        if self._counted is None and rng.happens(_MISSES):
            self._count_at, self._astray = 1e9, True
            return
        game = self._before = self._game if self._counted is None else self._before
        wanted, faces = wanted_by(game), tuple(die.face for die in attempt.dice)
        missed = len(faces) not in wanted.sizes
        self._counted = {die: self._members.get(die) for die in attempt.dice}
        tracks = [track for die, track in self._counted.items() if track and (track.in_view or not attempt.hides(die))]
        self._unsure = {die for die in attempt.dice if attempt.leaves_unclear(die)}
        asks = missed or any(track.reading.doubt for track in tracks) or len(tracks) < len(faces) or rng.happens(0.03)
        self._set_game(replay(game, moves_of(Throw(faces), game, missed=missed)))
        self._astray |= missed
        mark = min(t, max([track.born for track in tracks] + [self._mark_at]))
        self._follower.count(tracks, wanted, mark, in_question=asks)
        self._answer_at = t + rng.uniform(0.5, 3) if asks and rng.happens(attempt.answers) else math.inf
        if not asks and rng.happens(_TYPED_IN + _UNDONE):
            self._follower.count((), wanted, mark)
            self._dismissed = True

    def _count_hastily(self, attempt: Attempt, members: Sequence[Track], t: float) -> None:
        """Counts too few dice, or one that is wrong: it has yet to turn over, is misread, or is another die."""
        follower, wanted, rng, new = self._follower, self._wanted, self._rng, self._lying()
        thrown = [track for track in new if self._dice.get(track) in attempt.dice]
        others = [track for track in new if track not in thrown]
        wrong = any(self._dice[track].unsettled or self._is_misread(track) for track in thrown)
        if others and len(thrown) + 1 in wanted.sizes:
            thrown.append(rng.choice(others))
        elif members or not (wrong or self._is_legal_part(attempt)):
            return
        if len(thrown) in wanted.sizes and self._game.turn:
            self._before, faces = self._game, tuple(track.reading.value for track in thrown)
            self._set_game(replay(self._game, moves_of(Throw(faces), self._game)))
            follower.count(thrown, wanted, t, in_question=rng.happens(0.2))
            self._counted, self._count_at, self._astray = {}, math.inf, True

    def _count_falsely(self, t: float) -> None:
        follower, wanted = self._follower, self._wanted
        new = [track for track in follower.tracker.in_view if track.stopped and track.born > follower.tracker.mark]
        if len(new) in wanted.sizes and not self._false_count and self._game.turn:
            self._before, faces = self._game, tuple(track.reading.value for track in new)
            self._set_game(replay(self._game, moves_of(Throw(faces), self._game)))
            on_hand = any(die.on_hand for die in self._players.world.dice)  # the only kind that it can be sure of
            follower.count(new, wanted, t, in_question=not on_hand or self._rng.happens(0.7))
            self._dismissed = self._false_count = True
            self._answer_at = t + self._rng.uniform(0.5, 3) if self._rng.happens(0.5) else math.inf

    def _answer(self) -> None:
        follower, self._answer_at = self._follower, math.inf
        wrong = (
            self._false_count
            or self._counted == {}
            or (self._astray and self._attempt and self._attempt.habit == "all_five")
        )
        if wrong:
            self._set_game(self._before)
            follower.count((), self._wanted, follower.tracker.mark)
            self._dismissed |= bool(self._counted)
            self._false_count, self._counted = False, None
        follower.memory.in_question, follower.memory.last_sizes = False, ()
        if self._attempt and self._attempt.lie == "stacked":  # its lower die is no news when it comes to light
            self._unsure = set()

    def _follow_cue(self, t: float) -> None:
        cue, self._cues = self._players.cues[self._cues], self._cues + 1
        if self._count_at < 1e9:
            self._count(t)
        if self._false_count:
            self._answer()
        self._set_game(cue.game)
        if cue.action != "stand" or self._astray:
            self._follower.count((), self._wanted, t)
            self._paused ^= cue.action == "pause"
            self._dismissed, self._astray, self._count_at = True, False, math.inf
        self._follower.memory.last_sizes, self._answer_at = (), math.inf
        if cue.action == "pause" and not self._paused and self._rng.happens(_RESTARTS):
            self._follower = Follower()

    def _set_game(self, game: Game) -> None:
        self._game, self._wanted = game, wanted_by(game)
        self._follower.look_again()
