"""Fits how the reader weighs its witnesses, on generated pictures that the networks have not learned from.

A real photo always differs from the generator's in some way, and then the counter is worth more against the networks.
So a third of these pictures hold things that training leaves out, and half are altered in ways that it leaves out.
Which places get examined, and how often, depends on the weights, so they are fitted more than once.
"""

import json
import multiprocessing
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

import cv2
import numpy as np
import torch

from training import targets
from training.labels import Scene
from training.randomness import RandomGenerator
from training.rounds import NETWORKS
from training.scenes import SceneGenerator
from vision.frame import Image
from vision.reader import finder, inspector
from vision.reader.area import SearchArea
from vision.reader.evidence import WEIGHTS
from vision.reader.network import Network
from vision.reader.search import Search

PASSES = 2
TRAY = (400, 300, (20, 64))  # its width, its height and the range of its dice's sizes
RIDGE = 0.3


def fit(seed: str, pictures: int, out: Path, workers: int) -> None:
    """Weighs the networks in `out`, and writes `weights.json` beside them."""
    weights, shares = WEIGHTS, [range(first, pictures, workers) for first in range(workers)]
    for _ in range(PASSES):
        examples = defaultdict(list)
        with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _use, (out, weights)) as pool:
            for name, features, answer in chain.from_iterable(pool.map(partial(_examples_from, seed), shares)):
                examples[name].append((features, answer))
        weights = {name: _regression(examples[name]) for name in weights}
    lines = (f'  "{name}": {json.dumps(each.round(3).tolist())}' for name, each in weights.items())
    (out / "weights.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


def _use(models: Path, weights: dict[str, Image]) -> None:
    """The reader in this process uses them from now on."""
    cv2.setNumThreads(1)
    finder.network, inspector.small, inspector.large = (Network(name, models) for name in NETWORKS)
    WEIGHTS.update(weights)


def _examples_from(seed: str, numbers: range) -> list[tuple[str, Image, int]]:
    generator = SceneGenerator(f"{seed}/weighing")
    scenes = (_scene(generator, RandomGenerator(f"{seed}/{number}/altered"), number) for number in numbers)
    return [each for scene in scenes for each in _examples(*scene)]


def _scene(generator: SceneGenerator, rng: RandomGenerator, number: int) -> tuple[Scene, float | None, Image | None]:
    """A crowd, a throw in play or a snapshot, with the die size and the floor that the reader is told."""
    size, floor = None, None
    if number % 4 == 0:
        scene = generator.sample(number)
    elif number % 4 == 1:
        scene = generator.tray(number, *TRAY)
        size, floor = scene.dice[0].size, generator.empty_tray(number, *TRAY) if rng.happens(0.5) else None
    else:
        spread = rng.choice([1, 1, 1.6])
        scene = generator.tray(number, *TRAY, [rng.scale(1 / spread, spread) for _ in range(rng.randint(1, 5))])
    if rng.happens(1 / 3):
        _add_strange_thing(rng, scene, floor)
    return replace(scene, picture=_unfamiliar(rng, scene.picture)) if rng.happens(0.5) else scene, size, floor


def _add_strange_thing(rng: RandomGenerator, scene: Scene, floor: Image | None) -> None:
    """Something lumpy and glossy, clear of the dice. Half of them lay in the empty tray too."""
    height, width = scene.picture.shape[:2]
    grain = rng.scale(4, 30)
    lumps = rng.noise(width, height, grain, grain * rng.scale(0.4, 2.5))
    across, down = (slope / slope.std() for slope in np.gradient(lumps))
    lamp = rng.vector(rng.uniform(1, 3))
    glints = np.exp(-((across - lamp[0]) ** 2 + (down - lamp[1]) ** 2) / rng.scale(0.1, 1)) * rng.uniform(60, 400)
    shade = np.exp((across * lamp[0] + down * lamp[1]) * rng.scale(0.01, 0.2))
    thing = cv2.GaussianBlur(shade[..., None] * rng.colour() * rng.scale(0.15, 1) + glints[..., None], (0, 0), 0.8)
    cover = (rng.noise(width, height, rng.scale(30, 120)) > rng.uniform(-0.3, 0.8)).astype(np.float32)
    for die in scene.dice:
        cv2.circle(cover, (round(die.x), round(die.y)), round(die.size * 1.3), (0,), -1)
    share = cv2.blur(cover, (3, 3))[..., None]
    for picture in (scene.picture, floor) if floor is not None and rng.happens(0.5) else (scene.picture,):
        picture[:] = (picture + (thing + rng.noise(width, height, 1.5)[..., None] * 2 - picture) * share).clip(0, 255)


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
    dice = targets.table(scene.dice)
    for candidate in search.chosen(least=0):
        place = candidate.prediction
        here, die = targets.die_at(np, dice, np.array([place.x, place.y, place.size]))
        if here != targets.IGNORED:
            yield "presence", np.outer((0, 1), candidate.presence_features), int(here)
        if here == 1 and die[targets.POSE] == 0:
            yield "face", candidate.face_features, int(die[targets.VALUE])
        if here == 1 and die[targets.POSE] != targets.IGNORED:
            yield "pose", candidate.pose_features, int(die[targets.POSE])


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
