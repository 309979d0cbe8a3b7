"""A question, and the answer about a logo, are stored with the game."""

import pytest

from device.rules.house import HouseRules
from device.table.table import Table
from tests.device.referee.simulated import Simulated


class Stored(Simulated):
    def __init__(self, folder):
        super().__init__(())
        self.folder = folder
        self.reopen()
        self.table.new_game(["Red", "Blue"], HouseRules.parse({}))

    def reopen(self):
        self.table.close()
        self.table = Table.open(self.folder)
        self.restart()
        self.wait()


@pytest.fixture
def asked(tmp_path):
    game = Stored(tmp_path)
    game.throw(6, 5, 3, 2, 1, unclear={3})
    yield game
    game.table.close()


def test_a_question_outlasts_a_restart(asked):
    before = asked.question
    asked.reopen()
    assert asked.question == before
    asked.press()
    assert asked.sheet == ["Red 65321"]


def test_after_a_restart_the_next_throw_takes_the_guess(asked):
    asked.reopen()
    asked.rethrow([3, 2, 1], 4, 2, 2)
    assert asked.sheet == ["Red 65321?", "Red 422"]


def test_an_answered_question_does_not_come_back(asked):
    asked.pipeline.answer(asked.question.id, None)
    asked.reopen()
    assert (asked.sheet, asked.question) == ([], None)


def test_the_logo_outlasts_a_restart_and_a_new_game(asked):
    asked.pipeline.scorer.set_logo(6)
    asked.table.new_game(["Green"], HouseRules.parse({}))
    asked.reopen()
    assert asked.table.snapshot.record.logo == 6
