"""Replaying a game from its moves, as they were or with one throw put right."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import reduce

from device.rules.engine import play
from device.rules.errors import IllegalMove
from device.rules.game import Game
from device.rules.moves import HandTurn, Move, SitOut, Skip, Stand, Throw, move_to_json

_IN_WORDS = {
    "throw": "{who} threw {dice}",
    "stand": "{who} stood",
    "skip": "{who} was skipped",
    "starter": "{who} chose {player} to start",
    "hand": "the turn was handed to {player}",
    "join": "{name} joined",
    "leave": "{name} left",
    "sit_out": "{name} sat out",
    "rebuy": "{name} bought back in",
    "last_round": "the last round was called",
    "end": "the game was ended early",
}


@dataclass(frozen=True)
class CorrectedGame:
    """Moves are known by where they stood in the list before."""

    game: Game
    kept: dict[int, Move]
    """The moves that make `game`."""
    dropped: dict[int, str]
    """The moves that no longer fit, in words such as "Round 2: Blue threw 4 3 3"."""


def replay(start: Game, moves: Iterable[Move]) -> Game:
    """Raises IllegalMove at the first move that does not fit."""
    return reduce(play, moves, start)


def correct(start: Game, moves: Sequence[Move], index: int, throw: Throw) -> CorrectedGame:
    """Replays `moves` with `throw` in place of the throw at `index`.

    A later move is kept if it is still legal and still falls to the same player at the same point of the same
    round. So nobody is ever credited with another's dice, and play carries on past a roll-off or a throw that
    is no longer needed. Raises IllegalMove if `throw` itself does not fit.
    """
    if not 0 <= index < len(moves) or not isinstance(moves[index], Throw):
        raise IllegalMove("There is no such throw in this game.")
    before = replay(start, moves[:index])
    was, game = play(before, moves[index]), play(before, throw)
    kept, dropped = dict(enumerate([*moves[:index], throw])), {}
    for later, move in enumerate(moves[index + 1 :], index + 1):
        if played := _play_if_it_fits(game, same := _keeping_the_same_die(game, move, was), was):
            game, kept[later] = played, same
        else:
            dropped[later] = f"Round {was.round}: {_describe(was, move)}"
        was = play(was, move)
    return CorrectedGame(game, kept, dropped)


def _keeping_the_same_die(game: Game, move: Move, was: Game) -> Move:
    """Under Shifting Cargo, the die that was kept may be the one whose face has been corrected."""
    old, new = (each.turn.cargo if each.turn else () for each in (was, game))
    if not (isinstance(move, Throw) and len(move.faces) < len(old) == len(new)):
        return move
    keep = move.keep or max(old)
    if keep not in new:
        other = old[1 - old.index(keep)]
        keep = new[1 - new.index(other) if other in new else old.index(keep)]
    return move if keep == (move.keep or max(new)) else replace(move, keep=keep)


def _play_if_it_fits(game: Game, move: Move, was: Game) -> Game | None:
    try:
        return play(game, move) if _occasion(game, move) == _occasion(was, move) else None
    except IllegalMove:
        return None


def _occasion(game: Game, move: Move) -> tuple[object, ...]:
    """All that must be unchanged for a move to mean what it meant."""
    if game.turn is None or not isinstance(move, Throw | Stand | Skip | HandTurn):
        return (game.round,)
    stake = game.roll_off.stake if game.roll_off else None
    return game.round, stake, game.turn.player, game.turn.rolls_used if isinstance(move, Throw) else None


def _describe(game: Game, move: Move) -> str:
    data = move_to_json(move)
    words = "{name} came back" if isinstance(move, SitOut) and not move.away else _IN_WORDS[data["move"]]
    return words.format(
        **data, who=game.turn.player if game.turn else "", dice=" ".join(map(str, data.get("faces", ())))
    )
