"""Trains the reader's networks in rounds, each on fresh scenes and those of the rounds before.

The rate holds until the validation loss has stopped improving, or half of the rounds are spent. Then it falls to
nothing over as many rounds again.
"""

import multiprocessing
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import cache
from pathlib import Path
from statistics import mean
from typing import Any

import click
import cv2
import torch

from training import batches, fit
from training.labels import Scene
from training.networks import ConvNet, Finder, Inspector
from training.randomness import RandomGenerator
from training.scenes import SceneGenerator
from vision.reader.network import Network

SCENES, FINDER_STEPS, INSPECTOR_STEPS = 1400, 400, 900  # in each round
VALIDATION_SCENES = 800
REMEMBERED = 30  # rounds whose scenes, 200 kB each, are still learned from
PATIENCE = 8  # rounds


class Validation:
    """Fixed batches from scenes that are never learned from."""

    def __init__(self, scenes: list[Scene]) -> None:
        rng, count = RandomGenerator("validation"), len(scenes) // 10
        places = batches.dice_places(scenes) + batches.negative_places(rng, scenes)
        self._finder = [batches.finder_batch(rng, scenes, fit.FINDER_BATCH) for _ in range(count)]
        drawn = (rng.choices(places, k=fit.INSPECTOR_BATCH) for _ in range(count))
        self._inspector = [batches.inspector_batch(rng, each) for each in drawn]

    def loss(self, network: ConvNet) -> float:
        with torch.no_grad():
            if isinstance(network, Finder):
                return mean(float(fit.finder_loss(network, *batch)) for batch in self._finder)
            losses = (fit.inspector_losses(network.on(*crops), wanted)[0] for *crops, wanted in self._inspector)
            return mean(float(each.mean()) for each in losses)


def pace(losses: list[float], most_rounds: int) -> float:
    """The share of the full rate after rounds with these validation losses. At 0, training is over."""
    held = next(
        (
            done
            for done in range(PATIENCE + 1, len(losses) + 1)
            if min(losses[done - PATIENCE : done]) > min(losses[:done])
        ),
        most_rounds,
    )
    held = min(held, max(most_rounds // 2, 1))
    return min(max(2 - len(losses) / held, 0), 1)


def train(seed: str, most_rounds: int, checkpoint: Path, out: Path, workers: int, *, fine_tune: bool) -> None:
    """Writes the networks into `out`. It goes on from `checkpoint` if there is one."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(RandomGenerator(seed).getrandbits(32))
    networks = {"finder": Finder(), "inspector-small": Inspector(), "inspector-large": Inspector(width=2)}
    saved: dict[str, Any] = torch.load(checkpoint, map_location="cpu") if checkpoint.exists() else {"losses": []}
    for name, network in networks.items():
        if name in saved:
            network.load_state_dict(saved[name])
        elif fine_tune:
            network.load(Network(name).path)
    finder = fit.FinderTrainer(networks["finder"])
    inspectors = fit.InspectorTrainer(networks["inspector-small"], networks["inspector-large"])
    averages = dict(zip(networks, (finder.average, inspectors.small.average, inspectors.large.average), strict=True))
    losses, scenes = saved["losses"], list[Scene]()
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")) as pool:
        validation = Validation(_scenes(pool, f"{seed}/validation", 0, VALIDATION_SCENES))
        while share := pace(losses, most_rounds):
            rng, fresh = RandomGenerator(f"{seed}/{len(losses)}"), _scenes(pool, seed, len(losses) * SCENES, SCENES)
            scenes = (scenes + fresh)[-REMEMBERED * SCENES :]
            places = batches.dice_places(fresh) + batches.negative_places(rng, fresh) + finder.mistakes(rng, fresh)
            inspectors.add(rng, places, REMEMBERED * len(places))
            filled = min(len(scenes) / SCENES / 5, 1)  # a small store would be learned by heart
            finder.learn(rng, scenes, round(FINDER_STEPS * filled), share)
            inspectors.learn(rng, round(INSPECTOR_STEPS * filled), share)
            latest = [validation.loss(network) for network in averages.values()]
            losses.append(sum(latest))
            weights = {name: network.state_dict() for name, network in averages.items()}
            torch.save({"losses": losses, **weights}, draft := checkpoint.with_suffix(".new"))
            draft.replace(checkpoint)
            click.echo(f"reader, round {len(losses)}: validation losses {', '.join(f'{each:.4f}' for each in latest)}")
    for name, network in averages.items():
        Network(name, out).path.write_bytes(network.exported())


def _scenes(pool: Executor, seed: str, first: int, count: int) -> list[Scene]:
    return list(pool.map(_scene, [seed] * count, range(first, first + count), chunksize=20))


def _scene(seed: str, number: int) -> Scene:
    return _generator(seed).sample(number)


@cache
def _generator(seed: str) -> SceneGenerator:
    cv2.setNumThreads(1)
    return SceneGenerator(seed)
