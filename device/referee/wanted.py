"""What the rules expect of the next throw, and which moves a throw makes."""

from device.rules.engine import play
from device.rules.game import Game, Phase
from device.rules.house import DICE
from device.rules.moves import ChooseStarter, Move, Skip, Stand, Throw
from device.rules.turn import throw_sizes
from device.storage.record import StoredQuestion
from vision.watch.inputs import Wanted

UNSEEN = Skip(unseen=True)


def wanted_by(game: Game | None) -> Wanted:
    if game is None or game.turn is None:
        return Wanted()
    turn, last = game.turn, game.last_turn
    last_crew = last.crew if last and not turn.throws else ()
    if game.phase is Phase.CHOOSING:
        return Wanted((DICE,), last_crew=last_crew)
    sizes = (*throw_sizes(turn, game.rules), *([DICE] if turn.can_stand else []))
    return Wanted(sizes, turn.crew, turn.cargo, last_crew, opening=not turn.throws)


def afterwards(game: Game) -> Wanted:
    """What the model is told once the game is over. It knows only play that goes on."""
    return Wanted((DICE,), last_crew=game.last_turn.crew if game.last_turn else ())


def stand_in(game: Game | None) -> Move | None:
    """What the Stand button means. Five new dice imply the same."""
    if game is None or game.turn is None:
        return None
    return ChooseStarter(game.turn.player) if game.phase is Phase.CHOOSING else Stand() if game.turn.can_stand else None


def moves_of(throw: Throw, game: Game, *, missed: bool = False) -> tuple[Move, ...]:
    """With `missed`, the turn in play ended unseen. If no ordinary turn follows a stand, only the stand counts."""
    before = (stand_in(game) if len(throw.faces) == DICE else None) or (UNSEEN if missed else None)
    if before is None:
        return (throw,)
    return (before, throw) if play(game, before).phase is Phase.PLAYING else (before,)


def throw_of(faces: tuple[int, ...], keep: int | None, game: Game) -> Throw:
    """Only a cargo die that is thrown alone keeps the other."""
    cargo = wanted_by(game).cargo
    return Throw(faces, keep if len(faces) < len(cargo) and keep in cargo else None)


def guessed(asked: StoredQuestion | None, game: Game | None) -> tuple[Move, ...]:
    """The moves that a question stands for: none if there is none, or if its dice no longer fit the game."""
    wanted = wanted_by(game)
    if not (asked and game and len(asked.faces) in (*wanted.sizes, DICE * (game.phase is Phase.PLAYING))):
        return ()
    throw = throw_of(asked.faces, asked.keep, game)
    return moves_of(throw, game, missed=asked.missed or len(asked.faces) not in wanted.sizes)


def guesses_kept(moves: tuple[Move, ...], game: Game | None) -> bool:
    """Whether a cargo die is thrown alone, and nothing says which of two unlike dice was kept."""
    unlike = len({*wanted_by(game).cargo})
    return any(isinstance(move, Throw) and move.keep is None and len(move.faces) < unlike for move in moves)


def handed_over_too(asked: StoredQuestion | None, game: Game | None) -> tuple[Move, ...]:
    """Five dice in question begin a turn, so it is that turn which somebody else threw."""
    return guessed(asked, game) if asked and len(asked.faces) == DICE else ()


def turn_key(game: Game | None) -> object:
    """The same for as long as one turn lasts."""
    return (game.phase, game.round, game.turn.player) if game and game.turn else None


def is_fourth_throw(count: int, game: Game) -> bool:
    """Whether that many dice are what the last player would throw, had their turn not ended."""
    last_crew = wanted_by(game).last_crew
    return bool(last_crew) and game.phase is Phase.PLAYING and count == DICE - len(last_crew)
