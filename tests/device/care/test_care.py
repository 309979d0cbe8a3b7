"""What the care screen asks of the tray."""

import base64
import io
import logging
import os
import zipfile
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from benchmarks.scripted.tray import ScriptedTray
from device.cameras import usb
from device.cameras.choose import camera_options
from device.care import care as care_module
from device.care import report, upload
from device.care.care import Care
from device.doctor import system
from device.doctor.running import examine_running
from device.rules.errors import BadInput, IllegalMove
from device.rules.house import HouseRules
from device.settings.values import Settings
from device.status import TrayState, TrayStatus
from device.storage.data_folder import read_games
from device.storage.failures import StorageError
from device.table.table import Table
from tests.device.table.playing import Disk, finish_a_game
from tests.web.fake_tray import FakeTray

ADDRESS = "rtsp://ann:secret@192.0.2.7/live"  # never opened


@pytest.fixture
def care(tmp_path):
    return Care(tmp_path, Settings(camera=ADDRESS), start_again=lambda: None)


@pytest.fixture
def table(tmp_path):
    with closing(Table.open(tmp_path)) as table:
        yield table


def send(care, content, name="one"):
    care.receive_piece(name, len(content), 0, base64.b64encode(content).decode())


@pytest.mark.parametrize(
    ("answer", "grade"),
    [("throttled=0x0", "ok"), ("throttled=0x50000", "warning"), ("throttled=0x50005", "failed"), ("error", "skipped")],
)
def test_the_firmwares_flags_tell_low_voltage_now_from_low_voltage_earlier(monkeypatch, answer, grade):
    monkeypatch.setattr(system, "pi_model", lambda: "Raspberry Pi 4")
    monkeypatch.setattr(system, "ASK_FIRMWARE", ("echo", answer))
    assert system.check_power().grade == grade


def test_the_findings_go_by_the_picture_that_the_running_tray_has(tmp_path):
    def grades(state, view):
        tray = SimpleNamespace(camera="usb", status=TrayStatus(state), view=view)
        return {finding.check: finding.grade for finding in examine_running(tray, tmp_path)}

    scene = ScriptedTray()
    scene.throw(6, 5, 4, 2, 1)
    scene.wait()
    lit = grades(TrayState.READY, (scene.picture(), scene.outline))
    assert (lit["camera"], lit["light"], lit["focus"]) == ("ok", "ok", "ok")
    assert lit["dice"] != "failed"
    assert grades(TrayState.READY, (scene.picture() // 40, scene.outline))["light"] == "failed"
    assert grades(TrayState.NO_CAMERA, None)["camera"] == "failed"


@pytest.mark.parametrize("numbers", [(0, 2), (2, 0), (8, 10), (1, 3)])
def test_each_usb_camera_on_offer_opens_the_device_of_that_name(tmp_path, monkeypatch, numbers):
    monkeypatch.setattr(usb, "DEVICES", tmp_path)
    (links := tmp_path / "v4l" / "by-id").mkdir(parents=True)
    for name, number in zip(("Acme_One", "Best_Two"), numbers, strict=True):
        (tmp_path / f"video{number}").touch()
        (links / f"usb-{name}-video-index0").symlink_to(tmp_path / f"video{number}")
    camera = usb.UsbCamera.__new__(usb.UsbCamera)
    opened = {offer.name: camera._find(int(offer.source[4:])).name for offer in camera_options() if "USB" in offer.name}
    assert opened == {"USB: Acme One": f"video{numbers[0]}", "USB: Best Two": f"video{numbers[1]}"}


def test_the_address_in_the_settings_never_goes_to_the_page(care, table, tmp_path):
    for camera in (ADDRESS, "http://192.0.2.66/video", "film.mp4", "usb:99"):
        with pytest.raises(BadInput, match="not found"):
            care.choose_camera(camera)
    care.choose_camera("none")
    told = str(care.describe(table, FakeTray(None))) + (tmp_path / "camera.json").read_text()
    assert "192.0.2" not in told
    care.while_stopped()
    care.choose_camera("stream")
    assert Care(tmp_path, Settings(camera=ADDRESS)).settings.camera == care.settings.camera == ADDRESS


def test_the_choice_lasts_until_the_settings_change_and_the_command_line_comes_first(care, tmp_path):
    care.choose_camera("none")
    starts = [(ADDRESS, {}), ("pi", {}), (ADDRESS, {"camera": "virtual"})]
    cameras = [Care(tmp_path, Settings(camera=camera), given).settings.camera for camera, given in starts]
    assert cameras == ["none", "pi", "virtual"]
    (tmp_path / "camera.json").write_text("[")
    assert Care(tmp_path, Settings(camera=ADDRESS)).settings.camera == ADDRESS


def test_what_the_host_sets_on_the_page_outlasts_a_restart_and_stays_private(tmp_path, table):
    care = Care(tmp_path, Settings(), start_again=lambda: None)
    for bad in ("/etc/passwd", "file:///etc/passwd", " ", "rtsp://two words"):
        with pytest.raises(BadInput, match="address"):
            care.choose_camera("stream", bad)
    care.choose_camera("stream", f" {ADDRESS} ")
    care.while_stopped()
    care.choose_settings(mains_hz=60, record=False, shared=True)
    again = Care(tmp_path, Settings())
    assert again.settings == Settings(camera=ADDRESS, mains_hz=60, record=False, host="0.0.0.0")
    assert "secret" not in str(again.describe(table, FakeTray(None)))
    assert (tmp_path / "camera.json").stat().st_mode & 0o077 == 0


def test_a_video_that_has_gone_cannot_be_chosen(tmp_path):
    care = Care(tmp_path, Settings(camera=str(tmp_path / "gone.mp4")), {"camera": "none"}, pytest.fail)
    with pytest.raises(IllegalMove, match="gone"):
        care.choose_camera("file")


def test_a_file_that_is_too_large_incomplete_or_overtaken_is_not_restored(care, table):
    with pytest.raises(BadInput, match="200 MB"):
        care.receive_piece("one", upload.UPLOAD_BYTES + 1, 0, "")
    care.receive_piece("one", 6, 0, "AAAA")
    with pytest.raises(IllegalMove, match="Choose it again"):
        care.restore(table, "one")
    care.receive_piece("two", 6, 0, "AAAA")
    with pytest.raises(IllegalMove, match="another device"):
        care.receive_piece("one", 6, 3, "AAAA")
    assert not care.is_restarting


def test_a_restore_that_fails_while_the_tray_is_stopped_is_reported(care, tmp_path):
    table = Table.open(tmp_path)
    table.new_game(["Ann", "Ben"], HouseRules())
    send(care, care.backup(table))
    care.restore(table, "one")
    with pytest.raises(IllegalMove, match="restarting"):
        send(care, b"other")
    care.while_stopped()  # with the folder still in use
    table.close()
    outcome = care.describe(table, FakeTray(None))["restore"]
    assert not outcome["done"]
    assert "Another Cargo Tray" in outcome["text"]


def test_a_pi_that_may_not_restart_says_why_and_no_other_computer_is_shut_down(care, monkeypatch):
    monkeypatch.setattr(care_module, "power_off", pytest.fail)
    monkeypatch.setattr(care_module, "pi_model", lambda: None)
    with pytest.raises(IllegalMove, match="Only a Raspberry Pi"):
        care.shut_down()
    monkeypatch.setattr("device.host.pi.COMMAND", ("sh", "-c", "echo Access denied >&2; exit 1"))
    monkeypatch.setattr(care_module, "pi_model", lambda: "Raspberry Pi 4")
    with pytest.raises(IllegalMove, match="could not restart: Access denied"):
        care.restart()


def test_a_report_holds_the_log_and_the_recordings_and_is_never_whole_in_memory(tmp_path):
    (tmp_path / "recordings").mkdir()
    (tmp_path / "recordings" / "throw-00001.mkv").write_bytes(film := os.urandom(2_000_000))
    with report.keeping_log(tmp_path):
        logging.getLogger("tray").warning("The camera stalled for Zoë")
    pieces = list(report.report(tmp_path, "{}", with_recordings=True))
    assert len(b"".join(report.report(tmp_path, "{}", with_recordings=False))) < 1000
    assert max(map(len, pieces)) < len(film) / 4
    with zipfile.ZipFile(io.BytesIO(b"".join(pieces))) as archive:
        assert archive.read("recordings/throw-00001.mkv") == film
        assert "stalled for Zoë" in archive.read("log.txt").decode()


def test_a_log_that_cannot_be_written_troubles_nobody(tmp_path, capsys):
    with report.keeping_log(Path(tmp_path, "gone")):
        logging.getLogger("tray").warning("The disk is full")
    assert "Traceback" not in capsys.readouterr().err


def test_unsaved_games_are_in_a_backup_keep_a_restore_away_and_show_in_the_findings(care, table, tmp_path, monkeypatch):
    finish_a_game(table)
    send(care, care.backup(table))
    with monkeypatch.context() as patch:
        Disk(table, patch, lambda: True)
        with pytest.raises(StorageError):
            finish_a_game(table)
    table.committer.play_unsaved()
    finish_a_game(table, "Green")
    with pytest.raises(IllegalMove, match="unsaved"):
        care.restore(table, "one")
    with zipfile.ZipFile(io.BytesIO(care.backup(table))) as archive:
        archive.extractall(tmp_path / "copy")
    assert [game.winners for _, game in read_games(tmp_path / "copy", pytest.fail)] == [("Red",), ("Green",)]
    assert [each["grade"] for each in care.describe(table, FakeTray(None))["findings"] if each["check"] == "disk"] == [
        "failed"
    ]


def test_a_disk_that_has_room_and_cannot_be_written_is_faulty(tmp_path, monkeypatch):
    def fail(_):
        raise OSError(5, "Input/output error")

    monkeypatch.setattr(os, "fsync", fail)
    assert system.check_disk(tmp_path).grade == "failed"


def test_a_system_that_does_not_answer_is_told_in_plain_words(care, monkeypatch):
    monkeypatch.setattr("device.host.pi.COMMAND", ("sh", "-c", "exec sleep 60"))
    monkeypatch.setattr("device.host.pi.TIMEOUT_SECONDS", 0)
    monkeypatch.setattr(care_module, "pi_model", lambda: "Raspberry Pi 4")
    with pytest.raises(IllegalMove, match="could not restart: the system did not answer"):
        care.restart()
