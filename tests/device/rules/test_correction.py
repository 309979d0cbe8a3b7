import pytest

from device.rules.correction import correct, replay
from device.rules.errors import IllegalMove
from device.rules.moves import Throw
from tests.device.rules.playing import awaited, moves, start, totals


def mend(game, script, index, faces):
    return correct(game, moves(script), index, moves(faces)[0])


def test_a_misread_cargo_die_changes_the_score_and_nothing_else():
    mended = mend(start(), "65431 stand 65422 stand", 0, "65436")
    assert (totals(mended.game), mended.dropped, list(mended.kept)) == ([9, 4], {}, [0, 1, 2, 3])


def test_a_later_players_dice_are_never_given_to_a_turn_that_has_reopened():
    mended = mend(start(), "65431 stand 65422 stand", 0, "15431")
    assert awaited(mended.game) == ("playing", "Ann")
    assert list(mended.dropped.items()) == [
        (1, "Round 1: Ann stood"),
        (2, "Round 1: Bob threw 6 5 4 2 2"),
        (3, "Round 1: Bob stood"),
    ]


def test_a_roll_off_that_is_no_longer_needed_goes_and_the_rest_of_the_game_stays():
    game = start(scoring="rounds")
    mended = mend(game, "65433 stand 65433 stand 11 22 65466 stand 65411 stand", 0, "65434")
    assert (list(mended.dropped), totals(mended.game)) == ([4, 5], [2, 0])
    assert replay(game, mended.kept.values()) == mended.game


def test_moves_after_a_win_that_now_comes_sooner_are_dropped():
    mended = mend(start(target=10), "65431 stand 65422", 0, "65466")
    assert (mended.game.winners, list(mended.dropped)) == (("Ann",), [2])


def test_a_correction_can_take_a_win_away():
    assert awaited(mend(start(target=10), "65466 stand", 0, "65461").game) == ("playing", "Bob")


@pytest.mark.parametrize(("index", "faces"), [(0, (6, 5)), (1, (6, 5)), (2, (6, 5)), (-1, (6, 5))])
def test_only_a_throw_can_be_corrected_and_only_to_one_that_fits(index, faces):
    with pytest.raises(IllegalMove):
        correct(start(), moves("65431 stand"), index, Throw(faces))
