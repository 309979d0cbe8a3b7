"""Turns scenes into what each network is shown, and what it should answer."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from training.labels import Label, Scene
from training.randomness import RandomGenerator
from training.scenes import SAMPLE_PIXELS
from vision.frame import Image, resized
from vision.reader import finder, inspector
from vision.reading import Reason

IGNORED = -1  # a label that is neither rewarded nor punished
FINDER_INPUTS = (72, 80, 88, 96, 104, 112, 120, 128)
CLOSE_UP_INPUTS = (16, 24, 32, 40)  # at which a die that fills the picture is found
FINDER_SIZES = (8.5, 26.5)
FINDER_TOO_LARGE = 38
ENOUGH_SHOWING = 0.38  # less of a face than this need not be noticed
BARELY_COVERED = 0.87  # from here up a die may be called hidden or not, unless a pip may be lost
SLACKS = {0.05: 7, 0.15: 2, 0.25: 1}  # how far off, in sides, a crop is cut, and how often
CLOSER_SHARE = 0.4  # of crops, cut as for the large inspector's closer views
NEARBY = 0.7  # sides; from this near the inspector is taught the way to a die, though it is not yet looking at it


@dataclass(frozen=True)
class Place:
    """Somewhere in a scene that the inspector is asked about."""

    scene: Scene
    x: float
    y: float
    size: float


def finder_batch(rng: RandomGenerator, scenes: list[Scene], count: int) -> tuple[Image, Image]:
    """Pictures, and for each cell: is a die here, its shift and growth, and whether those count."""
    pixels = rng.choice(FINDER_INPUTS)
    if rng.happens(0.12):
        pixels, scenes = rng.choice(CLOSE_UP_INPUTS), rng.choices(scenes, k=count * 12)
        scenes = sorted(scenes, key=lambda scene: -max((die.size for die in scene.dice), default=0))[: count * 2]
    pictures, targets = [], []
    for scene in rng.choices(scenes, k=count):
        picture = _recoloured(rng, resized(scene.picture, pixels, pixels))
        target = _finder_target(scene, pixels)
        if rng.happens(0.5):
            picture, target = cv2.transpose(picture), target.transpose(0, 2, 1)[[0, 2, 1, 3, 4]]
        for axis in (0, 1):
            if rng.happens(0.5):
                picture, target = cv2.flip(picture, axis), np.flip(target, axis + 1).copy()
                target[2 - axis] *= -1
        pictures.append(finder.normalise(picture))
        targets.append(target)
    return np.stack(pictures), np.stack(targets)


def _finder_target(scene: Scene, pixels: int) -> Image:
    cells, scale = pixels // finder.STRIDE, pixels / SAMPLE_PIXELS
    target = np.zeros((5, cells, cells), np.float32)
    rows, columns = np.mgrid[:cells, :cells] + 0.5
    nearest = np.full((cells, cells), np.inf)
    for die in sorted(scene.dice, key=lambda die: die.showing):
        size = die.size * scale
        if size > FINDER_TOO_LARGE or die.showing == 0:
            continue
        across, down = (die.x + 0.5) * scale / finder.STRIDE - columns, (die.y + 0.5) * scale / finder.STRIDE - rows
        distance = np.hypot(across, down)
        near = distance < max(0.9, 0.45 * size / finder.STRIDE)
        target[0, near & (target[0] == 0)] = IGNORED
        if FINDER_SIZES[0] < size < FINDER_SIZES[1] and die.showing >= ENOUGH_SHOWING:
            target[0, np.maximum(abs(across), abs(down)) <= 0.5] = 1
            own = near & (distance < nearest)
            nearest[own] = distance[own]
            target[1, own], target[2, own] = across[own], down[own]
            target[3, own], target[4, own] = math.log(size / finder.BEST_SIZE), 1
    return target


def dice_places(scenes: list[Scene]) -> list[Place]:
    return [Place(scene, d.x, d.y, d.size) for scene in scenes for d in scene.dice if d.showing >= ENOUGH_SHOWING]


def negative_places(rng: RandomGenerator, scenes: list[Scene]) -> list[Place]:
    """Things that are not dice, the gaps between dice, and parts and groups of dice."""
    places = []
    for scene in scenes:
        places += [Place(scene, *negative) for negative in scene.negatives]
        places.append(Place(scene, rng.uniform(0, SAMPLE_PIXELS), rng.uniform(0, SAMPLE_PIXELS), rng.scale(16, 70)))
        if not scene.dice:
            continue
        die = rng.choice(scene.dice)
        if len(scene.dice) > 1 and rng.happens(0.5):  # a huddle of dice can pass for the pips of a giant
            spots = np.array([(other.x, other.y) for other in scene.dice])
            middle = spots.mean(axis=0)
            span = np.linalg.norm(spots - middle, axis=1).mean() * rng.uniform(2.3, 3.5)
            places.append(Place(scene, middle[0], middle[1], max(span, die.size * 3)))
        beside, side_face = (
            rng.vector(rng.uniform(0.5, 0.8)),
            -np.array(die.rise) / (math.hypot(*die.rise) + 0.01),
        )
        shift, ratio = rng.choice(
            [
                (beside, 1),
                (side_face * rng.uniform(0.55, 0.8), rng.uniform(0.4, 1)),
                (rng.vector(rng.uniform(0, 0.45)), rng.uniform(0.2, 0.45)),
                (rng.vector(rng.uniform(0, 1.5)), rng.uniform(2.2, 6)),
            ]
        )
        places.append(Place(scene, die.x + shift[0] * die.size, die.y + shift[1] * die.size, max(14, die.size * ratio)))
    return places


def die_at(place: Place) -> tuple[Label | None, bool]:
    """The die that a place is a view of, if any, and whether that is beyond argument."""
    plain, best, least = True, None, math.inf
    for die in place.scene.dice:
        offset = math.hypot(die.x - place.x, die.y - place.y) / die.size
        misfit = abs(math.log(die.size / place.size))
        if offset < (0.7 if die.pose else 0.48) and misfit < 0.7 and die.showing > 0:
            plain = False
            if offset < min(0.36, least) and misfit < 0.45 and die.showing >= ENOUGH_SHOWING:
                best, least = die, offset
    return best, plain or best is not None


def inspector_batch(rng: RandomGenerator, places: list[Place]) -> tuple[Image, Image, Image]:
    """Close and wide crops near the places, and for each: presence, value, pose, shift (2), growth and rise (2)."""
    crops, targets = [], []
    for exact, slack in zip(places, rng.choices([*SLACKS], [*SLACKS.values()], k=len(places)), strict=True):
        x, y = (at + rng.gauss(0, slack) * exact.size for at in (exact.x, exact.y))
        size = exact.size * (inspector.CLOSER if rng.happens(CLOSER_SHARE) else 1)
        place = Place(exact.scene, x, y, size * math.exp(rng.gauss(0, min(slack + 0.05, 0.2))))
        directions = inspector.axes(rng.angle(), rng.happens(0.5))
        pair = inspector.crops(place.scene.picture, place, directions)
        colours = np.eye(3)[rng.sample(range(3), 3)] if rng.happens(0.35) else None
        crops.append([crop if colours is None else cv2.transform(crop, colours) for crop in pair])
        targets.append(_inspector_target(place, directions))
    close, wide = zip(*crops, strict=True)
    return np.stack(close), np.stack(wide), np.array(targets, np.float32)


def _inspector_target(place: Place, directions: Image) -> list[float]:
    die, certain = die_at(place)
    if die is None:
        ways = [_way_to(each, place, directions) for each in place.scene.dice if each.showing >= ENOUGH_SHOWING]
        way = min((way for way in ways if math.hypot(*way) < NEARBY), key=np.linalg.norm, default=np.zeros(3))
        return [0 if certain else IGNORED, IGNORED, IGNORED, *(way / inspector.SHIFT_UNIT), 0, 0]
    measures = np.array([*_way_to(die, place, directions), *(np.array(die.rise) @ directions)])
    return [1, die.value - 1, pose_label(die), *(measures / inspector.SHIFT_UNIT)]


def _way_to(die: Label, place: Place, directions: Image) -> Image:
    """The shift and growth that would put the place on the die."""
    shift = np.array([die.x - place.x, die.y - place.y]) @ directions / place.size
    return np.array([*shift, math.log(die.size / place.size)])


def pose_label(die: Label) -> int:
    arguable = die.pose is Reason.HIDDEN and die.showing > BARELY_COVERED and not die.unreadable
    return IGNORED if arguable else inspector.POSES.index(die.pose)


def _recoloured(rng: RandomGenerator, picture: Image) -> Image:
    """Sometimes swaps the colour channels, which multiplies the colours seen at no cost."""
    if rng.happens(0.65):
        return picture
    return cv2.transform(picture, np.eye(3)[rng.sample(range(3), 3)])
