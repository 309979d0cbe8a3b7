import pytest

from device.rules.errors import IllegalMove
from device.rules.game import Ending, Phase, RoundState, Seat
from device.rules.legal_moves import standing_wins
from device.rules.ranking import Stake
from tests.device.rules.playing import awaited, score, start, throw, totals


def test_the_first_to_the_target_wins_with_the_round_unfinished():
    game = score(start(3, target=10), 5, 10)
    assert (game.phase, game.turn, game.winners, game.ending) == (Phase.OVER, None, ("Bob",), Ending.TARGET)
    assert (game.round, game.rounds[-1].state) == (1, RoundState.CUT_SHORT)


def test_finishing_the_round_lets_a_later_player_overtake():
    game = score(start(3, target=10, finish_round=True), 10, 11)
    assert awaited(game) == ("playing", "Cy")
    assert score(game, 0).winners == ("Bob",)


def test_a_single_round_goes_to_the_best_score():
    game = score(start(3, scoring="single_round", target=2), 9)
    assert (game.phase, totals(game)) == (Phase.PLAYING, [9, 0, 0])
    game = score(game, 11, 0)
    assert (game.winners, totals(game), game.ending) == (("Bob",), [9, 11, 0], Ending.BEST_SCORE)


@pytest.mark.parametrize("scores", [(0, 0, 0), (8, 8, 5)])
def test_a_single_round_that_nobody_wins_starts_again_from_nothing(scores):
    game = score(start(3, scoring="single_round", ties="carry", next_starter="rotate"), *scores)
    assert (game.round, totals(game), awaited(game)) == (2, [0, 0, 0], ("playing", "Bob"))


def test_tokens_go_to_round_winners_until_somebody_has_enough():
    game = score(start(scoring="rounds", target=2), 9, 5, 0, 0, 3, 4)
    assert totals(game) == [1, 1]
    assert score(game, 0, 2).winners == ("Bob",)


def test_a_turn_without_a_crew_earns_no_place():
    assert totals(score(start(4, scoring="points"), 0, 2, 0, 7)) == [0, 2, 0, 3]


def test_points_are_all_awarded_before_the_target_is_checked():
    game = score(start(3, scoring="points", target=4), 9, 8, 0)
    game = score(game, 5, 9, 7)
    assert (totals(game), game.winners) == ([4, 5, 2], ("Bob",))


@pytest.mark.parametrize(
    ("scoring", "ties", "scores", "expected"),
    [
        ("rounds", "split", (9, 9, 5, 0), [1, 1, 0, 0]),
        ("rounds", "carry", (9, 9, 5, 0), [0, 0, 0, 0]),
        ("points", "split", (9, 9, 5, 4), [3, 3, 1, 0]),
        ("points", "split", (9, 5, 5, 4), [3, 2, 2, 0]),
        ("points", "split", (9, 8, 4, 4), [3, 2, 1, 1]),
        ("points", "carry", (9, 9, 5, 4), [0, 0, 1, 0]),
        ("points", "carry", (9, 5, 5, 4), [3, 0, 0, 0]),
    ],
)
def test_tied_players_use_up_the_places_they_cover(scoring, ties, scores, expected):
    assert totals(score(start(4, scoring=scoring, ties=ties), *scores)) == expected


def test_a_roll_off_goes_in_the_rounds_order_and_adds_nothing_to_a_score():
    game = throw(start(3, scoring="single_round", starter="high_die"), "1 2 3")
    game = score(game, 8, 8, 4)
    assert (awaited(game), game.turn.to_throw, game.turn.can_stand) == (("roll_off", "Cy"), 2, False)
    game = throw(game, "34 25")
    assert awaited(game) == ("roll_off", "Cy")
    game = throw(game, "11 12")
    assert (game.winners, totals(game)) == (("Ann",), [8, 4, 8])


def test_only_those_still_level_throw_again_and_only_for_a_place_that_counts():
    game = score(start(4, scoring="rounds"), 7, 7, 7, 7)
    game = throw(game, "11 66 11 66")
    assert game.roll_off.tied == ("Bob", "Di")
    game = throw(game, "12 13")
    assert (totals(game), awaited(game)) == ([0, 0, 0, 1], ("playing", "Ann"))


def test_roll_offs_for_points_settle_the_best_place_first():
    game = score(start(6, scoring="points"), 5, 5, 9, 9, 3, 3)
    assert game.roll_off.tied == ("Cy", "Di")
    game = throw(game, "11 22")
    assert game.roll_off.tied == ("Ann", "Bob")
    game = throw(game, "33 11")
    assert (totals(game), game.phase) == ([1, 0, 2, 3, 0, 0], Phase.PLAYING)


def test_a_scoring_place_is_rolled_for_even_when_the_game_is_already_decided():
    game = score(start(3, scoring="points", target=3), 9, 5, 5)
    assert awaited(game) == ("roll_off", "Bob")
    game = throw(game, "11 22")
    assert (totals(game), game.winners) == ([3, 1, 2], ("Ann",))


def test_with_a_mate_a_roll_off_takes_one_die_and_never_a_stand():
    game = throw(start(scoring="rounds", mate=True), "65432 stand 65432 stand")
    for refused in ("11", "stand"):
        with pytest.raises(IllegalMove):
            throw(game, refused)
    assert totals(throw(game, "1 2")) == [0, 1]


def test_shifting_cargo_does_not_reach_into_a_roll_off():
    with pytest.raises(IllegalMove):
        throw(score(start(scoring="rounds", shifting_cargo=True), 7, 7), "6")


def test_skipping_an_absent_player_loses_them_the_roll_off():
    assert totals(throw(score(start(scoring="rounds"), 7, 7), "skip 11")) == [0, 1]


@pytest.mark.parametrize(
    ("rules", "scores", "phase"),
    [
        ({}, (7, 7, 0), "playing"),
        ({"next_starter": "rotate"}, (7, 7, 0), "playing"),
        ({"next_starter": "winner"}, (7, 7, 0), "roll_off"),
        ({"next_starter": "admirals_choice"}, (7, 7, 0), "roll_off"),
        ({"next_starter": "winner"}, (9, 7, 7), "playing"),
        ({"next_starter": "winner", "target": 12, "finish_round": True}, (9, 0, 0, 7, 7, 0), "over"),
        ({"scoring": "rounds"}, (0, 0, 0), "playing"),
        ({"scoring": "chips"}, (9, 7, 7), "playing"),
    ],
)
def test_a_roll_off_is_held_only_when_something_hangs_on_it(rules, scores, phase):
    assert score(start(3, **rules), *scores).phase == phase


@pytest.mark.parametrize(
    ("rules", "scores"),
    [
        ({"target": 10, "finish_round": True}, (4, 6, 0, 8, 6, 3)),
        ({"scoring": "points", "target": 5}, (9, 8, 0, 8, 9, 0)),
    ],
)
class TestLeadersLevelAtTheEnd:
    def test_roll_off(self, rules, scores):
        game = score(start(3, **rules), *scores)
        assert (game.roll_off.stake, game.roll_off.tied) == (Stake.GAME, ("Ann", "Bob"))
        won = throw(game, "11 12")
        assert (won.winners, won.ending, totals(won)) == (("Bob",), Ending.ROLL_OFF, totals(game))

    def test_share_the_win(self, rules, scores):
        assert score(start(3, ties="split", **rules), *scores).winners == ("Ann", "Bob")

    def test_play_another_whole_round(self, rules, scores):
        game = score(start(3, ties="carry", **rules), *scores, 5)
        assert (game.round, awaited(game)) == (3, ("playing", "Bob"))
        assert score(game, 0, 0).winners == ("Ann",)


def test_the_ante_is_paid_as_a_round_opens_and_the_winner_takes_the_pot():
    game = start(3, scoring="chips", target=1)
    assert (totals(game), game.pot) == ([4, 4, 4], 3)
    game = score(game, 5, 9, 0)
    assert (totals(game), game.pot, game.rounds[0].awards) == ([3, 6, 3], 3, (("Bob", 3),))


def test_a_player_with_no_chips_plays_on_until_a_pot_is_won():
    game = score(start(3, scoring="chips", chips=1, ties="carry"), 0, 0, 0, 8, 8, 2)
    assert (totals(game), game.pot, len(game.still_in)) == ([0, 0, 0], 3, 3)
    game = score(game, 0, 0, 5)
    assert (totals(game), game.pot, game.winners, game.ending) == ([0, 0, 3], 0, ("Cy",), Ending.LAST_IN)


def test_a_split_pot_keeps_its_remainder_and_puts_out_the_broke():
    game = score(start(3, scoring="chips", chips=1, ties="split"), 2, 8, 8)
    assert (totals(game), game.pot, game.players[0].seat) == ([0, 0, 0], 3, Seat.OUT)
    assert awaited(game) == ("playing", "Bob")
    game = score(game, 3, 4)
    assert (totals(game), game.winners) == ([0, 0, 3], ("Cy",))


@pytest.mark.parametrize(
    ("rules", "earlier", "cargo", "wins"),
    [
        ({"target": 8}, (), "44", "game"),
        ({"target": 8}, (), "43", None),
        ({"target": 9, "dropping_anchor": True}, (), "43", "game"),
        ({"target": 8, "finish_round": True}, (), "66", None),
        ({"target": 8, "finish_round": True}, (8,), "45", "game"),
        ({}, (5,), "45", None),
        ({"scoring": "rounds"}, (), "66", None),
        ({"scoring": "rounds"}, (8,), "45", "round"),
        ({"scoring": "rounds"}, (9,), "45", None),
        ({"scoring": "chips", "chips": 1}, (8,), "45", "game"),
    ],
)
def test_the_scoreboard_can_tell_when_standing_would_win(rules, earlier, cargo, wins):
    assert standing_wins(throw(score(start(**rules), *earlier), f"654{cargo}")) == wins


def test_the_score_to_beat_is_this_rounds_best():
    game = score(start(3), 0)
    assert game.to_beat is None
    game = score(game, 9)
    assert (game.to_beat.player, game.to_beat.score) == ("Bob", 9)
    assert score(game, 3).to_beat is None
