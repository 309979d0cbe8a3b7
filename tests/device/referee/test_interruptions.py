"""Changes on the tablet and spells of blindness, which must neither lose a throw nor invent one."""

import pytest

from device.pipeline import CANNOT_SEE
from device.referee import hints
from device.rules.moves import HandTurn, Join, Stand, Throw
from device.status import TrayState
from tests.device.referee.evening import Evening
from tests.device.referee.simulated import Simulated

CHANGES = {
    "join": lambda table: table.play([Join("Gold")]),
    "hand-turn": lambda table: table.play([HandTurn("Green")]),
    "correction": lambda table: table.correct(0, Throw((6, 5, 4, 3, 3))),
}


@pytest.fixture
def told():
    """Red has stood, and Blue is to throw four dice."""
    told = Simulated(("Red", "Blue", "Green"))
    told.tap(Throw((6, 5, 4, 2, 1)))
    told.tap(Stand())
    told.throw(6, 3, 2, 2, 1)
    told.pick_up(3, 2, 2, 1)
    return told


def last_throw(told):
    return told.sheet[-1].split()[1]


@pytest.mark.parametrize("change", CHANGES)
def test_a_question_outlasts_a_change(told, change):
    told.throw(5, 3, 2, 1, unclear={2})
    asked = told.question
    CHANGES[change](told.table)
    assert (told.question.id, told.question.player) == (asked.id, told.game.turn.player)
    told.pipeline.answer(asked.id, asked.faces)
    assert last_throw(told) == "5321"


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("landed", [0, 3])
def test_dice_that_land_during_a_change_count(told, change, landed):
    faces = (5, 3, 2, 1)
    if landed:
        told.throw(*faces[:landed])
    told.let_go(*faces[landed:])
    told.wait(0.2)
    CHANGES[change](told.table)
    told.settle()
    assert last_throw(told) == "5321"


def test_a_full_crew_in_question_counts_when_the_next_player_throws_five():
    told = Simulated()
    told.throw(6, 6, 5, 4, 3, unclear={3})
    assert told.question
    told.rethrow([], 3, 3, 2, 2, 1)
    assert (told.sheet, told.question) == (["Red 66543?", "Red stands", "Blue 33221"], None)


def overtake(table, change):
    """Makes the change just before the tray's next move reaches the table."""

    def play(*moves, **options):
        del table.play
        change(table)
        return table.play(*moves, **options)

    table.play = play


@pytest.mark.parametrize("change", CHANGES)
def test_a_move_overtaken_by_a_change_that_wants_the_same_dice_counts(told, change):
    overtake(told.table, CHANGES[change])
    told.throw(5, 3, 2, 1)
    assert last_throw(told) == "5321"


@pytest.mark.parametrize("seed", range(12))  # in some, the next frame brings no new verdict
def test_a_move_overtaken_by_a_stand_is_explained(seed):
    told = Simulated(seed=seed)
    told.throw(6, 5, 4, 2, 1)
    told.pick_up(2, 1)
    overtake(told.table, lambda table: table.play([Stand()]))
    told.throw(3, 3)
    assert (told.sheet, told.hint) == (["Red 65421", "Red stands"], "Red's turn is over. Blue throws all five.")


def test_a_move_overtaken_by_undo_is_explained(told):
    overtake(told.table, lambda table: table.undo())
    told.throw(5, 3, 2, 1)
    assert (told.sheet[-1], told.hint) == ("Red stands", "Waiting for one more die.")


def test_a_move_overtaken_by_another_throw_typed_in_is_asked_about(told):
    overtake(told.table, lambda table: table.play([Throw((1, 1, 1, 1))]))
    told.throw(5, 3, 2, 1)
    assert (last_throw(told), sorted(told.question.faces)) == ("1111", [1, 2, 3, 5])


def test_a_move_overtaken_by_the_same_throw_typed_in_counts_once(told):
    overtake(told.table, lambda table: table.play([Throw((1, 2, 3, 5))]))
    told.throw(5, 3, 2, 1)
    assert (told.sheet[2:], told.hint) == (["Blue 63221", "Blue 5321"], None)


def test_dice_that_came_while_blind_are_a_question(told):
    with told.in_the_dark():
        told.throw(5, 3, 2, 1)
    assert (last_throw(told), sorted(told.question.faces)) == ("63221", [1, 2, 3, 5])


@pytest.mark.parametrize("shift", [0, 0.6])
def test_the_same_dice_after_blindness_are_nothing(shift):
    told = Simulated()
    told.throw(3, 3, 2, 2, 1)
    with told.in_the_dark():
        told.world.shift = (0, 0, 0, 0, shift, 0)
    assert (told.sheet, told.question) == (["Red 33221"], None)


def test_a_die_read_better_amends_the_trays_throw_and_says_so():
    told = Simulated()
    told.throw(5, 3, 2, 2, 1)
    told.read_better(5, 6)
    assert (told.sheet, told.hint) == (["Red 63221"], "I looked again, and changed that throw to 6, 3, 2, 2 and 1.")


def test_a_die_read_again_leaves_a_persons_correction_alone():
    told = Simulated()
    told.throw(5, 3, 2, 2, 1)
    told.table.correct(0, Throw((5, 3, 2, 2, 2)))
    told.read_better(5, 6)
    assert told.sheet == ["Red 53222"]


@pytest.mark.parametrize("fault", ["black_out", "lose_frames", "freeze"])
def test_a_tray_that_cannot_see_says_so_and_invents_no_throw(fault):
    evening = Evening()
    evening.throw(3, 3, 2, 2, 1)
    getattr(evening.tray, fault)(6)
    evening.wait(5)
    if fault == "lose_frames":  # with no frames, it is the live tray's clock that tells the pipeline
        evening.pipeline.go_blind(evening.tray.now)
    status = evening.pipeline.status
    assert (status.state, status.faults) == (TrayState.NO_CAMERA, () if fault == "lose_frames" else (CANNOT_SEE,))
    evening.wait(3)
    assert (evening.sheet, evening.question, evening.pipeline.status.faults) == (["Red 33221"], None, ())


def test_a_throw_long_cleared_away_is_not_replaced_by_the_next():
    told = Simulated(seed=1)
    told.throw(3, 3, 2, 2, 1, style="slam")
    told.pick_up()
    told.wait(20)
    told.throw(6, 3, 3, 1, 1)
    assert told.sheet == ["Red 33221", "Red 63311"]


def test_a_throw_that_a_pause_cuts_short_is_explained_on_resuming(told):
    told.unclear = {2}
    told.let_go(5, 3, 2, 1)
    while not told.pipeline.referee.pending.is_waiting:
        told.wait(0.02)
    told.table.set_paused(True)
    told.wait()
    told.table.set_paused(False)
    assert (last_throw(told), told.hint) == ("63221", hints.OVERTAKEN)
