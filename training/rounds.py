"""Trains the reader's networks in rounds, each on fresh scenes and those of the rounds before.

The rate holds until the validation loss has stopped improving, or half of the rounds are spent. Then it falls to
nothing over as many rounds again.
"""

from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

import click
import torch

from training import batches, fit
from training.networks import DEVICE, ConvNet, Finder, LargeInspector, SmallInspector
from training.randomness import RandomGenerator
from training.rounding import rounded
from training.store import CHUNK, Scenes, Store, generated
from training.targets import SIZE
from vision.reader.network import Network

REMEMBERED = 30  # rounds whose scenes are still learned from
FINE_TUNING_PACE = 0.05  # the full rate would undo what a long run has learned
PATIENCE = 8  # rounds
NETWORKS = {"finder": Finder, "inspector-small": SmallInspector, "inspector-large": LargeInspector}


class Round(NamedTuple):
    scenes: int
    finder_batch: int
    finder_steps: int
    inspector_batch: int
    inspector_steps: int
    validation_scenes: int


ROUND = Round(8000, 192, 600, 1024, 900, 3000) if DEVICE == "cuda" else Round(1400, 32, 200, 256, 300, 800)


class Validation:
    """Fixed batches from scenes that are never learned from."""

    def __init__(self, chunks: list[Scenes]) -> None:
        sizes, everything = (pixels for pixels, _ in cycle(fit.FINDER_INPUTS)), torch.arange(CHUNK, device=DEVICE)
        self._finder = [batches.finder_batch(each, everything, next(sizes)) for each in chunks]
        self._inspectors = [batches.inspector_batch(each, _some_places(each)) for each in chunks]

    def inputs(self) -> list[list[Sequence[Any]]]:
        """Each network's batches."""
        crops = zip(*(crops for crops, _ in self._inspectors), strict=True)
        return [[(pictures,) for pictures, _ in self._finder], *map(list, crops)]

    def losses(self, finder: ConvNet, *inspectors: ConvNet) -> list[float]:
        losses = [[fit.finder_loss(finder(pictures), wanted) / CHUNK for pictures, wanted in self._finder]]
        for n, network in enumerate(inspectors):
            outputs = ((network(*crops[n]), wanted) for crops, wanted in self._inspectors)
            losses.append([fit.inspector_losses(*each)[0].mean() for each in outputs])
        return [mean(map(float, each)) for each in losses]


def _some_places(scenes: Scenes) -> Any:
    return torch.multinomial((scenes.places[..., SIZE] > 0).flatten().float(), 1024, replacement=True)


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
    torch.backends.cudnn.benchmark = True
    torch.manual_seed(RandomGenerator(seed).getrandbits(32))
    saved: dict[str, Any] = torch.load(checkpoint, map_location="cpu") if checkpoint.exists() else {"losses": []}
    losses, begun = saved["losses"], len(saved["losses"])
    numbers = range(begun * ROUND.scenes, (most_rounds + 1) * ROUND.scenes)
    held_out = list(generated(f"{seed}/validation", range(ROUND.validation_scenes), workers, 0))
    validation, store = Validation(held_out), Store(min(REMEMBERED * ROUND.scenes, len(numbers)), held_out[0])
    fresh = zip(generated(seed, numbers, workers, ROUND.scenes), cycle(fit.MINING_INPUTS))
    trainers = {name: fit.Trainer(_network(name, saved, fine_tune=fine_tune)) for name in NETWORKS}
    finder, small, large = trainers.values()
    while share := pace(losses, most_rounds):
        torch.manual_seed(RandomGenerator(f"{seed}/{len(losses)}").getrandbits(32))
        for chunk, pixels in islice(fresh, ROUND.scenes // CHUNK):
            store.add(fit.with_mistakes(finder.network, chunk, pixels))
        share *= FINE_TUNING_PACE if fine_tune else 1
        filled = min((len(losses) - begun + 1) / 3, 1)  # a small store would be learned by heart
        fit.teach_finder(finder, store.scenes, ROUND.finder_batch, round(ROUND.finder_steps * filled), share)
        fit.teach_inspectors(small, large, store, ROUND.inspector_batch, round(ROUND.inspector_steps * filled), share)
        latest = validation.losses(*(each.average for each in trainers.values()))
        losses.append(sum(latest))
        weights = {name: each.average.state_dict() for name, each in trainers.items()}
        torch.save({"losses": losses, **weights}, draft := checkpoint.with_suffix(".new"))
        draft.replace(checkpoint)
        click.echo(f"reader, round {len(losses)}: validation losses {', '.join(f'{each:.4f}' for each in latest)}")
    for (name, each), examples in zip(trainers.items(), validation.inputs(), strict=True):
        Network(name, out).path.write_bytes(rounded(each.average, examples).exported())


def _network(name: str, saved: dict[str, Any], *, fine_tune: bool) -> ConvNet:
    network = NETWORKS[name]()
    if name in saved:
        network.load_state_dict(saved[name])
    elif fine_tune:
        network.load(Network(name).path)
    return network
