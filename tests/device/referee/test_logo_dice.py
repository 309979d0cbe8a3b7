"""Dice with a picture in place of the 1 are asked about once."""

from dataclasses import replace

import pytest

from benchmarks.scripted.appearance import DEFAULT_APPEARANCE
from benchmarks.scripted.tray import ScriptedTray
from device.status import Press
from tests.device.referee.evening import Evening
from training.dice import Style
from training.randomness import RandomGenerator
from training.styles import with_logo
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


def test_the_logo_may_stand_for_the_six(asked):
    asked.pipeline.answer(asked.question.id, [6 if face == 1 else face for face in asked.question.faces])
    asked.rethrow([3, 2, 1], 1, 2, 2)
    assert asked.sheet == ["Red 66532", "Red 622"]


@pytest.mark.parametrize(
    ("presence", "flat", "symbol", "cleared"),
    [(0.9, 1, 1, True), (0.7, 1, 1, False), (0.9, 0.4, 1, False), (0.9, 1, 0.6, False)],
)
def test_a_known_logo_clears_only_the_doubt_that_it_caused(presence, flat, symbol, cleared):
    seen = Detection(0, 0, 50, presence, 1, flat, (1, 0, 0, 0, 0, 0), doubt=Reason.UNCLEAR, symbol=symbol)
    assert (seen.with_logo_as(1).doubt is None) == cleared
