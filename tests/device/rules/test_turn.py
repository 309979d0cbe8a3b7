import pytest

from device.rules.engine import play
from device.rules.errors import IllegalMove
from device.rules.legal_moves import legal, stand_score
from device.rules.moves import Skip
from device.rules.turn import TurnEnd
from tests.device.rules.playing import start, throw, totals


@pytest.mark.parametrize(
    ("rules", "script", "score"),
    [
        ({}, "65221 433 54", 9),
        ({"dropping_anchor": True}, "65434 stand", 9),
        ({"shifting_cargo": True}, "65461 5 stand", 11),
    ],
)
def test_the_worked_turns(rules, script, score):
    assert totals(throw(start(1, **rules), script)) == [score]


def test_the_worked_game_for_two():
    game = start()
    for script, expected in [
        ("65336 611 432", [5, 0]),
        ("54353 32145 63311", [5, 0]),
        ("65431 16 stand", [12, 0]),
        ("65521 453 stand", [12, 8]),
    ]:
        game = throw(game, script)
        assert totals(game) == expected
    assert (game.round, game.turn.player) == (3, "Ann")


@pytest.mark.parametrize(
    ("rules", "script", "crew", "cargo", "to_throw"),
    [
        ({}, "55443", (), (), 5),
        ({}, "66441", (6,), (), 4),
        ({}, "45666", (6, 5, 4), (6, 6), 2),
        ({}, "61111 4455", (6, 5, 4), (4, 5), 2),
        ({"order": "bow_to_stern"}, "65432", (), (), 5),
        ({"order": "bow_to_stern"}, "32166", (1, 2, 3), (6, 6), 2),
        ({"mate": True}, "65422", (6, 5, 4), (), 2),
        ({"mate": True}, "65422 33", (6, 5, 4, 3), (3,), 1),
        ({"mate": True, "order": "bow_to_stern"}, "12346", (1, 2, 3, 4), (6,), 1),
    ],
)
def test_roles_come_aboard_in_order_one_die_each(rules, script, crew, cargo, to_throw):
    turn = throw(start(**rules), script).turn
    assert (turn.crew, turn.cargo, turn.to_throw, turn.can_stand) == (crew, cargo, to_throw, bool(cargo))


@pytest.mark.parametrize(
    ("rules", "script", "score"),
    [
        ({}, "65466 55 11", 2),
        ({"shifting_cargo": True}, "65425 1 1", 6),
        ({"shifting_cargo": True}, "65425 6k2 stand", 8),
        ({"shifting_cargo": True}, "65466 12 stand", 3),
        ({"shifting_cargo": True, "mate": True}, "65436 1 stand", 1),
        ({"dropping_anchor": True}, "65411 22 stand", 5),
        ({"dropping_anchor": True}, "65411 22 33", 6),
        ({}, "65466 skip", 0),
    ],
)
def test_the_newest_cargo_counts(rules, script, score):
    game = throw(start(**rules), script)
    assert (totals(game), game.turn.player) == ([score, 0], "Bob")


@pytest.mark.parametrize(
    ("rules", "script", "refused", "why"),
    [
        ({}, "", "stand", "no ship"),
        ({}, "65111", "stand", "no crew"),
        ({"mate": True}, "65411", "stand", "no mate"),
        ({}, "", "654321", "throws 5 dice now, not 6"),
        ({}, "61111", "65411", "throws 4 dice now, not 5"),
        ({}, "65411", "6", "Both cargo dice go together"),
        ({"shifting_cargo": True}, "65111", "4", "throws 3 dice"),
        ({"shifting_cargo": True, "mate": True}, "65411", "3", "throws 2 dice"),
        ({"shifting_cargo": True}, "65412", "333", "1 or 2 dice"),
        ({"shifting_cargo": True}, "65412", "3k6", "no 6 to keep"),
        ({"shifting_cargo": True}, "65412", "33k2", "kept only"),
        ({"target": 2}, "65411 stand", "65411", "over"),
    ],
)
def test_a_forbidden_move_is_refused_with_the_reason(rules, script, refused, why):
    game = throw(start(**rules), script)
    with pytest.raises(IllegalMove, match=why):
        throw(game, refused)


def test_the_first_player_sets_the_limit_for_that_round_only():
    game = throw(start(3, first_sets_limit=True), "65411 22 stand")
    assert game.turn.rolls_allowed == 2
    game = throw(game, "65433 stand")
    assert game.turn.rolls_allowed == 2
    game = throw(game, "65411 66")
    assert (totals(game), game.round, game.turn.rolls_allowed) == ([4, 6, 12], 2, 3)


def test_the_anchor_pays_only_for_throws_that_were_allowed():
    game = throw(start(first_sets_limit=True, dropping_anchor=True), "65411 22 stand 65433")
    assert stand_score(game) == 7
    assert totals(throw(game, "stand")) == [5, 7]


def test_a_skipped_first_player_leaves_the_limit_to_the_next():
    game = throw(start(3, first_sets_limit=True), "skip")
    assert game.turn.rolls_allowed == 3
    assert throw(game, "65411 stand").turn.rolls_allowed == 1


def test_a_first_turn_that_ended_unseen_leaves_three_throws_to_all():
    game = play(throw(start(3, first_sets_limit=True), "11111"), Skip(unseen=True))
    assert throw(game, "65411 stand").turn.rolls_allowed == 3


def test_the_sheet_keeps_each_throw_of_a_finished_turn():
    game = throw(start(shifting_cargo=True), "11111 65425")
    assert legal(game).throw == (2, 1)
    turn = throw(game, "3").last_turn
    assert [(roll.move, roll.kept, roll.cargo) for roll in turn.throws] == [
        (0, None, ()),
        (1, None, (2, 5)),
        (2, 5, (5, 3)),
    ]
    assert (turn.player, turn.end, turn.score) == ("Ann", TurnEnd.LAST_THROW, 8)
