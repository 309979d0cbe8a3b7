import pytest

from device.rules.errors import IllegalMove
from device.rules.game import Phase
from device.rules.moves import Throw
from device.storage.failures import WouldDrop
from device.storage.record import Source
from tests.device.table.playing import finish_a_game, score, start, throw, totals


def test_an_early_throw_is_corrected_and_later_moves_stay(table):
    start(table)
    misread = throw(table, 6, 5, 4, 3, 1, source=Source.CAMERA)
    throw(table, 1, 1)
    throw(table, 2, 2)
    score(table, 5, 5)
    corrected = table.correct(0, Throw((6, 5, 4, 3, 2)))
    assert totals(table) == {"Red": 4, "Blue": 10}
    assert corrected.change.camera_step == misread.version
    assert [each.corrected for each in corrected.record.played] == [True, False, False, False, False]


def test_a_correction_that_would_drop_moves_names_them_and_asks_first(table):
    start(table)
    score(table, 3, 1)
    before = throw(table, 1, 2, 3, 1, 2)
    with pytest.raises(WouldDrop) as asked:
        table.correct(0, Throw((6, 5, 3, 3, 1)))
    assert asked.value.dropped == ("Round 1: Red stood", "Round 1: Blue threw 1 2 3 1 2")
    assert table.snapshot is before

    turn = table.correct(0, Throw((6, 5, 3, 3, 1)), confirm=True).game.turn
    assert (turn.player, turn.crew) == ("Red", (6, 5))


def test_undoing_a_correction_after_a_restart_brings_the_dropped_moves_back(open_table):
    table = open_table()
    start(table)
    before = score(table, 3, 1)
    table.correct(0, Throw((1, 1, 1, 1, 1)), confirm=True)
    table.close()
    undone = open_table().undo()
    assert (undone.game, undone.record.played) == (before.game, before.record.played)


def test_a_correction_after_the_end_changes_the_winner(table):
    finish_a_game(table)
    game = table.correct(0, Throw((6, 5, 4, 1, 1))).game
    assert game.phase is Phase.ROLL_OFF
    assert table.correct(2, Throw((6, 5, 4, 1, 2))).game.winners == ("Blue",)


def test_the_same_faces_confirm_a_guess_and_are_no_misreading(table):
    start(table)
    throw(table, 6, 5, 4, 3, 1, source=Source.CAMERA, unconfirmed=True)
    confirmed = table.correct(0, Throw((1, 3, 4, 5, 6)))
    (played,) = confirmed.record.played
    assert (played.unconfirmed, played.corrected, confirmed.change.camera_step) == (False, False, None)
    assert table.correct(0, Throw((6, 5, 4, 3, 1))) is confirmed


def test_correcting_one_cargo_die_leaves_the_kept_one_as_it_was(table):
    start(table, shifting_cargo=True)
    throw(table, 6, 5, 4, 6, 2)
    throw(table, 3, keep=2)
    assert table.correct(1, Throw((4,))).game.turn.cargo == (2, 4)


@pytest.mark.parametrize("position", [-1, 1, 2])
def test_only_a_throw_can_be_corrected(table, position):
    start(table)
    score(table, 1, 1)
    with pytest.raises(IllegalMove, match="no such throw"):
        table.correct(position, Throw((1, 1, 1, 1, 1)))
