import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from benchmarks import flipped_bytes
from device.storage import data_folder, database
from device.storage.data_folder import BACKUP, GENERATIONS, JOURNAL, DataFolder, read_games
from device.storage.failures import StorageError
from device.table.table import Table
from tests.device.table.playing import finish_a_game, score, start


def play(path, action=finish_a_game):
    with closing(DataFolder(path)) as folder:
        now = action(Table(folder.journal, folder.notices))
        folder.back_up()
        return now


def look(path):
    return play(path, lambda table: table.snapshot)


def test_no_flipped_byte_goes_unseen(tmp_path):
    assert flipped_bytes.measure(45, 1, tmp_path).keys() == flipped_bytes.GOOD


def test_a_write_cut_off_during_the_first_start_is_rolled_back(tmp_path):
    with closing(sqlite3.connect(tmp_path / JOURNAL)) as cut:
        cut.executescript("PRAGMA cache_size = 1; BEGIN; CREATE TABLE t AS SELECT zeroblob(500000)")
        (killed := tmp_path / "killed").mkdir()
        for name in (JOURNAL, f"{JOURNAL}-journal"):
            shutil.copy(tmp_path / name, killed)
    assert play(killed, start).storage.notices == ()


@pytest.mark.parametrize("survived", range(3))
def test_a_recovery_cut_off_at_any_rename_is_finished_by_the_next_start(tmp_path, monkeypatch, survived):
    before, calls = play(tmp_path), iter(range(survived))
    (tmp_path / JOURNAL).write_bytes(b"noise" * 999)
    (tmp_path / f"{JOURNAL}-wal").write_bytes(b"noise" * 999)

    def rename(path, target):
        if next(calls, None) is None:
            raise KeyboardInterrupt
        os.replace(path, target)  # noqa: PTH105

    with monkeypatch.context() as patch:
        for name in ("rename", "replace"):
            patch.setattr(data_folder.Path, name, rename)
        with pytest.raises(KeyboardInterrupt):
            DataFolder(tmp_path)
    found = look(tmp_path)
    assert (found.game, len(found.storage.notices)) == (before.game, 1)


def test_an_older_generation_takes_over_when_the_latest_backup_is_damaged_too(tmp_path):
    first = play(tmp_path)
    play(tmp_path, start)
    for name in (JOURNAL, BACKUP):
        (tmp_path / name).write_bytes(b"noise" * 999)
    assert look(tmp_path).game == first.game


def test_a_deleted_player_does_not_live_on_in_older_generations(tmp_path):
    play(tmp_path)
    play(tmp_path, lambda table: table.history.delete_player("Red"))
    assert [(tmp_path / name).exists() for name in GENERATIONS] == [True, False, False]


def test_a_backup_that_claims_to_be_newer_does_not_stop_a_healthy_journal(tmp_path):
    before = play(tmp_path)
    with closing(sqlite3.connect(tmp_path / BACKUP)) as backup:
        backup.execute("PRAGMA user_version = 3")
    assert (look(tmp_path).game, look(tmp_path).storage.notices) == (before.game, ())


def test_a_leftover_write_ahead_log_raises_no_alarm(tmp_path):
    wal = tmp_path / f"{JOURNAL}-wal"
    leftover = play(tmp_path, lambda table: start(table) and wal.read_bytes())
    before = play(tmp_path, lambda table: score(table, 3, 4))
    wal.write_bytes(leftover)
    found = look(tmp_path)
    assert (found.game, found.storage.notices) == (before.game, ())


def test_games_are_read_and_checked_where_no_side_file_can_be_made(tmp_path, monkeypatch):
    source, _ = flipped_bytes.prepare(tmp_path)
    expected, reading = list(read_games(tmp_path / "live", pytest.fail)), database.reading

    def no_room(path, *, alone=False):
        if path.parent == source and not alone:
            raise StorageError("The disk is full.")
        return reading(path, alone=alone)

    monkeypatch.setattr(database, "reading", no_room)
    assert list(read_games(source, pytest.fail)) == expected
    (source / JOURNAL).write_bytes(b"noise" * 999)
    assert look(source).storage.notices
