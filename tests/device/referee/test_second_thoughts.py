"""The tray has counted dice, or failed to, and what it sees next casts doubt on that."""

import pytest

from device.referee import hints
from device.status import Press
from tests.device.referee.simulated import Simulated
from tests.device.referee.test_hindsight import landing
from vision.reading import Reason
from vision.watch.detection import Detection
from vision.watch.follower import Candidate, Verdict


def test_a_throw_that_only_hindsight_took_goes_with_the_dice_that_suggested_it():
    game = Simulated()
    scorer = game.pipeline.scorer
    scorer.note(landing("65432", 0.1))
    scorer.take(landing("31"))
    assert game.sheet == ["Red 65432?", "Red 31"]
    scorer.take(landing("33221"), revises=True)
    assert game.sheet == ["Red 33221?"]


def test_hindsight_is_not_moved_by_dice_that_more_may_join():
    game = Simulated()
    game.pipeline.scorer.note(landing("65432", 0.1))
    game.hesitate(0.4, busy=0.6)
    game.throw(3, 1)
    assert (game.sheet, game.hint) == ([], "Waiting for three more dice.")


@pytest.mark.parametrize(
    ("press", "then"), [(Press.UNDO, []), (Press.STAND, ["Red ends unseen", "Blue 32211"])], ids=["no", "yes"]
)
def test_four_dice_that_turn_out_to_be_five_are_a_question(press, then):
    game = Simulated()
    game.throw(6, 3, 3, 2, 1)
    game.rethrow([], 3, 2, 2, 1)
    game.pipeline.scorer.take(landing("32211"), revises=True)
    assert (game.sheet, game.question.text[:19]) == (["Red 63321"], "Did I miss a throw?")
    game.press(press)
    assert game.sheet == ["Red 63321", *then]


@pytest.mark.parametrize("seed", range(4))
def test_a_die_that_is_laid_flat_does_not_make_an_unlikely_throw_certain(seed):
    game = Simulated(seed=seed)
    game.reason, follower = Reason.COCKED, game.hesitate(0.3)
    die = game.throw(6, 3, 2, 2, 1, unclear={3})[1]
    del follower.verdict
    game.hands.pick(die)
    game.hands.put_down([die], *game.world.free_spot(die.x, die.y, 1))
    game.hands.leave()
    game.see_clearly()
    assert game.sheet == ([] if game.question else ["Red 63221?"])
