"""People tap throws in, answer and undo, while dice lie in the tray that it has not counted."""

import pytest

from benchmarks.scripted.tray import ScriptedTray
from device.rules.moves import HandTurn, Join, Stand, Throw
from device.status import Press
from tests.device.referee.evening import Evening
from tests.device.referee.simulated import Simulated
from vision.reading import Reason


@pytest.mark.parametrize("faces", ["63221", "65321", "65433", "33221"])
def test_a_throw_tapped_in_under_a_hand_counts_once(faces):
    evening = Evening(ScriptedTray(seed=1, fps=10))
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
    evening = Evening()
    evening.tray.drop(6, 5, 4, 3, 3, lingers=5)
    evening.film(evening.tray.now - 3)
    evening.tap(Throw((6, 5, 4, 3, 3)))
    evening.film(evening.tray.now - 2)
    evening.tap(move)
    evening.wait(3)
    assert (len(evening.sheet), evening.question) == (2, None)


def test_a_throw_of_the_faces_that_were_tapped_in_is_a_new_throw():
    game = Simulated()
    game.type_in("33221")
    game.throw(3, 3, 2, 2, 1)
    assert game.sheet == ["Red 33221", "Red 33221"]


def test_dice_that_were_passed_over_and_tapped_in_afterwards_do_not_swallow_the_same_faces_from_a_cup():
    game = Simulated()
    follower = game.hesitate(0.12)
    game.throw(3, 3, 2, 2, 1)
    game.pick_up()
    del follower.verdict
    game.type_in("33221")
    game.throw(3, 3, 2, 2, 1, style="slam")
    if game.question:
        game.press()
    assert [line[:9] for line in game.sheet] == ["Red 33221", "Red 33221"]


@pytest.mark.parametrize("style", ["slam", "drop", "pour"])
def test_cargo_that_was_tapped_in_does_not_swallow_five_dice_that_have_its_faces(style):
    game = Simulated()
    game.type_in("65421 33 13")
    game.throw(3, 3, 2, 1, 1, style=style)
    if game.question:
        game.press()
    assert game.sheet[-1].startswith("Blue 33211")


def test_an_answer_that_gives_the_faces_of_the_next_dice_counts_them_once():
    game = Simulated()
    game.throw(3, 3, 2, 2, 1, unclear={1})
    game.unclear = set()
    dice = game.let_go(5, 5, 4, 3, 1)
    while any(die.unsettled for die in dice):
        game.wait(0.02)
    game.pipeline.answer(game.question.id, (5, 5, 4, 3, 1))
    game.settle()
    assert (game.sheet, game.question) == (["Red 55431"], None)


def test_an_answer_does_not_swallow_the_same_faces_thrown_again():
    game = Simulated()
    game.throw(6, 5, 4, 1, 1)
    game.rethrow([1, 1], 2, 3, unclear={3})
    game.pick_up(2, 3)
    game.press()
    game.throw(2, 3)
    assert game.sheet == ["Red 65411", "Red 32", "Red 32"]


def test_cargo_thrown_after_a_mistaken_stand_is_asked_about_once_that_is_undone():
    game = Simulated()
    game.throw(6, 5, 4, 1, 1)
    game.press()
    game.rethrow([1, 1], 6, 6)
    game.press(Press.UNDO)
    assert game.question.faces == (6, 6)
    game.press()
    assert game.sheet == ["Red 65411", "Red 66"]


def test_four_dice_are_asked_about_once_the_ship_before_them_is_corrected():
    game = Simulated()
    game.throw(3, 3, 2, 2, 1)
    game.rethrow([], 5, 4, 3, 3)
    game.table.correct(0, Throw((6, 3, 2, 2, 1)))
    game.wait()
    assert sorted(game.question.faces) == [3, 3, 4, 5]


@pytest.mark.parametrize(
    ("tapped", "asks"), [((6, 3, 2, 2, 1), True), ((6, 5, 4, 3, 3), False), ((6, 5, 3, 3, 1), False)]
)
def test_a_throw_tapped_in_is_an_earlier_one_only_if_it_is_unlike_the_dice(tapped, asks):
    game = Simulated()
    game.throw(5, 4, 3, 3)
    game.tap(Throw(tapped))
    game.wait(3)
    assert bool(game.question) == asks


def test_the_next_throw_answers_a_question_though_a_hand_stays_in_view():
    game = Simulated()
    game.throw(6, 3, 2, 2, 1, unclear={1})
    game.pick_up(3, 2, 2, 1)
    game.let_go(5, 3, 3, 1)
    game.world.hand.tremor = 0.3
    game.world.send_hand(*game.hands.off_tray(1.6), 0.3)
    game.wait(4)
    assert game.sheet == ["Red 63221?", "Red 5331"]


def test_a_double_press_answers_a_question_and_does_not_stand():
    game = Simulated()
    game.throw(6, 5, 4, 1, 1, unclear={1})
    for _ in range(2):
        game.pipeline.press(Press.STAND)
        game.wait(0.3)
    assert game.sheet == ["Red 65411"]


def test_a_stand_says_that_it_is_waiting_and_undo_cancels_it():
    game = Simulated()
    game.throw(6, 5, 4, 1, 1)
    game.pick_up(1, 1)
    game.let_go(3, 2)
    game.wait(0.2)
    game.pipeline.press(Press.STAND)
    assert game.pipeline.status.stand_waits
    game.pipeline.press(Press.UNDO)
    assert not game.pipeline.status.stand_waits
    game.settle()
    assert game.sheet == ["Red 65411", "Red 32"]


def test_undone_dice_can_be_read_again_after_the_turn_is_handed_over():
    game = Simulated()
    game.throw(6, 5, 4, 1, 1)
    game.rethrow([1, 1], 3, 3)
    game.table.undo()
    game.tap(HandTurn("Blue"))
    game.pipeline.reread()
    game.wait()
    assert game.sheet[-1] == "Blue 33"


def test_a_die_thrown_again_and_tapped_in_as_it_lands_counts_once():
    game = Simulated(shifting_cargo=True)
    game.throw(6, 5, 4, 2, 1, unclear={1})
    game.pick_up(1)
    (die,) = game.let_go(3)
    while die.unsettled:
        game.wait(0.02)
    game.pipeline.answer(game.question.id, (6, 5, 4, 2, 3))
    game.settle()
    assert (game.sheet, game.question, game.hint) == (["Red 65432"], None, None)


def test_picking_up_a_wrongly_kept_die_makes_no_throw_of_what_came_before():
    game = Simulated()
    game.throw(6, 5, 3, 2, 1)
    game.rethrow([2, 1], 1, 1)
    game.pick_up(3)
    game.wait(3)
    assert (game.sheet, game.question) == (["Red 65321"], None)


def test_a_half_hidden_die_that_is_picked_up_before_the_tray_has_asked_is_still_asked_about():
    evening = Evening()
    evening.unclear, evening.reason = {2}, Reason.HIDDEN
    evening.throw(6, 5, 3, 3, 2)
    assert evening.question is None
    evening.pick_up()
    evening.wait(3)
    assert sorted(evening.question.faces) == [2, 3, 3, 5, 6]


@pytest.mark.parametrize("style", ["drop", "slam"])
def test_a_die_that_was_tapped_in_and_never_seen_does_not_swallow_a_later_throw(style):
    game = Simulated(("Red", "Blue", "Green"), starter="high_die")
    game.type_in("4")
    game.wait(10)
    game.throw(4, style=style)
    game.wait(2)
    assert game.question.text == "Is this Blue's throw?"


@pytest.mark.parametrize(("gap", "then"), [(0.3, []), (0.8, ["Red stands"])], ids=["double press", "meant"])
def test_a_second_press_after_reading_the_dice_again_stands_unless_it_is_very_quick(gap, then):
    game = Simulated()
    game.throw(6, 5, 4, 2, 1)
    game.press(Press.UNDO)
    last_frame = game.seen[-1]
    game.pipeline.press(Press.STAND)
    game.pipeline.observe(last_frame._replace(t=last_frame.t + gap))
    game.pipeline.press(Press.STAND)
    assert game.sheet == ["Red 65421", *then]


def test_stand_still_works_when_the_camera_fails_after_an_undo():
    game = Simulated()
    game.throw(6, 5, 4, 6, 6)
    game.rethrow([6, 6], 1, 2)
    game.press(Press.UNDO)
    game.pipeline.go_blind(game.world.t + 20)
    assert game.hint is None
    game.pipeline.press(Press.STAND)
    assert game.sheet == ["Red 66654", "Red stands"]


def test_undone_dice_are_not_offered_to_the_next_player():
    game = Simulated()
    game.throw(6, 5, 4, 6, 6)
    game.rethrow([6, 6], 1, 2)
    game.press(Press.UNDO)
    game.type_in("stand")
    assert game.hint is None
    game.press()
    assert game.sheet == ["Red 66654", "Red stands"]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("askew", "faces"), [(0.3, "53221"), (0.03, "43221")], ids=["leaning", "flat"])
def test_a_die_that_leaned_too_little_for_a_question_may_be_thrown_again(askew, faces, seed):
    game = Simulated(seed=seed)
    with game.askew(4, askew):
        game.throw(4, 3, 2, 2, 1)
        assert (game.unmarked, game.question) == (["Red 43221"], None)
        game.rethrow([4], 5)
    assert game.unmarked == [f"Red {faces}"]
