"""Times the reader beside the blob baseline, on the same rendered 960x720 five-dice frames and one thread."""

import sys
import time
from collections import defaultdict
from collections.abc import Callable
from statistics import mean, median

import cv2
import numpy as np

from benchmarks.blob_baseline import read_blobs
from training.labels import Scene
from training.scenes import SceneGenerator
from vision.frame import Image
from vision.reader import read

FRAMES = 150
IN_PLAY, NOTHING_KNOWN, BASELINE = "in play (five new dice)", "nothing known", "blob baseline"
TARGETS = {IN_PLAY: 0.5, NOTHING_KNOWN: 3.0}
MASK_STEP = 8

READERS: dict[str, Callable[[Scene, Image], list[int]]] = {
    BASELINE: lambda scene, _: read_blobs(scene.picture),
    IN_PLAY: lambda scene, floor: (
        read(scene.picture, die_size=scene.dice[0].size, floor=floor, changed=_changed(scene)).faces
    ),
    NOTHING_KNOWN: lambda scene, _: read(scene.picture).faces,
}


def _changed(scene: Scene) -> Image:
    """A disc over each die, as a motion gate that saw only the dice arrive would give."""
    mask = np.zeros([length // MASK_STEP for length in scene.picture.shape[:2]], np.uint8)
    for die in scene.dice:
        cv2.circle(mask, (round(die.x / MASK_STEP), round(die.y / MASK_STEP)), round(die.size / MASK_STEP), (1,), -1)
    return mask


def main() -> int:
    cv2.setNumThreads(1)
    generator = SceneGenerator("speed benchmark")
    read(generator.tray(FRAMES).picture)  # loads the networks
    times: dict[str, list[float]] = defaultdict(list)
    right: dict[str, int] = defaultdict(int)
    for number in range(FRAMES):
        scene, floor = generator.tray(number), generator.empty_tray(number)
        for name, reader in READERS.items():  # in turn, so that a busy spell slows all alike
            started = time.process_time()
            faces = reader(scene, floor)
            times[name].append((time.process_time() - started) * 1000)
            right[name] += faces == sorted(die.value for die in scene.dice)

    print(f"{FRAMES} rendered frames of 960x720, dice of 45 to 90 px, CPU time on one thread, OpenCV {cv2.__version__}")
    missed = False
    for name, spent in times.items():
        ratios = [average(spent) / average(times[BASELINE]) for average in (median, mean)]
        line = f"{name}: median {median(spent):.1f} ms, mean {mean(spent):.1f} ms, {right[name]} right"
        if name in TARGETS:
            line += f"; {ratios[0]:.2f} and {ratios[1]:.2f} of the baseline (target: at most {TARGETS[name]:g})"
            missed |= max(ratios) > TARGETS[name]
        print(line)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
