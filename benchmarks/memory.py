"""The appliance's resident memory over a long evening: `python -m benchmarks.memory`. Linux only.

The tray, recorder, journal, panel and server run as they do under `cargotray run`, with a page fetching the state
and the picture after each throw. Another process films a few turns once and plays them in a loop, faster than
real time, so that drawing them is not counted. As many frames are held as the backlog ever holds.

Growth is measured in `RssAnon`, which leaves out the libraries' files: the kernel drops and reloads those at will.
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
from itertools import cycle
from multiprocessing.connection import Connection
from pathlib import Path

import click
import numpy as np

from benchmarks.scripted.tray import ScriptedTray
from device.care.care import Care
from device.host import process
from device.live.backlog import MOST_FRAMES
from device.live.live_tray import LiveTray
from device.live.tray_outline import TrayOutline, as_corners
from device.panel.panel import open_panel
from device.recorder import Recorder
from device.rules.house import HouseRules
from device.scoreboard.server import serve
from device.settings.values import Settings
from device.storage.data_folder import RECORDINGS
from device.table.table import Table
from vision.frame import Frame

MOST_MB = 250
MOST_GROWTH_MB = 5
"""From a tenth of the way through, when the recorder and the caches are full, to the end."""
FPS = 10
FILMED_TURNS = 3
"""One more than there are players, so that rounds are won and games end."""


def _film(wire: Connection) -> None:
    """Turn after turn: ship, captain and crew at once, and the cargo thrown twice more."""
    tray = ScriptedTray(fps=FPS)
    wire.send((tray.picture().shape, as_corners(tray.outline, tray.picture())))
    tray.wait(0.5)
    for _ in range(FILMED_TURNS):
        cargo = tray.throw(6, 5, 4, count=2)[3:]
        for _ in range(2):
            tray.wait(0.5)
            tray.pick_up(*cargo)
            cargo = tray.throw(count=2)
        tray.wait(0.5)
        tray.pick_up()
        tray.wait(0.5)
    pictures = [frame.picture.tobytes() for frame in tray.frames()]
    for number, picture in enumerate(cycle(pictures)):
        wire.send(number / FPS)
        wire.send_bytes(picture)


def _megabytes(field: str) -> float:
    found = re.search(rf"{field}:\s+(\d+) kB", Path("/proc/self/status").read_text())
    assert found
    return int(found[1]) * 1024 / 1e6


def _memory_after_each_throw(wire: Connection, folder: Path) -> Iterator[float]:
    shape, corners = wire.recv()
    with ExitStack() as stack:
        table = stack.enter_context(closing(Table.open(folder)))
        recorder = stack.enter_context(closing(Recorder(folder / RECORDINGS)))
        tray_outline = TrayOutline(folder / "outline.json", corners)
        tray = LiveTray(table, partial(open_panel, Settings()), tray_outline, camera="usb", recorder=recorder)
        stack.callback(tray.panel.close)
        server = stack.enter_context(closing(serve(table, tray, Care(folder, Settings(port=0)))))
        fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
        table.new_game(["Red", "Blue"], HouseRules.parse({}))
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
            yield _megabytes("RssAnon")


@click.command()
@click.option("--throws", default=2000, type=click.IntRange(20))
def main(throws: int) -> None:
    process.stay_small()
    context = multiprocessing.get_context("spawn")
    wire, far_end = context.Pipe(duplex=False)
    camera = context.Process(target=_film, args=(far_end,), daemon=True)
    camera.start()
    far_end.close()
    with tempfile.TemporaryDirectory() as folder:
        evening = _memory_after_each_throw(wire, Path(folder))
        sizes = [size for _, size in zip(range(throws), evening, strict=False)]
        del evening
    camera.kill()
    # Each figure is the median of the throws just before it, because the size swings with every picture.
    tenth, window = throws // 10, min(throws // 10, 24)
    levels = [float(np.median(sizes[end - window : end])) for end in (*range(tenth, tenth * 10, tenth), throws)]
    growth, peak = levels[-1] - levels[0], _megabytes("VmHWM")
    print(f"RssAnon after each tenth of {throws} throws: {', '.join(f'{level:.1f}' for level in levels)} MB")
    print(f"growth from throw {tenth} to {throws}: {growth:.1f} MB (under {MOST_GROWTH_MB} is wanted)")
    print(f"peak resident: {peak:.0f} MB (under {MOST_MB} is wanted), with {_megabytes('RssFile'):.0f} MB of libraries")
    sys.exit(0 if peak < MOST_MB and growth < MOST_GROWTH_MB else 1)


if __name__ == "__main__":
    main()
