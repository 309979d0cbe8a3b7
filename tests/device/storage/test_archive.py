import errno
import shutil
import zipfile
from contextlib import closing

import pytest
from click.testing import CliRunner

from device.cli import cargotray
from device.storage.data_folder import read_games
from device.table.table import Table
from tests.device.table.playing import finish_a_game, start, throw


def run(*arguments):
    return CliRunner().invoke(cargotray, list(map(str, arguments)))


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def saved(tmp_path):
    """The snapshot at which tray.zip was made, with the tray running."""
    with closing(Table.open(tmp_path / "old")) as table:
        finish_a_game(table)
        start(table, "Zoë", "Red")
        throw(table, 6, 5, 1, 1, 1)
        for name in ("outline-pi.json", "learned.json", "code"):
            (tmp_path / "old" / name).write_text(name)
        assert "Saved 2 games" in run("backup", "--data", tmp_path / "old", "-o", tmp_path / "tray.zip").output
        return table.snapshot


def test_a_backup_made_in_mid_game_gives_the_same_logbook_and_game(saved, tmp_path):
    new = tmp_path / "new"
    assert run("restore", "--data", new, tmp_path / "tray.zip").exit_code == 0
    assert list(read_games(new, pytest.fail)) == list(read_games(tmp_path / "old", pytest.fail))
    assert [(new / name).exists() for name in ("outline-pi.json", "learned.json", "code")] == [True, True, False]
    with closing(Table.open(new)) as table:
        assert (table.snapshot.game, table.snapshot.storage.notices) == (saved.game, ())


def test_a_restore_waits_for_the_tray_to_stop_and_keeps_what_it_replaces(saved, tmp_path):
    old = tmp_path / "old"
    with closing(Table.open(old)) as table:
        finish_a_game(table, "Green")
        assert "already using" in run("restore", "--data", old, tmp_path / "tray.zip").output
    assert "replaced-1" in run("restore", "--data", old, tmp_path / "tray.zip").output
    assert len(list(read_games(old / "replaced-1", pytest.fail))) == 3
    with closing(Table.open(old)) as table:
        assert (table.snapshot.game, table.snapshot.storage.notices) == (saved.game, ())


@pytest.mark.parametrize("fault", ["cut", "empty", "flipped", "no journal", "not a journal"])
def test_a_cut_off_or_foreign_file_is_refused_and_nothing_changes(saved, tmp_path, fault):
    path, before = tmp_path / "tray.zip", files(tmp_path / "old")
    data = path.read_bytes()
    spoilt = {"cut": data[:-40], "empty": b"", "flipped": data[:300] + bytes([data[300] ^ 255]) + data[301:]}
    if fault in spoilt:
        path.write_bytes(spoilt[fault])
    else:
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("letter.txt" if fault == "no journal" else "journal.sqlite3", "Dear Red" * 99)
    assert "not a Cargo Tray backup" in run("restore", "--data", tmp_path / "old", path).output
    assert files(tmp_path / "old") == before


@pytest.mark.parametrize("command", ["backup", "export"])
@pytest.mark.parametrize("name", ["journal.sqlite3", "backup.sqlite3", "outline-pi.json"])
def test_no_output_replaces_one_of_the_trays_files(saved, tmp_path, command, name):
    before = files(tmp_path / "old")
    (tmp_path / "link").symlink_to(tmp_path / "old" / name)
    assert "own files" in run(command, "--data", tmp_path / "old", "-o", tmp_path / "link").output
    assert files(tmp_path / "old") == before


@pytest.mark.parametrize("inside", ["", "cargotray/", "var/lib/cargotray/"])
def test_a_zip_of_the_data_folder_after_a_power_cut_has_every_game(tmp_path, inside):
    with closing(Table.open(tmp_path / "old")) as table, zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for _ in range(4):
            finish_a_game(table)
        assert (tmp_path / "old/journal.sqlite3-wal").stat().st_size
        for name in ("journal.sqlite3", "journal.sqlite3-wal", "last-saved"):
            archive.write(tmp_path / "old" / name, inside + name)
        archive.writestr(f"{inside}replaced-1/journal.sqlite3", "an older one")
    assert "Restored 4 games" in run("restore", "--data", tmp_path / "new", tmp_path / "all.zip").output


def test_a_zipped_folder_that_lacks_its_latest_moves_is_refused(tmp_path):
    with closing(Table.open(tmp_path / "old")) as table, zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        finish_a_game(table)
        for name in ("journal.sqlite3", "last-saved"):
            archive.write(tmp_path / "old" / name, name)
    assert "cut off or damaged" in run("restore", "--data", tmp_path / "new", tmp_path / "all.zip").output


@pytest.mark.parametrize("method", [zipfile.ZIP_LZMA, zipfile.ZIP_BZIP2])
def test_damage_under_any_compression_is_told_in_plain_words(saved, tmp_path, method):
    with zipfile.ZipFile(path := tmp_path / "other.zip", "w", method) as archive:
        archive.write(tmp_path / "old/journal.sqlite3", "journal.sqlite3")
    path.write_bytes(path.read_bytes()[:80] + b"x" * 40 + path.read_bytes()[120:])
    assert "cut off or damaged" in run("restore", "--data", tmp_path / "new", path).output


def test_a_restore_that_fills_the_disk_says_so_and_changes_nothing(saved, tmp_path, monkeypatch):
    def copy(source, target, copyfile=shutil.copyfile):
        if source.name == "outline-pi.json" and target.name == "old":
            raise OSError(errno.ENOSPC, "No space left on device")
        copyfile(source, target)

    monkeypatch.setattr(shutil, "copyfile", copy)
    assert "No space left on device." in run("restore", "--data", tmp_path / "old", tmp_path / "tray.zip").output
    assert (len(list(read_games(tmp_path / "old", pytest.fail))), list(tmp_path.glob("old/re*"))) == (2, [])


def test_a_restore_is_undone_by_restoring_the_folder_that_it_kept(saved, tmp_path):
    with closing(Table.open(tmp_path / "old")) as table:
        finish_a_game(table, "Green")
    run("restore", "--data", tmp_path / "old", tmp_path / "tray.zip")
    assert "Restored 3 games" in run("restore", "--data", tmp_path / "old", tmp_path / "old/replaced-1").output


def test_recordings_leave_with_their_games_and_come_back_with_them(saved, tmp_path):
    (film := tmp_path / "old/recordings/throw-00001.mkv").parent.mkdir()
    film.touch()
    run("restore", "--data", tmp_path / "old", tmp_path / "tray.zip")
    assert not film.exists()
    run("restore", "--data", tmp_path / "old", tmp_path / "old/replaced-1")
    assert film.exists()
