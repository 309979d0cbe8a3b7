"""Makes scenes in other processes, and keeps the latest where the networks are."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import cv2
import numpy as np
import torch

from training import targets
from training.networks import DEVICE
from training.places import places_in
from training.randomness import RandomGenerator
from training.scenes import SceneGenerator

CHUNK = 100  # scenes that are handed over together
GPU_SHARE = 0.65  # of its free memory
MOST_PLACES, MOST_MISTAKES = 32, 6  # in a scene; the last of its rows are for the finder's mistakes


class Scenes(NamedTuple):
    pictures: Any
    dice: Any
    """A `targets.table` for each."""
    places: Any
    """A row with no size is empty."""


class _Source(torch.utils.data.Dataset):  # type: ignore[misc]
    def __init__(self, seed: str) -> None:
        self._seed, self._generator = seed, SceneGenerator(seed)

    def __getitem__(self, number: int) -> Scenes:
        cv2.setNumThreads(1)
        scene, places = self._generator.sample(number), np.zeros((MOST_PLACES + MOST_MISTAKES, 3), np.float32)
        chosen = places_in(RandomGenerator(f"{self._seed}/places/{number}"), scene)[-MOST_PLACES:]
        places[: len(chosen)] = chosen
        return Scenes(scene.picture, targets.table(scene.dice), places)


def generated(seed: str, numbers: range, workers: int, ahead: int) -> Iterator[Scenes]:
    """In chunks. The workers go on until they are about that many scenes `ahead`."""
    options = {"sampler": numbers, "num_workers": workers, "prefetch_factor": ahead // CHUNK // workers + 1}
    chunks = iter(torch.utils.data.DataLoader(_Source(seed), CHUNK, multiprocessing_context="spawn", **options))
    return (Scenes(*(column.to(DEVICE) for column in chunk)) for chunk in chunks)


class Store:
    """The latest `size` scenes, or as many as a GPU can spare room for, and the inspectors' errors at their places."""

    def __init__(self, size: int, like: Scenes) -> None:
        if DEVICE == "cuda":
            size = min(size, int(torch.cuda.mem_get_info()[0] * GPU_SHARE / like.pictures.nbytes) * CHUNK)
        self._all = Scenes(*(column.new_empty(size, *column.shape[1:]) for column in like))
        self._errors, self._added = like.places.new_empty(size, like.places.shape[1]), 0

    def add(self, chunk: Scenes) -> None:
        first = self._added % len(self._errors)
        for column, new in zip((*self._all, self._errors), (*chunk, chunk.places[..., targets.SIZE] > 0), strict=True):
            column[first : first + CHUNK] = new
        self._added += CHUNK

    @property
    def scenes(self) -> Scenes:
        return Scenes(*(column[: self._added] for column in self._all))

    @property
    def errors(self) -> Any:
        """How wrong they last were about each place. One that they have not seen has 1."""
        return self._errors[: self._added]
