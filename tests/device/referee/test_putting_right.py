"""People tap throws in, answer and undo, while dice lie in the tray that it has not counted."""

from dataclasses import replace

import pytest

from device.cameras.virtual import VirtualTray
from device.referee.press import Press
from device.rules import HandTurn, Join, Stand, Throw
from tests.device.referee.evening import Evening
from tests.device.referee.made_up import MadeUp
from vision.reading import Reason
from vision.watch import Activity, Arrival


@pytest.mark.parametrize("faces", ["63221", "65321", "65433", "33221"])
def test_a_throw_tapped_in_under_a_hand_counts_once(faces):
    evening = Evening(VirtualTray(seed=1, fps=10))
    evening.tray.drop(*map(int, faces), lingers=5)
    evening.film(evening.tray.now - 2)
    assert evening.sheet == []
    evening.table.play([Throw(tuple(map(int, faces)))])
    evening.wait(3)
    assert (evening.sheet, evening.question, evening.hint) == ([f"Red {faces}"], None, None)


def test_a_throw_and_a_stand_tapped_in_the_dark_count_once():
    evening = Evening()
    evening.tray.black_out(9)
    dice = evening.throw(6, 5, 4, 3, 3)
    evening.wait(2)
    evening.type_in("65433 stand")
    evening.wait(8)
    evening.rethrow(dice, 3, 3, 2, 2, 1)
    assert evening.sheet == ["Red 65433", "Red stands", "Blue 33221"]


@pytest.mark.parametrize("move", [Stand(), Join("Green")])
def test_a_later_move_does_not_make_it_forget_what_was_tapped_in(move):
    game = MadeUp()
    game.rest(covered=True)
    game.tap(Throw((6, 5, 4, 3, 3)))
    game.wait(1, Activity.HAND)
    game.tap(move)
    game.rest(*(game.die(face, arrival=Arrival.UNCOVERED, hidden=3) for face in (6, 5, 4, 3, 3)), after=0.5)
    game.wait(3)
    assert (len(game.sheet), game.question) == (2, None)


def test_a_throw_of_the_faces_that_were_tapped_in_is_a_new_throw():
    game = MadeUp()
    game.rest()
    game.tap(Throw((3, 3, 2, 2, 1)))
    game.rest(3, 3, 2, 2, 1)
    assert game.sheet == ["Red 33221", "Red 33221"]


def test_an_answer_does_not_swallow_the_same_faces_from_a_cup():
    game = MadeUp()
    game.rest(gone=game.rest(6, 5, 4, 1, 1))
    game.rest(gone=game.rest(2, game.die(3, doubt=Reason.UNCLEAR)))
    game.rest(covered=True)
    game.pipeline.press(Press.STAND)
    game.rest(*(game.die(face, arrival=Arrival.UNCOVERED, hidden=1.5) for face in (2, 3)), after=1)
    assert game.sheet == ["Red 65411", "Red 32", "Red 32"]


def test_cargo_thrown_after_a_mistaken_stand_is_asked_about_once_that_is_undone():
    game = MadeUp()
    dice = game.rest(6, 5, 4, 1, 1)
    game.pipeline.press(Press.STAND)
    game.rest(gone=dice[3:])
    game.rest(6, 6)
    game.pipeline.press(Press.UNDO)
    assert game.question.faces == (6, 6)
    game.pipeline.press(Press.STAND)
    assert game.sheet == ["Red 65411", "Red 66"]


def test_four_dice_are_asked_about_once_the_ship_before_them_is_corrected():
    game = MadeUp()
    game.rest(gone=game.rest(3, 3, 2, 2, 1))
    game.rest(5, 4, 3, 3)
    game.table.correct(0, Throw((6, 3, 2, 2, 1)))
    assert game.question.faces == (5, 4, 3, 3)


@pytest.mark.parametrize(
    ("tapped", "asks"), [((6, 3, 2, 2, 1), True), ((6, 5, 4, 3, 3), False), ((6, 5, 3, 3, 1), False)]
)
def test_a_throw_tapped_in_is_an_earlier_one_only_if_it_is_unlike_the_dice(tapped, asks):
    game = MadeUp()
    game.rest(5, 4, 3, 3)
    game.tap(Throw(tapped))
    assert bool(game.question) == asks


def test_the_next_throw_answers_a_question_though_a_hand_stays_in_view():
    game = MadeUp()
    dice = game.rest(6, 3, 2, 2, game.die(1, doubt=Reason.UNCLEAR))
    game.rest(gone=dice[1:], covered=True)
    game.rest(5, 3, 3, 1, covered=True)
    game.wait(4, Activity.HAND)
    assert game.sheet == ["Red 63221?", "Red 5331"]


def test_a_double_press_answers_a_question_and_does_not_stand():
    game = MadeUp()
    game.rest(6, 5, 4, 1, game.die(1, doubt=Reason.UNCLEAR))
    for _ in range(2):
        game.pipeline.press(Press.STAND)
        game.wait(0.3)
    assert game.sheet == ["Red 65411"]


def test_undo_cancels_a_stand_that_is_waiting_and_leaves_the_throw():
    game = MadeUp()
    game.rest(6, 5, 4, 1, 1)
    game.wait(1, Activity.HAND)
    game.pipeline.press(Press.STAND)
    game.pipeline.press(Press.UNDO)
    game.wait(2)
    assert game.sheet == ["Red 65411"]


def test_undone_dice_can_be_read_again_after_the_turn_is_handed_over():
    game = MadeUp()
    game.rest(gone=game.rest(6, 5, 4, 1, 1)[1:])
    game.rest(3, 3)
    game.table.undo()
    game.tap(HandTurn("Blue"))
    game.pipeline.reread()
    game.rest()
    assert game.sheet[-1] == "Blue 33"


def test_a_die_thrown_again_and_tapped_in_as_it_lands_counts_once():
    game = MadeUp(shifting_cargo=True)
    *_, cocked = game.rest(6, 5, 4, 2, game.die(1, doubt=Reason.COCKED))
    game.rest(gone=[cocked])
    game.wait(1, Activity.ROLLING)
    game.pipeline.answer(game.question.id, (6, 5, 4, 2, 3))
    game.rest(3, after=0.3)
    assert (game.sheet, game.question, game.hint) == (["Red 65432"], None, None)


def test_a_stack_laid_flat_is_no_new_throw_though_its_top_die_was_read_surely():
    game = MadeUp()
    top = game.die(2)
    *_, top = game.rest(6, 5, 4, replace(top, die=replace(top.die, flat=0.6)))
    assert game.question
    game.rest(*(game.die(face, arrival=Arrival.UNCOVERED, hidden=0.5) for face in (2, 3)), gone=[top])
    assert (game.sheet, game.question) == (["Red 65432?"], None)


def test_picking_up_a_wrongly_kept_die_makes_no_throw_of_what_came_before():
    game = MadeUp()
    _, _, kept, *others = game.rest(6, 5, 3, 2, 1)
    game.rest(game.die(2, arrival=Arrival.UNCOVERED, doubt=Reason.UNCLEAR, hidden=0.6), gone=others)
    game.rest(1, 1)
    game.rest(gone=[kept], after=3)
    assert (game.sheet, game.question) == (["Red 65321"], None)
