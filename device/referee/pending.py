"""The dice that may have been thrown since the last were dealt with, and how long to wait for a better verdict."""

import math
from dataclasses import replace

from device.referee.landing import FAIR, SURE, TOGETHER_S, WORTH_ASKING, Landing, landing_of
from device.referee.scorer import Scorer
from device.referee.wanted import wanted_by
from device.rules.house import DICE
from vision.reading import Reason
from vision.watch.follower import Follower, Verdict
from vision.watch.inputs import Wanted

CALM_S = 0.25
_BUSY_WAIT_S, _LONGEST_WAIT_S = 4.0, 2.5  # the first is multiplied by the chance of more dice
_POSSIBLE, _CERTAIN = 0.01, 0.995  # the least chance worth a thought, and that needs no second verdict in a still tray
_SECOND_THOUGHTS = 0.05  # the chance left to a throw that was likely for a time


class Pending:
    def __init__(self, follower: Follower, scorer: Scorer) -> None:
        self._follower, self._scorer, self.verdict = follower, scorer, Verdict()
        self.landing: Landing | None = None
        """The likeliest dice to have been thrown."""
        self.revises = False
        """They would take the place of the last throw."""
        self.passed: Landing | None = None
        """The likeliest legal throw at any time."""
        self.busy_since = math.inf
        """Since when dice have been thought to be moving or hidden."""
        self._waiting_since, self._steady = math.inf, False

    @property
    def _t(self) -> float:
        return self._follower.tracker.heard

    @property
    def likely(self) -> Landing | None:
        """New dice that are likelier than not to have been thrown."""
        return self.landing if self.landing and self.landing.chance > 1 / 2 and not self.revises else None

    @property
    def is_waiting(self) -> bool:
        """For dice that will be counted or asked about in a moment."""
        return self._waiting_since < math.inf

    @property
    def waited(self) -> float:
        return self._t - self._waiting_since

    @property
    def calm(self) -> float:
        """For how long nothing has moved."""
        return self._t - self._follower.tracker.moved

    @property
    def is_ripe(self) -> bool:
        """A sure throw counts at once. A doubt gets time to clear, which passes half as fast while something moves."""
        landing, waited, calm, busy = self.landing, self.waited, self.calm, self.verdict.busy
        if not (landing and self.is_waiting):
            return False
        read = not any(landing.doubts) and all(track.reading.checked or not track.in_view for track in landing.tracks)
        steady = self._steady or (calm > 0 and landing.chance >= _CERTAIN)
        if waited >= _LONGEST_WAIT_S or (read and steady and landing.chance >= SURE and busy < 1 - SURE):
            return True
        if landing.in_view:  # dice that have gone get no clearer
            waited = 0 if Reason.HIDDEN in landing.doubts else max(min(waited, calm), waited / 2)
        elif landing.chance >= FAIR and not any(track.in_view for track in landing.tracks):
            busy = 0  # they have all been picked up, so none is still to come
        unsure = 4 * CALM_S if landing.in_view and calm > CALM_S else 2 * CALM_S  # lying untouched tells for a throw
        enough = CALM_S if landing.chance >= FAIR or any(landing.doubts) else unsure
        return waited >= max(enough, _BUSY_WAIT_S * busy)

    def weigh(self, verdict: Verdict, wanted: Wanted) -> bool:
        """Whether some dice, however many, are likely enough to be counted or asked about."""
        before, complete, self.verdict = self.landing, 1 - self.verdict.busy, verdict
        landing, due = self._likeliest(wanted)
        self.landing = landing
        self._steady = bool(before and landing and before.faces == landing.faces)
        if verdict.busy > 1 / 2:
            self._pass_on(before, complete)
        self.busy_since = min(self.busy_since, self._t) if verdict.busy > 1 / 2 else math.inf
        sizes = wanted_by(self._scorer.game_before_last).sizes if self.revises else wanted.sizes
        fits = landing is not None and len(landing.faces) in (*sizes, DICE)
        likelier = landing and (not self.passed or landing.chance > self.passed.chance)
        if fits and likelier and self._steady and not self.revises:
            self.passed = landing
        self._waiting_since = min(self._waiting_since, self._t) if due and fits else math.inf
        return due

    def _pass_on(self, before: Landing | None, complete: float) -> None:
        """The next dice are on their way, and may show hindsight that those passed over were a throw."""
        if (passed := self.passed) and self._t - max(track.seen for track in passed.tracks) > TOGETHER_S:
            lasted = before and before.faces == passed.faces
            chance = before.chance * complete if before and lasted else min(passed.chance, _SECOND_THOUGHTS)
            self._scorer.note(replace(passed, chance=chance))
            self.passed = None

    def _likeliest(self, wanted: Wanted) -> tuple[Landing | None, bool]:
        """And whether it is likely enough to be counted or asked about."""
        verdict, last, was_wanted = self.verdict, self._scorer.last, wanted_by(self._scorer.game_before_last)
        may_revise = verdict.revised() >= 1 / 2 and (self._scorer.asked or verdict.candidates[0].chance >= 1 / 2)
        candidates = [each for each in verdict.candidates if may_revise or not each.revises]
        legal = [each for each in candidates if each.revises or len(each.tracks) in (*wanted.sizes, DICE)]
        if sum(each.chance for each in legal) >= WORTH_ASKING and candidates[0].chance <= 1 / 2:
            candidates = legal  # a wrong number of dice is not likely enough for a hint
        best = next(iter(candidates), None)
        due = sum(each.chance for each in candidates if best and len(each.tracks) == len(best.tracks)) >= WORTH_ASKING
        self.revises = bool(best and best.revises)
        lifted = last and Reason.COCKED in last.doubts and self.calm < CALM_S
        if last and last.tracks and not due and last.in_view and not lifted:  # its dice may be seen better by now
            again = landing_of(last.tracks, last.chance, was_wanted, self._follower)
            if not any(again.doubts) and (any(last.doubts) or again.faces != last.faces):
                self.revises = True
                return again, True
        if not best or best.chance < _POSSIBLE:
            return None, False
        settled = best.chance / max(1 - verdict.busy, 1 / 2)  # the doubt that more dice are coming is waited out
        chance = min(settled, 1 if verdict.busy < WORTH_ASKING else FAIR)
        landing = landing_of(best.tracks, chance, was_wanted if best.revises else wanted, self._follower)
        same = best.revises and last and any(last.doubts) and sorted(last.faces) == sorted(landing.faces)
        if last and same and not all(map(self._follower.tracker.rolled_in, best.tracks)):  # a die was laid flat
            landing = replace(landing, chance=max(last.chance, FAIR))
        return landing, due
