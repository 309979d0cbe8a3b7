"""The likeliest histories of the last few landings under the rules. A cost is minus the log of a chance."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from device.referee.landing import GUESS, WORTH_ASKING, Landing
from device.referee.wanted import UNSEEN, is_fourth_throw, moves_of, stand_in, throw_of, wanted_by
from device.rules.correction import replay
from device.rules.game import Game, Phase
from device.rules.house import DICE, THROWS
from device.rules.moves import Move, Throw
from device.rules.turn import TurnEnd

_MISSED, _ENDED_UNSEEN = 6.0, 4.5  # the tray did not see a throw; the last of a turn
_MISREAD = 3.0  # a doubtful die shows another face
_EARLY_STAND, _LATE_STAND, _FOURTH_THROW, _TOO_FEW, _NOT_MEANT = 3.0, 0.5, 3.0, 3.5, 7.0  # the players erred
_AFTER_THE_END = 4.0  # they throw on when the game is over, however often
_OVERLOOKED = 0.1  # the chance that a false throw stays on the sheet, with nobody objecting
_KEPT, _HOPELESS = 12, 8.0  # how many are kept, and how far behind the best they may be


class Step(NamedTuple):
    landing: Landing
    moves: tuple[Move, ...]


class History(NamedTuple):
    cost: float
    game: Game
    steps: tuple[Step, ...] = ()
    astray: bool = False
    """No dice fit until a turn begins, and that has been paid for: a throw was missed, or the game is over."""
    dropped: int = 0
    """The number of dice in the latest landing, if it did not count."""

    @property
    def invites_stand(self) -> bool:
        """A turn has ended with its last throw, and perhaps one too many. Many players press Stand all the same."""
        game, last = self.game, self.game.last_turn
        ended = bool(game.turn and not game.turn.throws and last and last.end is TurnEnd.LAST_THROW)
        return ended and (not self.dropped or is_fourth_throw(self.dropped, game))


def histories(
    game: Game, landings: Sequence[Landing], played: tuple[Step, ...], missed: Landing | None
) -> list[History]:
    """The likeliest first. The one that was `played` is among them. A landing with no faces is a refused Stand.

    `missed` is the one in question, if the tray has asked whether it missed a throw before it.
    """
    found, unopposed = [History(0, game)], [missed, *(step.landing for step in played if UNSEEN in step.moves)]
    for landing in landings:
        stands = landing.chance >= WORTH_ASKING and any(step.landing is landing for step in played)
        doubtful = any(landing.doubts) and landing is not landings[-1]  # such dice are often thrown again
        chance = min(landing.chance, GUESS) if doubtful else landing.chance
        doubt = (1 - chance) * (_OVERLOOKED if stands else 1)  # one that only hindsight took rests on that
        unseen = 0 if landing in unopposed else _ENDED_UNSEEN
        after = (new for each in found for new in _after(each, landing, doubt, unseen))
        ranked = sorted(after, key=lambda each: each.cost)
        likely = [each for each in ranked[:_KEPT] if each.cost < ranked[0].cost + _HOPELESS]
        found = likely + [own for own in ranked[len(likely) :] if own.steps[: len(played)] == played[: len(own.steps)]]
    return found


def _was_cut_short(game: Game) -> bool:
    """Whether the last turn ran out of throws sooner than usual."""
    last = game.last_turn
    return bool(last and last.end is TurnEnd.LAST_THROW and len(last.throws) < THROWS)


def _after(history: History, landing: Landing, doubt: float, unseen: float) -> Iterator[History]:
    """`unseen` is the cost of taking five dice to show that a turn ended unseen."""
    (cost, game, steps, astray, dropped), count, sizes = history, len(landing.faces), wanted_by(history.game).sizes

    def counted(extra: float, moves: tuple[Move, ...]) -> History:
        return History(cost + extra - math.log(1 - doubt), replay(game, moves), (*steps, Step(landing, moves)))

    if not count:
        yield history._replace(cost=cost + (_LATE_STAND if history.invites_stand else _EARLY_STAND) * (not astray))
        yield from [counted(0, (stand,))] if (stand := stand_in(game)) else ()
        return
    if not sizes:
        error = _AFTER_THE_END * (not astray)
    elif astray and count < DICE:  # a turn never needs more dice than before, except for its cargo
        error = _TOO_FEW * (count > max(dropped, 2))
    elif count <= dropped and _was_cut_short(game) and is_fourth_throw(dropped, game):
        error = 0  # a player who has forgotten the limit throws on
    else:
        error = _NOT_MEANT if count in (*sizes, DICE) else _FOURTH_THROW if is_fourth_throw(count, game) else _TOO_FEW
    yield History(cost - math.log(doubt + (1 - doubt) * math.exp(-error)), game, steps, astray or not sizes, count)
    if count in sizes and not astray:
        yield counted(0, moves_of(throw_of(landing.faces, landing.keep, game), game))
        for place, reason in enumerate(landing.doubts):
            for role in game.rules.roles if reason else ():
                faces = (*landing.faces[:place], role, *landing.faces[place + 1 :])
                yield counted(_MISREAD, moves_of(Throw(faces), game))
    if game.phase is Phase.PLAYING and game.turn:
        if count == DICE and (astray or (game.turn.throws and not game.turn.can_stand)):
            yield counted(unseen * (not astray), moves_of(Throw(landing.faces), game, missed=True))
        elif count < sizes[0] and count not in sizes and not astray:
            yield history._replace(cost=cost + _MISSED - math.log(1 - doubt), astray=True, dropped=count)
