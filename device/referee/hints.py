"""Why dice do not count, and the tray's questions, worded for a child at the table."""

from collections.abc import Sequence

from device.referee.landing import Landing
from device.referee.wanted import UNSEEN, is_fourth_throw, wanted_by
from device.rules.game import Game, Phase
from device.rules.house import DICE
from device.rules.moves import Move, Stand, Throw
from device.rules.turn import ROLE_NAMES
from vision.reading import Reason

_NUMBERS = ("no", "one", "two", "three", "four", "five")

TAKEN_BACK = "That throw is taken back. Throw again, or press Stand on the tray to read these dice again."
NOT_COUNTED = "That throw could not be counted. Throw again, or press Stand on the tray to read these dice again."
CANNOT_REREAD = "I can't tell which dice were thrown. Throw them again, or tap them in."
NOT_THROWN = "Those dice did not look thrown. If they were, tap Read the dice again."
PASSED_OVER = "I did not count those dice. If they were a throw, tap it in."
PARTLY_HIDDEN = "I can't see all the dice. Move your hand, or tap the throw in."
COULD_NOT_SEE = "I could not see for a while, and the dice have changed. If a throw is missing, tap it in."
THROWN_AGAIN = "I counted these dice in place of the throw that I asked about."
ONLY_STAND = "Those five dice only showed that the turn was over. They do not count as a throw."
LOOKED_BACK = "These dice showed that I had gone wrong. Check the throws marked ? on the sheet."
NOT_AS_TOLD = "The dice no longer show that throw. If the sheet is wrong, correct it there."
OVERTAKEN = "The game was changed as those dice landed, so they did not count."


def _dice(count: int) -> str:
    return "one die" if count == 1 else f"{_NUMBERS[count]} dice"


def _more(count: int) -> str:
    return _dice(count).replace(" ", " more ")


def _listed(faces: Sequence[int]) -> str:
    *most, last = map(str, faces)
    return f"{', '.join(most)} and {last}" if most else last


def too_few(count: int, game: Game) -> str:
    turn = game.turn
    assert turn
    if count > turn.to_throw:
        instead = f" Or {turn.player} throws {_dice(turn.to_throw)}." if turn.to_throw else ""
        return f"Waiting for {_more(DICE - count)} to start the next turn.{instead}"
    if turn.can_stand:
        return "Both cargo dice go together: throw the other one too."
    short, to_come = turn.to_throw - count, game.rules.roles[len(turn.crew) + 1 :]
    early = [role for role in to_come if role in turn.throws[-1].faces] if turn.throws else []
    if short <= len(early):
        needs, them = ("needs", "it") if short == 1 else ("need", "them")
        return f"The {_listed(early[:short])} {needs} a {ROLE_NAMES[len(turn.crew)]} first: throw {them} too."
    return f"Waiting for {_more(short)}."


def too_many(game: Game) -> str:
    turn = game.turn
    assert turn
    if turn.crew:
        return f"That was too many dice. Keep your {_listed(turn.crew)} and throw {_NUMBERS[turn.to_throw]}."
    count = DICE if game.phase is Phase.CHOOSING else turn.to_throw
    return f"That was too many dice. {turn.player} throws {_dice(count)}."


def amended(faces: Sequence[int]) -> str:
    return f"I looked again, and changed that throw to {_listed(sorted(faces, reverse=True))}."


def question(landing: Landing, guess: Sequence[Move], game: Game, player: str) -> str:
    """`player` is the one whose move it would be."""
    assert game.turn
    if UNSEEN in guess:
        so = f"these are {player}'s dice" if isinstance(guess[-1], Throw) else "the turn is over"
        if game.turn.to_throw == DICE:
            return f"Did I miss a throw? If so, {so}. If not, press Undo, and I can count them for {game.turn.player}."
        due = f"{game.turn.player} should throw {_dice(game.turn.to_throw)}"
        if not isinstance(guess[-1], Throw):
            return f"Did I miss a throw? If so, {so}. If not, {due}. These dice do not count."
        return f"Did I miss a throw? If so, {so}. If not, they do not count: {due}."
    if isinstance(guess[-1], Stand):
        return f"Did {player} stand?"
    reasons = {doubt for doubt in landing.doubts if doubt}
    doubtful = [face for face, doubt in zip(landing.faces, landing.doubts, strict=True) if doubt]
    if Reason.STACKED in reasons:
        return "One die may be on top of another. If so, throw those two again, or tell me what they are."
    if Reason.COCKED in reasons:
        return "A die is leaning. Lay it flat or throw it again, or tell me what it is."
    if reasons == {Reason.LOGO}:
        return "Does the picture on these dice count as a 1? Tell me once, and I will remember."
    if len(doubtful) == 1:
        return f"I can't see the ringed die well. Is it a {doubtful[0]}?"
    if reasons:
        return "I can't see the ringed dice well. Are these right?"
    return f"Is this {player}'s throw?"


def wrong_number(count: int, game: Game) -> str:
    if game.turn and game.last_turn and is_fourth_throw(count, game):
        return f"{game.last_turn.player}'s turn is over. {game.turn.player} throws all five."
    return too_few(count, game) if count < max(wanted_by(game).sizes, default=0) else too_many(game)
