"""What a score is worth in a round, given the scores posted and the players still to come.

Each later player is taken to play for their own best chance of taking the round, knowing that those after them
will do the same. That is solved exactly, working back from the last player.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from device.rules.house import THROWS, HouseRules, Ties
from device.rules.odds import TurnRules, best_scores

ROUND = (1,)
"""The round itself, as a prize for first place."""

# A rival with equal chances either way goes for the higher score. Far too small to outweigh a real difference.
_PREFER_POINTS = 1e-12
# Enough for one game's rules under each limit on throws, and those of the game before.
_RIVALS_KEPT = 2 * THROWS


class _Lead(NamedTuple):
    """The best score posted, and how many players have it."""

    score: int = 0
    holders: int = 0

    def after(self, score: int) -> "_Lead":
        if score > self.score:
            return _Lead(score, 1)
        return _Lead(score, self.holders + 1) if score and score == self.score else self


class Rivals:
    """The later players of a round, each allowed the same number of throws."""

    def __init__(self, rules: TurnRules, ties: Ties, allowed: int) -> None:
        self._rules, self._ties, self._allowed = rules, ties, allowed
        # Keys are plain tuples of numbers, which the garbage collector skips. Visiting them would stop every thread.
        self._replies: dict[tuple[int, ...], dict[int, float]] = {}
        self._futures: dict[tuple[int, ...], dict[tuple[int, int], float]] = {}

    def prize(self, score: int, posted: Sequence[int], to_come: int, prizes: tuple[int, ...] = ROUND) -> float:
        """The mean prize that this score will earn. With the default prize, its chance of taking the round."""
        lead = _Lead()
        for each in (*posted, score):
            lead = lead.after(each)
        return self._prize(score, lead, to_come, prizes[sum(other > score for other in posted) :], posted.count(score))

    def _prize(self, score: int, lead: _Lead, to_come: int, prizes: tuple[int, ...], level: int) -> float:
        if not score or not prizes:
            return 0.0
        future = self._future(score, lead, to_come, len(prizes))
        return sum(chance * self._share(prizes[above:], 1 + level + more) for (above, more), chance in future.items())

    def _share(self, prizes: tuple[int, ...], tied: int) -> float:
        """The mean prize of each of `tied` players, level on the first of these places."""
        if tied == 1 or self._ties is Ties.SPLIT:
            return prizes[0]
        return sum(prizes[:tied]) / tied if self._ties is Ties.ROLL_OFF else 0.0

    def _future(self, score: int, lead: _Lead, to_come: int, places: int) -> dict[tuple[int, int], float]:
        """The chance of each count of later players (above `score`, level with it), if under `places` are above."""
        if not to_come:
            return {(0, 0): 1.0}
        key = (score, *lead, to_come, places)
        if key not in self._futures:
            steps: defaultdict[tuple[_Lead, bool, bool], float] = defaultdict(float)
            for theirs, chance in self._reply(lead, to_come - 1).items():
                if theirs <= score or places > 1:
                    steps[lead.after(theirs), theirs > score, theirs == score] += chance
            future: defaultdict[tuple[int, int], float] = defaultdict(float)
            for (next_lead, beats, ties), chance in steps.items():
                for (above, level), then in self._future(score, next_lead, to_come - 1, places - beats).items():
                    future[above + beats, level + ties] += chance * then
            self._futures[key] = dict(future)
        return self._futures[key]

    def _reply(self, lead: _Lead, to_come: int) -> dict[int, float]:
        """The chance of each score for a player who faces this lead, with `to_come` players after them."""

        def worth(score: int) -> float:
            new = lead.after(score)
            chance = self._prize(score, new, to_come, ROUND, new.holders - 1) if score == new.score else 0.0
            return chance + score * _PREFER_POINTS

        key = (*lead, to_come)
        if key not in self._replies:
            self._replies[key] = best_scores(self._rules, cache(worth), self._allowed)
        return self._replies[key]


_rivals = lru_cache(_RIVALS_KEPT)(Rivals)


def rivals_under(rules: HouseRules, allowed: int) -> Rivals:
    """Shared between calls, since nearly all the work is done for the first question asked of it."""
    # An equal part of a pot is worth the same as an equal chance of all of it.
    ties = Ties.ROLL_OFF if rules.scheme.has_pot and rules.ties is Ties.SPLIT else rules.ties
    return _rivals(TurnRules.of(rules), ties, allowed)
