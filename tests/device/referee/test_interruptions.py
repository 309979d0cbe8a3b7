"""Changes on the tablet and spells of blindness, which must neither lose a throw nor invent one."""

import pytest

from device.live.status import TrayState
from device.pipeline import CANNOT_SEE
from device.referee import words
from device.rules import HandTurn, Join, Stand, Throw
from tests.device.referee.evening import Evening
from tests.device.referee.made_up import MadeUp
from vision.reading import Reason
from vision.watch import Activity

CHANGES = {
    "join": lambda table: table.play([Join("Gold")]),
    "hand-turn": lambda table: table.play([HandTurn("Green")]),
    "correction": lambda table: table.correct(0, Throw((6, 5, 4, 3, 3))),
}


@pytest.fixture
def told():
    """Red has stood, and Blue is to throw four dice."""
    told = MadeUp(("Red", "Blue", "Green"))
    told.tap(Throw((6, 5, 4, 2, 1)))
    told.tap(Stand())
    told.rest(gone=told.rest(6, 3, 2, 2, 1)[1:])
    return told


def last_throw(told):
    return told.sheet[-1].split()[1]


@pytest.mark.parametrize("change", CHANGES)
def test_a_question_outlasts_a_change(told, change):
    told.rest(5, 3, 1, told.die(2, doubt=Reason.UNCLEAR))
    asked = told.question
    CHANGES[change](told.table)
    assert (told.question.id, told.question.player) == (asked.id, told.game.turn.player)
    told.pipeline.answer(asked.id, asked.faces)
    assert last_throw(told) == "5321"


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize(("landed", "covered"), [(0, False), (3, False), (3, True)])
def test_dice_that_land_during_a_change_count(told, change, landed, covered):
    faces = (5, 3, 2, 1)
    told.rest(*faces[:landed], covered=covered)
    told.wait(0.05, Activity.ROLLING)
    CHANGES[change](told.table)
    told.rest(*faces[landed:], after=0.2)
    assert last_throw(told) == "5321"


def test_a_full_crew_in_question_counts_when_the_next_player_throws_five():
    told = MadeUp()
    told.rest(6, 5, 4, 6, told.die(3, doubt=Reason.UNCLEAR))
    assert told.question
    told.clear()
    told.rest(3, 3, 2, 2, 1)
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
    told.rest(5, 3, 2, 1)
    assert last_throw(told) == "5321"


def test_a_move_overtaken_by_a_stand_is_explained():
    told = MadeUp()
    told.rest(gone=told.rest(6, 5, 4, 2, 1)[3:])
    overtake(told.table, lambda table: table.play([Stand()]))
    told.rest(3, 3)
    assert (told.sheet, told.hint) == (["Red 65421", "Red stands"], words.OVERTAKEN)


def test_a_move_overtaken_by_undo_is_explained(told):
    overtake(told.table, lambda table: table.undo())
    told.rest(5, 3, 2, 1)
    assert (told.sheet[-1], told.hint) == ("Red stands", words.OVERTAKEN)


def test_a_move_overtaken_by_another_throw_typed_in_is_explained(told):
    overtake(told.table, lambda table: table.play([Throw((1, 1, 1, 1))]))
    told.rest(5, 3, 2, 1)
    assert (last_throw(told), told.hint) == ("1111", words.OVERTAKEN)


def test_a_move_overtaken_by_the_same_throw_typed_in_counts_once(told):
    overtake(told.table, lambda table: table.play([Throw((1, 2, 3, 5))]))
    told.rest(5, 3, 2, 1)
    assert (told.sheet[2:], told.hint) == (["Blue 63221", "Blue 5321"], None)


def test_a_question_that_a_pause_ends_is_explained_on_resuming(told):
    told.rest(5, 3, 1, told.die(2, doubt=Reason.UNCLEAR))
    told.table.set_paused(True)
    told.table.set_paused(False)
    assert (told.question, told.hint) == (None, words.OVERTAKEN)


def test_dice_that_came_while_blind_are_a_question(told):
    told.go_blind(6)
    told.rest(*(told.die(face, unseen=True) for face in (5, 3, 2, 1)), blind=6)
    assert (last_throw(told), told.question.faces) == ("63221", (5, 3, 2, 1))


@pytest.mark.parametrize("recognised", [True, False])
def test_the_same_dice_after_blindness_are_nothing(recognised):
    told = MadeUp()
    dice = told.rest(3, 3, 2, 2, 1)
    told.go_blind(6)
    again = [] if recognised else [told.die(d.die.value, at=(d.die.x, d.die.y), unseen=True) for d in dice]
    told.rest(*again, gone=() if recognised else dice, hidden=True, blind=6)
    assert (told.sheet, told.question) == (["Red 33221"], None)


def test_a_die_read_better_amends_the_trays_throw_and_says_so():
    told = MadeUp()
    told.read_as(told.rest(5, 3, 2, 2, 1)[0], 6)
    told.rest()
    assert (told.sheet, told.hint) == (["Red 63221"], "I looked again, and changed that throw to 6, 3, 2, 2 and 1.")


def test_a_die_read_again_leaves_a_persons_correction_alone():
    told = MadeUp()
    dice = told.rest(3, 3, 2, 2, 1)
    told.table.correct(0, Throw((3, 3, 2, 2, 2)))
    told.read_as(dice[0], 6)
    told.rest()
    assert told.sheet == ["Red 33222"]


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
    told = MadeUp()
    told.rest(*(told.die(face, raised=0.2) for face in (3, 3, 2, 2, 1)))
    told.clear()
    told.rest(6, 3, 3, 1, 1, after=20)
    assert told.sheet == ["Red 33221", "Red 63311"]
