"""Trains the linker. Its inputs hold its own earlier chances, so each round's games are tracked by the last round's."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from statistics import median
from typing import Any

import click
import numpy as np
import torch
from torch.nn import functional

from training.following.detector import Source
from training.following.game import play_game
from training.following.world import Die
from vision.watch import linker
from vision.watch.detection import Observation
from vision.watch.track import Track
from vision.watch.tracker import Tracker

INPUTS, WIDTH = 32, 32
GAMES_A_ROUND, STEPS_A_ROUND, BATCH, PARTS, RATE = 250, 1500, 64, 4, 0.008

Frames = dict[tuple[int, int], list[Any]]
"""By the numbers of ended and new tracks: the inputs of each pair, and last whether they are of one die."""


class _Labeller(Tracker):
    def __init__(self, frames: Frames) -> None:
        super().__init__()
        self._frames, self._dice = frames, dict[Track, Die | None]()
        self._sources: Sequence[Source] = ()

    def watch(self, observation: Observation, sources: Sequence[Source]) -> None:
        self._sources = sources
        self.see(observation)
        self._dice.update(zip(self.in_view, (die for die, _ in sources), strict=False))

    def link(self, ended: list[Track], new: list[Track]) -> None:
        inputs = linker.pair_rows(ended, new, median(self.intervals))
        dice = [die for track, (die, _) in zip(self.in_view, self._sources, strict=True) if track in new]
        same = [[die is not None and die is self._dice[old] for die in dice] for old in ended]
        self._frames[len(ended), len(new)].append(np.dstack([inputs, same]).astype(np.float32))
        super().link(ended, new)


def examples(seeds: Sequence[str], without: Collection[str] = ()) -> Frames:
    frames: Frames = defaultdict(list)
    for seed in seeds:
        play_game(seed, lambda _: _Labeller(frames).watch, without)
    return frames


def new_weights() -> dict[str, Any]:
    shapes = {"pairs": (WIDTH, INPUTS), "link": (1, WIDTH)}
    shapes |= {f"{n}.{name}": (WIDTH, WIDTH) for n in range(linker.LAYERS) for name in ("own", "new", "old")}
    weights = {name: torch.randn(shape) / shape[1] ** 0.5 / 2 for name, shape in shapes.items()}
    return weights | {f"{name}.bias": torch.zeros(shape[0]) for name, shape in shapes.items()}


def _loss(weights: dict[str, Any], frames: Any) -> Any:
    logits = linker.forward(weights, frames[..., :-1], torch)
    return functional.binary_cross_entropy_with_logits(logits, frames[..., -1], reduction="sum")


def train(seed: str, rounds: int, without: Collection[str] = (), *, fine_tune: bool = False) -> dict[str, Any]:
    torch.set_num_threads(1)
    torch.manual_seed(0)
    first = {name: torch.tensor(each) for name, each in linker.WEIGHTS.items()} if fine_tune else new_weights()
    weights = {name: each.requires_grad_() for name, each in first.items()}
    optimiser = torch.optim.AdamW(weights.values(), weight_decay=0.02, fused=True)
    store: dict[tuple[int, int], Any] = {}
    for number in range(rounds):
        linker.WEIGHTS.update({name: each.detach().numpy().copy() for name, each in weights.items()})
        frames = examples([f"{seed} links {number} {game}" for game in range(GAMES_A_ROUND)], without)
        fresh = {shape: torch.from_numpy(np.array(each)) for shape, each in frames.items()}
        loss = sum(_loss(weights, each).item() for each in fresh.values()) / sum(map(len, fresh.values()))
        click.echo(f"linker, round {number + 1} of {rounds}: loss on fresh games {loss:.4f}")
        store = store if number > 2 else {}  # the first were tracked too badly to be like play
        store |= {shape: torch.cat([store.get(shape, each[:0]), each]) for shape, each in fresh.items()}
        groups = list(store.values())
        shares = torch.tensor([float(len(each)) for each in groups])
        for step in range(STEPS_A_ROUND):
            optimiser.param_groups[0]["lr"] = RATE * (1 - (number + step / STEPS_A_ROUND) / rounds)
            for group in (groups[n] for n in torch.multinomial(shares, PARTS, replacement=True)):
                _loss(weights, group[torch.randperm(len(group))[:BATCH]]).div(BATCH * PARTS).backward()
            torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
            optimiser.step()
            optimiser.zero_grad()
    return weights
