"""Hints and questions, worded for a child at the table."""

from collections.abc import Sequence

from device.referee.proposal import Proposal
from device.referee.wanted import Wanted
from device.rules import DICE, ROLE_NAMES, Game, Phase, Turn
from vision.reading import Reason

_NUMBERS = ("no", "one", "two", "three", "four", "five")

TAKEN_BACK = "That throw is taken back. Throw again, or press Stand on the tray to read these dice again."
NOT_COUNTED = "That throw could not be counted. Throw again, or press Stand on the tray to read these dice again."
CANNOT_REREAD = "I can't tell which dice were thrown. Throw them again, or tap them in."
NOT_THROWN = "Those dice did not look thrown. If they were, tap Read the dice again."
PARTLY_HIDDEN = "I can't see all the dice. Move your hand, or tap the throw in."
COULD_NOT_SEE = "I could not see for a while, and the dice have changed. If a throw is missing, tap it in."
THROWN_AGAIN = "I counted these dice in place of the throw that I asked about."
OVERTAKEN = "The game was changed as those dice landed, so they did not count."


def _dice(count: int) -> str:
    return "one die" if count == 1 else f"{_NUMBERS[count]} dice"


def _more(count: int) -> str:
    return _dice(count).replace(" ", " more ")


def _listed(faces: Sequence[int]) -> str:
    *most, last = map(str, faces)
    return f"{', '.join(most)} and {last}" if most else last


def too_few(count: int, game: Game, turn: Turn, wanted: Wanted) -> str:
    if count > wanted.sizes[0]:
        return (
            f"Waiting for {_more(DICE - count)} to start the next turn. Or {turn.player} throws {_dice(turn.to_throw)}."
        )
    if turn.can_stand:
        return "Both cargo dice go together: throw the other one too."
    short, to_come = wanted.sizes[0] - count, game.rules.roles[len(turn.crew) + 1 :]
    early = [role for role in to_come if role in turn.throws[-1].faces] if turn.throws else []
    if short <= len(early):
        needs, them = ("needs", "it") if short == 1 else ("need", "them")
        return f"The {_listed(early[:short])} {needs} a {ROLE_NAMES[len(turn.crew)]} first: throw {them} too."
    return f"Waiting for {_more(short)}."


def too_many(game: Game, turn: Turn) -> str:
    if turn.crew:
        return f"That was too many dice. Keep your {_listed(turn.crew)} and throw {_NUMBERS[turn.to_throw]}."
    count = DICE if game.phase is Phase.CHOOSING else turn.to_throw
    return f"That was too many dice. {turn.player} throws {_dice(count)}."


def turn_is_over(last: Turn, turn: Turn) -> str:
    return f"{last.player}'s turn is over. {turn.player} throws all five."


def amended(proposal: Proposal) -> str:
    return f"I looked again, and changed that throw to {_listed(sorted(proposal.faces, reverse=True))}."


def question(proposal: Proposal, player: str) -> str:
    reasons = {die.die.doubt for die in proposal.doubtful}
    if Reason.STACKED in reasons:
        return "One die is on top of another. Throw those two again, or tell me what they are."
    if Reason.COCKED in reasons:
        return "A die is leaning. Lay it flat or throw it again, or tell me what it is."
    if reasons == {Reason.LOGO}:
        return "Does the picture on these dice count as a 1? Tell me once, and I will remember."
    if len(proposal.doubtful) == 1:
        return f"I can't see the ringed die well. Is it a {proposal.doubtful[0].die.value}?"
    if reasons:
        return "I can't see the ringed dice well. Are these right?"
    return f"Is this {player}'s throw?"
