"""A real MJPEG stream on loopback, read by the real OpenCV."""

import subprocess
import sys
import threading
from collections import deque
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from pathlib import Path

import cv2
import numpy as np
import pytest

from device.cameras import CameraError, filming, network
from device.cameras.choose import choose_camera
from device.cameras.network import NetworkCamera
from device.cameras.virtual import VirtualTray
from device.pipeline import Pipeline
from device.rules import HouseRules
from device.settings import Settings
from device.table import Table

GREY = cv2.imencode(".jpg", np.full((48, 64, 3), 90, np.uint8))[1].tobytes()


@pytest.fixture
def phone(monkeypatch):
    """Serves each list of JPEGs to one connection. In place of a list, None is an error and bytes are a whole file."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    visits, over = [], threading.Event()

    class App(BaseHTTPRequestHandler):
        def do_GET(self):
            visit = visits.pop(0) if visits else None
            self.send_response(200 if visit else 503)
            if isinstance(visit, list):
                self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            with suppress(ConnectionError):
                self.wfile.write(visit if isinstance(visit, bytes) else b"".join(map(self.part, visit or [])))
            if self.path == "/stalls":
                over.wait()

        def part(self, jpeg):
            return b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%b\r\n" % (len(jpeg), jpeg)

        def log_message(self, *_):
            pass

    def phone(*to_serve):
        visits.extend(to_serve)
        return f"http://127.0.0.1:{server.server_port}"

    with ThreadingHTTPServer(("127.0.0.1", 0), App) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield phone
        over.set()
        server.shutdown()


def fifteen_a_second():
    ticks = count()
    return lambda: next(ticks) / 15


def filmed(tray):
    return [cv2.imencode(".jpg", frame.picture)[1].tobytes() for frame in tray.frames()]


def test_a_game_is_followed_through_the_loss_and_return_of_the_stream(phone, monkeypatch):
    monkeypatch.setattr(filming, "RETRY_SECONDS", (0,))
    tray = VirtualTray(7, fps=15)
    tray.wait(1)
    tray.throw(6, 5, 4, 1, 2)
    tray.wait(1.5)
    before = filmed(tray)
    tray.wait(2)
    tray.pick_up(1, 2)
    tray.throw(5, 3)
    tray.wait(1.5)
    address, clock = phone(before, None, filmed(tray)) + "/video", fifteen_a_second()
    faults, stop, now = [], threading.Event(), deque([0.0], 1)

    def deliver(item):
        if isinstance(item, CameraError):
            faults.append(str(item))
            pipeline.go_blind(now[0])
            if len(faults) == 3:
                stop.set()
        else:
            now.append(item.t)
            pipeline.see(item)

    with closing(Table.in_memory()) as table:
        table.new_game(["Red", "Blue"], HouseRules())
        pipeline = Pipeline(table)
        filming.keep_filming(lambda: NetworkCamera(address, clock), deliver, stop)
        turn = table.snapshot.game.turn
    assert (turn.rolls_used, turn.crew, sorted(turn.cargo)) == (2, (6, 5, 4), [3, 5])
    assert ["stopped sending" in fault for fault in faults] == [True, False, True]


def test_a_stream_that_goes_silent_is_given_up(phone, monkeypatch):
    monkeypatch.setattr(network, "STALL_SECONDS", 0.2)
    with closing(NetworkCamera(phone([GREY] * 200) + "/stalls", fifteen_a_second())) as camera:
        frames = camera.frames()
        assert next(frames).picture.shape == (48, 64, 3)
        with pytest.raises(CameraError, match="stopped sending"):
            list(frames)


def test_the_apps_own_page_is_refused_and_the_password_is_not_shown(phone):
    address = phone(b"<html>My camera</html>")
    with pytest.raises(CameraError, match="not of a page") as refusal:
        NetworkCamera(address.replace("//", "//ann:secret@") + "/?key=secret")
    assert address in str(refusal.value)
    assert "secret" not in str(refusal.value)


def test_a_recording_at_an_address_is_refused(phone, tmp_path):
    writer = cv2.VideoWriter(str(tmp_path / "film.avi"), cv2.CAP_FFMPEG, cv2.VideoWriter.fourcc(*"MJPG"), 10, (64, 48))
    for _ in range(20):
        writer.write(np.zeros((48, 64, 3), np.uint8))
    writer.release()
    with pytest.raises(CameraError, match="is a recording"):
        NetworkCamera(phone((tmp_path / "film.avi").read_bytes()) + "/film.avi")


@pytest.mark.parametrize("address", ["http://127.0.0.1:8080/video", " RTSP://127.0.0.1/Live ", "https://127.0.0.1/"])
def test_an_address_chooses_a_stream(address):
    assert choose_camera(address, Settings()).kind == "stream"


@pytest.mark.parametrize("address", ["ftp://127.0.0.1/film.mp4", "http://", "127.0.0.1:8080/video"])
def test_any_other_address_is_told_how_to_begin(address):
    with pytest.raises(CameraError, match="http://, https:// or rtsp://"):
        choose_camera(address, Settings())


def test_running_from_a_stream_imports_no_module_that_only_unix_has():
    program = """
import builtins
load = builtins.__import__
def checked(name, scope=None, *rest, **named):
    is_ours = (scope or {}).get("__name__", "").partition(".")[0] in ("device", "vision", "web")
    assert not (is_ours and name in ("fcntl", "grp", "pwd", "resource", "termios", "tty", "syslog")), name
    return load(name, scope, *rest, **named)
builtins.__import__ = checked
import device.commands.run, device.cameras.network
"""
    result = subprocess.run([sys.executable, "-c", program], cwd=Path(__file__).parents[3], capture_output=True)
    assert result.returncode == 0, result.stderr
