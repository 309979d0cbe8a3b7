"""Redo, reopening, and players who last from game to game."""

import json
import random
from datetime import UTC, datetime, timedelta

import pytest

from device.logbook.statistics import period_start
from device.rules.errors import BadInput, IllegalMove
from device.rules.moves import CallLastRound, EndEarly, Join, Leave, SitOut, Throw
from device.storage.data_folder import RECORDINGS
from device.table import table as table_module
from tests.device.table.playing import finish_a_game, score, stand, start, throw, totals


def sums(table, since=None):
    table.tallies.catch_up(in_play=True, give_up=lambda: False)
    return {tally.name: tally for tally in table.tallies.totals(since)}


def test_any_mix_of_moves_corrections_undo_and_redo_is_what_a_replay_of_the_disk_gives(table):
    dice = random.Random(1)
    start(table, target=1000)
    for _ in range(300):
        now, chance = table.snapshot, dice.random()
        throws = [at for at, move in enumerate(now.record.moves) if isinstance(move, Throw) and len(move.faces) == 5]
        if chance < 0.05 and throws:
            table.correct(dice.choice(throws[-4:]), Throw((6, 5, 4, 2, dice.randint(1, 6))), confirm=True)
        elif chance < 0.1:
            depth = min(dice.choice((1, 3, 40)), len(now.record.log))
            assert all(table.undo().game == table.snapshot.record.replay() for _ in range(depth))
            for _ in range(depth):
                table.redo()
            assert (table.snapshot.record, table.snapshot.game) == (now.record, now.game)
        elif chance < 0.2 and now.record.log:
            assert table.undo().can_redo
        else:
            turn = now.game.turn
            after = stand(table) if turn.can_stand else throw(table, *dice.choices(range(1, 7), k=turn.to_throw))
            assert not after.can_redo
        stored, now = table.journal.record(1), table.snapshot
        assert (stored, stored.played, stored.replay()) == (now.record, now.record.played, now.game)
    table.journal.verify()


def test_a_correction_is_worked_out_without_the_tables_lock(table, monkeypatch):
    start(table)
    score(table, 3, 3)
    held, correct = [], table_module.correct
    monkeypatch.setattr(
        table_module, "correct", lambda *a: held.append(table.committer._lock._is_owned()) or correct(*a)
    )
    table.correct(0, Throw((6, 5, 4, 1, 1)))
    assert held == [False]


def test_a_finished_game_is_reopened_and_corrected_after_a_rematch(table):
    first = finish_a_game(table).record.id
    table.rematch()
    left = score(table, 2, 2)
    table.history.reopen(first)
    assert table.correct(0, Throw((6, 5, 4, 1, 1)), confirm=True).game.winners != ("Red",)
    assert table.history.resume(left.record.id).game == left.game


def test_a_renamed_player_keeps_games_flag_and_recordings(open_table, tmp_path):
    table = open_table()
    for _ in range(12):
        finish_a_game(table, "Blue", "Rde")
    start(table, "Green", "Blue")
    table.play([Join("Rde"), SitOut("Rde"), CallLastRound()])
    (note := tmp_path / RECORDINGS / "throw-1.json").parent.mkdir()
    context = {"players": ["Rde"], "moves": [{"move": "leave", "name": "rde"}], "faces": [1]}
    note.write_text(json.dumps({"format": 1, "context": context}))
    flags = table.flags(["Green", "Blue", "Rde"])
    now = table.history.rename_player("Rde", "Red")
    assert (table.flags(list(totals(table))), flags) == ([2, 0, 1], [2, 0, 1])
    assert (sums(table)["Red"].games, len(table.journal.results(None, 99, "red"))) == (13, 13)
    assert json.loads(note.read_text())["context"] == {
        "players": ["Red"],
        "moves": [{"move": "leave", "name": "Red"}],
        "faces": [1],
    }
    table.close()
    table = open_table()
    assert table.snapshot.game == now.game
    table.play([EndEarly()])
    table.history.delete_player("Red")
    assert not note.exists()


def test_a_merge_must_be_asked_for_and_never_joins_two_who_met(table):
    finish_a_game(table, "Red")
    finish_a_game(table, "Rde")
    with pytest.raises(IllegalMove, match="already"):
        table.history.rename_player("Rde", "Red")
    with pytest.raises(IllegalMove, match="same game"):
        table.history.rename_player("Rde", "Blue", merge=True)
    table.history.rename_player("Rde", "Red", merge=True)
    assert (sums(table)["Red"].wins, table.journal.flags()) == (2, {"red": 0, "blue": 1})


def test_new_input_finds_the_player_who_looks_the_same(table):
    finish_a_game(table, "O'Neil")
    assert start(table, "O\u2019Neil", "Bl\u200bue").record.names == ("O'Neil", "Blue")
    start(table, "Green", "Gold")
    assert table.play([Join("O\u2019Neil")]).game.players[-1].name == "O'Neil"
    with pytest.raises((BadInput, IllegalMove)):
        start(table, "D'Arcy", "D\u2019Arcy")


def test_a_rematch_does_not_reseat_one_who_left(table):
    start(table)
    table.play([Leave("Blue")])
    with pytest.raises(IllegalMove, match="Too few"):
        table.rematch()


def test_a_voided_turn_is_not_in_the_statistics(table):
    start(table)
    score(table, 6, 6)
    table.play([EndEarly()])
    assert (sums(table)["Red"].turns, sums(table)["Red"].cargo) == (0, 0)


def test_statistics_cover_a_period_and_an_evening_runs_past_midnight(table):
    finish_a_game(table)
    now = datetime.now(UTC)
    assert (len(sums(table, period_start("tonight", now - timedelta(1)))), sums(table, now + timedelta(1))) == (2, {})
    starts = [period_start(each, datetime(2030, 5, 9, 1, tzinfo=UTC)) for each in ("tonight", "month", "all")]
    assert starts == [datetime(2030, 5, 8, 6, tzinfo=UTC), datetime(2030, 5, 1, 6, tzinfo=UTC), None]
