"""Stand, Undo and the tablet, while dice lie or roll in the tray."""

import pytest

from device.referee.landing import Landing
from device.rules.game import Phase
from device.rules.house import HouseRules
from device.rules.moves import Stand
from device.status import Press
from tests.device.referee.evening import Evening
from tests.device.referee.simulated import Simulated


@pytest.fixture
def may_stand():
    evening = Evening()
    evening.throw(6, 5, 4, 2, 1)
    return evening


def test_a_hasty_stand_waits_for_the_dice(may_stand):
    may_stand.tray.pick_up(2, 1)
    may_stand.tray.throw(6, 6)
    may_stand.press(at=may_stand.tray.rested_at - 0.2)
    assert may_stand.sheet == ["Red 65421"]
    may_stand.wait()
    assert may_stand.sheet == ["Red 65421", "Red 66", "Red stands"]


def test_a_hasty_stand_waits_while_a_slow_camera_has_yet_to_see_the_dice_stop():
    told = Simulated()
    told.let_go(6, 5, 4, 2, 1)
    told.wait(0.15)
    told.pipeline.press(Press.STAND)
    told.world.blind_until = told.world.t + 0.8
    told.settle()
    assert [line.rstrip("?") for line in told.sheet] == ["Red 65421", "Red stands"]


def test_a_hasty_stand_on_the_last_throw_never_touches_the_next_turn(may_stand):
    may_stand.rethrow([2, 1], 1, 1)
    may_stand.tray.pick_up(1, 1)
    may_stand.tray.throw(6, 6)
    may_stand.press(at=may_stand.tray.rested_at - 0.2)
    may_stand.wait()
    may_stand.rethrow([], 6, 5, 4, 1, 1)
    assert may_stand.sheet == ["Red 65421", "Red 11", "Red 66", "Blue 65411"]


def test_stand_does_not_wait_for_a_hand_while_the_thrown_dice_all_lie_there(may_stand):
    tracker = may_stand.pipeline.referee.follower.tracker
    may_stand.tray.hover()
    while tracker.t - tracker.moved > 0:
        may_stand.film(tracker.heard + 0.11)
    may_stand.pipeline.press(Press.STAND)
    assert may_stand.sheet == ["Red 65421", "Red stands"]


def test_stand_waits_for_the_kept_cargo_die_though_the_last_one_thrown_lies_there():
    told = Simulated(shifting_cargo=True, seed=1)
    told.throw(6, 5, 4, 3, 1)
    told.rethrow([1], 2)
    told.wait(3)
    told.pick_up(3)
    told.let_go(6)
    told.pipeline.press(Press.STAND)
    told.settle()
    assert [line.rstrip("?") for line in told.sheet] == ["Red 65431", "Red 2", "Red 6"]


def test_stand_does_not_wait_for_a_hand_while_the_cargo_lies_in_view_after_a_bump():
    told = Simulated()
    told.throw(6, 5, 4, 3, 1)
    told.world.shift = (told.world.t, told.world.t + 0.05, 0, 0, 0.6, 0.3)
    told.wait(1)
    told.world.relit_until = told.world.t + 2
    told.wait(0.3)
    told.pipeline.press(Press.STAND)
    assert told.sheet == ["Red 65431", "Red stands"]


def test_a_second_press_is_timed_from_the_first_though_that_had_to_wait():
    told = Simulated(scoring="rounds", next_starter="admirals_choice")
    told.type_in("65466 stand 65411")
    told.hands.go(*told.world.spot())
    told.hands.leave(wait=False)
    told.pipeline.press(Press.STAND)
    assert told.pipeline.status.stand_waits
    told.wait(1.95)
    told.press()
    assert (told.sheet[-2:], told.blinks) == (["Blue stands", "Red starts"], 0)


def test_stand_is_refused_with_a_blink_when_early_or_pressed_twice():
    evening = Evening()
    evening.press()
    evening.throw(6, 5, 4, 2, 1)
    evening.press()
    evening.press()
    assert (evening.sheet, evening.blinks) == (["Red 65421", "Red stands"], 2)


def test_undone_dice_are_not_counted_again_until_stand_reads_them_afresh(may_stand):
    may_stand.press(Press.UNDO)
    may_stand.tray.hover()
    may_stand.wait()
    assert may_stand.sheet == []
    assert "press Stand on the tray to read these dice again" in may_stand.hint
    may_stand.press()
    assert may_stand.sheet == ["Red 65421"]


def test_stand_reads_the_dice_again_after_a_stand_and_then_the_throw_are_undone(may_stand):
    for press in (Press.STAND, Press.UNDO, Press.UNDO):
        may_stand.press(press)
    assert may_stand.sheet == []
    may_stand.press()
    assert may_stand.sheet == ["Red 65421"]


def test_the_tablet_too_can_have_undone_dice_read_afresh(may_stand):
    may_stand.rethrow([2, 1], 3, 3)
    may_stand.table.undo()
    may_stand.pipeline.reread()
    may_stand.wait()
    assert may_stand.sheet == ["Red 65421", "Red 33"]


def test_a_new_throw_follows_an_undo(may_stand):
    may_stand.press(Press.UNDO)
    may_stand.rethrow([], 3, 3, 2, 2, 1)
    assert (may_stand.sheet, may_stand.hint) == (["Red 33221"], None)


def test_dice_of_a_throw_that_was_typed_in_are_not_counted_again():
    evening = Evening()
    evening.throw(6, 5, 2, 2, lost=1)
    evening.type_in("65221")
    evening.rethrow([2, 2], 4, 3, 3)
    assert evening.sheet == ["Red 65221", "Red 433"]


def test_dice_that_lie_through_a_restart_are_not_counted_again():
    evening = Evening()
    evening.throw(3, 3, 2, 2, 1)
    evening.restart()
    evening.wait()
    evening.tray.hover()
    evening.wait()
    evening.rethrow([], 6, 5, 2, 2, 1)
    assert evening.sheet == ["Red 33221", "Red 65221"]


def test_dice_thrown_while_the_camera_was_away_are_not_counted():
    evening = Evening()
    evening.tray.throw(3, 3, 2, 2, 1)
    evening.tray.wait(3)
    assert list(evening.tray.frames())
    evening.wait()
    assert evening.sheet == []


def test_dice_do_nothing_during_a_pause_nor_when_it_ends():
    evening = Evening()
    evening.press(Press.UNDO_HELD)
    evening.throw(3, 3, 2, 2, 1)
    evening.press(Press.UNDO_HELD)
    evening.rethrow([], 6, 5, 2, 2, 1)
    assert evening.sheet == ["Red 65221"]


def test_dice_do_nothing_before_a_game_or_after_it_and_a_long_press_is_a_rematch():
    evening = Evening(start=False)
    evening.throw(3, 3, 2, 2, 1)
    evening.table.new_game(["Red", "Blue"], HouseRules.parse({"scoring": "single_round"}))
    evening.type_in("65433 stand 65411 stand")
    evening.rethrow([], 6, 5, 2, 2, 1)
    assert (len(evening.sheet), evening.game.phase, evening.hint) == (4, Phase.OVER, None)
    evening.press(Press.STAND_HELD)
    assert (evening.sheet, evening.game.phase) == ([], Phase.PLAYING)


@pytest.fixture
def admiral():
    evening = Evening(next_starter="admirals_choice")
    evening.type_in("65411 stand 65433 stand")
    return evening


def test_the_admiral_starts_by_pressing_stand(admiral):
    admiral.press()
    assert admiral.sheet[4:] == ["Blue starts"]


def test_the_admiral_starts_by_throwing(admiral):
    admiral.throw(6, 5, 2, 2, 1)
    assert admiral.sheet[4:] == ["Blue starts", "Blue 65221"]


def test_stand_on_the_tablet_loses_none_of_the_next_players_dice(may_stand):
    may_stand.rethrow([], 3, 3, 2)
    may_stand.type_in("stand")
    may_stand.throw(6, 1)
    assert may_stand.sheet == ["Red 65421", "Red stands", "Blue 63321"]


def test_stand_on_the_tablet_while_the_next_throw_is_being_read_loses_nothing(may_stand):
    may_stand.tray.pick_up()
    may_stand.wait()

    def stand_once_five_are_read(observation, frame):
        if sum(each.checked for each in observation.detections or ()) == 5 and may_stand.game.turn.can_stand:
            may_stand.table.play([Stand()])

    may_stand.observed = stand_once_five_are_read
    may_stand.throw(6, 3, 3, 2, 1)
    assert may_stand.sheet == ["Red 65421", "Red stands", "Blue 63321"]


def test_a_double_press_does_not_answer_the_question_that_the_first_press_waited_for():
    game = Simulated()
    game.unclear = {2}
    game.let_go(6, 5, 4, 2, 1)
    while not game.pipeline.referee.pending.is_waiting:
        game.wait(0.02)
    game.pipeline.press(Press.STAND)
    while not game.question:
        game.wait(0.02)
    game.press()
    assert (game.sheet, game.blinks) == ([], 2)
    game.wait(1)
    game.press()
    assert game.sheet == ["Red 65421"]


def test_a_double_press_does_not_answer_a_question_that_came_just_after_the_first_was_refused():
    game = Simulated()
    game.pipeline.press(Press.STAND)
    game.pipeline.scorer.take(Landing((6, 5, 4, 2, 1), (None,) * 5, game.world.t), ask=True)
    game.press()
    assert (game.sheet, game.blinks) == ([], 2)
    game.wait(1)
    game.press()
    assert game.sheet == ["Red 65421"]


def test_stand_waits_while_the_model_wavers_between_half_a_cargo_and_more_to_come():
    game = Simulated()
    game.throw(6, 5, 4, 2, 1)
    game.pick_up(2, 1)
    game.let_go(3)
    game.wait(0.3)
    game.pipeline.press(Press.STAND)
    follower = game.hesitate(0.08, busy=0.45)
    game.settle()
    del follower.verdict
    game.throw(6)
    assert [line.rstrip("?") for line in game.sheet] == ["Red 65421", "Red 63", "Red stands"]


def test_a_stand_that_waited_for_stray_dice_does_not_end_the_turn_on_a_later_throw():
    game = Simulated()
    stray = game.let_go(2, 3, 2)
    game.wait(0.5)
    game.pipeline.press(Press.STAND)
    game.world.settle()
    game.pick_up(*stray)
    assert game.pipeline.status.stand_waits
    game.throw(6, 5, 4, 1, 1)
    assert (game.unmarked, game.blinks) == (["Red 65411"], 1)
