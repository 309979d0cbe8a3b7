"""Who starts, who comes and goes, and whose turn it really was."""

import pytest

from device.rules.correction import replay
from device.rules.engine import play
from device.rules.errors import IllegalMove
from device.rules.game import Ending, Phase, RoundState, Seat
from device.rules.legal_moves import legal
from device.rules.moves import ChooseStarter, EndEarly, HandTurn, Join, Leave
from tests.device.rules.playing import awaited, score, start, throw, totals


def test_those_tied_for_high_die_throw_again_and_play_goes_round_from_the_winner():
    game = start(3, starter="high_die", scoring="chips")
    assert (awaited(game), game.turn.to_throw, game.pot) == (("first_player", "Ann"), 1, 0)
    game = throw(game, "2 5 5")
    assert awaited(game) == ("first_player", "Bob")
    game = throw(game, "3 1")
    assert (game.owed, game.round, game.pot) == (("Bob", "Cy", "Ann"), 1, 3)


def test_a_player_alone_is_never_asked_who_starts():
    game = score(start(1, starter="high_die", next_starter="admirals_choice", target=20), 9, 0)
    assert (awaited(game), game.round) == (("playing", "Ann"), 3)
    assert score(game, 11).winners == ("Ann",)


@pytest.mark.parametrize(
    ("next_starter", "scores", "starter"),
    [
        ("same", (2, 3, 9), "Ann"),
        ("rotate", (2, 3, 9), "Bob"),
        ("rotate", (0,) * 9, "Ann"),
        ("winner", (2, 3, 9), "Cy"),
        ("winner", (2, 3, 9, 0, 0, 0), "Cy"),
        ("winner", (2, 9, 9), "Ann"),
        ("admirals_choice", (2, 9, 9), "Ann"),
        ("admirals_choice", (0, 0, 0), "Ann"),
    ],
)
def test_who_opens_the_next_round(next_starter, scores, starter):
    assert awaited(score(start(3, next_starter=next_starter, ties="split"), *scores)) == ("playing", starter)


def test_the_admiral_names_the_starter_before_anything_else_happens():
    game = score(start(3, scoring="chips", next_starter="admirals_choice"), 2, 9, 3)
    assert (awaited(game), totals(game), game.pot) == (("choosing", "Bob"), [4, 7, 4], 0)
    with pytest.raises(IllegalMove, match="choose who starts"):
        throw(game, "65411")
    with pytest.raises(IllegalMove, match="Nobody called Zed"):
        play(game, ChooseStarter("Zed"))
    game = play(game, ChooseStarter(" cY"))
    assert (game.owed, game.round, game.pot) == (("Cy", "Ann", "Bob"), 2, 3)


def test_the_admiral_cannot_name_a_player_who_is_out():
    game = score(start(3, scoring="chips", chips=2, next_starter="admirals_choice"), 0, 9, 0)
    game = score(play(game, ChooseStarter("Ann")), 0, 0, 9)
    with pytest.raises(IllegalMove, match="Ann is no longer"):
        play(game, ChooseStarter("Ann"))


@pytest.mark.parametrize("next_starter", ["same", "rotate"])
def test_a_starter_who_is_out_passes_to_the_next_seat(next_starter):
    game = score(start(4, scoring="chips", chips=1, ties="split", next_starter=next_starter), 2, 2, 9, 9)
    assert game.owed == ("Cy", "Di")


def test_a_newcomer_takes_the_last_seat_and_antes_for_the_round_about_to_start():
    game = play(score(start(scoring="chips", next_starter="rotate"), 9, 2), Join("Zoe"))
    assert (totals(game), game.pot, game.owed) == ([5, 3, 4], 3, ("Bob", "Zoe", "Ann"))


def test_a_newcomer_joins_the_throw_for_high_die():
    assert awaited(throw(play(start(starter="high_die"), Join("Zoe")), "1 2 3")) == ("playing", "Zoe")


@pytest.mark.parametrize(
    ("players", "move", "why"),
    [(20, Join("Zoe"), "full"), (2, Join("ANN"), "already"), (2, Leave("Zoe"), "not at"), (1, Leave("Ann"), "only")],
)
def test_impossible_comings_and_goings_are_refused(players, move, why):
    with pytest.raises(IllegalMove, match=why):
        play(start(players), move)


def test_a_leaver_takes_their_chips_and_the_next_seat_starts():
    game = play(score(start(3, scoring="chips"), 9, 2, 2), Leave("Ann"))
    assert (totals(game), game.pot, game.owed, game.players[0].seat) == ([7, 3, 3], 2, ("Bob", "Cy"), Seat.LEFT)


def test_a_leader_who_left_cannot_win():
    game = play(score(start(3), 12, 2, 3), Leave("Ann"))
    assert play(game, EndEarly()).winners == ("Cy",)


def test_a_player_found_missing_can_be_skipped_and_then_leave():
    assert play(throw(score(start(3), 2, 2, 2), "skip"), Leave("Ann")).owed == ("Bob", "Cy")


def test_somebody_added_by_mistake_leaves_no_trace():
    game = score(start(scoring="chips"), 9, 2)
    after = replay(game, [Join("Zoe"), Leave("zoe")])
    assert (after.players, after.pot, after.rounds) == (game.players, game.pot, game.rounds)


def test_a_player_who_comes_back_starts_afresh_in_the_last_seat():
    game = replay(score(start(3), 12, 2, 3), [Leave("Ann"), Join("ann")])
    assert [(player.name, player.total) for player in game.players] == [("Bob", 2), ("Cy", 3), ("Ann", 0)]


def test_when_the_admiral_leaves_the_starter_stays_as_it_was():
    game = play(score(start(3, next_starter="admirals_choice"), 2, 9, 3), Leave("Bob"))
    assert (game.phase, game.owed) == (Phase.PLAYING, ("Ann", "Cy"))


def test_the_last_one_at_the_table_takes_the_pot_and_wins():
    game = play(score(start(scoring="chips"), 0, 0), Leave("Ann"))
    assert (game.winners, game.ending, totals(game), game.pot) == (("Bob",), Ending.OTHERS_LEFT, [4, 6], 0)


def test_ending_early_voids_the_scores_of_the_unfinished_round():
    game = play(score(start(3), 5, 6, 6, 12), EndEarly())
    assert (totals(game), game.winners, game.rounds[-1].state) == ([5, 6, 6], ("Bob", "Cy"), RoundState.VOID)


def test_ending_early_returns_only_the_antes_that_were_paid_for_that_round():
    game = score(start(3, scoring="chips", chips=2), 9, 0, 0, 0, 0, 0, 7, 7, 0)
    assert (game.phase, totals(game), game.pot) == (Phase.ROLL_OFF, [2, 0, 0], 4)
    game = play(game, EndEarly())
    assert (totals(game), game.pot, game.winners) == ([3, 0, 0], 3, ("Ann",))


def test_ending_early_while_the_admiral_chooses_keeps_the_round_just_won():
    game = play(score(start(next_starter="admirals_choice"), 2, 9), EndEarly())
    assert (totals(game), game.winners) == ([2, 9], ("Bob",))


def test_a_turn_handed_over_keeps_its_dice_and_whoever_was_passed_over_is_next():
    game = play(throw(start(3), "65111"), HandTurn("Cy"))
    assert (game.turn.player, game.turn.crew, game.turn.rolls_used) == ("Cy", (6, 5), 1)
    game = throw(game, "466 stand")
    assert (totals(game), game.owed) == ([0, 0, 12], ("Ann", "Bob"))
    assert score(game, 2, 2).owed == ("Ann", "Bob", "Cy")


def test_a_turn_that_has_just_ended_by_itself_can_still_be_handed_over():
    game = throw(start(3), "65411 22 45")
    assert (legal(game).hand.player, legal(game).hand.finished, legal(game).hand.to) == ("Ann", True, ("Bob", "Cy"))
    game = play(game, HandTurn("Bob"))
    assert (totals(game), awaited(game), game.last_turn.player) == ([0, 9, 0], ("playing", "Ann"), "Bob")
    assert totals(play(game, HandTurn("Cy"))) == [0, 0, 9]


def test_handing_over_the_winning_turn_reopens_the_game():
    game = score(start(target=15), 9, 0, 8)
    assert game.winners == ("Ann",)
    game = play(game, HandTurn("Bob"))
    assert (game.winners, totals(game), awaited(game)) == ((), [9, 8], ("playing", "Ann"))


def test_nobody_is_handed_a_second_turn_in_one_round():
    with pytest.raises(IllegalMove, match="Ann has already had a turn"):
        play(throw(score(start(3), 5), "11111"), HandTurn("Ann"))
