"""Hands that stay over the dice, and dice that all shift at once."""

import math

import pytest

from benchmarks.scripted.tray import ScriptedTray
from benchmarks.soak.rooms import choose_room
from device.referee import hints
from tests.device.referee.evening import Evening
from tests.device.referee.simulated import Simulated
from training.following.world import Die


@pytest.mark.parametrize("room", [3004, 3012, 3013, 3020])
def test_a_fingertip_that_lingers_over_a_pip_is_waited_for(room):
    evening = Evening(ScriptedTray(room, choose_room(room)[0], fps=10))
    evening.tray.drop(6, 5, 3, 3, 2, lingers=1.5, fingertip=True)
    evening.wait()
    assert (evening.sheet, evening.pipeline.scorer.picture) == (["Red 65332"], None)


def test_part_of_a_throw_beside_a_hand_is_not_dropped_in_silence():
    game = Simulated()
    game.let_go(6, 3, 3, 2)
    game.world.settle()
    game.hands.go(*max([(1, 14), (19, 14)], key=lambda at: min(math.dist(at, (die.x, die.y)) for die in game.dice)))
    game.dice.append(Die(1, x=game.world.hand.x, y=game.world.hand.y))
    game.wait(3)
    assert (game.sheet, game.hint in (hints.PARTLY_HIDDEN, "Waiting for one more die.")) == ([], True)
    game.hands.leave()
    game.wait()
    assert [line.rstrip("?") for line in game.sheet] == ["Red 63321"]


def test_part_of_a_throw_that_seemed_to_leave_still_counts_when_it_is_seen_again():
    game = Simulated()
    game.hands.touch(game.throw(6, 3, 3, 2)[0], 0)
    game.wait()
    game.hands.leave()
    game.throw(1)
    assert game.sheet == ["Red 63321"]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("way", ["throw_from_palm", "shake_and_throw"])
def test_dice_that_show_in_the_hand_are_not_the_throw(way, seed):
    evening = Evening(ScriptedTray(seed, fps=10))
    getattr(evening.tray, way)(6, 4, 4, 2, 2)
    evening.wait()
    assert (evening.sheet, evening.question) == (["Red 64422"], None)


def test_a_shove_that_shifts_every_die_is_no_throw():
    evening = Evening()
    evening.throw(6, 5, 4, 2, 1)
    evening.tray.shove(-13, 19)
    evening.wait(1.5)
    assert (evening.sheet, evening.question, evening.hint) == (["Red 65421"], None, None)


def test_a_dark_room_lit_by_the_panel_alone_is_not_kept_as_the_floor():
    evening = Evening(ScriptedTray(5049, choose_room(5049)[0], fps=10))
    evening.tray.blink_leds(2.5)
    evening.tray.black_out(5)
    evening.wait(6.5)
    evening.throw(6, 5, 3, 3, 2)
    assert evening.sheet == ["Red 65332"]


def test_kept_dice_handed_back_are_no_part_of_the_next_throw():
    evening = Evening()
    evening.throw(6, 5, 4, 2, 1)
    evening.tray.set_aside(6, 5, 4, where="out")
    evening.press()
    evening.tray.hand_back(6, 5, 4)
    evening.wait()
    evening.rethrow([], 6, 3, 3, 2, 1)
    assert (evening.sheet, evening.question) == (["Red 65421", "Red stands", "Blue 63321"], None)


@pytest.mark.parametrize("seed", range(4))
def test_dice_that_are_swept_together_or_lined_up_are_no_throw(seed):
    game = Simulated(seed=seed)
    dice = game.throw(5, 3, 3, 2, 1)
    game.hands.sweep(dice)
    game.hands.leave()
    game.wait(2)
    for number, die in enumerate(dice):
        game.hands.shift(die, *game.world.free_spot(5 + 1.5 * number, 3, 0.03, but=die))
    game.hands.leave()
    game.wait(2)
    assert (game.sheet, game.question) == (["Red 53321"], None)


@pytest.mark.parametrize("style", ["trickle", "tower", "pour"])
def test_dice_that_come_one_after_another_are_one_throw(style):
    game = Simulated()
    game.throw(6, 5, 4, 2, 1)
    game.rethrow([], 6, 3, 3, 2, 1, style=style)
    game.wait(2)
    assert [line.rstrip("?") for line in game.sheet] == ["Red 65421", "Red stands", "Blue 63321"]
