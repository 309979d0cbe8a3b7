"""The throw that ends a game decides the winner, so it gets the same care as any other."""

import pytest

from device.referee import hints
from device.rules.game import Phase
from device.rules.moves import EndEarly
from device.status import Press
from tests.device.referee.simulated import Simulated
from tests.device.referee.test_hindsight import landing


def one_throw_to_go(**rules):
    """Red has 6. Blue has picked up a cargo of 2."""
    game = Simulated(round_limit=1, **rules)
    game.type_in("65433 stand")
    game.throw(6, 5, 4, 2, 1)
    game.rethrow([2, 1], 1, 1)
    game.pick_up(1, 1)
    return game


def test_a_late_cargo_die_joins_it():
    game = one_throw_to_go(shifting_cargo=True)
    game.let_go(3)
    game.world.settle()
    game.wait()
    assert game.game.winners == ("Red",)
    game.throw(6)
    assert (game.sheet[-1].rstrip("?"), game.game.winners) == ("Blue 63", ("Blue",))


@pytest.mark.parametrize(("later", "line"), [(0, "Blue 63"), (10, "Blue 32")])
def test_a_die_that_is_read_better_changes_it_only_soon_afterwards(later, line):
    game = one_throw_to_go()
    game.throw(2, 3)
    game.wait(later)
    game.read_better(2, 6)
    assert game.sheet[-1] == line


def test_a_change_to_it_is_announced_until_the_next_game():
    game = one_throw_to_go()
    game.throw(2, 3)
    assert (game.game.winners, game.hint) == (("Red",), None)
    game.read_better(2, 6)
    game.rethrow([], 5, 5, 4, 2, 1)
    assert (game.game.winners, game.hint) == (("Blue",), "I looked again, and changed that throw to 6 and 3.")
    game.table.rematch()
    assert game.hint is None


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("picked_up", "faces"), [([2], [6]), ([2, 3], [6, 6]), ([], [6, 6, 5, 2, 1])])
def test_dice_thrown_straight_after_the_end_change_nothing(picked_up, faces, seed):
    game = one_throw_to_go(seed=seed)
    game.let_go(2, 3)
    game.world.settle()
    game.wait(0.5)
    game.rethrow(picked_up, *faces)
    assert (game.sheet[-1], game.question, game.hint) == ("Blue 32", None, None)


def test_five_dice_after_a_question_about_it_mean_that_the_guess_is_taken():
    game = one_throw_to_go()
    game.throw(6, 3, unclear={3})
    game.rethrow([], 5, 3, 2, 2, 1)
    assert (game.sheet[-1], game.question, game.game.winners) == ("Blue 63?", None, ("Blue",))


def test_five_dice_in_question_that_would_only_end_the_game_ask_about_the_stand():
    game = Simulated(round_limit=1)
    game.type_in("65433 stand")
    game.throw(6, 5, 4, 2, 1)
    with game.in_the_dark():
        game.rethrow([], 3, 3, 2, 2, 1)
    assert (game.question.text, game.question.player) == ("Did Blue stand?", "Blue")
    game.press()
    assert (game.sheet[-1], game.game.phase) == ("Blue stands", Phase.OVER)


def test_other_faces_for_dice_that_make_no_throw_settle_the_question():
    game = Simulated(round_limit=1)
    game.type_in("65433 stand")
    game.throw(6, 3, 3, 2, 1)
    game.rethrow([], 5, 3, 2, 2, 1)
    game.pipeline.answer(game.question.id, [5, 3, 2, 2, 2])
    assert game.sheet[-1] == "Blue ends unseen"
    game.press(Press.UNDO)
    assert game.sheet[-1] == "Blue 63321"


def test_a_win_that_the_tray_takes_back_does_not_reach_the_logbook():
    game = Simulated(target=20)
    game.type_in("65466 stand 65466 stand")
    game.throw(6, 5, 4, 2, 1)
    game.rethrow([2, 1], 1, 1)
    game.rethrow([1, 1], 3, 5)
    assert game.game.winners == ("Red",)
    game.read_better(3, 2)
    game.type_in("65433 stand")
    game.tap(EndEarly(True))
    game.table.rematch()
    assert [line["id"] for line in game.table.journal.results(None, 5) if line["ended"]] == [1]


def test_the_right_dice_after_five_too_many_are_not_lost_in_the_last_turn():
    game = Simulated(round_limit=1)
    game.type_in("65433 stand")
    game.throw(6, 3, 3, 2, 1)
    game.rethrow([], 5, 3, 2, 2, 1)
    game.rethrow([], 6, 6, 5, 4)
    assert (game.question.player, sorted(game.question.faces)) == ("Blue", [4, 5, 6, 6])
    game.press()
    game.wait()
    game.press()
    assert (game.sheet[-2:], game.game.winners) == (["Blue 6654", "Blue stands"], ("Blue",))


@pytest.mark.parametrize("seed", range(3))
def test_five_dice_in_question_that_win_are_not_replaced_by_the_next_five(seed):
    game = Simulated(seed=seed, round_limit=1)
    game.type_in("65433 stand 33221 33221")
    game.throw(6, 5, 4, 6, 3, unclear={3})
    game.rethrow([], 5, 5, 2, 2, 1)
    assert (game.sheet[-1], game.question, game.game.winners) == ("Blue 66543?", None, ("Blue",))


def test_five_dice_too_many_twice_over_do_not_end_the_game():
    game = Simulated(round_limit=1)
    game.type_in("65433 stand")
    game.throw(6, 3, 3, 2, 1)
    game.rethrow([], 5, 3, 2, 2, 1)
    game.rethrow([], 4, 4, 3, 1, 1)
    assert game.sheet[-1] == "Blue 63321"
    assert game.question.text.startswith("Did I miss a throw?")


def test_no_change_is_announced_for_dice_that_only_showed_the_last_stand():
    game = Simulated(round_limit=1)
    game.type_in("65433 stand")
    game.throw(6, 5, 4, 2, 1)
    game.rethrow([], 3, 3, 2, 2, 1)
    game.read_better(1, 6)
    assert (game.sheet[-1], game.hint) == ("Blue stands", None)


@pytest.mark.parametrize("seed", [0, 1, 2, 3, 13, 18])
def test_the_kept_die_thrown_after_the_end_does_not_join_it(seed):
    game = Simulated(seed=seed, round_limit=1, shifting_cargo=True)
    game.type_in("65433 stand")
    game.throw(6, 5, 4, 2, 1)
    game.rethrow([2, 1], 5, 1)
    game.rethrow([1], 3)
    game.rethrow([5], 1)
    assert (game.sheet[-1].rstrip("?"), game.game.winners) == ("Blue 3", ("Blue",))


@pytest.mark.parametrize("seed", range(3))
def test_a_cargo_thrown_while_the_last_stand_is_in_question_counts(seed):
    game = Simulated(seed=seed, round_limit=1)
    game.type_in("65433 stand")
    game.throw(6, 5, 4, 2, 1)
    with game.in_the_dark():
        game.rethrow([], 3, 3, 2, 2, 1)
    game.rethrow([], 6, 6)
    game.rethrow([], 5, 5, 4, 2, 1)
    game.press()
    assert (game.sheet[-2:], game.game.winners) == (["Blue 66?", "Blue stands"], ("Blue",))


@pytest.mark.parametrize("seed", range(3))
def test_a_last_cargo_that_is_thrown_after_a_doubtful_one_is_not_ignored(seed):
    game = Simulated(seed=seed, round_limit=1)
    game.type_in("65433 stand")
    game.throw(6, 5, 4, 2, 1)
    game.rethrow([2, 1], 1, 1)
    with game.in_the_dark():
        game.rethrow([1, 1], 1, 2)
    game.rethrow([1, 2], 6, 6)
    game.wait(2)
    if game.question:
        game.press()
    assert game.sheet[-1].rstrip("?") == "Blue 66"


@pytest.mark.parametrize("seed", range(3))
def test_dice_dropped_back_in_do_not_replace_a_last_throw_with_a_doubtful_face(seed):
    game = one_throw_to_go(seed=seed)
    game.throw(6, 3, unclear={3})
    game.pick_up()
    game.wait(2)
    game.throw(1, 2)
    game.throw(5, 2, 2)
    if game.question:
        game.press()
    assert (game.sheet[-1].rstrip("?"), game.game.winners) == ("Blue 63", ("Blue",))


@pytest.mark.parametrize("seed", range(3))
def test_a_throw_that_only_hindsight_took_can_be_undone_and_read_again(seed):
    game = one_throw_to_go(seed=seed)
    with game.in_the_dark():
        game.throw(6, 3)
    game.rethrow([6, 3], 6, 6)
    if game.question:
        game.press()
    game.press(Press.UNDO)
    game.press()
    assert game.sheet[-1] == "Blue 66"


@pytest.mark.parametrize("rounds", [1, 5], ids=["the last turn", "an earlier turn"])
def test_hindsight_goes_back_to_a_throw_in_question_in_any_turn(rounds):
    game = Simulated(round_limit=rounds)
    game.type_in("65433 stand")
    scorer = game.pipeline.scorer
    for faces in ("62243", "54142"):
        scorer.take(landing(faces), ask=True)
    _, hint = scorer.take(landing("1435"))
    assert (game.sheet[2:], hint) == (["Blue 64322?", "Blue 5431"], hints.LOOKED_BACK)


def test_playing_on_for_fun_does_not_rewrite_the_last_turn():
    game = Simulated(round_limit=1)
    game.type_in("65433 stand")
    game.throw(6, 3, 3, 2, 1)
    for faces in ("53221", "44311", "55321", "65466", "33221"):
        game.rethrow([], *map(int, faces))
    assert (game.sheet[2:], game.question.text[:19]) == (["Blue 63321"], "Did I miss a throw?")
