"""What a crowd costs a move: 40 live pages, with 10 connections that stall.

The game has eight players with long names, which makes the largest state. A move is timed from before its request is
sent until every page has read a state with its version.
"""

import json
import random
import selectors
import socket
import statistics
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from benchmarks._running import HOST, PATIENCE_SECONDS, Running, next_move

PLAYERS = [f"Player {number} of a long game" for number in range(1, 9)]
PAGES = 40
STALLED = 10
MOVES = 300
TARGET_MS = 100
_BETWEEN_MOVES_SECONDS = 0.02

_STREAM = b"GET /api/events HTTP/1.1\r\nHost: localhost\r\n\r\n"
_STALLS = {
    "mixed: silent, half a header, half a body, pipelined, unread stream": [
        b"",
        b"GET /api/state HTTP/1.1\r\nHost: loc",
        b"POST /api/undo HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: 9\r\n\r\n{",
        b"GET /api/state HTTP/1.1\r\nHost: localhost\r\n\r\n" * 100,
        _STREAM,
    ],
    "all unread streams": [_STREAM],
}


def connect(stack: ExitStack, tray: Running, sent: bytes) -> socket.socket:
    connection = stack.enter_context(socket.create_connection((HOST, tray.port), PATIENCE_SECONDS))
    connection.sendall(sent)
    return connection


def wait_for(pages: list[socket.socket], version: int) -> None:
    wanted = b'data: {"version":%d,' % version
    with selectors.DefaultSelector() as waiting:
        for page in pages:
            waiting.register(page, selectors.EVENT_READ, (page, bytearray()))
        while waiting.get_map():
            ready = waiting.select(PATIENCE_SECONDS)
            for page, heard in (key.data for key, _ in ready):
                heard += (more := page.recv(1 << 20))
                if not more:
                    raise RuntimeError("A live page was dropped.")
                if wanted in heard and b"\n\n" in heard[heard.index(wanted) :]:
                    waiting.unregister(page)
            if not ready:
                raise RuntimeError("A move never reached a page.")


def measure(stalls: list[bytes]) -> list[float]:
    dice, times = random.Random(1), []
    with ExitStack() as stack:
        tray = stack.enter_context(Running(Path(stack.enter_context(tempfile.TemporaryDirectory()))))
        tray.wait_for_page()
        for number in range(STALLED):
            connect(stack, tray, stalls[number % len(stalls)])
        pages = [connect(stack, tray, _STREAM) for _ in range(PAGES)]
        state = tray.api("game", {"players": PLAYERS, "rules": {"target": 1000}})
        wait_for(pages, state["version"])
        for _ in range(MOVES):
            path, body = next_move(state, dice)
            text = json.dumps(body)
            head = f"POST /api/{path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
            with ExitStack() as request:
                began = time.perf_counter()
                connect(request, tray, f"{head}Content-Length: {len(text)}\r\n\r\n{text}".encode())
                wait_for(pages, state["version"] + 1)
                times.append((time.perf_counter() - began) * 1000)
            time.sleep(_BETWEEN_MOVES_SECONDS)
            state = json.loads(tray.request("/api/state")[1])
    return times


def report(name: str, times: list[float]) -> None:
    median, p95 = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    print(f"  {name}: median {median:.1f} ms, p95 {p95:.1f} ms, worst {max(times):.1f} ms")


def main() -> None:
    print(
        f"a move reaches all {PAGES} pages, with {STALLED} stalled connections ({MOVES} moves; target {TARGET_MS} ms)"
    )
    worst = 0.0
    for name, stalls in _STALLS.items():
        times = measure(stalls)
        worst = max(worst, *times)
        report(name, times)
    raise SystemExit(worst > TARGET_MS)


if __name__ == "__main__":
    main()
