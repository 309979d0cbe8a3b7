"""A full disk, damage, newer data, a second instance and a jumping clock."""

import errno
import random
import shutil
import sqlite3
from contextlib import closing
from datetime import datetime
from types import SimpleNamespace

import pytest

from device.rules.errors import IllegalMove
from device.storage.data_folder import BACKUP, JOURNAL, RECORDINGS, DataFolder, read_games
from device.storage.failures import StorageError
from device.storage.schema import FORMAT
from device.table import background
from device.table.background import BACKUP_SECONDS, BackgroundTasks
from device.table.table import Table
from tests.device.table.playing import Disk, finish_a_game, score, stand, start, throw, totals


@pytest.fixture(autouse=True)
def no_rounds_unless_asked(monkeypatch):
    monkeypatch.setattr(background, "_ROUND_SECONDS", 3600)


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


def test_on_a_full_disk_the_recordings_go_and_the_move_is_saved(open_table, tmp_path, monkeypatch):
    table = open_table()
    start(table)
    recording = tmp_path / RECORDINGS / "throw-7" / "tray.avi"
    recording.parent.mkdir(parents=True)
    recording.write_bytes(b"frames")
    Disk(table, monkeypatch, is_full=recording.exists)
    saved = throw(table, 6, 5, 4, 3, 3)
    assert (recording.exists(), saved.storage.fault, table.journal.head().version) == (False, None, saved.version)


def test_recordings_stay_when_the_fault_is_not_a_full_disk(open_table, tmp_path):
    table = open_table()
    (tmp_path / RECORDINGS).mkdir()
    (tmp_path / RECORDINGS / "tray.avi").write_bytes(b"frames")
    with table.journal.transaction() as database:
        database.execute("PRAGMA query_only = ON")
    with pytest.raises(StorageError, match="readonly"):
        start(table)
    assert (tmp_path / RECORDINGS / "tray.avi").exists()


@pytest.fixture
def full(open_table, monkeypatch):
    """A game with one throw in it, on a disk that has just filled up."""
    disk = SimpleNamespace(table=open_table(), is_full=True)
    start(disk.table)
    throw(disk.table, 6, 5, 4, 3, 3)
    Disk(disk.table, monkeypatch, lambda: disk.is_full)
    return disk


def test_a_move_that_cannot_be_saved_is_refused_with_the_reason_and_an_offer(full):
    before, heard = full.table.snapshot, []
    full.table.subscribe(heard.append)
    with pytest.raises(StorageError, match=r"disk is full.*play on unsaved"):
        stand(full.table)
    assert [(each.version, each.game, each.storage.fault) for each in heard] == [
        (before.version, before.game, "The disk is full.")
    ]
    full.is_full = False
    assert stand(full.table).storage.fault is None


def test_games_played_unsaved_are_all_saved_once_there_is_room(full, open_table):
    table = full.table
    with pytest.raises(StorageError):
        stand(table)
    table.committer.play_unsaved()
    stand(table)
    last = finish_a_game(table, "Green")
    assert last.storage.unsaved
    assert [record for record, _ in table.journal.games(pytest.fail)][1:] == [last.record]
    with pytest.raises(IllegalMove, match="unsaved"):
        table.history.delete_game(1)

    full.is_full = False
    table._background.do_round()
    assert not table.snapshot.storage.unsaved
    table.close()
    table = open_table()
    assert (table.snapshot.version, table.snapshot.game) == (last.version, last.game)
    table.history.resume(1)
    assert totals(table) == {"Red": 6, "Blue": 0}


def test_a_pause_made_unsaved_is_saved_once_there_is_room(full):
    with pytest.raises(StorageError):
        stand(full.table)
    full.table.committer.play_unsaved()
    paused = full.table.set_paused(True)
    full.is_full = False
    full.table._background.do_round()
    assert (full.table.journal.head().version, full.table.snapshot.storage.unsaved) == (paused.version, False)


def test_playing_unsaved_is_not_on_offer_while_saving_works(table):
    with pytest.raises(IllegalMove, match="being saved"):
        table.committer.play_unsaved()


def scramble(start, end):
    def damage(path):
        data = bytearray(path.read_bytes())
        data[start:end] = random.Random(0).randbytes(len(data[start:end]))
        path.write_bytes(data)

    return damage


DAMAGE = {
    "all noise": scramble(0, None),
    "the header": scramble(0, 100),
    "the schema": scramble(100, 4096),
    "the pages": scramble(4096, None),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:6000]),
    "emptied": lambda path: path.write_bytes(b""),
    "a lost table": lambda path: run_sql(path, "DROP TABLE seats"),
    "a lost head": lambda path: run_sql(path, "DELETE FROM head"),
    "a lost game": lambda path: run_sql(path, "DELETE FROM records"),
    "a rotten game": lambda path: run_sql(path, "UPDATE records SET packed = substr(packed, 1, 40)"),
    "a rotten old game": lambda path: run_sql(path, "UPDATE records SET packed = zeroblob(40) WHERE game = 1"),
    "a rotten old result": lambda path: run_sql(path, "UPDATE games SET result = '{' WHERE id = 1"),
    "a rotten name": lambda path: run_sql(path, "UPDATE seats SET name = CAST(x'ff' AS TEXT)"),
    "another program's": lambda path: run_sql(path, "PRAGMA application_id = 7"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_journal_is_set_aside_and_the_backup_takes_over(open_table, tmp_path, damage):
    table = open_table()
    finish_a_game(table)
    start(table)
    before = score(table, 3, 4)
    table.close()
    DAMAGE[damage](tmp_path / JOURNAL)
    damaged = (tmp_path / JOURNAL).read_bytes()

    table = open_table()
    assert table.snapshot.game == before.game
    assert table.snapshot.version > before.version
    assert "damaged-1" in table.snapshot.storage.notices[0]
    assert "last good backup" in table.snapshot.storage.notices[0]
    assert (tmp_path / "damaged-1" / JOURNAL).read_bytes() == damaged
    assert score(table, 1, 1).storage.notices
    assert not table.committer.dismiss_notices().storage.notices


def test_with_the_backup_damaged_too_both_are_kept_and_the_tray_starts_empty(open_table, tmp_path):
    for noise in (b"first" * 999, b"second" * 999):
        for name in (JOURNAL, BACKUP):
            (tmp_path / name).write_bytes(noise)
        table = open_table()
        assert table.snapshot.game is None
        assert "no good backup" in table.snapshot.storage.notices[0]
        table.close()
    assert files(tmp_path / "damaged-1") == {JOURNAL: b"first" * 999, BACKUP: b"first" * 999}
    assert files(tmp_path / "damaged-2") == {JOURNAL: b"second" * 999, BACKUP: b"second" * 999}


def test_on_a_full_disk_the_recordings_make_way_for_going_back_to_the_backup(open_table, tmp_path, monkeypatch):
    table = open_table()
    before = finish_a_game(table)
    table.close()
    DAMAGE["the header"](tmp_path / JOURNAL)
    recording, copy = tmp_path / RECORDINGS / "throw-00001.mkv", shutil.copyfile
    recording.parent.mkdir()
    recording.write_bytes(b"frames")

    def copy_if_there_is_room(source, target):
        if recording.exists():
            raise OSError(errno.ENOSPC, "No space left on device")
        copy(source, target)

    monkeypatch.setattr(shutil, "copyfile", copy_if_there_is_room)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
    assert open_table().snapshot.game == before.game


def test_a_missing_journal_comes_back_from_the_backup(open_table, tmp_path):
    table = open_table()
    before = finish_a_game(table)
    table.close()
    (tmp_path / JOURNAL).unlink()
    assert open_table().snapshot.game == before.game


def test_a_write_ahead_log_that_rotted_after_a_kill_does_not_silently_turn_the_game_back(open_table, tmp_path):
    live, killed = tmp_path / "live", tmp_path / "killed"
    table = open_table(live)
    start(table)
    table.close()
    table = open_table(live)
    before = score(table, 3, 4)
    table._background.do_round()
    shutil.copytree(live, killed, ignore=shutil.ignore_patterns("*-shm"))
    scramble(0, 100)(killed / f"{JOURNAL}-wal")
    found = open_table(killed).snapshot
    assert found.game == before.game
    assert "last good backup" in found.storage.notices[0]


def test_a_kill_during_the_very_first_start_leaves_nothing_to_report(open_table, tmp_path):
    run_sql(tmp_path / JOURNAL, "PRAGMA journal_mode = WAL")
    (tmp_path / "lock").write_bytes(b"noise" * 999)
    assert start(open_table()).storage.notices == ()


def test_a_power_cut_part_way_through_a_write_leaves_the_game_at_a_whole_move(open_table, tmp_path):
    table = open_table(tmp_path / "live")
    start(table)
    wal = tmp_path / "live" / f"{JOURNAL}-wal"
    acknowledged, written = throw(table, 6, 5, 4, 3, 3), wal.stat().st_size
    in_flight, whole = stand(table), wal.read_bytes()
    for cut in [*range(written, len(whole), 3001), len(whole)]:
        copy = tmp_path / str(cut)
        copy.mkdir()
        shutil.copy(tmp_path / "live" / JOURNAL, copy)
        (copy / wal.name).write_bytes(whole[:cut])
        found, expected = open_table(copy).snapshot, in_flight if cut == len(whole) else acknowledged
        assert (found.version, found.game, found.storage.notices) == (expected.version, expected.game, ())


def test_every_commit_is_flushed_to_the_disk(open_table):
    with open_table().journal.transaction() as database:
        assert database.execute("PRAGMA synchronous").fetchone() == (2,)


def test_newer_data_is_refused_untouched(open_table, tmp_path):
    table = open_table()
    finish_a_game(table)
    table.close()
    run_sql(tmp_path / JOURNAL, f"PRAGMA user_version = {FORMAT + 1}")
    before = files(tmp_path)
    with pytest.raises(StorageError, match="newer Cargo Tray"):
        open_table()
    assert files(tmp_path) == before
    with pytest.raises(StorageError, match="newer Cargo Tray"):
        list(read_games(tmp_path, pytest.fail))


def test_newer_data_left_by_a_kill_is_refused_untouched_too(open_table, tmp_path):
    with open_table(tmp_path / "live").journal.transaction() as database:
        database.execute(f"PRAGMA user_version = {FORMAT + 1}")
    killed = shutil.copytree(tmp_path / "live", tmp_path / "killed", ignore=shutil.ignore_patterns("*-shm"))
    before = files(killed)
    with pytest.raises(StorageError, match="newer Cargo Tray"):
        open_table(killed)
    assert files(killed).items() >= before.items()


def test_a_second_instance_is_told_so_until_the_first_has_gone(open_table):
    first = open_table()
    with pytest.raises(StorageError, match="Another Cargo Tray is already using"):
        open_table()
    before = start(first)
    first.close()
    assert open_table().snapshot.game == before.game


def test_a_data_folder_that_is_a_file_is_named(open_table, tmp_path):
    (tmp_path / "data").write_text("")
    with pytest.raises(StorageError, match=r"Cannot use the data folder .*data"):
        open_table(tmp_path / "data")


def test_a_clock_that_jumps_back_does_not_reorder_the_logbook(table, monkeypatch):
    for year, winner in ((2030, "Red"), (1970, "Green")):
        wall = SimpleNamespace(time=datetime(year, 6, 1).timestamp)
        monkeypatch.setattr("device.table.clock.time", wall)
        finish_a_game(table, winner)
    lines = table.journal.results(None, 9)
    assert [(line["winners"], line["started"][:4]) for line in lines] == [(["Green"], "1970"), (["Red"], "2030")]


@pytest.fixture
def kept(tmp_path):
    """A table whose housekeeper works only when told to, by a clock that the test moves."""
    folder = DataFolder(tmp_path)
    kept = SimpleNamespace(folder=folder, table=Table(folder.journal), now=0.0)
    kept.keeper = BackgroundTasks(folder, kept.table.tallies, kept.table.committer, lambda: kept.now)
    yield kept
    kept.keeper.close()


def backed_up_version(tmp_path):
    with closing(sqlite3.connect(tmp_path / BACKUP)) as database:
        return database.execute("SELECT version FROM head").fetchone()[0]


def test_play_is_backed_up_every_so_often_and_not_at_every_move(kept, tmp_path):
    start(kept.table)
    kept.keeper.do_round()
    throw(kept.table, 1, 1, 1, 1, 1)
    kept.keeper.do_round()
    assert backed_up_version(tmp_path) == 1
    kept.now += BACKUP_SECONDS
    kept.keeper.do_round()
    assert backed_up_version(tmp_path) == 2


def test_a_journal_that_has_rotted_never_replaces_a_good_backup_and_the_players_are_told(kept, tmp_path):
    good = finish_a_game(kept.table)
    kept.folder.back_up()
    start(kept.table)
    with kept.table.journal.transaction() as database:
        database.execute("UPDATE records SET packed = x'00' WHERE game = ?", (good.record.id,))
    for _ in range(2):
        kept.keeper.do_round()
        kept.now += BACKUP_SECONDS
    assert backed_up_version(tmp_path) == good.version
    (notice,) = kept.table.snapshot.storage.notices
    assert "no longer backed up" in notice


def test_a_failing_chore_is_logged_once_and_the_others_are_still_done(kept, tmp_path, caplog, monkeypatch):
    monkeypatch.setattr(kept.table.committer, "save_if_possible", lambda: 1 / 0)
    finish_a_game(kept.table)
    start(kept.table)
    kept.keeper.do_round()
    kept.keeper.do_round()
    assert caplog.text.count("A background task failed") == 1
    assert (tmp_path / BACKUP).exists()
    assert [tally.wins for tally in kept.table.tallies.totals()] == [0, 1]
