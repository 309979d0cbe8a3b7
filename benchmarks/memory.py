"""The appliance's resident memory over a long evening: `python -m benchmarks.memory`. Linux only.

The tray, recorder, journal, panel and server run as they do under `cargotray run`, with a page fetching the state
and the picture after each throw. Another process plays the camera, faster than real time, so that drawing the film
is not counted. As many frames are held as the backlog ever holds.
"""

import multiprocessing
import re
import sys
import tempfile
import urllib.request
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, closing
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path

import click
import numpy as np

from device.cameras.virtual import VirtualTray
from device.host import tuning
from device.live.backlog import MOST_FRAMES
from device.live.framing import Framing, as_corners
from device.live.live_tray import LiveTray
from device.panel import open_panel
from device.recorder import Recorder
from device.rules import HouseRules
from device.scoreboard import serve
from device.settings import Settings
from device.table import RECORDINGS, Table
from vision.frame import Frame

MOST_MB = 200
MOST_GROWTH_MB = 5
"""From the second fifth of the throws to the last. The first fills the recorder and the caches."""
FPS = 10


def _film(wire: Connection) -> None:
    """Turn after turn: ship, captain and crew at once, and the cargo thrown twice more."""
    tray = VirtualTray(fps=FPS)
    wire.send((tray.picture().shape, as_corners(tray.outline, tray.picture())))
    tray.wait(0.5)
    while True:
        cargo = tray.throw(6, 5, 4, count=2)[3:]
        for _ in range(2):
            tray.wait(0.5)
            tray.pick_up(*cargo)
            cargo = tray.throw(count=2)
        tray.wait(0.5)
        tray.pick_up()
        for frame in tray.frames():
            wire.send(frame.t)
            wire.send_bytes(frame.picture.tobytes())
        tray.forget(tray.now - 1)


def _megabytes(field: str) -> float:
    found = re.search(rf"{field}:\s+(\d+) kB", Path("/proc/self/status").read_text())
    assert found
    return int(found[1]) * 1024 / 1e6


def _resident_after_each_throw(wire: Connection, folder: Path) -> Iterator[float]:
    shape, corners = wire.recv()
    with ExitStack() as stack:
        table = stack.enter_context(closing(Table.open(folder)))
        recorder = stack.enter_context(closing(Recorder(folder / RECORDINGS)))
        framing = Framing(folder / "outline.json", corners)
        tray = LiveTray(table, partial(open_panel, Settings()), framing, camera="usb", recorder=recorder)
        stack.callback(tray.panel.close)
        server = stack.enter_context(closing(serve(table, tray, host="127.0.0.1", port=0, data_dir=folder)))
        fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
        table.new_game(["Red", "Blue", "Green", "Gold"], HouseRules.parse({}))
        held: deque[Frame] = deque(maxlen=MOST_FRAMES)
        while True:
            held.append(Frame(wire.recv(), np.frombuffer(wire.recv_bytes(), np.uint8).reshape(shape)))
            version = table.snapshot.version
            tray.work(held[-1])
            recorder.flush()
            if table.snapshot.version == version:
                continue
            for path in ("state", "picture?annotated=1"):
                with fetch(f"http://127.0.0.1:{server.port}/api/{path}") as answer:
                    answer.read()
            if table.snapshot.game and table.snapshot.game.turn is None:
                table.rematch()
            yield _megabytes("VmRSS")


@click.command()
@click.option("--throws", default=1000, type=click.IntRange(5))
def main(throws: int) -> None:
    tuning.keep_small()
    context = multiprocessing.get_context("spawn")
    wire, far_end = context.Pipe(duplex=False)
    camera = context.Process(target=_film, args=(far_end,), daemon=True)
    camera.start()
    far_end.close()
    with tempfile.TemporaryDirectory() as folder:
        evening = _resident_after_each_throw(wire, Path(folder))
        sizes = [size for _, size in zip(range(throws), evening, strict=False)]
        del evening
    camera.kill()
    fifths, peak = [float(np.median(part)) for part in np.array_split(sizes, 5)], _megabytes("VmHWM")
    print(f"resident in each fifth of {throws} throws: {', '.join(f'{size:.0f}' for size in fifths)} MB")
    print(f"at most: {peak:.0f} MB, of which {_megabytes('RssFile'):.0f} MB are the libraries' own files")
    sys.exit(0 if peak < MOST_MB and fifths[-1] - fifths[1] <= MOST_GROWTH_MB else 1)


if __name__ == "__main__":
    main()
