"""What people do on the page, or with the dice, while a question is open."""

import pytest

from device.rules.house import HouseRules
from device.rules.moves import Join, Leave, SitOut, Skip, Throw
from device.status import Press
from tests.device.referee.simulated import Simulated
from vision.reading import Reason


@pytest.fixture
def missed():
    """Red has a ship and four dice to throw, and five have come."""
    game = Simulated()
    game.throw(6, 3, 3, 2, 1)
    game.rethrow([], 6, 5, 2, 2, 1)
    assert game.question.text.startswith("Did I miss a throw?")
    return game


def test_missed_throws_are_tapped_in_without_losing_the_next_players_dice(missed):
    missed.type_in("3221 5466")
    assert missed.question.text == "Is this Blue's throw?"
    missed.press()
    assert missed.sheet == ["Red 63321", "Red 3221", "Red 6654", "Blue 65221"]


def test_a_correction_that_makes_five_dice_fit_gives_them_to_the_same_player(missed):
    missed.table.correct(0, Throw((4, 3, 3, 2, 1)))
    missed.press()
    assert missed.sheet == ["Red 43321", "Red 65221"]


def test_undo_on_the_page_says_what_to_throw_instead(missed):
    missed.table.undo()
    assert missed.hint == "That was too many dice. Keep your 6 and throw four."


def pause_and_resume(game):
    game.press(Press.UNDO_HELD)
    game.press(Press.UNDO_HELD)


def restart(game):
    game.restart()
    game.wait()


@pytest.mark.parametrize("interrupt", [pause_and_resume, restart])
def test_a_leaning_die_may_be_thrown_again_after_an_interruption(interrupt):
    game = Simulated()
    game.reason = Reason.COCKED
    game.throw(6, 5, 3, 2, 1, unclear={3})
    interrupt(game)
    game.rethrow([3], 4)
    game.wait(2)
    if game.question:
        game.press()
    assert game.sheet == ["Red 65421"]


@pytest.mark.parametrize("interrupt", [pause_and_resume, restart])
def test_an_answer_after_an_interruption_can_be_undone_and_read_again(interrupt):
    game = Simulated()
    game.throw(6, 5, 4, 2, 1)
    game.rethrow([2, 1], 6, 3, unclear={3})
    interrupt(game)
    game.press()
    game.press(Press.UNDO)
    game.press()
    assert (game.sheet, sorted(game.question.faces)) == (["Red 65421"], [3, 6])


def test_a_resumed_game_has_its_own_question_though_the_numbers_are_the_same():
    game = Simulated()
    game.throw(6, 5, 3, 2, 1, unclear={3})
    first, number = game.table.snapshot.record.id, game.question.id
    game.pick_up()
    game.table.new_game(["Ann", "Bob"], HouseRules.parse({}))
    restart(game)
    game.throw(4, 4, 3, 2, 2, unclear={3})
    assert game.question.id == number
    game.table.history.resume(first)
    game.press()
    assert game.sheet == ["Red 65321"]


def test_the_five_dice_are_the_next_players_when_the_one_who_was_missed_leaves():
    game = Simulated(("Red", "Blue", "Green"))
    game.throw(6, 3, 3, 2, 1)
    game.rethrow([], 6, 5, 2, 2, 1)
    game.tap(Leave("Red"))
    assert game.question.text == "Is this Blue's throw?"


@pytest.mark.parametrize("move", [Skip(), Leave("Red"), SitOut("Red", True)])
def test_five_dice_in_question_pass_on_when_their_player_turns_out_to_be_away(move):
    game = Simulated(("Red", "Blue", "Green"))
    game.throw(6, 5, 3, 2, 1, unclear={3})
    game.tap(move)
    assert game.question.player == "Blue"
    game.press()
    assert game.sheet[-1] == "Blue 65321"


def test_redoing_a_stand_keeps_the_next_players_dice_in_question():
    game = Simulated()
    game.throw(6, 5, 4, 2, 1)
    game.press()
    game.press(Press.UNDO)
    game.rethrow([], 6, 5, 3, 2, 2, unclear={3})
    game.table.redo()
    game.press()
    assert game.sheet == ["Red 65421", "Red stands", "Blue 65322"]


def test_a_leaning_die_that_settles_during_a_pause_does_nothing():
    game = Simulated()
    game.reason = Reason.COCKED
    game.throw(6, 5, 3, 2, 1, unclear={3})
    game.table.set_paused(True)
    game._doubted.clear()
    game.wait(3)
    assert (game.sheet, game.blinks) == ([], 0)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("reason", [Reason.COCKED, Reason.UNCLEAR])
def test_a_die_that_was_answered_for_may_be_the_next_throw_by_itself(reason, seed):
    game = Simulated(("Red", "Blue", "Green"), seed=seed, starter="high_die")
    game.reason = reason
    game.throw(2, unclear={2})
    game.press()
    game.rethrow([2], 6)
    assert [line.rstrip("?") for line in game.sheet] == ["Red 2", "Blue 6"]


@pytest.mark.parametrize("seed", range(3))
def test_a_die_that_was_answered_for_and_is_laid_flat_on_another_face_is_no_throw(seed):
    game = Simulated(seed=seed, shifting_cargo=True)
    game.reason = Reason.COCKED
    die = game.throw(6, 5, 4, 3, 2, unclear={2})[-1]
    game.press()
    game.hands.pick(die)
    die.face = 1
    game.hands.put_down([die], *game.world.free_spot(die.x, die.y, 1))
    game.hands.leave()
    game.wait(4)
    assert (game.sheet, game.question) == (["Red 65432"], None)


def answered_stack(seed):
    """Red's two cargo dice lie one on the other, and Red has said what they show."""
    game = Simulated(seed=seed)
    game.throw(6, 5, 4, 2, 1)
    game.pick_up(2, 1)
    game.throw_a_stack(3, 5)
    game.pipeline.answer(game.question.id, [3, 5])
    game.wait()
    return game


@pytest.mark.parametrize("seed", range(4))
def test_a_stack_that_was_answered_for_may_be_the_next_throw(seed):
    game = answered_stack(seed)
    game.rethrow([3, 5], 6, 2)
    assert [line.rstrip("?") for line in game.sheet] == ["Red 65421", "Red 53", "Red 62"]


@pytest.mark.parametrize("seed", [0, 5, 8])
def test_a_stack_that_was_answered_for_and_rolls_to_the_same_faces_is_counted_or_asked_about(seed):
    game = answered_stack(seed)
    game.rethrow([3, 5], 3, 5)
    game.wait(2)
    if game.question:
        game.press()
    assert [line.rstrip("?") for line in game.sheet] == ["Red 65421", "Red 53", "Red 53"]


@pytest.mark.parametrize("seed", range(3))
def test_taking_apart_a_stack_that_was_answered_for_is_no_throw(seed):
    game = answered_stack(seed)
    top, _ = game.world.stacks[0]
    game.hands.pick(top)
    game.hands.put_down([top], *game.world.free_spot(top.x + 2, top.y, 1))
    game.hands.leave()
    game.wait(4)
    assert (game.sheet, game.question) == (["Red 65421", "Red 53"], None)


@pytest.mark.parametrize("undo", [lambda game: game.press(Press.UNDO), lambda game: game.table.undo()])
def test_five_dice_that_fit_can_be_counted_for_the_same_player_when_no_throw_was_missed(undo):
    game = Simulated()
    game.throw(5, 3, 3, 2, 1)
    game.rethrow([3, 3, 2, 1], 4, 2, 2, 1)
    game.press()
    game.rethrow([], 6, 3, 3, 2, 1)
    assert game.question.text.endswith("If not, press Undo, and I can count them for Red.")
    game.tap(Join("Green", True))
    undo(game)
    game.wait()
    game.press()
    assert (game.sheet[-1], game.game.turn.rolls_left, game.question) == ("Red 63321", 1, None)


@pytest.mark.parametrize("seed", range(3))
def test_a_fourth_throw_and_two_refused_stands_do_not_cost_the_next_player_a_turn(seed):
    game = Simulated(("Red", "Blue", "Green"), seed=seed)
    game.throw(6, 5, 4, 2, 1)
    game.rethrow([2, 1], 1, 1)
    game.rethrow([1, 1], 2, 3)
    game.rethrow([2, 3], 6, 6)
    game.press()
    game.press()
    game.rethrow([], 6, 3, 3, 2, 1)
    assert (game.sheet[-1].rstrip("?"), game.question) == ("Blue 63321", None)


def test_a_die_that_becomes_clear_keeps_the_cargo_die_that_lay_there_when_it_was_thrown():
    game = Simulated(shifting_cargo=True)
    game.throw(6, 5, 4, 6, 1)
    game.hesitate(1.0)
    game.rethrow([6], 3, unclear={3})
    del game.pipeline.referee.follower.verdict
    game.pick_up(1)
    game.see_clearly()
    assert (game.sheet[-1], sorted(game.game.turn.cargo)) == ("Red 3", [1, 3])


@pytest.mark.parametrize("seed", range(4))
def test_a_die_that_rolls_to_the_face_in_question_is_not_taken_in_silence_for_that_die(seed):
    game = Simulated(seed=seed, starter="high_die")
    game.throw(6, unclear={6})
    game.rethrow([], 6)
    assert game.question or game.sheet != ["Red 6"]


def test_undo_does_not_dismiss_a_question_that_a_pause_hides():
    game = Simulated()
    game.throw(6, 5, 3, 2, 1, unclear={3})
    game.press(Press.UNDO_HELD)
    game.press(Press.UNDO)
    assert game.blinks == 1
    game.press(Press.UNDO_HELD)
    game.press()
    assert game.sheet == ["Red 65321"]


@pytest.mark.parametrize(("seed", "after"), [(0, 0.6), (1, 0.6), (2, 0.6), (3, 0.6), (6, 0.6), (0, 0.3), (13, 0.3)])
def test_a_missed_throw_that_is_tapped_in_as_the_next_dice_land_does_not_lose_them(seed, after):
    game = Simulated(seed=seed)
    game.type_in("65421 11")
    game.let_go(6, 5, 3, 3, 2)
    game.wait(after)
    game.tap(Throw((3, 2)))
    game.settle()
    if game.question:
        game.press()
    assert [line.rstrip("?") for line in game.sheet[2:]] == ["Red 32", "Blue 65332"]


@pytest.mark.parametrize("reason", [Reason.LOGO, Reason.UNCLEAR])
def test_saying_that_a_throw_was_missed_does_not_vouch_for_a_doubtful_face(reason):
    game = Simulated()
    game.reason = reason
    game.throw(6, 3, 3, 2, 2)
    game.rethrow([], 5, 4, 3, 2, 1, unclear={1})
    game.press()
    assert (game.sheet[-1], game.pipeline.scorer.logo) == ("Blue 54321?", None)


@pytest.mark.parametrize("seed", range(4))
def test_a_cargo_die_that_was_thrown_is_not_kept_without_a_mark(seed):
    game = Simulated(seed=seed, shifting_cargo=True)
    game.reason = Reason.COCKED
    game.throw(6, 5, 4, 2, 1)
    game.rethrow([2], 3, unclear={3})
    game.rethrow([1], 6)
    if game.question:
        game.press()
    assert game.sheet[1:] in (["Red 6?"], ["Red 3?", "Red 6"], ["Red 3?", "Red 6?"])


@pytest.mark.parametrize("seed", range(3))
def test_a_throw_that_is_tapped_in_while_it_lands_among_other_dice_is_not_counted_twice(seed):
    game = Simulated(seed=seed)
    game.throw(6, 5, 4, 2, 1)
    game.pick_up()
    game.let_go(6, 5, 4, 3, 3)
    game.wait(0.6)
    game.tap(Throw((3, 3)))
    game.settle()
    assert game.sheet == ["Red 65421", "Red 33"]


@pytest.mark.parametrize("cargo", ["62", "32", "66"])
def test_a_cargo_that_did_not_fit_is_asked_about_once_the_missed_throw_is_tapped_in(cargo):
    game = Simulated()
    game.throw(6, 4, 3, 2, 1)
    game.rethrow([4, 3, 2, 1], *map(int, cargo))
    game.type_in("5432")
    game.wait(3)
    assert game.question
    game.press()
    assert game.sheet == ["Red 64321", "Red 5432", f"Red {cargo}"]


def test_a_throw_that_is_tapped_in_because_its_ship_was_not_seen_is_not_taken_for_the_next():
    game = Simulated()
    game.throw(3, 3, 2, 1)
    game.type_in("63321")
    game.wait(3)
    assert (game.sheet, game.question, game.hint) == (["Red 63321"], None, None)


KNOCKED = pytest.mark.xfail(reason="a kept die is knocked, so the dice that land are too many to fit", strict=True)


@pytest.mark.parametrize("seed", [0, 1, 2, pytest.param(3, marks=KNOCKED)])
def test_a_cargo_that_lands_as_the_missed_throw_is_tapped_in_is_not_lost(seed):
    game = Simulated(seed=seed)
    game.throw(6, 4, 3, 2, 1)
    game.pick_up(4, 3, 2, 1)
    game.let_go(6, 2)
    game.wait(0.6)
    game.tap(Throw((5, 4, 3, 2)))
    game.settle()
    if game.question:
        game.press()
    assert [line.rstrip("?") for line in game.sheet] == ["Red 64321", "Red 5432", "Red 62"]
