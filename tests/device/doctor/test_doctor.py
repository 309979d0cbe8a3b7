import json
import socket
import sys
from types import SimpleNamespace
from unittest.mock import Mock

import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from benchmarks.scripted.tray import ScriptedTray
from device.cameras.choose import CameraChoice, CameraKind
from device.commands.doctor import doctor
from device.doctor import camera_checks, system, wiring
from device.panel.gpio import mock_pins
from device.settings.values import Settings
from tests.device.cameras.fake_libcamera import Module
from vision.frame import Frame
from vision.reading import Reading


@pytest.fixture(scope="module")
def throw():
    tray = ScriptedTray(seed=1)
    tray.throw(6, 5, 4, 3, 1)
    tray.wait()
    return tray.picture()


@pytest.fixture
def run(tmp_path):
    def run(*options, settings=""):
        with socket.create_server(("127.0.0.1", 0)) as free:
            (tmp_path / "tray.toml").write_text(f"server.port = {free.getsockname()[1]}\n{settings}")
        return CliRunner().invoke(doctor, ["--config", tmp_path / "tray.toml", "--data", tmp_path / "new", *options])

    return run


@pytest.fixture
def look_at(monkeypatch):
    """The camera checks' findings, by name, for a webcam that shows this picture."""

    def look_at(picture, rate=15):
        camera = SimpleNamespace(frames=lambda: (Frame(n / rate, picture) for n in range(999)), close=lambda: None)
        monkeypatch.setattr(camera_checks, "choose_camera", lambda *_: CameraChoice(CameraKind.USB, lambda: camera))
        return {finding.check: finding for finding in camera_checks.check_camera(Settings())}

    return look_at


def test_a_laptop_passes_and_nothing_is_left_behind(run, tmp_path):
    result = run("--json")
    findings = {line["check"]: line for line in map(json.loads, result.output.splitlines())}
    assert result.exit_code == 0
    assert " ".join(findings) == "versions groups disk heat power settings port pins reader camera"
    assert f"OpenCV {cv2.__version__}" in findings["versions"]["text"]
    assert "ms to read a rendered throw" in findings["reader"]["text"]
    assert not (tmp_path / "new").exists()


def test_a_mistake_in_the_settings_fails_with_its_key_and_a_cure(run):
    result = run(settings="camera.mains_hz = 55")
    assert result.exit_code == 1
    assert "camera.mains_hz must be 50 or 60, not 55.\n         cure " in result.output
    assert "These checks failed: settings." in result.output


def test_a_library_that_will_not_load_is_named(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "cv2", None)
    result = run()
    assert result.exit_code == 1
    assert "cv2 cannot be loaded" in result.output


def test_a_library_that_is_too_old_is_named(monkeypatch):
    monkeypatch.setattr(cv2, "__version__", "4.5.1")
    assert system.check_versions().text == "cv2 4.5.1 is too old."


def test_a_user_outside_the_groups_is_given_the_command(on_a_pi, monkeypatch):
    monkeypatch.setattr("os.getuid", lambda: 1000)
    monkeypatch.setattr("os.getgroups", lambda: [44])
    monkeypatch.setattr("pwd.getpwuid", lambda uid: SimpleNamespace(pw_name="pi"))
    monkeypatch.setattr("grp.getgrall", lambda: [SimpleNamespace(gr_name="video", gr_gid=44)])
    assert "sudo usermod -aG gpio pi" in system.check_groups().cure


@pytest.mark.parametrize(("megabytes", "grade"), [(5, "failed"), (100, "warning"), (4000, "ok")])
def test_a_filling_disk_warns_and_then_fails(monkeypatch, tmp_path, megabytes, grade):
    monkeypatch.setattr("shutil.disk_usage", lambda path: SimpleNamespace(free=megabytes * 10**6))
    assert system.check_disk(tmp_path).grade == grade


def test_a_data_folder_that_cannot_be_made_fails(tmp_path):
    (tmp_path / "file").touch()
    assert "cannot be written to" in system.check_disk(tmp_path / "file/data").text


def test_a_busy_port_fails():
    with socket.create_server(("127.0.0.1", 0)) as other:
        finding = system.check_port(*other.getsockname())
    assert finding.grade == "failed"
    assert "stop the other program" in finding.cure


def test_on_a_pi_the_pins_are_claimed_and_a_stuck_button_is_found(on_a_pi, monkeypatch):
    assert "lgpio cannot be loaded" in wiring.check_pins(Settings()).cure
    monkeypatch.setattr(wiring, "header_pins", mock_pins)
    assert wiring.check_pins(Settings()).text == "all 12 are free, and no button is stuck"
    monkeypatch.setattr("gpiozero.Button.is_pressed", property(lambda button: button.pin.info.name == "GPIO6"))
    assert wiring.check_pins(Settings()).text == "Held down with nobody pressing: undo."


def test_a_good_picture_passes_and_its_dice_are_read(look_at, throw):
    findings = look_at(throw)
    assert {name: finding.grade for name, finding in findings.items()} == dict.fromkeys(
        ["camera", "light", "focus", "dice"], "ok"
    )
    assert findings["dice"].text.endswith("showing 1 3 4 5 6")


@pytest.mark.parametrize(
    ("spoil", "check", "cure"),
    [
        (lambda picture: picture // 12, "light", "bring a lamp nearer"),
        (lambda picture: cv2.convertScaleAbs(picture, alpha=5), "light", "Shade the lamp"),
        (lambda picture: cv2.GaussianBlur(picture, (0, 0), 7), "focus", "Clean the lens"),
        (lambda picture: cv2.resize(picture, None, fx=0.55, fy=0.55), "dice", "Lower the camera"),
        (lambda picture: ScriptedTray().picture(), "dice", "Put five dice in"),
    ],
    ids=["dark", "glaring", "blurred", "far", "empty"],
)
def test_each_fault_in_the_picture_gets_its_cure(look_at, throw, spoil, check, cure):
    assert cure in look_at(spoil(throw))[check].cure


def test_black_felt_is_not_blamed_on_the_lamp(look_at):
    felt = np.full((720, 960, 3), 22, np.uint8)
    empty = look_at(felt)["light"]
    assert (empty.grade, empty.cure.startswith("If the felt is black")) == ("warning", True)
    assert look_at(cv2.circle(felt.copy(), (400, 300), 5, (220,) * 3, -1))["light"].grade == "ok"
    assert look_at(cv2.rectangle(felt.copy(), (0, 0), (960, 720), (255,) * 3, 200))["light"].grade == "ok"
    assert look_at(felt // 10)["light"].grade == "failed"


def test_a_slow_webcam_is_a_warning(look_at, throw):
    finding = look_at(throw, rate=6)["camera"]
    assert (finding.grade, finding.text.endswith("6 frames a second")) == ("warning", True)


@pytest.mark.filterwarnings("ignore:setDaemon")
def test_a_camera_module_is_named_and_let_go_and_a_missing_one_fails(plug_in, monkeypatch):
    monkeypatch.setattr(camera_checks, "FILM_SECONDS", 0.01)
    monkeypatch.setattr(camera_checks, "LENS_SECONDS", 0.01)
    module = plug_in(Module())
    findings = {finding.check: finding.text for finding in camera_checks.check_camera(Settings(camera="pi"))}
    assert findings["camera"].startswith("imx708, 1344x756")
    assert findings["focus"].endswith("fixed at 278 mm")
    assert not module.is_acquired
    plug_in()
    (finding,) = camera_checks.check_camera(Settings(camera="pi"))
    assert (finding.grade, "rpicam-hello" in finding.cure) == ("failed", True)


@pytest.mark.parametrize("result", [Reading(), FileNotFoundError("finder.onnx")])
def test_a_reader_that_misreads_or_has_lost_its_model_fails(monkeypatch, result):
    monkeypatch.setattr(camera_checks, "read", Mock(side_effect=[result] * 5))
    assert camera_checks.time_reader().grade == "failed"
