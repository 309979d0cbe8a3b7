"""Real MJPEG and RTSP servers on loopback, read by the real PyAV."""

import signal
import subprocess
import sys
import threading
from collections import deque
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count, islice
from pathlib import Path

import cv2
import numpy as np
import pytest

from benchmarks.scripted.tray import ScriptedTray
from device.cameras import CameraError, capture, network, without_secrets
from device.cameras.choose import choose_camera
from device.cameras.network import NetworkCamera
from device.pipeline import Pipeline
from device.rules.house import HouseRules
from device.settings.values import Settings
from device.table.table import Table
from tests.conftest import missing
from vision.watch.detector import Detector

GREY = cv2.imencode(".jpg", np.full((48, 64, 3), 90, np.uint8))[1].tobytes()


@pytest.fixture
def phone(monkeypatch):
    """Serves each list of JPEGs to one connection. A number in its place is an error, and bytes are a file."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    visits, over = [], threading.Event()

    class App(BaseHTTPRequestHandler):
        def do_GET(self):
            visit = visits.pop(0) if visits else 503
            if isinstance(visit, int):
                self.send_error(visit)
                return
            self.send_response(200)
            if isinstance(visit, list):
                self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            with suppress(ConnectionError):
                self.wfile.write(visit if isinstance(visit, bytes) else b"".join(map(self.part, visit)))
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


@pytest.fixture
def rtsp():
    command = ["/usr/bin/python3", "-I", Path(__file__).with_name("rtsp_server.py")]
    if not Path(command[0]).exists():
        missing("Debian's Python")
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        if not (port := server.stdout.readline().strip()):
            missing("GStreamer's RTSP server")
        server.address = f"rtsp://ann:secret@127.0.0.1:{port}/live"
        yield server
        server.kill()


def fifteen_a_second():
    ticks = count()
    return lambda: next(ticks) / 15


def filmed(tray):
    return [cv2.imencode(".jpg", frame.picture)[1].tobytes() for frame in tray.frames()]


def test_a_game_is_followed_through_the_loss_and_return_of_the_stream(phone, monkeypatch):
    monkeypatch.setattr(capture, "RETRY_SECONDS", (0,))
    tray = ScriptedTray(7, fps=15)
    tray.wait(1)
    tray.throw(6, 5, 4, 1, 2)
    tray.wait(1.5)
    before = filmed(tray)
    tray.wait(2)
    tray.pick_up(1, 2)
    tray.throw(5, 3)
    tray.wait(1.5)
    address, clock = phone(before, 503, filmed(tray)) + "/video", fifteen_a_second()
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
        capture.capture(lambda: NetworkCamera(address, clock), deliver, stop)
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


def test_a_stream_that_turns_gives_its_new_shape_and_a_broken_picture_is_left_out(phone):
    noise = np.random.default_rng(1).integers(0, 255, (64, 48, 3), np.uint8)
    upright = cv2.imencode(".jpg", noise)[1].tobytes()
    pictures = [GREY] * 20 + [b"not a picture", upright[:1500]] + [upright] * 20
    with closing(NetworkCamera(phone(pictures), fifteen_a_second())) as camera:
        shapes = []
        with pytest.raises(CameraError, match="stopped sending"):
            shapes.extend(frame.picture.shape[:2] for frame in camera.frames())
    assert shapes == [(48, 64)] * 20 + [(64, 48)] * 20


def test_a_still_tray_in_h264_is_not_blind_and_a_frozen_rtsp_camera_is_given_up_at_the_first_wait(rtsp, monkeypatch):
    monkeypatch.setattr(network, "STALL_SECONDS", 2)
    with closing(NetworkCamera(rtsp.address)) as camera:
        frames = camera.frames()
        still = list(islice(frames, 40))
        detector = Detector(still[0])
        assert np.array_equal(still[10].picture, still[-1].picture)
        assert not any(detector.see(frame).blind for frame in still)
        rtsp.send_signal(signal.SIGSTOP)
        with pytest.raises(CameraError, match="stopped sending"):
            list(frames)


def test_a_wrong_password_is_named_as_the_cause(phone, rtsp):
    for address in (phone(401, 401), rtsp.address.replace("secret", "wrong")):
        with pytest.raises(CameraError, match="refuses the login"):
            NetworkCamera(address)


@pytest.mark.parametrize(
    ("address", "shown"),
    [
        ("rtsp://cam.test/user=a&password=SECRET", "rtsp://cam.test"),
        ("http://cam.test:81/v?user=a@b.org&pwd=SECRET", "http://cam.test:81"),
        ("rtsp://ann:SECRET@[::1]:554/SECRET", "rtsp://[::1]:554"),
        ("rtsp://ann:a@SECRET@cam.test#SECRET", "rtsp://cam.test"),
        ("rtsp://ann:a@SECRET/b@cam.test", None),
        ("rtsp://SECRET:123/b@cam.test", None),
        ("rtsp://ann:SECRET?@cam.test", None),
        ("ann:SECRET@cam.test/video.mjpg", None),
        ("rtsp://ann:123?SECRET@cam.test/x", None),
        ("cam.test:554/SECRET", None),
        ("usb:0", "usb:0"),
    ],
)
def test_only_the_scheme_host_and_port_of_an_address_are_shown(address, shown):
    assert without_secrets(address) == (shown or "an address that may hold a password")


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


@pytest.mark.parametrize(
    "address", ["ftp://a:SECRET@127.0.0.1", "http://", "127.0.0.1:8080/video", "a:SECRET@b/c.mjpg"]
)
def test_any_other_address_is_told_how_to_begin(address):
    with pytest.raises(CameraError, match="http://, https:// or rtsp://") as refusal:
        choose_camera(address, Settings())
    assert "SECRET" not in str(refusal.value)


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
