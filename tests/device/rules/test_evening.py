"""Ending on time, and coming and going in the middle of a round."""

import pytest

from device.rules.advice import advise
from device.rules.engine import play
from device.rules.errors import IllegalMove
from device.rules.game import Ending
from device.rules.house import HouseRules
from device.rules.moves import CallLastRound, EndEarly, Join, Leave, Rebuy, SitOut, move_from_json
from device.rules.names import spelt_as_known
from device.rules.seating import new_game
from tests.device.rules.playing import awaited, score, start, throw, totals


def test_the_highest_total_wins_when_the_round_limit_has_been_played():
    game = score(start(round_limit=2), 5, 9, 6)
    assert game.ending is None
    game = score(game, 4)
    assert (game.winners, game.ending) == (("Bob",), Ending.ROUND_LIMIT)


def test_level_leaders_at_the_limit_are_settled_by_the_rule_for_ties():
    assert score(start(round_limit=1, ties="split"), 5, 5).winners == ("Ann", "Bob")
    carried = score(start(round_limit=1, ties="carry"), 5, 5, 4, 6)
    rolled = throw(score(start(round_limit=1), 5, 5), "11 66")
    assert {(game.winners, game.ending) for game in (carried, rolled)} == {(("Bob",), Ending.ROUND_LIMIT)}


def test_calling_the_last_round_ends_the_game_with_that_round():
    game = play(score(start(), 5, 9, 6), CallLastRound())
    with pytest.raises(IllegalMove, match="already the last round"):
        play(game, CallLastRound())
    assert score(game, 0).winners == ("Ann",)


def test_a_late_joiner_plays_and_pays_from_the_next_round():
    game = play(score(start(scoring="chips"), 5), Join("Zed"))
    assert (game.owed, totals(game)) == (("Bob",), [4, 4, 5])
    game = score(game, 4)
    assert (game.owed, totals(game), game.pot) == (("Ann", "Bob", "Zed"), [5, 3, 4], 3)


def test_a_leaver_loses_their_place_and_their_ante():
    game = score(play(score(start(3, scoring="chips"), 12), Leave("Ann")), 4, 3)
    assert (game.rounds[0].awards, totals(game)) == ((("Bob", 3),), [4, 6, 3])


def test_a_roll_off_goes_on_without_a_leaver_and_keeps_the_throws_made():
    game = throw(score(start(3, scoring="rounds"), 7, 7, 7), "11 22")
    assert play(game, Leave("Cy")).rounds[0].winners == ("Bob",)


def test_sitting_out_skips_the_turn_owed_and_later_antes():
    game = play(score(start(3, scoring="chips"), 5), SitOut("Bob"))
    assert awaited(game) == ("playing", "Cy")
    game = play(score(game, 4), SitOut("Bob", away=False))
    assert (game.owed, game.pot, totals(game)[1]) == (("Ann", "Cy"), 2, 4)
    assert score(game, 5, 4).owed == ("Ann", "Bob", "Cy")


def test_somebody_must_be_left_to_play():
    with pytest.raises(IllegalMove, match="Somebody must be left"):
        play(play(start(), SitOut("Ann")), SitOut("Bob"))


def test_buying_back_in_brings_the_starting_chips_to_the_next_round():
    game = play(score(start(3, scoring="chips", chips=1, ties="split"), 9, 9, 4), Rebuy("Cy"))
    assert (game.owed, totals(game)[2], game.rounds[-1].rebuys) == (("Ann", "Bob"), 1, ("Cy",))
    assert "Cy" in score(game, 9, 4).owed


def test_nobody_wins_a_game_ended_in_round_1_but_a_stored_one_replays_as_it_did():
    game = score(start(), 5)
    assert play(game, EndEarly(needs_a_round=True)).winners == ()
    assert play(game, move_from_json({"move": "end"})).winners == ("Ann", "Bob")


def test_the_coach_counts_the_anchor():
    assert advise(throw(start(dropping_anchor=True), "65466")).text == "Stand on 14."


@pytest.mark.parametrize("typed", ["O\u2019Neil", "O'Ne\u200bil", "O'N\u200deil\ufeff"])
def test_a_name_that_looks_the_same_is_the_known_player_but_a_stored_game_keeps_both(typed):
    assert spelt_as_known(typed, ["Red", "O'Neil"]) == "O'Neil"
    assert len(new_game([typed, "O'Neil"], HouseRules()).players) == 2
