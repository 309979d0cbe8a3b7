"""Health, the choice of camera, backups, a bug report and switching off."""

import os
import re
import zipfile

import pytest
from playwright.sync_api import expect

from device.care import care
from device.doctor import system
from device.storage.archive import write_backup
from device.storage.failures import StorageError
from tests.page.browser import PHONE

pytestmark = pytest.mark.browser


@pytest.fixture
def caring(rig, open_tablet):
    rig.new_game("Ann", "Ben")
    rig.play("65433 stand")
    return open_tablet(PHONE, path="#/care", has_touch=True)


def choose_file(tablet, path):
    with tablet.page.expect_file_chooser() as chooser:
        tablet.tap("Restore a backup")
    chooser.value.set_files(path)


def test_a_hot_pi_is_told_what_to_do_and_is_shut_down_after_proof(rig, tablet, monkeypatch, tmp_path):
    switched = []
    (tmp_path / "temp").write_text("83200\n")
    monkeypatch.setattr(system, "THERMOMETER", tmp_path / "temp")
    monkeypatch.setattr(system, "ASK_FIRMWARE", ("echo", "throttled=0x50000"))
    monkeypatch.setattr(care, "power_off", lambda: switched.append("off"))
    for module in (system, care):
        monkeypatch.setattr(module, "pi_model", lambda: "Raspberry Pi 4")
    tablet.open("Tray")
    tablet.open("Care and backups")
    expect(tablet(".findings .warning")).to_contain_text(["83 °C", "official power supply"])
    tablet.tap("Shut down")
    tablet.tap("Shut down now")
    rig.hold_both_when_asked(tablet)
    expect(tablet("h1")).to_contain_text("The tray is shutting down")
    assert switched == ["off"]


def test_a_backup_is_downloaded_and_restored_in_place_of_later_games(rig, caring, tmp_path_factory):
    (rig.folder / "outline-usb.json").write_text(outline := os.urandom(100_000).hex())  # a large request
    with caring.page.expect_download() as download:
        caring.tap("Download a backup")
        rig.hold_both_when_asked(caring)
    download.value.save_as(backup := tmp_path_factory.mktemp("phone") / download.value.suggested_filename)
    rig.new_game("Cy", "Di")
    (rig.folder / "outline-usb.json").unlink()
    choose_file(caring, backup)
    expect(caring(".dialog")).to_contain_text(re.compile(r"holds 1 game\. It was made on \d.*replaces the 2 games"))
    caring.tap("Restore")
    rig.restart_when_asked(caring)
    expect(caring.page.get_by_text("Restored 1 game.")).to_be_in_viewport()
    caring.open("Game")
    caring.expect_turn("Ben")
    caring.expect_totals(6, 0)
    assert (rig.folder / "outline-usb.json").read_text() == outline
    caring.open("Tray")
    caring.open("Care and backups")
    caring.tap("Bring back what restore 1 replaced")
    caring.tap("Bring them back")
    rig.hold_both_when_asked(caring)
    rig.restart_when_asked(caring)
    assert (rig.game.turn.player, (rig.folder / "outline-usb.json").exists()) == ("Cy", False)


def test_a_bad_file_is_refused_with_the_reason_and_changes_nothing(rig, caring, tmp_path_factory):
    file, game = tmp_path_factory.mktemp("phone") / "backup.zip", rig.game
    write_backup(rig.folder, file)
    for number, content in enumerate((file.read_bytes()[:-40], b"", b"player,score\n")):
        file.write_bytes(content)
        with caring.page.expect_response(lambda answer: answer.status == 400):
            choose_file(caring, file)
            if number == 0:
                rig.hold_both_when_asked(caring)
        expect(caring.button("Restore a backup")).to_be_enabled()
        expect(caring(".outcome-of-restore")).to_contain_text("That file is not a Cargo Tray backup")
    assert (rig.game, rig.care.is_restarting, list(rig.folder.glob("upload*"))) == (game, False, [])


def test_another_camera_is_chosen_and_the_game_carries_on(rig, caring):
    caring.tap("Use No camera")
    caring.tap("Change the camera")
    rig.hold_both_when_asked(caring)
    rig.restart_when_asked(caring)
    expect(caring(".camera-choices li").filter(has_text="In use")).to_contain_text("No camera")
    assert (rig.care.settings.camera, rig.game.turn.player) == ("none", "Ben")


def test_a_bug_report_has_the_recordings_only_when_the_host_chooses(rig, caring):
    def reported(prove):
        with caring.page.expect_download() as download:
            caring.tap("Download a bug report")
            prove(caring)
        with zipfile.ZipFile(download.value.path()) as report:
            return report.namelist()

    (rig.folder / "recordings").mkdir()
    (rig.folder / "recordings/throw-00001.mkv").touch()
    assert reported(rig.hold_both_when_asked) == ["findings.json"]
    caring.switch("Include recordings")
    assert reported(lambda _: None) == ["findings.json", "recordings/throw-00001.mkv"]


def test_a_refused_download_leaves_the_page_and_says_why(rig, caring, monkeypatch):
    def fail(*_):
        raise StorageError("The disk cannot be used.")

    monkeypatch.setattr(care.archive, "pack", fail)
    caring.tap("Download a backup")
    rig.hold_both_when_asked(caring)
    caring.expect_text(".toast", "The disk cannot be used.")
