"""When the tray is unsure it asks, and each question has a way out by throwing, by button and by tablet."""

import cv2
import numpy as np
import pytest

from benchmarks import not_flat
from device.rules.errors import BadInput, IllegalMove
from device.rules.moves import Throw
from device.status import Press
from device.storage.failures import StorageError
from tests.device.referee.evening import Evening
from tests.device.referee.followed import MARKED


@pytest.fixture
def asked():
    """Red has thrown 6 5 3 2 1, and the tray is unsure of the 3."""
    evening = Evening()
    evening.unclear = {3}
    evening.throw(6, 5, 3, 2, 1)
    evening.unclear = set()
    return evening


def test_the_question_has_the_best_guess_and_a_picture_with_a_ring(asked):
    question = asked.question
    assert (question.text, question.player) == ("I can't see the ringed die well. Is it a 3?", "Red")
    assert [question.faces[index] for index in question.doubtful] == [3]
    assert asked.sheet == []
    picture = cv2.imdecode(np.frombuffer(asked.pipeline.scorer.picture, np.uint8), cv2.IMREAD_COLOR)
    assert cv2.countNonZero(cv2.inRange(picture, (0, 170, 220), (70, 240, 255))) > 200


def test_stand_confirms_the_guess_and_does_no_more():
    evening = Evening()
    evening.unclear = {3}
    evening.throw(6, 5, 4, 3, 1)
    evening.press()
    assert (evening.sheet, evening.question) == (["Red 65431"], None)


def test_undo_says_that_it_was_no_throw(asked):
    asked.press(Press.UNDO)
    assert (asked.sheet, asked.question) == ([], None)


def test_the_tablet_edits_the_guess(asked):
    asked.pipeline.answer(asked.question.id, [6, 5, 4, 2, 1])
    assert asked.sheet == ["Red 65421"]


def test_a_wrong_or_late_answer_is_refused(asked):
    question = asked.question
    with pytest.raises(BadInput, match="must have 5 dice"):
        asked.pipeline.answer(question.id, [6, 5])
    asked.press()
    with pytest.raises(IllegalMove, match="settled already"):
        asked.pipeline.answer(question.id, question.faces)
    assert asked.sheet == ["Red 65321"]


def test_throwing_the_doubtful_die_again_answers(asked):
    asked.rethrow([3], 4)
    assert asked.sheet == ["Red 65421"]


def test_the_next_throw_accepts_the_guess_and_marks_it(asked):
    asked.rethrow([3, 2, 1], 4, 2, 2)
    assert asked.sheet == ["Red 65321?", "Red 422"]


def test_a_throw_typed_in_takes_the_place_of_the_question(asked):
    asked.type_in("66666")
    assert (asked.sheet, asked.question) == (["Red 66666"], None)


@pytest.mark.parametrize("seed", [7000, 7003, 7010, 7013, 7018, 7045, 7097])
def test_a_stack_whose_top_die_looks_all_but_flat_is_asked_about(seed):
    assert not_flat.response(seed, "stacked") == "asked"


@pytest.mark.parametrize("lands", ["cocked", "stacked"])
def test_a_die_that_does_not_lie_flat_is_asked_about_until_it_does(lands, request):
    evening = Evening()
    evening.throw(6, 5, 3, 2, 4, lands=lands)
    assert (evening.sheet, len(evening.question.faces)) == ([], 5)
    evening.tray.flatten()
    evening.wait()
    assert (evening.unmarked, evening.question) == (["Red 65432"], None)
    if lands == "stacked":
        request.applymarker(MARKED)
    assert evening.sheet == evening.unmarked


def test_a_guess_taken_later_keeps_the_picture_of_its_own_dice(asked):
    picture, step = asked.pipeline.scorer.picture, asked.table.snapshot.version + 1
    asked.rethrow([3, 2, 1], 4, 2, 2)
    assert asked.table.picture(step) == picture != asked.table.picture(step + 1)


def test_a_question_outlasts_the_mending_of_an_earlier_turn():
    evening = Evening()
    evening.type_in("65421 stand 65433 stand")
    evening.unclear = {3}
    evening.throw(6, 5, 3, 2, 1)
    evening.table.correct(0, Throw((6, 5, 4, 6, 6)))
    evening.press()
    assert (evening.sheet[0], evening.sheet[-1]) == ("Red 66654", "Red 65321")


def test_an_answer_that_cannot_be_saved_is_refused_and_the_dice_can_be_read_again(asked, monkeypatch):
    def refuse(*_, **__):
        raise StorageError("The disk is full.")

    with monkeypatch.context() as patch:
        patch.setattr(asked.table, "play", refuse)
        with pytest.raises(StorageError, match="disk is full"):
            asked.pipeline.answer(asked.question.id, asked.question.faces)
    asked.press()
    assert asked.sheet == ["Red 65321"]


def test_unstacking_dice_after_the_answer_is_no_throw():
    evening = Evening()
    *_, top = evening.throw(6, 5, 4, 3, 1, lands="stacked")
    question, beneath = evening.question, top.on_top_of.face
    evening.pipeline.answer(question.id, [*question.faces[:-1], beneath])
    evening.tray.flatten()
    evening.wait()
    assert (evening.sheet, evening.question, evening.hint) == (["Red 65431"], None, None)


def test_a_question_outlasts_a_pause(asked):
    question = asked.question
    asked.press(Press.UNDO_HELD)
    assert asked.question is None
    asked.press(Press.UNDO_HELD)
    assert asked.question == question
    asked.press()
    assert asked.sheet == ["Red 65321"]


def test_undo_on_the_page_answers_no_throw_and_leaves_the_throw_before(asked):
    asked.press()
    asked.unclear = {2}
    asked.rethrow([3, 2, 1], 4, 3, 2)
    assert asked.question
    asked.table.undo()
    asked.wait()
    assert (asked.sheet, asked.question) == (["Red 65321"], None)
