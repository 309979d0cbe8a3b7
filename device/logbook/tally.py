"""A game boiled down to a few sums for each player, so that statistics never need a replay."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from device.logbook.seasons import points, was_decided
from device.rules.advice import best_choices
from device.rules.engine import play
from device.rules.game import Game, RoundState
from device.rules.house import HouseRules
from device.rules.moves import Move, Stand, Throw
from device.rules.names import name_key
from device.rules.odds import STAND, Choice, Position, TurnRules, plan_for_points
from device.rules.seating import new_game
from device.rules.turn import Turn, TurnEnd

SUMMARY_VERSION = 4
"""Rises whenever `summarise` would give other sums for the same game, so that stored ones are rebuilt."""


@dataclass(frozen=True)
class Tally:
    """One player's part in one game. Every number adds up, so the sum over many games is a Tally too."""

    name: str
    games: int = 0
    finished: int = 0
    """Games played to a result against somebody."""
    wins: int = 0
    turns: int = 0
    """Finished turns, leaving out skipped ones and those of a voided round."""
    crews: int = 0
    cargo: int = 0
    luck: float = 0.0
    """Points that the dice gave beyond their exact mean, throw by throw, whatever the player chose."""
    choices: int = 0
    """Times the player could stand or throw, and it mattered which."""
    best_choices: int = 0
    face_1: int = 0
    face_2: int = 0
    face_3: int = 0
    face_4: int = 0
    face_5: int = 0
    face_6: int = 0
    points: float = 0
    """As in a league table."""

    @property
    def faces(self) -> tuple[int, ...]:
        """How often the camera read each face on real dice."""
        return self.face_1, self.face_2, self.face_3, self.face_4, self.face_5, self.face_6


def summarise(names: Sequence[str], rules: HouseRules, moves: Sequence[tuple[Move, bool]]) -> list[Tally]:
    """Replays a game, finished or not. Each move comes with whether it is real dice as the camera read them."""
    game = new_game(names, rules)
    by_move: list[tuple[str, Counter[str]]] = []
    for move, real in moves:
        counts = _judge(game, move)
        if real and isinstance(move, Throw):
            counts.update(f"face_{face}" for face in move.faces)
        by_move.append((game.turn.player if game.turn else "", counts))
        game = play(game, move)

    sums: defaultdict[str, Any] = defaultdict(Counter)
    finished_turns = [turn for round_ in game.rounds for turn in round_.turns]
    owners = _owners([*finished_turns, game.turn] if game.turn else finished_turns, [move for move, _ in moves])
    for index, (player, counts) in enumerate(by_move):
        sums[name_key(owners.get(index, player))].update(counts)
    for turn in (turn for round_ in game.rounds if round_.state is not RoundState.VOID for turn in round_.turns):
        if turn.end is not TurnEnd.SKIPPED:
            played = {"turns": 1, "crews": int(bool(turn.cargo)), "cargo": sum(turn.cargo), "luck": _luck(turn, rules)}
            sums[name_key(turn.player)].update(played)
    for name, earned in points(game).items():
        sums[name_key(name)]["points"] = earned
    decided = was_decided(game)
    return [
        Tally(p.name, 1, int(decided), int(decided and p.name in game.winners), **sums[name_key(p.name)])
        for p in game.players
    ]


def _owners(turns: Sequence[Turn], moves: Sequence[Move]) -> dict[int, str]:
    """Whose each throw and stand turned out to be, once turns had been handed over."""
    owners = {roll.move: turn.player for turn in turns for roll in turn.throws}
    player = None
    for index, move in enumerate(moves):
        if isinstance(move, Throw):
            player = owners.get(index)
        elif isinstance(move, Stand) and player:
            owners[index] = player
    return owners


def _judge(game: Game, move: Move) -> Counter[str]:
    """Marks a choice between standing and throwing against the coach's."""
    turn = game.turn
    if turn is None or not turn.can_stand or not isinstance(move, Stand | Throw):
        return Counter()
    chosen = STAND
    if isinstance(move, Throw):
        chosen = Choice(keep=(move.keep or max(turn.cargo)) if len(move.faces) < turn.to_throw else None)
    best = best_choices(game)
    every = plan_for_points(TurnRules.of(game.rules)).choices(Position(len(turn.crew), turn.cargo), turn.rolls_left)
    return Counter(choices=1, best_choices=int(chosen in best)) if len(best) < len(every) else Counter()


def _luck(turn: Turn, rules: HouseRules) -> float:
    plan = plan_for_points(TurnRules.of(rules))
    luck, before, left = 0.0, Position(), turn.rolls_allowed
    for roll in turn.throws:
        after = Position(len(roll.crew), tuple(sorted(roll.cargo)))
        luck += plan.value(after, left - 1) - plan.worth(before, left, Choice(keep=roll.kept))
        before, left = after, left - 1
    return luck
