"""A hint takes over the page, blinks a light and is read aloud, so ordinary play must not cause one."""

import pytest

from benchmarks.scripted.tray import ScriptedTray
from device.referee import hints
from tests.device.referee.evening import Evening
from tests.device.referee.simulated import Simulated
from vision.watch.follower import Verdict


def hints_shown(evening):
    """While the camera catches up with all that the players have done."""
    evening.tray.wait(1)
    shown = set()
    for frame in evening.tray.frames():
        evening.pipeline.see(frame)
        shown.add(evening.hint)
    return shown - {None}


@pytest.mark.parametrize("seed", range(3))
def test_dice_that_lie_on_a_palm_before_they_are_thrown_get_no_hint(seed):
    evening = Evening(ScriptedTray(seed, fps=10))
    evening.throw(6, 3, 3, 2, 1)
    evening.pick_up(3, 3, 2, 1)
    evening.tray.throw_from_palm(5, 4, 2, 2, shows=2)
    assert (hints_shown(evening), evening.unmarked) == (set(), ["Red 63321", "Red 5422"])


@pytest.mark.parametrize("seed", [2, 4])
def test_a_die_that_spins_on_for_two_seconds_gets_no_hint(seed):
    evening = Evening(ScriptedTray(seed, fps=15))
    evening.tray.throw(6, 3, 3, 2, 1, spins=2)
    assert (hints_shown(evening), evening.unmarked) == (set(), ["Red 63321"])


def test_dice_that_only_seem_to_lie_on_a_hand_get_their_hint_in_the_end():
    game = Simulated()
    game.pipeline.referee.follower.verdict = lambda _: Verdict(on_hand=0.9)
    game.throw(6, 3, 3, 2, 1)
    assert game.hint is None
    game.wait(3)
    assert game.hint == hints.NOT_THROWN


def test_the_wait_for_hidden_dice_begins_when_they_come():
    game = Simulated()
    game.wait(8)
    follower = game.pipeline.referee.follower
    follower.verdict = lambda _: Verdict(busy=0.9)
    follower.look_again()
    game.wait(0.9)
    assert game.hint is None
    game.wait(3)
    assert game.hint == hints.PARTLY_HIDDEN
