"""What a crowd costs a move: 12 live pages with 50 connections that stall, and 150 clients that read flat out.

The game has eight players with long names, which makes the largest state. A move is timed from before its request is
sent until every page has read a state with its version or, among the readers, until it is answered.
"""

import asyncio
import json
import random
import selectors
import socket
import statistics
import tempfile
import threading
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

from benchmarks._running import HOST, PATIENCE_SECONDS, Running, next_move

PLAYERS = [f"Player {number} of a long game" for number in range(1, 9)]
PAGES = 12
STALLED = 50
MOVES = 300
TARGET_MS = 100
READERS = 150
MOVES_BEFORE_READING = 600
MOVES_AMONG_READERS = 100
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


async def read_flat_out(port: int, request: str, stop: threading.Event, statuses: Counter[int]) -> None:
    async def client() -> None:
        reader, writer = await asyncio.open_connection(HOST, port)
        while not stop.is_set():
            writer.write(request.encode())
            head = (await reader.readuntil(b"\r\n\r\n")).lower()
            await reader.readexactly(int(head.partition(b"content-length:")[2].split()[0]))
            statuses[int(head.split()[1])] += 1
        writer.close()

    await asyncio.gather(*(client() for _ in range(READERS)))


def among_readers(path: str, limited: bool) -> bool:
    """Prints a move's time on an idle tray and among the readers, and says whether it is within the target."""
    # The tray takes a request with this header for another device's, and so applies its limits.
    request = f"GET {path} HTTP/1.1\r\nHost: localhost\r\n" + ("Forwarded: for=unknown\r\n\r\n" if limited else "\r\n")
    dice, stop, statuses = random.Random(1), threading.Event(), Counter[int]()
    with tempfile.TemporaryDirectory() as folder, Running(Path(folder)) as tray:
        tray.wait_for_page()
        state = tray.api("game", {"players": PLAYERS, "rules": {"target": 1000}})

        def play(moves: int, pause: float) -> list[float]:
            nonlocal state
            times = []
            for _ in range(moves):
                time.sleep(pause)
                began = time.perf_counter()
                state = tray.api(*next_move(state, dice))
                times.append((time.perf_counter() - began) * 1000)
            return times

        play(MOVES_BEFORE_READING, 0)
        idle = play(MOVES_AMONG_READERS, _BETWEEN_MOVES_SECONDS)
        readers = threading.Thread(
            target=asyncio.run, args=[read_flat_out(tray.port, request, stop, statuses)], daemon=True
        )
        readers.start()
        time.sleep(1)
        crowded = play(MOVES_AMONG_READERS, 3 * _BETWEEN_MOVES_SECONDS)
        if not readers.is_alive():
            raise RuntimeError("The readers gave up early.")
        stop.set()
        readers.join(PATIENCE_SECONDS)
    print(f"a move is answered, with {READERS} clients reading {path} (their answers by status: {dict(statuses)})")
    idle_p95, crowded_p95 = report("idle", idle), report("among the readers", crowded)
    return crowded_p95 <= max(TARGET_MS, 3 * idle_p95)


def report(name: str, times: list[float]) -> float:
    median, p95 = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    print(f"  {name}: median {median:.1f} ms, p95 {p95:.1f} ms, worst {max(times):.1f} ms")
    return p95


def main() -> None:
    readers_pass = [
        among_readers(*case) for case in (("/api/games/1", False), ("/api/state", False), ("/api/games/1", True))
    ]
    print(
        f"a move reaches all {PAGES} pages, with {STALLED} stalled connections ({MOVES} moves; target {TARGET_MS} ms)"
    )
    worst = 0.0
    for name, stalls in _STALLS.items():
        times = measure(stalls)
        worst = max(worst, *times)
        report(name, times)
    raise SystemExit(worst > TARGET_MS or not all(readers_pass))


if __name__ == "__main__":
    main()
