"""The Stand button. Pressed while dice may be coming, it is held until they have been dealt with."""

import math
from collections import Counter

from device.referee.landing import WORTH_ASKING, Landing
from device.referee.referee import Referee
from device.referee.wanted import stand_in, turn_key
from device.rules.errors import IllegalMove
from device.rules.game import Phase
from device.rules.moves import Move
from vision.watch.track import faces_of

HELD_LONGEST_S = 12.0
DOUBLE_PRESS_S = 1.5
DOUBLE_PRESS_AFTER_REREAD_S = 0.4  # the player knows these dice already, and may stand on them at once
_MOVING_S = 0.3
_HELD_FOR_HAND_S = 0.6  # dice that a hand lets go are seen rolling by then
_HELD_FOR_LATE_DIE_S = 4.0
_AROUND_PRESS_S = 1.0  # a press may be meant for dice that appear this long before or after it


def is_rolling(referee: Referee) -> bool:
    tracker = referee.follower.tracker
    moving = any(track.trail.steps and not track.stopped for track in tracker.in_view)
    return (moving and not tracker.blind) or (is_handled(referee) and referee.pending.verdict.busy > 1 / 2)


def is_handled(referee: Referee) -> bool:
    return referee.pending.calm < _MOVING_S


def dice_may_be_coming(referee: Referee, pressed_at: float) -> bool:
    """Whether a Stand, from the button or the page, should go on waiting."""
    waited, landing, game = referee.t - pressed_at, referee.pending.landing, referee.scorer.game
    if game and game.phase is Phase.CHOOSING:  # five dice would mean the same
        return False
    if is_rolling(referee) or referee.pending.is_waiting or referee.t < referee.dice_due_at:
        return waited < HELD_LONGEST_S
    busy = referee.pending.verdict.busy
    fresh = landing and max(each.born for each in landing.tracks) > pressed_at - _AROUND_PRESS_S
    if busy > 1 / 2 or (landing and fresh and landing.chance + busy > WORTH_ASKING):  # part of a throw has come
        return waited < HELD_LONGEST_S and min(waited, referee.pending.calm) < _HELD_FOR_LATE_DIE_S
    last, wanted, in_view = referee.scorer.last, referee.wanted, referee.follower.tracker.in_view
    all_there = Counter(wanted.crew + wanted.cargo) <= faces_of(in_view)
    lying = wanted.cargo and (all_there or (last and len(last.tracks) >= len(wanted.cargo) and last.in_view))
    return is_handled(referee) and not lying and waited < _HELD_FOR_HAND_S  # if the cargo lies, the hand is empty


def check_not_overtaken(referee: Referee, pressed_at: float, turn: object) -> None:
    """A Stand that has waited in that turn cannot have meant a throw whose dice all came well after it."""
    dice = last.tracks if (last := referee.scorer.last) and turn == turn_key(referee.scorer.game) else ()
    if dice and min(each.trail.began for each in dice) > max(pressed_at, referee.dice_due_at) + _AROUND_PRESS_S:
        raise IllegalMove("Those dice were thrown after Stand was pressed. Press it again to stand on them.")


class StandButton:
    """Its methods raise IllegalMove when a press is refused."""

    def __init__(self) -> None:
        self.held: tuple[float, object] | None = None
        """When it was pressed, and whose turn it was."""
        self.refuses_until = -math.inf

    def press(self, t: float, then_refuses_s: float = DOUBLE_PRESS_S) -> None:
        """Whatever it means, the second of a double press must not mean something else."""
        if self.held or t < self.refuses_until:
            raise IllegalMove("That press came too soon after the last.")
        self.refuses_until = t + then_refuses_s

    def hold(self, referee: Referee) -> None:
        if (turn := turn_key(referee.scorer.game)) is None:
            raise IllegalMove("There is nothing to stand on.")
        self.held = referee.t, turn

    def release(self, referee: Referee) -> Move | None:
        """The move that a held press makes, once it is due."""
        if self.held is None:
            return None
        (pressed_at, turn), game = self.held, referee.scorer.game
        same_turn = turn == turn_key(game)
        if same_turn and not referee.scorer.asked and dice_may_be_coming(referee, pressed_at):
            return None
        self.held = None
        if not same_turn and game and game.last_turn and game.last_turn.rolls_left:
            return None  # the next player's dice have implied it
        if not same_turn or referee.scorer.asked:
            raise IllegalMove("That press came too late, or before the question.")
        check_not_overtaken(referee, pressed_at, turn)
        if (move := stand_in(game)) is None:
            if all(each.faces for each in referee.scorer.landings[-1:]):  # a second press tells hindsight nothing new
                referee.scorer.note(Landing((), (), referee.t))
            raise IllegalMove("The player cannot stand.")
        self.refuses_until = max(pressed_at, referee.t - _HELD_FOR_HAND_S) + DOUBLE_PRESS_S
        return move
