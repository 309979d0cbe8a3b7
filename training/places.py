"""The places in a scene that the inspector is asked about, each as x, y and size."""

import math

import numpy as np

from training.labels import Scene
from training.randomness import RandomGenerator
from training.scenes import SAMPLE_PIXELS
from training.targets import ENOUGH_SHOWING


def places_in(rng: RandomGenerator, scene: Scene) -> list[tuple[float, float, float]]:
    """Its dice, things that are not dice, the gaps between dice, and parts and groups of dice."""
    places = [(die.x, die.y, die.size) for die in scene.dice if die.showing >= ENOUGH_SHOWING] + scene.negatives
    places.append((rng.uniform(0, SAMPLE_PIXELS), rng.uniform(0, SAMPLE_PIXELS), rng.scale(16, 70)))
    if not scene.dice:
        return places
    die = rng.choice(scene.dice)
    if len(scene.dice) > 1 and rng.happens(0.5):  # a huddle of dice can pass for the pips of a giant
        spots = np.array([(other.x, other.y) for other in scene.dice])
        middle = spots.mean(axis=0)
        span = np.linalg.norm(spots - middle, axis=1).mean() * rng.uniform(2.3, 3.5)
        places.append((middle[0], middle[1], max(span, die.size * 3)))
    beside, side_face = rng.vector(rng.uniform(0.5, 0.8)), -np.array(die.rise) / (math.hypot(*die.rise) + 0.01)
    shift, ratio = rng.choice(
        [
            (beside, 1),
            (side_face * rng.uniform(0.55, 0.8), rng.uniform(0.4, 1)),
            (rng.vector(rng.uniform(0, 0.45)), rng.uniform(0.2, 0.45)),
            (rng.vector(rng.uniform(0, 1.5)), rng.uniform(2.2, 6)),
        ]
    )
    return [*places, (die.x + shift[0] * die.size, die.y + shift[1] * die.size, max(14, die.size * ratio))]
