"""The parts joined as they are on a Pi: picamera2's two streams, the panel's pins and systemd's socket."""

import json
import socket
import sys
import threading
from contextlib import closing
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from benchmarks.scripted.tray import ScriptedTray
from device.appliance import running
from device.cameras.pi import NO_CAMERA, PiCamera
from device.care.care import Care
from device.pipeline import Pipeline
from device.rules.house import HouseRules
from device.settings.values import Settings
from device.status import Press
from device.table.table import Table
from tests.device.cameras.fake_libcamera import Module

PATIENCE_SECONDS = 60

pytestmark = pytest.mark.filterwarnings("ignore:setDaemon")


@pytest.mark.parametrize("model", ["imx708", "imx219"])
def test_a_turn_is_scored_from_a_camera_modules_two_streams(plug_in, model):
    tray = ScriptedTray(7)
    tray.wait(3)
    tray.throw(6, 5, 4, 1, 2)
    tray.wait()
    tray.pick_up(1, 2)
    tray.throw(5, 3)
    tray.wait()
    module = plug_in(Module(model))
    module.scene = tray.picture
    with closing(Table.in_memory()) as table, closing(PiCamera(50, None, clock=lambda: module.t)) as camera:
        table.new_game(["Red", "Blue"], HouseRules())
        pipeline = Pipeline(table)
        for frame in camera.frames():
            pipeline.see(frame)
            if frame.t > tray.now:
                break
        turn = table.snapshot.game.turn
        assert (turn.rolls_used, turn.crew, sorted(turn.cargo)) == (2, (6, 5, 4), [3, 5])
        pipeline.press(Press.STAND)
        assert table.snapshot.game.players[0].total == 8


@pytest.fixture
def systemd(monkeypatch):
    """Gives a function that waits for the next message."""
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
        channel.bind("")  # Linux picks an abstract name.
        channel.settimeout(PATIENCE_SECONDS)
        monkeypatch.setenv("NOTIFY_SOCKET", "@" + channel.getsockname()[1:].decode())
        monkeypatch.setenv("WATCHDOG_USEC", "1")
        yield lambda: channel.recv(100).decode()


@pytest.mark.skipif(sys.platform != "linux", reason="systemd is Linux's")
def test_with_no_camera_and_no_gpio_it_is_ready_says_why_and_the_game_goes_on(on_a_pi, plug_in, systemd, tmp_path):
    plug_in()
    failures, has_both_faults = [], threading.Event()
    with running(Care(tmp_path / "games", Settings(port=0)), failures.append) as appliance:

        def post(path, **body):
            request = Request(f"{address}api/{path}", json.dumps(body).encode(), {"Content-Type": "application/json"})
            return json.load(build_opener(ProxyHandler({})).open(request, timeout=PATIENCE_SECONDS))

        def look():
            tray = appliance.tray
            if len(tray.status.faults) == 2 and tray.lights["attention"] == "on":
                has_both_faults.set()

        (address,) = appliance.server.urls
        appliance.tray.subscribe(look)
        look()
        assert has_both_faults.wait(PATIENCE_SECONDS)
        heard = set()
        while heard != {"READY=1", "WATCHDOG=1"}:
            heard.add(systemd())

        post("game", players=["Red", "Blue"])
        post("throw", faces=[6, 5, 4, 3, 4])
        state = post("stand")
        assert state["players"][0]["total"] == 7
        assert state["tray"]["faults"][0] == NO_CAMERA
        assert "lgpio cannot be loaded" in state["tray"]["faults"][1]
        assert not appliance.tray.panel.is_mock
    assert failures == []
