"""The live tray between its camera, its panel and the page."""

import json

import cv2
import numpy as np
import pytest

from benchmarks.scripted.tray import ScriptedTray
from device.cameras import CameraError
from device.live.live_tray import LiveTray
from device.live.pipeline_driver import RESTLESS, STUMBLED
from device.live.tray_outline import MOVED, UNREADABLE, TrayOutline, as_corners
from device.panel.buttons import BUTTON_TEST_S
from device.panel.gpio import mock_pins
from device.panel.panel import Panel
from device.recorder import Recorder
from device.rules.errors import BadInput
from device.rules.house import HouseRules
from device.rules.moves import Throw
from device.settings.values import Pins
from device.status import Press, TrayState
from device.table.table import Table
from vision.frame import Frame
from vision.quality import TOO_DARK


class Rig:
    """Nothing runs on a thread of its own but the recorder, and the clock is the film's."""

    def __init__(self, folder):
        self.scene, self.table = ScriptedTray(seed=1, fps=8), Table.in_memory()
        self.table.new_game(["Red", "Blue"], HouseRules.parse({}))
        self.recorder = Recorder(folder / "recordings")
        self.tray_outline = TrayOutline(folder / "outline.json")
        self.live = LiveTray(
            self.table, self._open_panel, self.tray_outline, camera="pi", recorder=self.recorder, clock=self.clock
        )
        self.wait()

    def clock(self):
        return self.scene.now

    def _open_panel(self, on_press, on_change):
        return Panel(Pins(), mock_pins(), on_press, on_change, clock=self.clock)

    def wait(self, seconds=0.6):
        self.scene.wait(seconds)
        for frame in self.scene.frames():
            self.live.work(frame)
            self.recorder.flush()

    def throw(self, *faces):
        self.scene.throw(*faces)
        self.wait()

    def push(self, button):
        self.live.panel.push(button)
        for _ in range(2):
            self.live.panel.tick()
            self.scene.wait(0.2)
        self.live.work(self.live.backlog.take(0))

    def set_outline(self):
        self.live.set_outline(as_corners(self.scene.outline, self.scene.picture()))

    @property
    def player(self):
        return self.table.snapshot.game.turn.player


@pytest.fixture
def rig(tmp_path):
    rig = Rig(tmp_path)
    yield rig
    rig.recorder.close()
    rig.live.panel.close()


def test_a_hint_blinks_the_attention_light(rig):
    rig.throw(6, 5, 4, 2)
    assert rig.live.lights["attention"] == "blink"
    rig.throw(1)
    lit = [name for name, light in rig.live.lights.items() if light != "off"]
    assert lit == ["ship", "captain", "crew", "throw_1", "throw_2", "stand"]


def test_without_its_camera_the_game_goes_on_by_hand_and_button_and_then_by_camera_again(rig):
    rig.live.work(CameraError("The camera is unplugged."))
    assert (rig.live.status.state, rig.live.status.faults) == (TrayState.NO_CAMERA, ("The camera is unplugged.",))
    assert rig.live.lights["attention"] == "on"
    rig.table.play([Throw((6, 5, 4, 2, 1))])
    rig.push("stand")
    assert rig.player == "Blue"
    rig.wait()
    rig.throw(6, 3, 3, 2, 1)
    assert (rig.table.snapshot.game.turn.crew, rig.live.status.faults) == ((6,), ())


def test_a_press_that_proves_presence_or_tests_the_button_is_not_a_move(rig):
    rig.throw(6, 5, 4, 2, 1)
    proved = []
    rig.live.claim_next_press(lambda: proved.append(True), 30, both=False)
    rig.push("stand")
    rig.live.test_buttons()
    rig.push("stand")
    assert (proved, rig.player, rig.live.presses["stand"]) == ([True], "Red", 2)
    rig.scene.now += BUTTON_TEST_S
    rig.push("stand")
    assert (proved, rig.player) == ([True], "Blue")


def test_stand_is_a_move_again_once_a_claim_is_withdrawn_and_the_button_test_is_stopped(rig):
    rig.throw(6, 5, 4, 2, 1)
    rig.live.claim_next_press(pytest.fail, 30, both=False)
    rig.live.test_buttons()
    rig.live.claim_next_press(pytest.fail, 0, both=False)
    rig.live.test_buttons(False)
    rig.push("stand")
    assert rig.player == "Blue"


def test_an_undone_camera_throw_leaves_a_recording(rig, tmp_path):
    rig.throw(6, 5, 4, 2, 1)
    assert not (tmp_path / "recordings").exists()
    rig.push("undo")
    rig.recorder.flush()
    note = json.loads((tmp_path / "recordings" / "throw-00001.json").read_text())
    assert sorted(note["context"]["faces"]) == [1, 2, 4, 5, 6]


def test_a_failure_in_following_is_told_and_the_next_throw_counts(rig, caplog):
    rig.live.work(Frame(rig.scene.now, np.zeros((0, 0, 3), np.uint8)))
    assert STUMBLED in rig.live.status.faults
    assert "Following the tray failed" in caplog.text
    rig.wait()
    rig.throw(6, 3, 3, 2, 1)
    assert rig.table.snapshot.game.turn.crew == (6,)


def test_only_the_tray_is_shown_without_proof(rig):
    rig.set_outline()
    whole, tray = (
        cv2.imdecode(np.frombuffer(rig.live.picture(whole=whole, annotated=True), np.uint8), cv2.IMREAD_COLOR)
        for whole in (True, False)
    )
    assert tray[:20].max() < 8 < whole[:20].mean()
    assert np.array_equal(tray[320:400, 400:560], whole[320:400, 400:560])


def test_the_outline_is_remembered_follows_a_bump_and_reports_a_knock(rig, tmp_path):
    rig.set_outline()
    before = rig.tray_outline.corners
    assert TrayOutline(tmp_path / "outline.json").corners == before
    rig.scene.bump_camera(9, 0)
    rig.wait(5)
    assert (rig.tray_outline.corners[0][0] - before[0][0]) * 960 == pytest.approx(9, abs=2)
    assert rig.live.status.faults == ()
    rig.scene.bump_camera(150, 90)
    rig.wait(10)
    assert rig.live.status.faults == (MOVED,)
    assert not cv2.imdecode(np.frombuffer(rig.live.picture(whole=False, annotated=False), np.uint8), 0).any()
    rig.set_outline()
    assert rig.live.status.faults == ()


def test_darkness_is_reported_until_the_light_is_back(rig):
    rig.scene.change_light(0.03)
    rig.wait(10)
    assert rig.live.status.faults == (TOO_DARK,)
    rig.scene.change_light(1)
    rig.wait(6)
    assert rig.live.status.faults == ()


def test_an_outline_round_nothing_is_refused(rig):
    with pytest.raises(BadInput, match="encloses too little"):
        rig.live.set_outline([(0.5, 0.5), (0.51, 0.5), (0.5, 0.51)])


@pytest.mark.parametrize("stored", ["", "[]", '{"format": 2, "corners": [[0,0],[1,0],[1,1]], "picture": null}'])
def test_an_unreadable_outline_is_reported_and_left_alone(tmp_path, stored):
    (tmp_path / "outline.json").write_text(stored)
    tray_outline = TrayOutline(tmp_path / "outline.json")
    assert (tray_outline.corners, tray_outline.fault) == (None, UNREADABLE)
    assert (tmp_path / "outline.json").read_text() == stored


def test_a_stand_that_waited_behind_the_reader_does_not_answer_its_question(rig):
    rig.scene.throw(6, 5, 3, 2, 4, lands="stacked")
    rig.live.backlog.put(Press.STAND)
    rig.wait(1)
    rig.live.work(rig.live.backlog.take(0))
    assert rig.live.status.question
    assert rig.table.snapshot.game.turn.throws == ()


def test_something_that_never_stops_moving_is_reported(rig):
    rig.scene.wait(14)
    for number, frame in enumerate(rig.scene.frames()):
        picture = cv2.circle(frame.picture.copy(), (200 + 15 * (number % 20), 200), 9, (255, 255, 255), cv2.FILLED)
        rig.live.work(Frame(frame.t, picture))
    assert rig.live.status.faults == (RESTLESS,)
    rig.wait(1)
    rig.wait(1.5)
    rig.wait(0.2)
    assert rig.live.status.faults == ()
