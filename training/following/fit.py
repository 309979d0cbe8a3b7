"""Trains the follower's network in rounds. Each adds fresh games to a store of examples, and learns from the store.

Most moments are trivial. One is kept with a chance that grows with the network's loss on it, and is weighted by the
inverse of that chance, so that the network's chances stay calibrated. Few are kept that come after the referee would
have acted: in play they are never met, and they hold most of what cannot be learned.
"""

import multiprocessing
from collections import defaultdict, deque
from collections.abc import Collection, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import click
import numpy as np
import torch
from torch.nn import functional

from device.referee.landing import SURE
from training.following.labels import Examples, examples
from training.following.losses import IDENTITY, chance_of_counting, losses
from training.networks import DEVICE
from training.optimiser import Optimisers
from vision.watch.follower import KINDS, THROWS, WEIGHTS, Fact
from vision.watch.inputs import ALONE
from vision.watch.network import HEADS, LAYERS, Operations, forward

WIDTH, HIDDEN, PAIR_INPUTS, PAIR_WIDTH = 48, 80, 22, 12
GAMES_A_ROUND, BATCH, PARTS = 100, 512, 4
MUON_RATE, ADAM_RATE = 0.005, 0.002
_CHUNK = 16
_RAREST_KEPT, _ALWAYS_KEPT_LOSS = 0.03, 0.25
_LATE_KEPT, _PROMPT_S, _PATIENT_S = 0.1, 0.4, 1.5  # the referee's waits, when it is sure and when it is not


class Schedule(NamedTuple):
    pace: float
    """The share of the full learning rates."""
    steps_a_round: int
    chunks_stored: int


_FROM_NOTHING = Schedule(1, 50, 80_000)  # about 3.5 GB
_FINE_TUNING = Schedule(0.05, 7, 2_000)  # each example about once: a trained network learns repeats by heart


class TorchOperations(Operations):
    library = torch

    def relu(self, x: Any) -> Any:
        return functional.relu(x)

    def norm(self, x: Any) -> Any:
        return functional.layer_norm(x, x.shape[-1:])

    def softmax(self, x: Any) -> Any:
        return x.softmax(-1)

    def linear(self, x: Any, weight: Any, bias: Any) -> Any:
        return functional.linear(x, weight, bias)


def new_weights(sample: Examples) -> dict[str, Any]:
    shapes = {
        "scene": (sample.scenes.shape[-1], HIDDEN),
        "tracks.0": (sample.tracks.shape[-1] - ALONE, HIDDEN),
        "tracks.1": (HIDDEN, WIDTH),
        "pairs.0": (PAIR_INPUTS, 32),
        "pairs.1": (32, PAIR_WIDTH),
        "pairs.sum": (PAIR_WIDTH, HIDDEN),
        "pairs.attention": (PAIR_WIDTH, LAYERS * HEADS),
        "whole.0": (WIDTH, WIDTH),
        "whole.1": (WIDTH, WIDTH),
        "outcomes": (WIDTH, THROWS + KINDS),
        "members": (WIDTH, KINDS + len(Fact) + IDENTITY),
    }
    for n in range(LAYERS):
        shapes |= {f"{n}.{name}": (WIDTH, WIDTH) for name in ("query", "key", "value")}
        shapes |= {f"{n}.heard": (WIDTH + HEADS * PAIR_WIDTH, WIDTH), f"{n}.up": (WIDTH, HIDDEN)}
        shapes |= {f"{n}.unlike": (WIDTH, HIDDEN)}
        shapes |= {f"{n}.{name}": (HIDDEN, WIDTH) for name in ("down", "all")}
    weights = {name: torch.randn(out, into) / into**0.5 for name, (into, out) in shapes.items()}
    for name in weights:
        weights[name] *= 0.3 if name.endswith(("heard", "down", "all", "outcomes", "members")) else 1
    return weights | {f"{name}.bias": torch.zeros(out) for name, (_, out) in shapes.items()}


def _predict(weights: dict[str, Any], batch: Any) -> tuple[Any, Any]:
    return forward(weights, batch.scenes.float(), batch.tracks.float(), TorchOperations())


def _scored(weights: dict[str, Any], group: Any) -> tuple[Any, Any]:
    """The loss on each example, and the chance of the throw that the referee would be offered."""
    loss, chance = [], []
    for columns in zip(*(column.split(BATCH) for column in group), strict=True):
        part = Examples(*columns)
        logits = _predict(weights, part)
        loss.append(losses(part, *logits)[0])
        chance.append(chance_of_counting(part, *logits))
    return torch.cat(loss), torch.cat(chance)


def _shares_wanted(groups: list[Any], counts: Any) -> list[Any]:
    """Less for moments after the referee would have acted. The truth has no say in that, or chances would be skewed."""
    times, spells = torch.cat([each.times for each in groups]), torch.cat([each.spells for each in groups])
    spells = spells.unique(return_inverse=True)[1]
    waits = torch.where(counts >= SURE, _PROMPT_S, torch.where(counts > 1 / 2, _PATIENT_S, torch.inf))
    acted = torch.full_like(times, torch.inf).scatter_reduce(0, spells, times + waits, "amin")
    return list(torch.where(times > acted[spells], _LATE_KEPT, 1).split([len(each.times) for each in groups]))


class ReplayBuffer:
    """The latest examples that were kept, in chunks with one number of tracks. The last column is their weight."""

    def __init__(self, chunks: int) -> None:
        self._chunks = deque[list[Any]](maxlen=chunks)
        self._spare: dict[int, list[Any]] = {}

    def add(self, fresh: list[Examples], weights: dict[str, Any]) -> float:
        """Gives their mean loss, which is fair because the network has not seen them."""
        groups = [Examples(*(torch.from_numpy(column).to(DEVICE) for column in each)) for each in fresh]
        with torch.no_grad():
            scored = [_scored(weights, each) for each in groups]
        shares = _shares_wanted(groups, torch.cat([counts for _, counts in scored]))
        for group, (loss, _), share in zip(groups, scored, shares, strict=True):
            chance = (loss.clamp(min=0) / _ALWAYS_KEPT_LOSS).sqrt().clamp(_RAREST_KEPT, 1)
            order = torch.randperm(len(chance), device=DEVICE)
            kept = order[torch.rand_like(chance) < (chance * share)[order]]
            self._keep(group.tracks.shape[1], [column[kept] for column in (*group, 1 / chance)])
        return float(torch.cat([loss for loss, _ in scored]) @ torch.cat(shares) / torch.cat(shares).sum())

    def _keep(self, tracks: int, columns: list[Any]) -> None:
        if spare := self._spare.pop(tracks, None):
            columns = [torch.cat(pair) for pair in zip(spare, columns, strict=True)]
        for chunk in zip(*(column.split(_CHUNK) for column in columns), strict=True):
            if len(chunk[0]) == _CHUNK:
                self._chunks.append([*chunk])
            else:
                self._spare[tracks] = [*chunk]

    def batches(self) -> Iterator[list[Any]]:
        """Without end. Each is a part of one step's."""
        by_tracks = defaultdict(list)
        for chunk in self._chunks:
            by_tracks[chunk[1].shape[1]].append(chunk)
        groups = list(by_tracks.values())
        while True:
            group = groups[int(torch.multinomial(torch.tensor([float(len(each)) for each in groups]), 1))]
            chosen = [group[place] for place in torch.randint(len(group), (BATCH // PARTS // _CHUNK,))]
            yield [torch.cat(column) for column in zip(*chosen, strict=True)]


class Trainer:
    def __init__(self, weights: dict[str, Any]) -> None:
        self.weights = {name: each.to(DEVICE).requires_grad_() for name, each in weights.items()}
        inner = [name for name, each in weights.items() if each.dim() == 2 and name not in ("outcomes", "members")]
        rest = [each for name, each in self.weights.items() if name not in inner]
        self._optimisers = Optimisers([self.weights[name] for name in inner], rest, MUON_RATE, ADAM_RATE)

    def learn(self, buffer: ReplayBuffer, steps: int, pace: float) -> None:
        batches = buffer.batches()
        for _ in range(steps):
            for *batch, importance in islice(batches, PARTS):
                part = Examples(*batch)
                loss, helping = losses(part, *_predict(self.weights, part))
                ((loss * importance + helping).mean() / PARTS).backward()
            torch.nn.utils.clip_grad_norm_(self.weights.values(), 4.0, foreach=True)
            self._optimisers.step(pace)


def train(
    seed: str,
    rounds: int,
    checkpoint: Path,
    without: Collection[str] = (),
    workers: int = 1,
    *,
    fine_tune: bool = False,
) -> dict[str, Any]:
    """Goes on from `checkpoint` if there is one. The rate falls to nothing at the last of the `rounds`."""
    torch.set_num_threads(1)
    saved: dict[str, Any] = torch.load(checkpoint, map_location="cpu") if checkpoint.exists() else {"round": 0}
    torch.manual_seed(saved["round"])
    first = {name: torch.tensor(each) for name, each in WEIGHTS.items()} if fine_tune else None
    learner = Trainer(saved.get("weights") or first or new_weights(examples([seed])[0]))
    schedule = _FINE_TUNING if fine_tune else _FROM_NOTHING
    buffer, recent = ReplayBuffer(schedule.chunks_stored), deque[float](maxlen=10)
    for done, fresh in enumerate(_fresh_games(seed, range(saved["round"], rounds), without, workers), 1):
        number = saved["round"] + done
        recent.append(buffer.add(fresh, learner.weights))
        steps = round(schedule.steps_a_round * min(done / 10, 1))  # a small store would be learned by heart
        pace = min(done / 4, 1, 1.6 * (1 - (number - 1) / rounds))
        learner.learn(buffer, steps, pace * schedule.pace)
        weights = {name: each.detach().cpu() for name, each in learner.weights.items()}
        torch.save({"round": number, "weights": weights}, draft := checkpoint.with_suffix(".new"))
        draft.replace(checkpoint)
        click.echo(f"follower, round {number} of {rounds}: loss on fresh games {sum(recent) / len(recent):.4f}")
    return learner.weights


def export(weights: dict[str, Any], out: Path) -> None:
    np.savez_compressed(out, **{name: each.detach().cpu().half().numpy() for name, each in weights.items()})


def _fresh_games(seed: str, rounds: range, without: Collection[str], workers: int) -> Iterator[list[Examples]]:
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")) as pool:
        coming = deque[Any]()
        for number in rounds:
            coming.append(pool.submit(examples, [f"{seed} {number} {game}" for game in range(GAMES_A_ROUND)], without))
            if len(coming) > workers:
                yield coming.popleft().result()
        yield from (each.result() for each in coming)
