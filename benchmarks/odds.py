"""Plays seeded random dice through the real rules, to check the exact odds and to see what the advice is worth."""

import random
import sys
from collections.abc import Callable, Sequence
from math import sqrt
from statistics import fmean, stdev

from device.rules.advice import advise
from device.rules.engine import play
from device.rules.game import Game
from device.rules.house import HouseRules
from device.rules.moves import Move, Stand, Throw
from device.rules.seating import new_game
from device.rules.turn import Turn

TURNS = 20_000
ROUNDS = 10_000
# In standard errors. Fifteen figures are checked, and one honest figure in 2,000 strays this far.
TOLERANCE = 3.5
VARIANTS: tuple[dict[str, object], ...] = (
    {},
    {"shifting_cargo": True},
    {"dropping_anchor": True},
    {"order": "bow_to_stern"},
    {"mate": True},
)
ROUND_VARIANTS: tuple[dict[str, object], ...] = (
    {},
    {"ties": "carry", "shifting_cargo": True},
    {"ties": "split", "first_sets_limit": True, "dropping_anchor": True},
)

Decision = tuple[int, int | None]
"""How many dice to throw (0 to stand), and which to keep."""
Strategy = Callable[[Game, Turn], Decision]


def stand_on_8(game: Game, turn: Turn) -> Decision:
    return 0 if sum(turn.cargo) >= 8 else turn.to_throw, None


class Coached:
    """Does as advised. It remembers the answers, so it is good for the first round of one table only."""

    def __init__(self) -> None:
        self._answers: dict[object, Decision] = {}

    def __call__(self, game: Game, turn: Turn) -> Decision:
        posted = tuple(sorted(played.score for played in game.rounds[0].turns))
        key = (posted, tuple(sorted(turn.cargo)), turn.rolls_allowed, turn.rolls_used)
        if key not in self._answers:
            advice = advise(game)
            assert advice
            self._answers[key] = advice.options[advice.best].dice, advice.options[advice.best].keep
        return self._answers[key]


def play_round(game: Game, strategies: Sequence[Strategy], seed: int) -> Game:
    """Each seat has its own stream of dice, so that two strategies can be tried on the same luck."""
    streams = [random.Random(seed * len(strategies) + seat) for seat in range(len(strategies))]
    while game.round == 1 and (turn := game.turn):
        seat = int(turn.player)
        dice, keep = strategies[seat](game, turn) if turn.can_stand else (turn.to_throw, None)
        move: Move = Throw(tuple(streams[seat].choices(range(1, 7), k=dice)), keep) if dice else Stand()
        game = play(game, move)
    return game


def table(players: int, rules: dict[str, object]) -> Game:
    return new_game([str(seat) for seat in range(players)], HouseRules.parse(rules))


def standard_error(samples: Sequence[float]) -> float:
    return stdev(samples) / sqrt(len(samples))


def agrees(name: str, samples: Sequence[float], exact: float) -> bool:
    errors = (fmean(samples) - exact) / standard_error(samples)
    print(f"  {name}: simulated {fmean(samples):.4f}, exact {exact:.4f} ({errors:+.1f} standard errors)")
    return abs(errors) <= TOLERANCE


def check_turns(rules: dict[str, object]) -> bool:
    game, coached = table(1, rules), Coached()
    advice = advise(game)
    assert advice
    scores = [play_round(game, [coached], seed).players[0].total for seed in range(TURNS)]
    print(f"{TURNS:,} turns, {rules or 'default rules'}")
    crews = agrees("full crew", [score > 0 for score in scores], advice.crew_chance)
    return agrees("mean score", scores, advice.options[0].mean) and crews


def check_rounds(rules: dict[str, object]) -> bool:
    game, coached = table(4, rules | {"scoring": "rounds"}), Coached()
    advice = advise(game)
    assert advice
    assert advice.round_chance
    tokens = [play_round(game, [coached] * 4, seed).players[0].total for seed in range(ROUNDS)]
    print(f"{ROUNDS:,} rounds of four coached players, {rules or 'default rules'}")
    return agrees("first player takes the round", tokens, advice.round_chance)


def check_margin(players: int) -> bool:
    """One player, in each seat in turn, follows the advice or stands on 8. The others always stand on 8."""
    game, coached = table(players, {"scoring": "rounds"}), Coached()
    advised, plain = [], []
    for seed in range(ROUNDS):
        seat = seed % players
        strategies: list[Strategy] = [stand_on_8] * players
        plain.append(play_round(game, strategies, seed).players[seat].total)
        strategies[seat] = coached
        advised.append(play_round(game, strategies, seed).players[seat].total)
    gains = [ours - theirs for ours, theirs in zip(advised, plain, strict=True)]
    print(
        f"{ROUNDS:,} rounds of {players} players: the advice wins {fmean(advised):.2%}, stand on 8 {fmean(plain):.2%}; "
        f"margin {100 * fmean(gains):.2f} points, standard error {100 * standard_error(gains):.2f}"
    )
    return fmean(gains) > TOLERANCE * standard_error(gains)


def main() -> int:
    passed = [*map(check_turns, VARIANTS), *map(check_rounds, ROUND_VARIANTS), *map(check_margin, (2, 4))]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
