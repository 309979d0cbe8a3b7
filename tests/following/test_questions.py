"""When the tray is unsure it asks, and each question has a way out by throwing, by button and by tablet."""

import cv2
import numpy as np
import pytest

from device.panel import Press
from device.rules import BadInput, IllegalMove
from tests.following.evening import Evening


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
    picture = cv2.imdecode(np.frombuffer(asked.pipeline.question_picture, np.uint8), cv2.IMREAD_COLOR)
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


@pytest.mark.parametrize("lands", ["cocked", "stacked"])
def test_a_die_that_does_not_lie_flat_is_asked_about_until_it_does(lands):
    evening = Evening()
    evening.throw(6, 5, 3, 2, 4, lands=lands)
    assert (evening.sheet, len(evening.question.faces)) == ([], 5)
    evening.tray.flatten()
    evening.wait()
    assert (evening.sheet, evening.question) == (["Red 65432"], None)
