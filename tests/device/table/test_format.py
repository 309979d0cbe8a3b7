"""What one release stored, every later one must open. Add a fixture for each new format, and keep the old ones."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from device.rules.moves import Throw
from device.storage.data_folder import JOURNAL
from device.storage.record import Source
from device.storage.schema import FORMAT


@pytest.fixture
def old(open_table, tmp_path):
    with closing(sqlite3.connect(tmp_path / JOURNAL)) as database:
        database.executescript(Path(__file__).with_name("format-1.sql").read_text(encoding="utf-8"))
    return open_table()


def test_the_current_format_has_a_fixture():
    assert Path(__file__).with_name(f"format-{FORMAT}.sql").exists()


def test_format_1_resumes_its_paused_game_and_plays_on(old):
    now = old.snapshot
    assert (now.version, now.paused, now.game.turn.crew, now.storage.notices) == (26, True, (6,), ())
    old.set_paused(False)
    assert old.play([Throw((5, 4, 3, 3))]).game.turn.cargo == (3, 3)


def test_format_1_replays_every_kind_of_move_mark_and_correction(old):
    shared, chips, _ = (record for record, _ in old.journal.games(pytest.fail))
    assert (shared.names, shared.former) == (("Red", "Former player"), ("Former player",))
    assert shared.replay().winners == ("Red",)
    totals = [(player.name, player.total) for player in chips.replay().players]
    assert (chips.coach, totals) == (True, [("Red", 7), ("Zoë 🎲", 4), ("Green", 4), ("Gold", 5)])
    marked = [(each.move, each.source) for each in chips.played if each.corrected or each.unconfirmed]
    assert marked == [
        (Throw((4,), keep=2), Source.TABLET),
        (Throw((6, 5, 4, 1, 1)), Source.CAMERA),
        (Throw((6, 5, 2, 2, 2)), Source.TABLET),
    ]


def test_format_1_keeps_its_statistics_but_for_the_game_with_a_virtual_throw(old):
    old.tallies.catch_up(in_play=True, give_up=lambda: False)
    assert {tally.name: tally.wins for tally in old.tallies.totals()} == {"Red": 1}
    assert [line["practice"] for line in old.journal.results(None, 9)] == [False, True, False]


def test_format_2_resumes_its_game_from_the_log(open_table, tmp_path):
    with closing(sqlite3.connect(tmp_path / JOURNAL)) as database:
        database.executescript(Path(__file__).with_name("format-2.sql").read_text(encoding="utf-8"))
    now = open_table().snapshot
    assert (now.version, now.game.players[0].total, now.storage.notices) == (29, 6, ())


def test_format_3_has_a_corrected_kept_die_and_remembers_how_its_game_finished(open_table, tmp_path):
    with closing(sqlite3.connect(tmp_path / JOURNAL)) as database:
        database.executescript(Path(__file__).with_name("format-3.sql").read_text(encoding="utf-8"))
    now = open_table().snapshot
    assert ([player.total for player in now.game.players], now.storage.notices) == ([10, 2, 0], ())
    assert now.record.as_it_finished().replay().winners == ("Red",)
