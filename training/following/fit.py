"""Trains the follower's network in rounds. Each adds fresh games to a store of examples, and learns from the store.

Most moments are trivial. One is kept with a chance that grows with the network's loss on it, and is weighted by the
inverse of that chance, so that the network's chances stay calibrated.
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

from training.following.labels import FACTS, Examples, examples
from training.optimiser import Optimisers
from vision.watch.follower import BUSY, STACKED, THROWS, load_weights
from vision.watch.inputs import ALONE, DICE
from vision.watch.network import HEADS, LAYERS, Operations, forward

WIDTH, HIDDEN, PAIR_INPUTS, PAIR_WIDTH, IDENTITY = 48, 80, 21, 12, 16
GAMES_A_ROUND, BATCH, PARTS = 100, 512, 4
MUON_RATE, ADAM_RATE = 0.005, 0.002
_CHUNK = 16
_RAREST_KEPT, _ALWAYS_KEPT_LOSS = 0.03, 0.25
_TIMING = 0.35  # the weight of knowing when dice have stopped, against knowing what they were
_STACKS, _FACTS, _IDENTITIES = 0.3, 0.015, 0.01  # and the weights of the other things that it learns
_DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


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
        "outcomes": (WIDTH, THROWS + 2 * DICE),
        "members": (WIDTH, STACKED + FACTS + IDENTITY),
    }
    for n in range(LAYERS):
        shapes |= {f"{n}.{name}": (WIDTH, WIDTH) for name in ("query", "key", "value")}
        shapes |= {f"{n}.heard": (WIDTH + HEADS * PAIR_WIDTH, WIDTH), f"{n}.up": (WIDTH, HIDDEN)}
        shapes |= {f"{n}.{name}": (HIDDEN, WIDTH) for name in ("down", "all")}
    weights = {name: torch.randn(out, into) / into**0.5 for name, (into, out) in shapes.items()}
    for name in weights:
        weights[name] *= 0.3 if name.endswith(("heard", "down", "all", "outcomes", "members")) else 1
    return weights | {f"{name}.bias": torch.zeros(out) for name, (_, out) in shapes.items()}


def losses(weights: dict[str, Any], batch: Any) -> tuple[Any, Any]:
    """For each example: the loss on what the referee uses, and that on what only helps the network to learn."""
    outcome_logits, logits = forward(weights, batch.scenes.float(), batch.tracks.float(), TorchOperations())
    member_logits, fact_logits, places = logits.split([STACKED, FACTS, IDENTITY], -1)
    facts = _cross_entropy(fact_logits, batch.facts[..., None] >> torch.arange(FACTS, device=_DEVICE) & 1).sum(1)
    same = batch.identities[:, :, None] == batch.identities[:, None]
    identities = _cross_entropy(places @ places.swapaxes(1, 2) / 4 - 2, same).triu(1).sum((1, 2))
    throws = _throw_losses(outcome_logits, member_logits, batch.outcomes, batch.members)
    return throws + _STACKS * facts[:, 0], _FACTS * facts[:, 1:].sum(1) + 2 * _IDENTITIES * identities


def _cross_entropy(logits: Any, truth: Any) -> Any:
    return functional.binary_cross_entropy_with_logits(logits, truth.float(), reduction="none")


def _throw_losses(outcome_logits: Any, member_logits: Any, outcomes: Any, members: Any) -> Any:
    """Minus the log of the chance given to the outcome with exactly its tracks."""
    kinds = (outcomes - THROWS).clamp(min=0)
    logits = member_logits.take_along_dim(kinds[:, None, None], 2)[..., 0]
    # The log of the summed odds of all sets of 1 track, of 2, and so on, among the first n tracks.
    sums = [logits.logcumsumexp(1)]
    for _ in range(DICE - 1):
        sums.append((logits + functional.pad(sums[-1][:, :-1], (1, 0), value=-1e4)).logcumsumexp(1))
    all_sets = torch.stack([each[:, -1] for each in sums], 1).take_along_dim((kinds % DICE)[:, None], 1)[:, 0]
    which = (all_sets - (logits * members).sum(1)) * (outcomes >= THROWS)
    busy, others = outcome_logits[:, BUSY], outcome_logits.index_fill(1, outcomes.new_tensor([BUSY]), -1e4)
    when = _cross_entropy(busy - others.logsumexp(1), outcomes == BUSY)
    return _TIMING * when + (functional.cross_entropy(others, outcomes, reduction="none") + which) * (outcomes != BUSY)


class ReplayBuffer:
    """The latest examples that were kept, in chunks with one number of tracks. The last column is their weight."""

    def __init__(self, chunks: int) -> None:
        self._chunks = deque[list[Any]](maxlen=chunks)
        self._spare: dict[int, list[Any]] = {}

    def add(self, fresh: list[Examples], weights: dict[str, Any]) -> float:
        """Gives their mean loss, which is fair because the network has not seen them."""
        total = 0.0
        for each in fresh:
            columns = [torch.from_numpy(column).to(_DEVICE) for column in each]
            with torch.no_grad():
                parts = zip(*(column.split(BATCH) for column in columns), strict=True)
                loss = torch.cat([losses(weights, Examples(*part))[0] for part in parts])
            chance = (loss.clamp(min=0) / _ALWAYS_KEPT_LOSS).sqrt().clamp(_RAREST_KEPT, 1)
            order = torch.randperm(len(chance), device=_DEVICE)
            kept = order[torch.rand_like(chance) < chance[order]]
            self._keep(each.tracks.shape[1], [column[kept] for column in (*columns, 1 / chance)])
            total += float(loss.sum())
        return total / sum(len(each.outcomes) for each in fresh)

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
        self.weights = {name: each.to(_DEVICE).requires_grad_() for name, each in weights.items()}
        inner = [name for name, each in weights.items() if each.dim() == 2 and name not in ("outcomes", "members")]
        rest = [each for name, each in self.weights.items() if name not in inner]
        self._optimisers = Optimisers([self.weights[name] for name in inner], rest, MUON_RATE, ADAM_RATE)

    def learn(self, buffer: ReplayBuffer, steps: int, pace: float) -> None:
        batches = buffer.batches()
        for _ in range(steps):
            for *batch, importance in islice(batches, PARTS):
                loss, helping = losses(self.weights, Examples(*batch))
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
    first = {name: torch.tensor(each) for name, each in load_weights().items()} if fine_tune else None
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
