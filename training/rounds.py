"""Runs the training in rounds. One process makes scenes and trains the finder; the other trains the inspector.

Each has its own seed and one thread, so the result does not depend on which is quicker.
"""

import multiprocessing
from collections import deque
from multiprocessing.connection import Connection
from pathlib import Path

import cv2
import torch
from tqdm import trange

from training import batches, networks
from training.batches import Place
from training.fit import FinderTrainer, InspectorTrainer
from training.randomness import RandomGenerator
from training.scenes import Scene, SceneGenerator

ROUNDS = 20
SCENES, FINDER_STEPS, INSPECTOR_STEPS = 1_700, 650, 3_000  # in each round
REMEMBERED = 10  # rounds whose scenes, 200 kB each, are still learned from


def train(seed: str, effort: float, out: Path) -> None:
    """Writes both networks into `out`. Until both are finished their names end in `.part`."""
    processes = multiprocessing.get_context("spawn")
    supply, sending = processes.Pipe(duplex=False)
    processes.Process(target=_supply, args=(seed, effort, sending), daemon=True).start()
    sending.close()  # so that the other's death is an error here, not an endless wait

    rng, steps = _seeded(f"{seed}/inspector"), round(INSPECTOR_STEPS * effort)
    inspector = InspectorTrainer(networks.new_inspector(), rng, steps * ROUNDS)
    recent: deque[tuple[list[Place], list[Place]]] = deque(maxlen=REMEMBERED)
    progress = trange(ROUNDS, unit="round")
    for _ in progress:
        places, finder = supply.recv()
        recent.append(places)
        dice, others = ([place for places in kind for place in places] for kind in zip(*recent, strict=True))
        progress.set_postfix(loss=f"{inspector.learn(dice, others, steps):.3f}")
        (out / "finder.part").write_bytes(finder)
        (out / "inspector.part").write_bytes(inspector.network.exported())
    for name in ("finder", "inspector"):
        (out / f"{name}.part").replace(out / f"{name}.onnx")


def _supply(seed: str, effort: float, sending: Connection) -> None:
    """Sends each round's dice and other places, and the finder as it then is."""
    rng, generator = _seeded(f"{seed}/finder"), SceneGenerator(seed)
    count, steps = round(SCENES * effort), round(FINDER_STEPS * effort)
    finder = FinderTrainer(networks.new_finder(), rng, steps * ROUNDS)
    recent: deque[Scene] = deque(maxlen=count * REMEMBERED // 2)
    for number in range(ROUNDS):
        scenes = [generator.sample(number * count + n) for n in range(count)]
        recent.extend(scenes)
        finder.learn(list(recent), steps)
        others = finder.mistakes(scenes) + batches.negative_places(rng, scenes)
        sending.send(((batches.dice_places(scenes), others), finder.network.exported()))


def _seeded(seed: str) -> RandomGenerator:
    """Makes this process repeatable."""
    rng = RandomGenerator(seed)
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(rng.getrandbits(32))
    return rng
