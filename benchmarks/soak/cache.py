"""Keeps what the watcher measured of a game, so that the referee can be tried on it again in milliseconds.

The files are pickles that this module wrote. Delete them when the simulator, the watcher or the reader changes.
"""

import pickle
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

from benchmarks.soak.players import film
from benchmarks.soak.truth import Truth
from device.pipeline import Pipeline
from device.referee import Stage
from device.referee.events import Blind, Tick
from vision.frame import Frame, Outline
from vision.reader import read
from vision.watch import Rest, Watcher

Evidence: TypeAlias = Rest | Tick | Blind


def watched(frames: Iterable[Frame], outline: Outline) -> Iterator[Evidence]:
    watcher = None
    for frame in frames:
        if watcher is None:
            watcher = Watcher(frame, read, outline)
        elif rest := watcher.see(frame):
            yield rest
        yield Blind(frame.t) if watcher.is_blind else Tick(frame.t, watcher.activity)


def cached_game(seed: int, habits: Collection[str], folder: Path) -> tuple[Truth, list[Evidence]]:
    path = folder / f"{seed}.pickle"
    if not path.exists():
        filmed, draft = film(seed, habits=habits), path.with_suffix(".new")
        folder.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(pickle.dumps((filmed.truth, list(watched(filmed.frames(), filmed.truth.outline)))))
        draft.replace(path)
    game: tuple[Truth, list[Evidence]] = pickle.loads(path.read_bytes())
    return game


class Replayer:
    """Feeds evidence to a pipeline. With no film to read afresh, it gives the last rest again."""

    def __init__(self) -> None:
        self._last = Rest(0, ())

    def __call__(self, pipeline: Pipeline, evidence: Evidence) -> None:
        if isinstance(evidence, Rest):
            self._last = evidence
        elif pipeline.referee.stage is Stage.REREADING:
            pipeline.hear(replace(self._last, t=evidence.t, departures=(), blind=0))
        pipeline.hear(evidence)
