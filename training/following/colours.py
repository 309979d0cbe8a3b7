"""The colours of dice and floors, in the detector's terms."""

from device.rules.house import DICE
from training.randomness import RandomGenerator
from vision.watch.detection import Colour


def choose_colour(rng: RandomGenerator) -> Colour:
    """White, black or grey, or else any from pale to deep."""
    if rng.happens(0.45):
        return varied((rng.choice([2.15, 2.15, 2.15, 1.6, 1.9]), 0.03, -0.03), 0.05, rng)
    return varied((1.85, 0, 0), rng.uniform(0.15, 0.8), rng)


def choose_colours(rng: RandomGenerator) -> list[Colour]:
    """Of a set of dice. Some sets are put together from two or more."""
    kinds = [choose_colour(rng) for _ in range(rng.choice([2, 3, DICE]) if rng.happens(0.15) else 1)]
    return [*kinds, *rng.choices(kinds, k=DICE - len(kinds))]


def varied(colour: Colour, spread: float, rng: RandomGenerator) -> Colour:
    brightness, red, blue = colour
    return rng.gauss(brightness, min(spread, 0.15)), rng.gauss(red, spread), rng.gauss(blue, spread)


def mixed(colour: Colour, other: Colour, share: float) -> Colour:
    (a, b, c), (x, y, z) = colour, other
    return a + (x - a) * share, b + (y - b) * share, c + (z - c) * share
