"""What becomes of a game that leaves the table, and what counts in the logbook."""

import json
import threading
from datetime import UTC, datetime

import pytest

from device.rules.errors import IllegalMove
from device.rules.moves import CallLastRound, EndEarly, Join, Leave, SitOut, Throw
from device.storage.record import GameRecord, Source
from device.table import clock
from tests.device.table.playing import finish_a_game, score, stand, start, throw, totals


@pytest.mark.parametrize("undos", [1, 4])
def test_a_finished_game_that_is_undone_goes_back_as_it_finished_even_after_a_restart(open_table, undos):
    table = open_table()
    finished = finish_a_game(table).record
    for _ in range(undos):
        table.undo()
    table.play([Join("Green")] if undos > 1 else [Throw((2, 2))])
    table.close()
    table = open_table()
    table.history.rename_player("Blue", "Navy")
    start(table, "Ann", "Ben")
    assert (table.journal.record(1), table.journal.count()) == (finished.renamed("Blue", "Navy"), 2)


@pytest.mark.parametrize(("undos", "move"), [(4, Leave("Red")), (4, EndEarly()), (2, Leave("Red"))])
def test_giving_up_an_undone_game_does_not_erase_its_result(table, undos, move):
    finished = finish_a_game(table).record
    for _ in range(undos):
        table.undo()
    table.play([move])
    start(table)
    assert table.journal.record(1) == finished


@pytest.mark.parametrize(("reopened", "winners"), [(True, [[]]), (False, [[], ["Red"]])])
def test_a_correction_that_leaves_a_game_unfinished_is_kept_and_the_hosts_takes_its_place(table, reopened, winners):
    start(table, target=12, finish_round=False)
    score(table, 6, 6)
    if reopened:
        table.history.reopen(1)
    table.correct(0, Throw((6, 5, 4, 1, 1)))
    start(table)
    assert [line["winners"] for line in table.journal.results(None, 9) if line["id"] != 2] == winners


def test_a_game_that_finishes_again_keeps_its_new_result(table):
    finish_a_game(table)
    for _ in range(4):
        table.undo()
    score(table, 1, 1)
    score(table, 2, 2)
    start(table)
    assert table.journal.record(1).replay().winners == ("Blue",)


def test_play_that_went_on_past_an_undone_ending_is_kept_as_a_game_of_its_own(table):
    start(table)
    score(table, 1, 1)
    ended = table.play([EndEarly()]).record
    table.undo()
    played_on = score(table, 2, 2).record
    start(table, "Ann", "Ben")
    assert (table.journal.record(1).log, table.journal.record(3).log) == (ended.log, played_on.log)
    assert start(table).record.id == 4


def test_a_game_that_is_set_up_waits_in_the_logbook_while_another_is_corrected(table):
    finish_a_game(table)
    set_up = start(table, "Ann", "Ben", mate=True).record
    table.history.reopen(1)
    assert table.history.resume(set_up.id).record == set_up


@pytest.mark.parametrize(
    ("keep", "position", "faces", "total"),
    [(5, 1, (4,), 10), (None, 1, (1,), 7), (2, 1, (4,), 8), (5, 0, (6, 5, 4, 3, 5), 11), (2, 0, (5, 6, 5, 4, 1), 7)],
)
def test_a_kept_cargo_die_follows_its_correction(open_table, keep, position, faces, total):
    table = open_table()
    start(table, shifting_cargo=True)
    throw(table, 6, 5, 4, 2, 5)
    throw(table, 5, keep=2)
    before = throw(table, 6, keep=keep).game
    table.correct(position, Throw(faces))
    table.close()
    table = open_table()
    assert (totals(table)["Red"], table.undo().game) == (total, before)


def test_a_game_with_a_virtual_throw_is_practice(table):
    start(table, scoring="single_round")
    score(table, 6, 6, source=Source.CAMERA)
    score(table, 1, 1, source=Source.VIRTUAL)
    table.tallies.catch_up(in_play=True, give_up=lambda: False)
    assert (table.tallies.totals(), table.journal.results(None, 1)[0]["practice"]) == ([], True)


@pytest.mark.parametrize("move", [Join("Gold"), SitOut("Green", away=False)])
def test_nobody_joins_or_comes_back_when_no_round_will_follow(table, move):
    start(table, "Red", "Blue", "Green", scoring="chips", round_limit=1)
    table.play([SitOut("Green")])
    throw(table, 6, 5, 4, 1, 1)
    with pytest.raises(IllegalMove, match="last round"):
        table.play([move])


@pytest.mark.parametrize(
    ("must_throw", "winners"), [(True, ("Red", "Blue")), (False, ("Green",))], ids=["now", "stored"]
)
def test_a_latecomer_who_never_threw_does_not_win(table, must_throw, winners):
    start(table, scoring="chips", ties="split")
    throw(table, 1, 1, 1, 1, 1)
    table.play([Join("Green", must_throw), CallLastRound()])
    while table.snapshot.game.turn:
        throw(table, 1, 1, 1, 1, 1)
    assert table.snapshot.record.replay().winners == winners


def test_a_latecomer_who_has_had_a_turn_can_win(table):
    start(table, round_limit=1)
    table.play([Join("Green", must_throw=True)])
    assert [score(table, face, face) for face in (1, 2, 3)][-1].game.winners == ("Green",)


def test_a_pi_that_does_not_know_the_time_dates_games_by_a_page(table, monkeypatch, tmp_path):
    monkeypatch.setattr(clock, "TIMESYNC", tmp_path)
    table.clock.uptime = lambda: uptime
    uptime = 100
    finish_a_game(table)
    uptime += 30
    start(table)
    uptime += 30
    table.set_time(0)
    table.set_time(int(datetime(2040, 5, 6, 20, 1, tzinfo=UTC).timestamp() * 1000))
    assert [line["started"] for line in table.journal.results(None, 9)] == [f"2040-05-06T20:00:{s}0Z" for s in (3, 0)]
    uptime += 3600
    assert start(table).record.started == "2040-05-06T21:01:00Z"
    (tmp_path / "synchronized").touch()
    assert not start(table).record.started.startswith("2040")


def test_moves_go_on_while_old_games_are_being_renamed(table, monkeypatch):
    finish_a_game(table)
    start(table)
    throw(table, 6, 5, 4, 1, 1)
    renamed, moved = GameRecord.renamed, []

    def slowly(record, *names):
        if record.id == 1:
            (mover := threading.Thread(target=lambda: moved.append(stand(table)))).start()
            mover.join(30)
            assert moved
        return renamed(record, *names)

    monkeypatch.setattr(GameRecord, "renamed", slowly)
    table.history.rename_player("Red", "Rose")
    assert (totals(table), table.journal.games_of("Rose")) == ({"Rose": 2, "Blue": 0}, [1, 2])


def test_a_recording_goes_with_its_game_or_any_of_its_players(open_table, tmp_path):
    table, folder = open_table(), tmp_path / "recordings"
    folder.mkdir()
    for number, names in enumerate([("Red", "Blue"), ("Red", "Green"), ("Red", "Blue"), ("Ann", "Ben")], 1):
        finish_a_game(table, *names)
        context = {"players": names, "game": number} if number < 4 else {"players": names}
        (folder / f"throw-{number}.json").write_text(json.dumps({"context": context}))
        (folder / f"throw-{number}.mkv").touch()
    table.history.delete_game(1)
    assert len(list(folder.iterdir())) == 6
    table.history.delete_player("green")
    table.history.delete_game(4)
    assert sorted(path.name for path in folder.iterdir()) == ["throw-3.json", "throw-3.mkv"]
