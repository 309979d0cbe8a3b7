"""Hands that stay over the dice, and dice that all shift at once."""

from dataclasses import replace

import pytest

from benchmarks.soak.rooms import choose_room
from device.cameras.virtual import VirtualTray
from device.referee import words
from device.referee.press import Press
from tests.device.referee.evening import Evening
from tests.device.referee.made_up import MadeUp
from vision.watch import Activity, Arrival


@pytest.mark.parametrize("room", [3004, 3012, 3013, 3020])
def test_a_fingertip_that_lingers_over_a_pip_is_waited_for(room):
    evening = Evening(VirtualTray(room, choose_room(room)[0], fps=10))
    evening.tray.drop(6, 5, 3, 3, 2, lingers=1.5, fingertip=True)
    evening.wait()
    assert (evening.sheet, evening.pipeline.referee.questions) == (["Red 65332"], 0)


def test_part_of_a_throw_beside_a_hand_is_not_dropped_in_silence():
    game = MadeUp()
    game.rest(6, 3, 3, 2, covered=True)
    assert game.hint == words.PARTLY_HIDDEN
    game.rest(game.die(1, arrival=Arrival.UNCOVERED), after=0.3)
    assert (game.sheet, game.hint) == (["Red 63321"], None)


def test_part_of_a_throw_that_seemed_to_leave_still_counts_when_it_is_seen_again():
    game = MadeUp()
    dice = game.rest(6, 3, 3, 2)
    game.rest(gone=dice[:2], covered=True)
    game.rest(*(replace(die, arrival=Arrival.STAYED) for die in dice[:2]), after=0.5)
    game.rest(1)
    assert game.sheet == ["Red 63321"]


def test_dice_on_a_palm_are_not_taken_for_the_source_of_thrown_ones():
    game = MadeUp()
    shown = game.rest(*(game.die(face, arrival=Arrival.UNCOVERED, hand=1.0) for face in (6, 3, 3, 2, 1)), covered=True)
    game.rest(game.die(6, at=(shown[0].die.x + 5, 100), ago=0.1), 4, 4, 2, 2, gone=shown, after=1.4)
    assert game.sheet == ["Red 64422"]


def test_a_shove_that_shifts_every_die_is_no_throw():
    evening = Evening()
    evening.throw(6, 5, 4, 2, 1)
    evening.tray.shove(-13, 19)
    evening.wait(1.5)
    assert (evening.sheet, evening.question, evening.hint) == (["Red 65421"], None, None)


def test_a_dark_room_lit_by_the_panel_alone_is_not_kept_as_the_floor():
    evening = Evening(VirtualTray(5049, choose_room(5049)[0], fps=10))
    evening.tray.blink_leds(2.5)
    evening.tray.black_out(5)
    evening.wait(6.5)
    evening.throw(6, 5, 3, 3, 2)
    assert evening.sheet == ["Red 65332"]


def huddle(game, faces, raised):
    return [game.die(face, at=(100 + 40 * n, 100 + 45 * (n % 2)), raised=raised) for n, face in enumerate(faces)]


def test_dice_that_look_raised_and_are_carried_off_lay_on_a_hand_that_could_not_be_made_out():
    game = MadeUp()
    shown = game.rest(*huddle(game, (6, 3, 3, 2, 1), raised=0.25))
    game.rest(gone=shown, after=0.8)
    game.rest(4, 4, 2, 2, 1)
    assert game.sheet == ["Red 44221"]


def test_a_huddle_that_stays_is_a_throw():
    game = MadeUp()
    game.rest(*huddle(game, (6, 3, 3, 2, 1), raised=0.25))
    game.wait(1.5)
    assert game.sheet == ["Red 63321"]


def test_kept_dice_handed_back_are_no_part_of_the_next_throw():
    game = MadeUp()
    dice = game.rest(6, 5, 4, 2, 1)
    game.rest(gone=dice[:3])
    game.pipeline.press(Press.STAND)
    game.rest(2, 2, 3)
    game.clear()
    game.rest(6, 3, 3, 2, 1)
    assert (game.sheet, game.question) == (["Red 65421", "Red stands", "Blue 63321"], None)


def test_dice_that_stop_as_one_beside_a_hand_and_then_roll_on_were_still_in_it():
    game = MadeUp()
    shaken = game.rest(6, 6, 2, 2, 1, covered=True)
    game.wait(0.5, Activity.ROLLING)
    assert game.sheet == []
    game.rest(5, 4, 4, 3, 3, gone=shaken, after=0.6)
    assert game.sheet == ["Red 54433"]


def test_dice_on_a_palm_give_way_to_the_throw_while_the_hand_stays_in_view():
    game = MadeUp()
    held = game.rest(*huddle(game, (1, 2, 3, 4, 5), raised=0.3))
    game.wait(1.5)
    assert game.sheet == ["Red 54321"]
    game.rest(3, 3, 2, 2, 1, gone=held, covered=True)
    game.wait(3, Activity.HAND)
    assert game.sheet == ["Red 33221"]
