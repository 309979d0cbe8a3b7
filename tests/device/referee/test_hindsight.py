"""Getting back in step after a throw that the tray missed, and handing over dice that the wrong player threw."""

from dataclasses import replace

import pytest

from device.referee import hints
from device.referee.hindsight import histories
from device.referee.landing import Landing
from device.rules.house import HouseRules
from device.rules.moves import HandTurn, Skip
from device.rules.seating import new_game
from device.scoreboard.state import game_state
from device.scoreboard.writes import Writes
from device.status import Press
from tests.device.referee.simulated import Simulated


@pytest.fixture
def missed():
    """The film lacks the last throw of Red's turn, and Blue has thrown five dice."""
    game = Simulated(("Red", "Blue", "Green"))
    game.throw(6, 3, 3, 2, 1)
    game.rethrow([3, 3, 2, 1], 3, 2, 2, 1)
    game.pick_up(3, 2, 2, 1)
    with game.cut_out():
        game.pick_up(*game.throw(3, 3, 1, 1))
    game.rethrow([], 6, 5, 3, 2, 1)
    return game


def test_five_dice_after_a_missed_throw_are_a_question(missed):
    assert (missed.question.text[:19], missed.question.player) == ("Did I miss a throw?", "Blue")
    assert missed.sheet == ["Red 63321", "Red 3221"]
    missed.press()
    assert missed.sheet[2:] == ["Red ends unseen", "Blue 65321"]


def test_left_unanswered_the_later_throws_go_to_the_right_players(missed):
    missed.rethrow([3, 2, 1], 4, 3, 3)
    missed.rethrow([], 6, 2, 2, 1, 1)
    assert missed.sheet[2:] == ["Red ends unseen", "Blue 65321?", "Blue 433", "Blue stands", "Green 62211"]


def test_left_unanswered_four_dice_show_that_the_five_were_a_mistake(missed):
    missed.rethrow([], 5, 4, 2, 2)
    assert (missed.sheet[2:], missed.hint) == (["Red 5422"], hints.THROWN_AGAIN)


def test_left_unanswered_dice_that_would_suit_either_player_go_to_the_next():
    game = Simulated(("Red", "Blue", "Green"))
    game.throw(6, 5, 3, 2, 1)
    game.pick_up(3, 2, 1)
    with game.cut_out():
        game.pick_up(*game.throw(4, 6, 6))
    game.rethrow([], 6, 5, 2, 2, 1)
    game.rethrow([2, 2, 1], 3, 3, 1)
    assert game.sheet == ["Red 65321", "Red ends unseen", "Blue 65221?", "Blue 331"]


def test_later_throws_show_a_missed_one_though_five_dice_were_legal():
    game = Simulated(("Red", "Blue", "Green"))
    game.throw(3, 3, 2, 2, 1)
    game.rethrow([], 5, 3, 2, 1, 1)
    game.pick_up()
    with game.cut_out():
        game.pick_up(*game.throw(4, 4, 3, 3, 2))
    game.throw(6, 4, 4, 2, 1)
    game.rethrow([4, 4, 2, 1], 5, 3, 3, 2)
    assert game.sheet[2:] == ["Red 64421"]
    game.rethrow([3, 3, 2], 4, 6, 1)
    game.press()
    assert game.sheet[2:] == ["Red ends unseen", "Blue 64421?", "Blue 5332?", "Blue 641"]


def test_a_stray_stand_with_no_ship_costs_nothing():
    game = Simulated(("Red", "Blue", "Green"))
    game.throw(3, 3, 2, 2, 1)
    game.press()
    game.rethrow([], 6, 3, 2, 2, 1)
    assert (game.sheet, game.question) == (["Red 33221", "Red 63221"], None)


def test_a_missed_throw_at_the_start_of_a_turn_costs_only_that_turn():
    game = Simulated(("Red", "Blue", "Green"))
    with game.cut_out():
        game.throw(6, 5, 3, 2, 1)
        game.pick_up()
    game.throw(3, 2, 2)
    game.rethrow([], 4, 2, 2)
    game.press()
    game.rethrow([], 6, 3, 3, 2, 1)
    game.rethrow([3, 3, 2, 1], 5, 3, 3, 1)
    assert game.sheet == ["Red ends unseen", "Blue 63321?", "Blue 5331"]


@pytest.mark.parametrize("stand", [True, False])
def test_five_dice_of_the_wrong_player_go_with_the_turn(stand):
    game = Simulated(("Red", "Blue", "Green"))
    game.throw(6, 5, 4, 2, 1)
    if stand:
        game.press(Press.STAND)
    game.rethrow([], 6, 3, 3, 2, 1)
    game.tap(HandTurn("Green"))
    game.rethrow([3, 3, 2, 1], 5, 3, 1, 1)
    assert (game.game.turn.player, game.game.turn.crew, game.question) == ("Green", (6, 5), None)


def landing(faces, chance=1.0):
    return Landing(tuple(map(int, faces)), (None,) * len(faces), 0, chance)


@pytest.mark.parametrize(("then", "counted"), [("5321", ["63321", "5321"]), ("53321", ["53321"])])
def test_the_number_of_the_next_dice_decides_a_doubtful_throw(then, counted):
    game = new_game(["Red", "Blue"], HouseRules.parse({}))
    best, *_ = histories(game, [landing("63321", 0.4), landing(then)], (), None)
    assert ["".join(map(str, step.landing.faces)) for step in best.steps] == counted


def test_five_dice_in_question_go_with_the_turn(missed):
    assert game_state(missed.table.snapshot)["hand_turn"] == {"player": "Blue", "finished": False, "to": ["Green"]}
    Writes(missed.table, None, None).hand_turn("Green")
    missed.rethrow([3, 2, 1], 4, 3, 3)
    assert (missed.game.turn.player, missed.game.turn.cargo, missed.question) == ("Green", (3, 3), None)


def test_five_dice_in_question_are_the_next_players_once_the_missed_turn_is_skipped(missed):
    missed.tap(Skip())
    missed.press()
    assert missed.sheet[-1] == "Blue 65321"


def test_a_history_gains_nothing_by_ending_the_game_before_the_dice_stop():
    game = Simulated(round_limit=1)
    game.type_in("65433 stand")
    first, second, too_many, third = map(landing, ["32211", "63321", "53221", "3321"])
    best, *_ = histories(game.game, [first, second, too_many, third], (), None)
    assert [step.landing for step in best.steps] == [first, second, third]


@pytest.mark.parametrize("seed", range(8))
def test_a_start_throw_in_question_is_not_lost_when_the_next_players_is_taken_for_it_thrown_again(seed):
    game = Simulated(seed=seed, starter="high_die")
    game.throw(4, unclear={4})
    game.rethrow([], 2)
    game.rethrow([], 6, 3, 3, 6, 4)
    game.rethrow([3, 3, 4, 6], 4, 5, 5, 6)
    assert [line.rstrip("?") for line in game.sheet] == ["Red 4", "Blue 2", "Red 66433", "Red 6554"]


def test_a_fourth_throw_and_a_stand_on_it_do_not_give_the_turn_to_another_player():
    game = Simulated(scoring="points", next_starter="admirals_choice")
    for faces in ("53332", "65443", "52", "22"):
        game.pipeline.scorer.take(landing(faces))
    game.press()
    game.pipeline.scorer.take(landing("54331"))
    assert (game.sheet, game.question) == (["Red 53332", "Red 65443", "Red 52", "Blue 54331"], None)


def test_two_dice_and_a_stand_show_a_missed_throw_though_the_last_turn_used_all_its_throws():
    game = Simulated(scoring="points")
    for faces in ("63321", "3321", "3321", "66"):
        game.pipeline.scorer.take(landing(faces))
    game.press()
    game.pipeline.scorer.take(landing("65411"))
    assert (game.question.text[:19], game.question.player) == ("Did I miss a throw?", "Red")


def test_stray_dice_do_not_cast_doubt_on_a_legal_throw_of_more_dice():
    game = Simulated()
    for faces in ("66555", "5", "2", "441"):
        game.pipeline.scorer.take(landing(faces))
    assert (game.sheet, game.question) == (["Red 66555", "Red 441"], None)


def test_a_player_who_forgets_the_limit_and_throws_on_twice_takes_nothing_from_the_next():
    game = Simulated(first_sets_limit=True)
    game.throw(6, 5, 4, 2, 1)
    game.press()
    game.rethrow([], 6, 3, 3, 2, 1)
    game.rethrow([3, 3, 2, 1], 5, 2, 2, 1)
    game.rethrow([2, 2, 1], 3, 3, 1)
    game.rethrow([], 6, 2, 2, 1, 1)
    game.rethrow([2, 2, 1, 1], 5, 3, 3, 3)
    assert game.sheet == ["Red 65421", "Red stands", "Blue 63321", "Red 62211", "Red 5333"]


@pytest.mark.parametrize(("out_of_turn", "guess"), [(0, ["Red 33211?"]), (0.9, [])])
def test_an_unanswered_guess_is_dropped_if_some_of_its_dice_were_thrown_out_of_turn(out_of_turn, guess):
    game = Simulated()
    game.hesitate(0.5)
    game.throw(3, 3, 2, 1, 1)
    del game.pipeline.referee.follower.verdict
    asked = game.pipeline.scorer.asked
    asked.tracks[0].out_of_turn = out_of_turn
    game.pipeline.scorer.take(replace(asked, chance=0.5), revises=True)
    game.pipeline.scorer.take(Landing((6, 3, 2, 2, 1), (None,) * 5, game.world.t))
    assert game.sheet == [*guess, "Red 63221"]
