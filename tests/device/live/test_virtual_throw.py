"""The page's Throw, at the virtual tray."""

import pytest

from benchmarks.scripted.tray import ScriptedTray
from device.live.live_tray import LiveTray
from device.live.tray_outline import TrayOutline
from device.panel.gpio import mock_pins
from device.panel.panel import Panel
from device.rules.errors import IllegalMove
from device.rules.house import HouseRules
from device.rules.moves import Stand, Throw
from device.settings.values import Pins
from device.status import Press
from device.table.table import Table
from device.virtual.camera import VirtualCamera
from tests.device.referee.followed import doubting
from vision.watch.detector import Detector


class Rig:
    def __init__(self, folder):
        self.table, self.now = Table.in_memory(), 0.0
        self.table.new_game(["Red", "Blue"], HouseRules.parse({}))
        camera = VirtualCamera(ScriptedTray(seed=1, fps=10), clock=self.clock, sleep=self._sleep)
        self._frames = camera.frames()
        self.live = LiveTray(
            self.table,
            lambda on_press, on_change: Panel(Pins(), mock_pins(), on_press, on_change, clock=self.clock),
            TrayOutline(folder / "outline.json"),
            camera="virtual",
            virtual=camera,
            clock=self.clock,
        )
        self.wait(1)

    def clock(self):
        return self.now

    def _sleep(self, seconds):
        self.now += seconds

    def wait(self, seconds):
        for _ in range(round(10 * seconds)):
            self.live.work(next(self._frames))


@pytest.fixture
def rig(tmp_path):
    rig = Rig(tmp_path)
    yield rig
    rig.live.panel.close()


def test_it_gives_no_free_throw_while_a_question_is_open(rig, monkeypatch):
    see = Detector.see
    monkeypatch.setattr(Detector, "see", lambda *both: doubting(see(*both), lambda _: True))
    rig.live.virtual_throw()
    rig.wait(5)
    with pytest.raises(IllegalMove, match="has a question"):
        rig.live.virtual_throw()


def test_stand_waits_from_the_moment_that_the_throw_is_asked_for(rig):
    rig.table.play([Throw((6, 5, 4, 2, 1))])
    rig.live.virtual_throw()
    rig.live.work(Press.STAND)
    assert rig.live.status.stand_waits
    rig.wait(6)
    _, cargo, stand = rig.table.snapshot.record.moves
    assert (len(cargo.faces), stand, rig.live.status.stand_waits) == (2, Stand(), False)
