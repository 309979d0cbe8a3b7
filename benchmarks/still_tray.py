"""What it costs to watch a tray in which nothing moves: `python -m benchmarks.still_tray`."""

import sys
import time
from typing import Any

import cv2

from device.cameras.virtual import VirtualTray, random_look
from device.pipeline import Pipeline
from device.rules import HouseRules
from device.table import Table
from vision import reader
from vision.frame import Image
from vision.reading import Reading

LOOKS = 8
SECONDS = 20
MOST_MS = 1.0


def _watch(seed: int) -> tuple[float, int]:
    """CPU milliseconds a frame and calls of the reader, once five dice lie still in a game."""
    readings = 0

    def read(picture: Image, **options: Any) -> Reading:
        nonlocal readings
        readings += 1
        return reader.read(picture, **options)

    tray, table = VirtualTray(seed, random_look(seed)), Table.in_memory()
    table.new_game(["Red", "Blue"], HouseRules.parse({}))
    pipeline = Pipeline(table, outline=tray.outline, read=read)
    tray.wait(0.5)
    tray.throw(count=5)
    tray.wait(1)
    for frame in tray.frames():
        pipeline.see(frame)
    readings, spent = 0, []
    tray.wait(SECONDS)
    for frame in tray.frames():
        began = time.process_time()
        pipeline.see(frame)
        spent.append(time.process_time() - began)
    table.close()
    return 1000 * sum(spent) / len(spent), readings


def main() -> int:
    cv2.setNumThreads(1)
    costs, readings = zip(*map(_watch, range(LOOKS)), strict=True)
    print(f"a still 960x720 tray: {sum(costs) / LOOKS:.2f} ms of CPU a frame, {max(costs):.2f} in the dearest look")
    print(f"calls of the reader in {LOOKS * SECONDS} s: {sum(readings)}")
    return 0 if max(costs) <= MOST_MS and not any(readings) else 1


if __name__ == "__main__":
    sys.exit(main())
