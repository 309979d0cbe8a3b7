"""Keeps the detections of a game, so that the follower and the referee can be tried on it again in a second.

The files are pickles that this module wrote. Delete them when the virtual tray, the detector or the reader changes.
"""

import pickle
from collections.abc import Collection
from pathlib import Path

from benchmarks.soak.players import film
from benchmarks.soak.truth import Truth
from vision.watch.detection import Observation
from vision.watch.detector import Detector


def cached_game(seed: int, habits: Collection[str], folder: Path) -> tuple[Truth, list[Observation]]:
    path = folder / f"{seed}.pickle"
    if not path.exists():
        filmed, draft = film(seed, habits=habits), path.with_suffix(".new")
        detector = Detector(next(filmed.frames()), filmed.truth.outline)
        folder.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(pickle.dumps((filmed.truth, [detector.see(frame) for frame in filmed.frames()])))
        draft.replace(path)
    game: tuple[Truth, list[Observation]] = pickle.loads(path.read_bytes())
    return game
