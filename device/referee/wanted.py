"""What the rules expect of the next throw, in the terms that the tray can check."""

from dataclasses import dataclass

from device.rules import DICE, ChooseStarter, Game, Move, Phase, Stand, legal


@dataclass(frozen=True)
class Wanted:
    sizes: tuple[int, ...] = ()
    """The numbers of dice that make a throw, the usual one first. With none, dice do nothing."""
    crew: tuple[int, ...] = ()
    """The faces that are kept."""
    cargo: tuple[int, ...] = ()
    before_five: Move | None = None
    """The move that five new dice imply, when they are the next player's."""
    handed_back: int = 0
    """How many kept dice may be dropped back into the tray for the next player."""


def wanted_by(game: Game | None) -> Wanted:
    if game is None or game.turn is None:
        return Wanted()
    turn, last = game.turn, game.last_turn
    kept = len(last.crew) if last and not turn.throws else 0
    if game.phase is Phase.CHOOSING:
        return Wanted((DICE,), before_five=ChooseStarter(turn.player), handed_back=kept)
    sizes = tuple(legal(game).throw)
    if game.phase is not Phase.PLAYING:
        return Wanted(sizes)
    if turn.can_stand:
        return Wanted((*sizes, DICE), turn.crew, turn.cargo, Stand(), len(turn.crew))
    return Wanted(sizes, turn.crew, handed_back=kept)


def turn_key(game: Game | None) -> object:
    """The same for as long as one turn lasts."""
    return (game.phase, game.round, game.turn.player) if game and game.turn else None
