"""What the rules expect of the next throw, in the terms that the tray can check."""

from dataclasses import dataclass

from device.rules import DICE, ChooseStarter, Game, Move, Phase, Stand, Turn, legal, take_aboard


@dataclass(frozen=True)
class Wanted:
    sizes: tuple[int, ...] = ()
    """The numbers of dice that make a throw, the usual one first. With none, dice do nothing."""
    crew: tuple[int, ...] = ()
    """The faces that are kept."""
    loose: tuple[int, ...] = ()
    """The faces last seen on the dice that are to be thrown."""
    before_five: Move | None = None
    """The move that five new dice imply, when they are the next player's."""


def wanted_by(game: Game | None) -> Wanted:
    if game is None or game.turn is None:
        return Wanted()
    turn, last = game.turn, game.last_turn
    if game.phase is Phase.CHOOSING:
        return Wanted((DICE,), (), _five(last, game), ChooseStarter(turn.player))
    sizes = tuple(legal(game).throw)
    if game.phase is not Phase.PLAYING:
        return Wanted(sizes)
    if turn.can_stand:
        return Wanted((*sizes, DICE), turn.crew, turn.cargo, Stand())
    return Wanted(sizes, turn.crew, _loose(turn, game) if turn.throws else _five(last, game))


def _loose(turn: Turn, game: Game) -> tuple[int, ...]:
    if turn.cargo or not turn.throws:
        return turn.cargo
    faces = turn.throws[-1].faces
    return take_aboard(game.rules.roles[DICE - len(faces) :], faces)[1]


def _five(turn: Turn | None, game: Game) -> tuple[int, ...]:
    return turn.crew + _loose(turn, game) if turn else ()
