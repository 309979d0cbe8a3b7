"""What can be done now, and what standing would bring: the questions a scoreboard asks of a game."""

from dataclasses import dataclass
from typing import Literal

from device.rules.engine import Handover, handover, may_call_last_round, play
from device.rules.game import Game, Phase
from device.rules.moves import Stand
from device.rules.seating import has_free_seat, may_leave, may_rebuy, may_sit_out
from device.rules.turn import after_stand, throw_sizes


@dataclass(frozen=True)
class Legal:
    """Exactly which of these moves `play` would accept."""

    throw: tuple[int, ...] = ()
    """How many dice may be thrown, the usual number first."""
    starters: tuple[str, ...] = ()
    join: bool = False
    leave: tuple[str, ...] = ()
    hand: Handover | None = None
    sit_out: tuple[str, ...] = ()
    rebuy: tuple[str, ...] = ()
    last_round: bool = False


def legal(game: Game) -> Legal:
    if game.turn is None:
        return Legal(hand=handover(game))
    choosing = game.phase is Phase.CHOOSING
    return Legal(
        throw=() if choosing else throw_sizes(game.turn, game.rules),
        starters=game.present if choosing else (),
        join=has_free_seat(game),
        leave=tuple(player.name for player in game.players if may_leave(game, player)),
        hand=handover(game),
        sit_out=tuple(player.name for player in game.players if may_sit_out(game, player)),
        rebuy=tuple(player.name for player in game.players if may_rebuy(player)),
        last_round=may_call_last_round(game),
    )


def stand_score(game: Game) -> int | None:
    """What standing now would score, or None if the player cannot stand."""
    return after_stand(game.turn, game.rules).score if game.turn and game.turn.can_stand else None


def standing_wins(game: Game) -> Literal["game", "round"] | None:
    """What the player would win, alone and at once, by standing. A round counts only where it is played for."""
    if game.turn is None or not game.turn.can_stand:
        return None
    after, alone = play(game, Stand()), (game.turn.player,)
    if after.winners == alone:
        return "game"
    if game.rules.is_race or len(game.owed) > 1:
        return None
    stood = after.rounds[game.round - 1]
    return "round" if stood.places[0] == alone else None
