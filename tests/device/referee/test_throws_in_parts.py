"""Throws that take a while to become whole, and dice that roll though they are no throw."""

import pytest

from device.rules.house import HouseRules
from device.status import Press
from tests.device.referee.evening import Evening
from tests.device.referee.followed import MARKED


@pytest.fixture
def three_to_throw():
    evening = Evening()
    evening.throw(6, 5, 3, 2, 1)
    return evening


@pytest.mark.parametrize("where", ["out", "corner"])
def test_a_ship_may_be_set_aside_while_a_die_is_fetched_from_the_floor(where, request):
    evening = Evening()
    evening.throw(6, 3, 3, 2, lost=1)
    evening.tray.set_aside(6, where=where)
    evening.wait(3)
    evening.throw(1)
    evening.wait()
    assert evening.unmarked == ["Red 63321"]
    if where == "out":
        request.applymarker(MARKED)
    assert evening.sheet == evening.unmarked


def test_a_ship_may_be_set_aside_while_a_die_spins():
    evening = Evening()
    evening.tray.throw(6, 3, 3, 2, 1, spins=5)
    evening.tray.now = evening.tray.rested_at - 4
    evening.tray.set_aside(6, where="out")
    evening.wait(5)
    assert evening.sheet == ["Red 63321"]


def test_a_die_from_the_floor_may_be_put_in_as_it_fell():
    evening = Evening()
    evening.throw(6, 3, 3, 2, lost=1)
    evening.tray.put_back(1)
    evening.wait(2)
    assert evening.sheet == ["Red 63321"]


def test_dice_may_be_picked_up_and_thrown_one_at_a_time(three_to_throw):
    for old, new in ((3, 4), (2, 6), (1, 6)):
        assert three_to_throw.sheet == ["Red 65321"]
        three_to_throw.rethrow([old], new)
    assert three_to_throw.sheet == ["Red 65321", "Red 664"]


def test_a_die_that_is_rolled_idly_does_not_change_the_last_throw(three_to_throw):
    three_to_throw.rethrow([1], 4)
    three_to_throw.wait(2)
    assert (three_to_throw.sheet, three_to_throw.hint) == (["Red 65321"], "Waiting for two more dice.")
    three_to_throw.rethrow([4, 3, 2], 2, 1, 1)
    assert three_to_throw.sheet == ["Red 65321", "Red 211"]


def test_a_throw_with_a_kept_die_in_it_does_not_count(three_to_throw):
    three_to_throw.rethrow([5, 3, 2, 1], 3, 3, 1, 1)
    three_to_throw.wait(1)
    assert three_to_throw.hint == "That was too many dice. Keep your 6 and 5 and throw three."
    three_to_throw.pick_up(3, 3, 1, 1)
    three_to_throw.tray.put_back(5)
    three_to_throw.throw(2, 2, 1)
    assert three_to_throw.sheet == ["Red 65321", "Red 221"]


def test_one_cargo_die_that_is_rolled_twice_is_not_two_dice():
    evening = Evening()
    evening.throw(6, 5, 4, 6, 1)
    evening.rethrow([1], 2)
    evening.rethrow([2], 3)
    evening.wait(2)
    assert (evening.sheet, evening.question) == (["Red 66541"], None)


def test_two_other_dice_are_no_cargo_while_the_cargo_lies_untouched():
    evening = Evening()
    evening.throw(6, 5, 4, 2, 1)
    evening.throw(3, 3)
    evening.wait(2)
    assert evening.sheet == ["Red 65421"]


def test_cargo_that_is_laid_back_after_undo_is_no_throw():
    evening = Evening()
    evening.throw(6, 5, 4, 3, 3)
    evening.rethrow([3, 3], 2, 1)
    evening.press(Press.UNDO)
    evening.pick_up(2, 1)
    evening.tray.put_back(3, 3)
    evening.wait(2)
    assert evening.sheet == ["Red 65433"]


def test_the_dice_for_who_starts_may_be_left_lying():
    evening = Evening(start=False)
    evening.table.new_game(["Red", "Blue", "Green", "Gold"], HouseRules.parse({"starter": "high_die"}))
    for face in (2, 5, 1, 6):
        evening.throw(face)
    assert evening.unmarked == ["Red 2", "Blue 5", "Green 1", "Gold 6"]


def test_a_cargo_die_that_is_kept_may_be_set_aside():
    evening = Evening(shifting_cargo=True)
    evening.throw(6, 5, 4, 3, 1)
    evening.pick_up(1)
    evening.tray.set_aside(3)
    evening.throw(2)
    evening.wait(1)
    assert (evening.game.turn.rolls_used, sorted(evening.game.turn.cargo)) == (2, [2, 3])
