import csv
import io
import json
import sqlite3
from contextlib import closing

import pytest
from click.testing import CliRunner

from device.cli import cargotray
from device.commands import export as command
from device.logbook.export import export_csv, export_json
from device.rules.house import HouseRules
from device.scoreboard.games import stored_games
from device.storage.failures import StorageError
from device.storage.record import Source
from device.table.table import Table
from tests.device.rules.playing import moves


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


@pytest.fixture
def record(data):
    """Plays games on a table that stays open, as the tray's would."""
    table = Table.open(data)

    def record(script, names=("Ann", "Bob"), **rules):
        table.new_game(names, HouseRules.parse(rules))
        for move in moves(script):
            table.play([move], Source.CAMERA)

    yield record
    table.close()


def export(*arguments):
    return CliRunner().invoke(cargotray, ["export", *map(str, arguments)])


def rows(data):
    result = export("--data", data)
    assert result.exit_code == 0, result.output
    assert result.stdout_bytes.startswith(b"\xef\xbb\xbfgame,")
    assert result.stdout_bytes.endswith(b"\r\n")
    return list(csv.DictReader(io.StringIO(result.stdout_bytes.decode("utf-8-sig"), newline="")))


def test_every_throw_is_a_row_in_the_order_played_while_the_tray_runs(record, data):
    record("1 2 65461 3 stand 65463 stand 11 22", scoring="single_round", starter="high_die", shifting_cargo=True)
    record("skip 65111")
    columns = ("game", "kind", "player", "throw", "die_1", "die_5", "kept", "turn_ending", "score", "won_game")
    assert [",".join(row[column] for column in columns) for row in rows(data)] == [
        "1,high_die,Ann,,1,,,,,1",
        "1,high_die,Bob,,2,,,,,0",
        "1,turn,Bob,1,6,1,,,,0",
        "1,turn,Bob,2,3,,6,stood,9,0",
        "1,turn,Ann,1,6,3,,stood,9,1",
        "1,roll_off,Bob,,1,,,,,0",
        "1,roll_off,Ann,,2,,,,,1",
        "2,turn,Ann,,,,,skipped,0,0",
        "2,turn,Bob,1,6,1,,,,0",
    ]


@pytest.mark.parametrize(
    ("names", "cells"),
    [
        (["=1+1", "+A1", "-2", "@SUM(A1)", "\uff1d1", "007", "true", "May 5"], None),
        (["李雷", "👩‍👩‍👧", 'Al, "Big" Al', "Player 2", "May", "<b>"], "same"),
        (["a;=1+1", "#N/A"], ["a;'=1+1", "'#N/A"]),
    ],
)
def test_names_stay_text_in_a_spreadsheet_and_exact_in_json(record, data, names, cells):
    record("skip " * len(names), names)
    expected = names if cells == "same" else cells or [f"'{name}" for name in names]
    assert [row["player"] for row in rows(data)] == expected
    (game,) = json.loads(export("--data", data, "--json").stdout_bytes)["games"]
    assert [player["name"] for player in game["players"]] == names


@pytest.mark.parametrize("write", [export_csv, export_json])
def test_games_are_written_one_at_a_time(record, data, write):
    record("65411")
    (game,) = stored_games(data, pytest.fail)
    games = iter([game] * 10)
    chunks = write(games)
    next(chunks), next(chunks)
    assert len(list(games)) == 9


def test_the_files_ending_picks_the_format(record, data, tmp_path):
    record("65411")
    record("65422")
    for name in ("games.JSON", "games.csv"):
        assert export("--data", data, "-o", tmp_path / name).exit_code == 0
    assert json.loads((tmp_path / "games.JSON").read_bytes()) == {
        "format": "cargotray",
        "version": 1,
        "games": list(stored_games(data, pytest.fail)),
    }
    assert (tmp_path / "games.csv").read_bytes() == export("--data", data).stdout_bytes


def test_no_games_is_an_empty_export_and_a_hint(tmp_path):
    result = export("--data", tmp_path, "-o", tmp_path / "games.json")
    assert (result.exit_code, json.loads((tmp_path / "games.json").read_bytes())["games"]) == (0, [])
    assert "no games" in result.output


def test_an_export_that_fails_halfway_leaves_the_last_one_alone(record, data, tmp_path, monkeypatch):
    def failing(folder, on_damage):
        yield from stored_games(folder, on_damage)
        raise StorageError("The card has come out.")

    record("65411")
    monkeypatch.setattr(command, "stored_games", failing)
    (tmp_path / "games.csv").write_text("last week's")
    result = export("--data", data, "-o", tmp_path / "games.csv")
    assert (result.exit_code, (tmp_path / "games.csv").read_text()) == (1, "last week's")
    assert "The card has come out." in result.output
    assert sorted(path.name for path in tmp_path.iterdir()) == ["data", "games.csv"]


def test_a_damaged_game_is_named_and_the_rest_are_still_written(record, data, tmp_path):
    for _ in range(3):
        record("65411")
    with closing(sqlite3.connect(data / "journal.sqlite3")) as database:
        database.executescript("UPDATE records SET packed = x'00' WHERE game = 2")
    result = export("--data", data, "-o", tmp_path / "games.json")
    assert (result.exit_code, "Game 2 " in result.output) == (1, True)
    assert [game["id"] for game in json.loads((tmp_path / "games.json").read_bytes())["games"]] == [1, 3]


def test_a_wrong_folder_or_damaged_data_is_named(tmp_path):
    assert "does not exist" in export("--data", tmp_path / "typo").output
    assert "Cannot write" in export("--data", tmp_path, "-o", tmp_path / "typo" / "games.csv").output
    (tmp_path / "journal.sqlite3").write_bytes(b"not a database" * 100)
    result = export("--data", tmp_path)
    assert result.exit_code == 1
    assert result.output.startswith("Error: ")
