"""The main path in WebKit, the engine of the iPad's Safari. Debian's driver speaks plain WebDriver."""

import json
import os
import shutil
import signal
import socket
import subprocess
import time
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from tests.page.browser import PATIENCE_MS

pytestmark = [
    pytest.mark.browser,
    pytest.mark.skipif(
        not (shutil.which("WebKitWebDriver") and shutil.which("xvfb-run")), reason="needs webkit2gtk-driver and xvfb"
    ),
]


class WebKit:
    def __init__(self, port):
        self._address = f"http://127.0.0.1:{port}/session"
        session = self.send("", capabilities={"alwaysMatch": {"timeouts": {"implicit": PATIENCE_MS}}})
        self._address += f"/{session['sessionId']}"

    def send(self, path, **body):
        request = Request(self._address + path, json.dumps(body).encode(), {"Content-Type": "application/json"})
        with build_opener(ProxyHandler({})).open(request, timeout=3 * PATIENCE_MS / 1000) as answer:
            return json.load(answer)["value"]

    def find(self, xpath):
        (element,) = self.send("/element", using="xpath", value=xpath).values()
        return element

    def tap(self, name):
        button = self.find(f"//button[not(@aria-disabled)][@aria-label='{name}' or normalize-space()='{name}']")
        self.send(f"/element/{button}/click")


@pytest.fixture
def webkit(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    command = ["xvfb-run", "-a", "-s", "-screen 0 1280x1024x24", "WebKitWebDriver", f"--port={port}"]
    with subprocess.Popen(command, env=os.environ | {"HOME": str(tmp_path)}, start_new_session=True) as driver:
        try:
            deadline = time.monotonic() + PATIENCE_MS / 1000
            while not is_listening(port) and time.monotonic() < deadline:
                time.sleep(0.1)
            yield WebKit(port)
        finally:
            os.killpg(driver.pid, signal.SIGTERM)


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_a_game_is_started_played_corrected_and_won_and_the_television_shows_it(rig, webkit):
    webkit.send("/url", url=f"http://127.0.0.1:{rig.port}/")
    webkit.tap("Start the game")
    webkit.find("//h1[.='Red']")
    webkit.tap("Menu")
    webkit.tap("Call the last round")
    webkit.find("//h2[.='Last round']")
    rig.play("65433")
    for name in ("Ship aboard: 6. Change", "Die 5 shows 3", "6", "Save"):
        webkit.tap(name)
    webkit.find("//p[starts-with(., 'Stand on 9')]")
    webkit.tap("Stand")
    webkit.find("//h1[.='Blue']")
    rig.play("65411 stand")
    webkit.find("//h1[.='Red wins!']")
    webkit.send("/url", url=f"http://127.0.0.1:{rig.port}/tv")
    webkit.find("//li[.//bdi='Red'][strong='9']")
    assert rig.game.winners == ("Red",)
