"""How long advice takes at a full table, and whether a throw ever waits for it."""

import random
import sys
import time
from statistics import median

from device.host import process
from device.rules.advice import Advice, advise
from device.rules.engine import play
from device.rules.game import MOST_PLAYERS, Game
from device.rules.house import HouseRules
from device.rules.moves import Move, Stand, Throw
from device.rules.seating import new_game
from device.scoreboard.publisher import Advisor
from device.table.table import Table

TARGET_MS = 20
MOVES = 1000
NAMES = [str(seat) for seat in range(MOST_PLAYERS)]
HARDEST = {"shifting_cargo": True, "dropping_anchor": True, "first_sets_limit": True, "scoring": "points"}
VARIANTS: tuple[dict[str, object], ...] = (
    {},
    {"scoring": "chips", "ties": "split", "order": "bow_to_stern"},
    {"scoring": "rounds", "ties": "carry", "first_sets_limit": True},
    {"target": 20, "finish_round": True, "shifting_cargo": True},
    HARDEST,
)
# A table's pace would never overlap the first advice, so these throws come far faster.
THROW_EVERY_SECONDS = 0.02
HURRIED_THROWS = 20


def next_move(game: Game, advice: Advice | None, rng: random.Random) -> Move:
    """As advised, with a random choice now and then so that unusual positions come up."""
    assert game.turn
    dice, keep = game.turn.to_throw, None
    if advice:
        option = advice.options[advice.best] if rng.random() < 0.8 else rng.choice(advice.options)
        dice, keep = option.dice, option.keep
    return Throw(tuple(rng.choices(range(1, 7), k=dice)), keep) if dice else Stand()


def time_advice(rules: HouseRules) -> list[float]:
    """Milliseconds for each piece of advice in a run of games. Only the first is cold."""
    rng, game, times = random.Random(0), new_game(NAMES, rules), []
    for _ in range(MOVES):
        began = time.perf_counter()
        advice = advise(game)
        if advice:
            times.append(1000 * (time.perf_counter() - began))
        game = play(game, next_move(game, advice, rng))
        if game.turn is None:
            game = new_game(NAMES, rules)
    return times


def time_throws_during_cold_advice() -> list[float]:
    """Milliseconds from when each throw is due until it is in the game, while the first advice is being worked out."""
    table, advisor, rng = Table.in_memory(), Advisor(lambda: None), random.Random(0)
    times: list[float] = []
    table.subscribe(lambda snapshot: advisor.consider(snapshot.game))
    game = table.new_game(NAMES, HouseRules.parse(HARDEST | {"order": "bow_to_stern"})).game
    while game and len(times) < HURRIED_THROWS and not advisor.advice(game):
        due = time.perf_counter() + THROW_EVERY_SECONDS
        time.sleep(THROW_EVERY_SECONDS)
        game = table.play([next_move(game, None, rng)]).game
        times.append(1000 * (time.perf_counter() - due))
    advisor.close()
    table.close()
    return times


def main() -> int:
    process.stay_responsive()
    # First, while the process holds the odds of no other rules, as on a tray that has just started.
    slowest, throws = 0.0, time_throws_during_cold_advice()
    for rules in VARIANTS:
        cold, *warm = time_advice(HouseRules.parse(rules))
        slowest = max(slowest, *warm)
        print(f"Advice for {MOST_PLAYERS} players, {rules or 'default rules'}")
        print(f"  first {cold:.0f} ms; then median {median(warm):.2f} ms, slowest {max(warm):.1f} ms of {len(warm)}")
    print(f"{len(throws)} throws during the first advice: median {median(throws):.1f} ms, slowest {max(throws):.1f} ms")
    return 0 if max(slowest, *throws) < TARGET_MS else 1


if __name__ == "__main__":
    sys.exit(main())
