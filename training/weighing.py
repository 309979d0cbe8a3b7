"""Fits how the reader weighs its witnesses, on generated pictures that the networks have not learned from.

A real photo always differs from the generator's in some way, and then the counter is worth more against the networks.
So half of these pictures are also altered in ways that training leaves out. Which places get examined, and how often,
depends on the weights, so they are fitted more than once.
"""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import torch

from training.batches import IGNORED, Place, die_at, pose_label
from training.labels import Scene
from training.randomness import RandomGenerator
from training.scenes import SceneGenerator
from vision.frame import Image
from vision.reader import finder, inspector
from vision.reader.area import SearchArea
from vision.reader.evidence import WEIGHTS
from vision.reader.network import Network
from vision.reader.search import Search

PASSES = 2
TRAY = (400, 300, (24, 64))  # its width, its height and the range of its dice's sizes
RIDGE = 0.3


def fit(seed: str, pictures: int, out: Path) -> None:
    """Weighs the networks in `out`, and writes `weights.json` beside them. The reader uses them all from then on."""
    names = ("finder", "inspector-small", "inspector-large")
    finder.network, inspector.small, inspector.large = (Network(name, out) for name in names)
    scenes = list(_scenes(f"{seed}/weighing", pictures))
    for _ in range(PASSES):
        examples = defaultdict(list)
        for scene in scenes:
            for name, features, answer in _examples(*scene):
                examples[name].append((features, answer))
        WEIGHTS.update({name: _regression(each) for name, each in examples.items()})
    lines = (f'  "{name}": {json.dumps(weights.round(3).tolist())}' for name, weights in WEIGHTS.items())
    (out / "weights.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


def _scenes(seed: str, count: int) -> Iterator[tuple[Scene, float | None, Image | None]]:
    """Each with the die size and the floor that the reader is told: crowds, throws in play, and snapshots."""
    generator, rng = SceneGenerator(seed), RandomGenerator(seed)
    for number in range(count):
        size, floor = None, None
        if number % 4 == 0:
            scene = generator.sample(number)
        elif number % 4 == 1:
            scene = generator.tray(number, *TRAY)
            size, floor = scene.dice[0].size, generator.empty_tray(number, *TRAY) if rng.happens(0.5) else None
        else:
            spread = rng.choice([1, 1, 1.6])
            scene = generator.tray(number, *TRAY, [rng.scale(1 / spread, spread) for _ in range(rng.randint(1, 5))])
        yield replace(scene, picture=_unfamiliar(rng, scene.picture)) if rng.happens(0.5) else scene, size, floor


def _unfamiliar(rng: RandomGenerator, picture: Image) -> Image:
    height, width = picture.shape[:2]
    match rng.randrange(5):
        case 0:  # a phone's noise reduction
            return cv2.bilateralFilter(cv2.medianBlur(picture, 3), 7, 40, 3)
        case 1:  # and its local tone mapping
            contrast = cv2.createCLAHE(rng.uniform(2, 5), (6, 6))
            return cv2.merge([contrast.apply(colour) for colour in cv2.split(picture)])
        case 2:  # a negative, in which every shadow is wrong
            return cv2.bitwise_not(picture)
        case 3:  # a camera with few shades
            step = rng.randint(16, 32)
            return np.asarray(picture // step * step)
    rows, columns = np.indices((height, width), np.float32)  # uneven dice
    across, down = (rng.noise(width, height, 14) * 0.9 for _ in range(2))
    return cv2.remap(picture, columns + across, rows + down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)


def _examples(scene: Scene, die_size: float | None, floor: Image | None) -> Iterator[tuple[str, Image, int]]:
    """The name of a regression, a row of features for each answer, and which answer is true."""
    search = Search(scene.picture, SearchArea(scene.picture, None, None), die_size, floor=floor)
    search.run()
    for candidate in search.chosen(least=0):
        place = candidate.prediction
        die, certain = die_at(Place(scene, place.x, place.y, place.size))
        if certain:
            yield "presence", np.outer((0, 1), candidate.presence_features), int(die is not None)
        if die and not die.pose:
            yield "face", candidate.face_features, die.value - 1
        if die and (pose := pose_label(die)) != IGNORED:
            yield "pose", candidate.pose_features, pose


def _regression(examples: list[tuple[Image, int]]) -> Image:
    features, answers = (torch.tensor(np.array(column)) for column in zip(*examples, strict=True))
    weights = torch.zeros(features.shape[-1], dtype=features.dtype, requires_grad=True)
    optimiser = torch.optim.LBFGS([weights], max_iter=300, line_search_fn="strong_wolfe")

    def loss() -> object:
        optimiser.zero_grad()
        total = torch.nn.functional.cross_entropy(features @ weights, answers, reduction="sum")
        (total := total + RIDGE * weights.square().sum()).backward()
        return total

    optimiser.step(loss)
    return np.asarray(weights.detach().numpy())
