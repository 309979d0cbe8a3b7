"""What it costs to watch a tray in which nothing moves: `python -m benchmarks.still_tray`."""

import sys
import time

import cv2

from benchmarks.scripted.tray import ScriptedTray
from benchmarks.scripted.variety import random_appearance
from device.pipeline import Pipeline
from device.rules.house import HouseRules
from device.table.table import Table

LOOKS = 8
SECONDS = 20
MOST_MS = 1.0


def _watch(seed: int) -> float:
    """CPU milliseconds a frame, once five dice lie still in a game."""
    tray, table = ScriptedTray(seed, random_appearance(seed)), Table.in_memory()
    table.new_game(["Red", "Blue"], HouseRules.parse({}))
    pipeline = Pipeline(table, outline=tray.outline)
    tray.wait(0.5)
    tray.throw(count=5)
    tray.wait(1)
    for frame in tray.frames():
        pipeline.see(frame)
    spent = []
    tray.wait(SECONDS)
    for frame in tray.frames():
        began = time.process_time()
        pipeline.see(frame)
        spent.append(time.process_time() - began)
    table.close()
    return 1000 * sum(spent) / len(spent)


def main() -> int:
    cv2.setNumThreads(1)
    costs = [_watch(seed) for seed in range(LOOKS)]
    print(f"a still 960x720 tray: {sum(costs) / LOOKS:.2f} ms of CPU a frame, {max(costs):.2f} in the dearest look")
    return 0 if max(costs) <= MOST_MS else 1


if __name__ == "__main__":
    sys.exit(main())
