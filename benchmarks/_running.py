"""The real `cargotray run` in a process of its own, on loopback, and a player to keep it busy."""

import http.client
import json
import random
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, Self

HOST = "127.0.0.1"
PATIENCE_SECONDS = 60
_POLL_SECONDS = 0.005

Json = dict[str, Any]
Write = tuple[str, Json]
"""A path under /api/ and its body."""


def free_port() -> int:
    with socket.create_server((HOST, 0)) as probe:
        return int(probe.getsockname()[1])


class Running:
    """Started when made, and killed at the end of a `with`."""

    def __init__(self, data_dir: Path, port: int | None = None, *, prelude: str = "", more: Sequence[str] = ()) -> None:
        """`prelude` is Python to run first in that process, and `more` are further options."""
        self.port = port or free_port()
        self._output = tempfile.TemporaryFile("w+")  # noqa: SIM115 (closed by __exit__)
        options = ["--camera", "none", "--host", HOST, "--port", str(self.port), "--data", str(data_dir)]
        program = ["-c", f"{prelude}\nfrom device.cli import main\nmain()"] if prelude else ["-m", "device"]
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            [sys.executable, *program, "run", *options, *more], stdout=self._output, stderr=self._output
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
        self._output.close()

    @property
    def output(self) -> str:
        """What it printed; read this once it has ended."""
        self._output.seek(0)
        return self._output.read()

    def wait_for_page(self) -> float:
        """The seconds from starting the process to a served page."""
        while self.process.poll() is None and time.perf_counter() - self.started < PATIENCE_SECONDS:
            try:
                if self.request("/")[0] == 200:
                    return time.perf_counter() - self.started
            except OSError:
                time.sleep(_POLL_SECONDS)
        raise RuntimeError(f"The tray did not start: {self.output}")

    def wait_for_state(self, is_wanted: Callable[[Json], bool]) -> Json:
        """The first such state, though the tray may be restarting."""
        deadline, state = time.monotonic() + PATIENCE_SECONDS, None
        while time.monotonic() < deadline:
            with suppress(OSError, http.client.HTTPException):
                if is_wanted(state := self.api("state")):
                    return state
            time.sleep(10 * _POLL_SECONDS)
        raise RuntimeError(f"The tray never came to that state, but to {state}")

    def request(self, path: str, body: Json | None = None) -> tuple[int, bytes]:
        with closing(http.client.HTTPConnection(HOST, self.port, timeout=PATIENCE_SECONDS)) as connection:
            if body is None:
                connection.request("GET", path)
            else:
                connection.request("POST", path, json.dumps(body).encode(), {"Content-Type": "application/json"})
            response = connection.getresponse()
            return response.status, response.read()

    def api(self, path: str, body: Json | None = None) -> Json:
        status, answer = self.request(f"/api/{path}", body)
        if status != 200:
            raise RuntimeError(f"{path} {body} was answered with {status}: {answer!r}")
        found: Json = json.loads(answer)
        return found

    def resident_mb(self) -> float:
        rss = subprocess.run(["ps", "-o", "rss=", "-p", str(self.process.pid)], capture_output=True, check=True).stdout
        return int(rss) / 1024


def next_move(state: Json, dice: random.Random) -> Write:
    """A legal move in a game that is being played: mostly a throw, and a stand on good cargo."""
    turn = state["turn"]
    if turn["can_stand"] and turn["score"] >= 8:
        return "stand", {}
    return "throw", {"faces": [dice.randint(1, 6) for _ in range(turn["to_throw"])]}
