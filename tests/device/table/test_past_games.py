import zlib

import pytest

from device.rules.errors import IllegalMove
from device.rules.moves import EndEarly, HandTurn, Join, Throw
from device.storage import tallies
from device.storage.data_folder import read_games
from device.storage.failures import NotFound
from device.storage.record import Source
from tests.device.table.playing import finish_a_game, score, start, throw, totals


def sums(table):
    table.tallies.catch_up(in_play=True, give_up=lambda: False)
    return {tally.name: tally for tally in table.tallies.totals()}


def test_a_game_in_progress_goes_to_the_logbook_and_can_be_resumed(table):
    start(table)
    left = score(table, 3, 4)
    start(table, "Green", "Gold")
    throw(table, 1, 1, 1, 1, 1)
    assert table.history.resume(left.record.id).game == left.game
    assert [line["finished"] for line in table.journal.results(None, 9)] == [False, False]


def test_a_game_in_which_nothing_happened_is_not_kept(table):
    start(table, "Tpyo", "Blue")
    start(table)
    assert (table.journal.count(), sorted(table.journal.names())) == (1, ["Blue", "Red"])


def test_a_finished_or_unknown_game_cannot_be_resumed(table):
    finished = finish_a_game(table).record.id
    start(table)
    with pytest.raises(IllegalMove, match="finished"):
        table.history.resume(finished)
    with pytest.raises(NotFound):
        table.history.resume(99)


def test_names_that_differ_in_case_are_one_player_as_last_spelt(table):
    finish_a_game(table, "red")
    finish_a_game(table, " RED ")
    assert {name: tally.wins for name, tally in sums(table).items()} == {"RED": 2, "Blue": 0}
    assert sorted(table.journal.names()) == ["Blue", "RED"]


def test_the_statistics_follow_an_undo_of_the_winning_move(table):
    finish_a_game(table)
    assert sums(table)["Red"].wins == 1
    table.undo()
    assert sums(table)["Red"].wins == 0


def test_only_real_dice_as_the_camera_read_them_count_towards_fairness(table):
    start(table, "Red")
    throw(table, 1, 1, 1, 1, 1, source=Source.CAMERA)
    throw(table, 2, 2, 2, 2, 2, source=Source.TABLET)
    throw(table, 2, 2, 2, 2, 2, source=Source.TABLET)
    throw(table, 2, 2, 2, 2, 2, source=Source.CAMERA, unconfirmed=True)
    throw(table, 2, 2, 2, 2, 2, source=Source.CAMERA)
    table.correct(4, Throw((3, 3, 3, 3, 3)))
    assert sums(table)["Red"].faces == (5, 0, 0, 0, 0, 0)


def test_sums_stored_in_another_form_are_rebuilt(table):
    finish_a_game(table)
    sums(table)
    with table.journal.transaction() as database:
        database.execute("UPDATE tallies SET form = 0, sums = '[]'")
    table.tallies = tallies.Tallies(table.journal)
    assert sums(table)["Red"].wins == 1


def test_one_damaged_old_game_is_left_out_of_the_statistics_and_can_be_deleted(table, caplog):
    damaged = finish_a_game(table).record.id
    finish_a_game(table)
    with table.journal.transaction() as database:
        database.execute("UPDATE records SET packed = x'00' WHERE game = ?", (damaged,))
    assert sums(table)["Red"].wins == 1
    assert f"Game {damaged} is left out" in caplog.text
    table.history.delete_game(damaged)
    assert table.journal.count() == 1


def test_a_deleted_game_leaves_the_statistics_and_its_id_is_not_used_again(table):
    finish_a_game(table)
    second = finish_a_game(table, "Green").record.id
    sums(table)
    assert table.history.delete_game(second).game is None
    assert {name: tally.games for name, tally in sums(table).items()} == {"Red": 1, "Blue": 1}
    with pytest.raises(NotFound):
        table.history.delete_game(second)
    assert start(table).record.id > second


def test_a_deleted_player_leaves_no_name_behind_and_the_others_keep_their_games(table):
    start(table, "Secret")
    score(table, 1, 1)
    start(table, "Blue", "Former player")
    table.play([Join("secret"), HandTurn("SECRET"), EndEarly()])
    for _ in range(12):
        finish_a_game(table, "Blue", "Secret")
    sums(table)

    assert table.history.delete_player("SECRET").game is None
    assert {name: tally.wins for name, tally in sums(table).items()} == {"Blue": 12, "Former player": 0}
    assert table.journal.count() == 13
    with table.journal.transaction() as database:
        stored = "".join(database.iterdump()) + "".join(
            zlib.decompress(packed).decode() for (packed,) in database.execute("SELECT packed FROM records")
        )
    assert "secret" not in stored.lower()
    assert "Former player 2" in stored


def test_a_damaged_game_does_not_keep_a_player_from_being_deleted(table):
    damaged = finish_a_game(table).record.id
    finish_a_game(table)
    with table.journal.transaction() as database:
        database.execute("UPDATE records SET packed = x'00' WHERE game = ?", (damaged,))
    table.history.delete_player("Red")
    assert (table.journal.count(), table.journal.names()) == (1, ["Blue"])


def test_a_player_in_the_game_being_played_cannot_be_deleted(table):
    finish_a_game(table)
    start(table)
    with pytest.raises(IllegalMove, match="being played"):
        table.history.delete_player("Red")
    assert (totals(table), table.journal.games_of("Red")) == ({"Red": 0, "Blue": 0}, [1, 2])


def test_games_can_be_read_while_the_tray_runs(open_table, tmp_path):
    assert list(read_games(tmp_path, pytest.fail)) == []
    table = open_table()
    records = [finish_a_game(table).record, finish_a_game(table, "Green").record]
    assert [record for record, _ in read_games(tmp_path, pytest.fail)] == records
