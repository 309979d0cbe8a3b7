"""`play`: the one way a game changes."""

from dataclasses import dataclass, replace

from device.rules import flow, moves, seating
from device.rules.errors import IllegalMove
from device.rules.game import Game, Phase, Seat, Toss
from device.rules.moves import Move, Skip, Stand, Throw
from device.rules.ranking import RollOff
from device.rules.turn import Turn, TurnEnd, after_skip, after_stand, after_throw, check_throw

_OVER = "The game is over. Start a new one, or undo the last move."


def play(game: Game, move: Move) -> Game:
    """The game after this move and all that follows from it. Raises IllegalMove if the rules forbid it."""
    return replace(_apply(game, move), moves_played=game.moves_played + 1)


@dataclass(frozen=True)
class Handover:
    """What `HandTurn` would do now."""

    player: str
    """Whose turn it is on the sheet. Once it is handed over, they are owed one again."""
    finished: bool
    """It is the turn that has just ended, not the one awaited."""
    to: tuple[str, ...]
    """Who may have it: the others still owed a turn in that round."""


def handover(game: Game) -> Handover | None:
    """The turn just ended, until the next one has a throw in it or the round changes; otherwise the turn in play."""
    for holder in (game.before_scoring, game):
        if holder and holder.turn and (others := tuple(name for name in holder.owed if name != holder.turn.player)):
            return Handover(holder.turn.player, holder is not game, others)
    return None


def _apply(game: Game, move: Move) -> Game:
    if isinstance(move, moves.HandTurn):
        return _hand_turn(game, move.player)
    if game.turn is None:
        raise IllegalMove(_OVER)
    turn = game.turn
    if game.before_scoring:
        game = replace(game, before_scoring=None)
    match move:
        case moves.Join(name, must_throw):
            return seating.join(game, name, must_throw)
        case moves.Leave(name):
            return seating.leave(game, name)
        case moves.SitOut(name, away):
            return seating.sit_out(game, name) if away else seating.come_back(game, name)
        case moves.Rebuy(name, must_throw):
            return seating.rebuy(game, name, must_throw)
        case moves.CallLastRound():
            return _call_last_round(game)
        case moves.EndEarly(needs_a_round):
            return seating.end_early(game, needs_a_round)
        case moves.ChooseStarter(name):
            return _choose_starter(game, name)
    return _play_turn(game, turn, move)


def _play_turn(game: Game, turn: Turn, move: Throw | Stand | Skip) -> Game:
    if game.phase is Phase.CHOOSING:
        raise IllegalMove(f"{turn.player} must first choose who starts the next round.")
    if game.roll_off:
        return _toss(game, game.roll_off, turn, move)
    if isinstance(move, Throw):
        return _with_turn(game, after_throw(turn, move, game.rules, game.moves_played))
    ended = after_stand(turn, game.rules) if isinstance(move, Stand) else after_skip(turn, unseen=move.unseen)
    return _with_turn(game, ended)


def may_call_last_round(game: Game) -> bool:
    return game.turn is not None and not 0 < game.rules.round_limit <= _round_in_play(game)


def _round_in_play(game: Game) -> int:
    """While the admiral chooses, it is the one about to open."""
    return game.round + (game.phase is Phase.CHOOSING)


def _call_last_round(game: Game) -> Game:
    if not may_call_last_round(game):
        raise IllegalMove("This is already the last round.")
    return replace(game, rules=replace(game.rules, round_limit=_round_in_play(game)))


def _with_turn(game: Game, turn: Turn) -> Game:
    game = replace(game, turn=turn)
    if turn.end is None:
        return game
    return replace(flow.score_turn(game, turn), before_scoring=None if turn.end is TurnEnd.SKIPPED else game)


def _toss(game: Game, roll_off: RollOff, turn: Turn, move: Throw | Stand | Skip) -> Game:
    if isinstance(move, Stand):
        contest = "the throw for who starts" if game.phase is Phase.FIRST_PLAYER else "a roll-off"
        raise IllegalMove(f"There is no standing in {contest}: {turn.player} throws.")
    faces: tuple[int, ...] = ()
    if isinstance(move, Throw):
        check_throw(turn, move, game.rules)
        faces = move.faces
    toss = Toss(game.moves_played, game.round, roll_off.stake, turn.player, faces)
    return flow.hold(replace(game, tosses=(*game.tosses, toss)), roll_off.after(sum(faces)))


def _choose_starter(game: Game, name: str) -> Game:
    if game.phase is not Phase.CHOOSING:
        raise IllegalMove("A starter is chosen only under Admiral's Choice, when somebody has just won a round.")
    return flow.open_round(game, _still_in(game, name))


def _hand_turn(game: Game, name: str) -> Game:
    offer = handover(game)
    holder = game.before_scoring if offer and offer.finished else game
    if holder is None or holder.turn is None:
        raise IllegalMove(_OVER)
    if holder.phase is not Phase.PLAYING:
        raise IllegalMove("Only an ordinary turn can be handed over. Use Undo instead.")
    name = _still_in(holder, name)
    if name == holder.turn.player:
        raise IllegalMove(f"That turn is already {name}'s.")
    if name not in holder.owed:
        raise IllegalMove(f"{name} has already had a turn this round. Undo the throws that were out of turn.")
    return _with_turn(replace(holder, before_scoring=None), replace(holder.turn, player=name))


def _still_in(game: Game, name: str) -> str:
    """The name as it is spelt at the table."""
    player = game.player(name)
    if player is None:
        raise IllegalMove(f"Nobody called {name} is playing.")
    if player.seat is not Seat.IN:
        raise IllegalMove(f"{player.name} is no longer in the game.")
    if player.away:
        raise IllegalMove(f"{player.name} is sitting out.")
    if player.waiting and game.phase is Phase.PLAYING:
        raise IllegalMove(f"{player.name} plays from the next round.")
    return player.name
