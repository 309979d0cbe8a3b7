"""Dice with a picture in place of the 1 are asked about once."""

from dataclasses import replace

import pytest

from benchmarks.scripted.appearance import DEFAULT_APPEARANCE
from benchmarks.scripted.tray import ScriptedTray
from device.rules.moves import Throw
from device.status import Press
from tests.device.referee.evening import Evening
from tests.device.referee.followed import MARKED
from tests.device.referee.simulated import Simulated
from tests.vision.reader.candidates import candidate
from training.dice import Style
from training.randomness import RandomGenerator
from training.styles import with_logo
from vision.reader.inspector import LOGO
from vision.reading import Reason
from vision.watch.detection import Detection


@pytest.fixture
def asked():
    ivory = Style(**vars(DEFAULT_APPEARANCE.dice.style))
    dice = replace(DEFAULT_APPEARANCE.dice, style=with_logo(RandomGenerator("test/0"), ivory))
    evening = Evening(ScriptedTray(1, replace(DEFAULT_APPEARANCE, dice=dice), fps=10))
    evening.throw(6, 5, 3, 2, 1)
    return evening


def test_once_confirmed_the_logo_is_a_one(asked):
    assert "picture" in asked.question.text
    assert asked.sheet == []
    asked.press()
    asked.rethrow([3, 2, 1], 1, 1, 2)
    assert (asked.sheet, asked.question) == (["Red 65321", "Red 211"], None)


def test_a_guess_that_nobody_confirmed_teaches_nothing(asked):
    asked.rethrow([3, 2, 1], 1, 2, 2)
    assert asked.sheet == ["Red 65321?"]
    assert "picture" in asked.question.text


def test_undoing_the_throw_forgets_the_answer(asked):
    asked.press()
    asked.press(Press.UNDO)
    asked.rethrow([6, 5, 3, 2, 1], 4, 4, 3, 3, 1)
    assert "picture" in asked.question.text


def test_the_logo_may_stand_for_the_six(asked, request):
    asked.pipeline.answer(asked.question.id, [6 if face == 1 else face for face in asked.question.faces])
    asked.rethrow([3, 2, 1], 1, 2, 2)
    assert asked.unmarked == ["Red 66532", "Red 622"]
    request.applymarker(MARKED)
    assert asked.sheet == asked.unmarked


@pytest.mark.parametrize(
    ("put_right", "logo"),
    [
        (lambda table: table.undo(), None),
        (lambda table: table.correct(1, Throw((5, 4, 3, 2, 1))), None),
        (lambda table: table.correct(1, Throw((6, 5, 4, 3, 3))), 6),
        (lambda table: table.correct(0, Throw((5, 4, 3, 3, 2))), 6),
    ],
    ids=["undone", "that die corrected", "another die corrected", "another throw corrected"],
)
def test_an_answer_is_forgotten_only_when_a_die_with_that_face_is_taken_back(put_right, logo):
    game = Simulated()
    game.throw(5, 4, 3, 2, 2)
    game.reason = Reason.LOGO
    game.rethrow([], 5, 4, 3, 2, 1, unclear={1})
    game.pipeline.answer(game.question.id, [6 if face == 1 else face for face in game.question.faces])
    assert game.table.snapshot.record.logo == 6
    put_right(game.table)
    game.wait()
    assert game.table.snapshot.record.logo == logo


def test_the_reader_does_not_hold_a_logo_against_a_things_being_a_die():
    logo, six = (candidate(face, presence=0.99, counted=0).presence for face in (LOGO, 6))
    assert logo >= six


@pytest.mark.parametrize(("doubt", "left"), [(Reason.LOGO, None), (Reason.UNCLEAR,) * 2, (Reason.COCKED,) * 2])
def test_a_known_logo_clears_only_the_doubt_that_it_caused(doubt, left):
    seen = Detection(0, 0, 50, 0.9, 1, 1, (1, 0, 0, 0, 0, 0), doubt=doubt, symbol=1)
    assert (seen.with_logo_as(6).value, seen.with_logo_as(6).doubt) == (6, left)
