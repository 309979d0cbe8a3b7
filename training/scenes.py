"""Whole pictures with their truth: crowded ones to learn from, and five-dice trays to be measured on."""

from collections.abc import Sequence

import numpy as np

from training import props
from training.arrange import Arrangement
from training.camera import photograph
from training.canvas import Canvas
from training.dice import Style
from training.floors import Floors
from training.labels import Scene
from training.randomness import RandomGenerator
from training.styles import numeral_style, pip_style, with_logo
from vision.frame import Image

SAMPLE_PIXELS = 256
SAMPLE_DIE_SIZES = (24, 52)
CUPPED_SIZES = (45, 150)
GIANT_SIZES = (70, 235)  # up to one that fills the picture
GLINT_RADII = (0.05, 0.13)


class SceneGenerator:
    """Makes pictures by number. The same seed and number always give the same picture."""

    def __init__(self, seed: str) -> None:
        self._seed = seed
        self._floors = Floors(seed)

    def sample(self, number: int) -> Scene:
        """A small picture crowded with dice, some in odd poses, and things that are not dice."""
        rng = RandomGenerator(f"{self._seed}/sample/{number}")
        giant = rng.happens(0.1)  # its pips must not be taken for small dice
        size = rng.scale(*GIANT_SIZES) if giant else rng.scale(*SAMPLE_DIE_SIZES)
        styles = [with_logo(rng, style) if rng.happens(0.15) else style for style in _sets(rng)]
        if in_cups := rng.happens(0.15):  # a dark die loses its outline there, and the cup's may be taken for it
            giant, size = True, rng.scale(*CUPPED_SIZES)
            styles = [min((pip_style(rng) for _ in range(rng.randint(1, 6))), key=lambda style: sum(style.body))]
        styles = [numeral_style(rng) for _ in range(5)] if rng.happens(0.04) else styles
        like_the_dice = np.array(styles[0].body) * rng.uniform(0.75, 1.05) if rng.happens(0.14) else None
        canvas = Canvas(rng, self._floors.floor(rng, SAMPLE_PIXELS, SAMPLE_PIXELS, min(size, 60), like_the_dice))
        arrangement = Arrangement(
            rng, SAMPLE_PIXELS, SAMPLE_PIXELS, margin=0.5 if giant else 0.3 if rng.happens(0.8) else -0.05
        )
        count = rng.randint(1, 3) if giant or rng.happens(0.08) else round(rng.uniform(0.1, 1) ** 0.5 * 520 / size)
        coarse = rng.happens(0.22)
        # Where outlines are lost a stack looks like one die, and would only teach the inspector to doubt them all.
        _fill(rng, arrangement, styles, size, count, stacks=not coarse and like_the_dice is None)
        for _ in range(rng.choice([0, 1, 2, 4, 6])):
            thing = props.clutter(rng, min(size, 60))
            thing = props.glossy(rng, thing, min(size, 60)) if rng.happens(0.3) else thing
            canvas.add_clutter(thing, size, arrangement.dice)
        for die in arrangement.dice[:3]:
            if in_cups or rng.happens(0.35 if giant else 0.1):
                canvas.add_mat(
                    props.mat(rng, die.size, np.array(die.style.body)),
                    die.centre + rng.vector(die.size * rng.uniform(0, 0.2)),
                )
            if rng.happens(0.5 if die.pose else 0.08):
                canvas.add_wall(die, rng.choice([0.5, rng.uniform(0.5, 0.8)]), corner=rng.happens(0.4))
        canvas.add_dice(arrangement.dice, blurred=rng.choice([0, 0, 0, 0.25]))
        canvas.add_glare(rng.choice([0, 0, 0.05, 0.4]))
        if coarse and rng.happens(0.6):  # with few pixels, only its place tells a glint from a pip
            canvas.add_glare(0.5, GLINT_RADII)
        if arrangement.dice and rng.happens(0.1):  # a rim that overhangs
            canvas.add_wall(rng.choice(arrangement.dice), rng.uniform(0, 0.5), corner=False)
        elif not giant and rng.happens(0.4):
            over = rng.choice(arrangement.dice).top if arrangement.dice else np.full(2, SAMPLE_PIXELS / 2)
            canvas.add_cover(props.cover(rng, size), over + rng.vector(size * rng.uniform(0.3, 1.2)), size)
        smallest = min([die.size for die in arrangement.dice] + [60])
        return canvas.finish(smallest, coarse=coarse, blooming=rng.happens(0.5 if coarse else 0.2))

    def tray(
        self,
        number: int,
        width: int = 960,
        height: int = 720,
        sizes: tuple[float, float] = (45, 90),
        shares: Sequence[float] = (1,) * 5,
        *,
        glossy: bool = False,
    ) -> Scene:
        """Dice that lie flat and uncovered, one for each of `shares` of a size. All else is as in the samples.

        With `glossy`, the same things lie beside them, but polished.
        """
        rng = RandomGenerator(f"{self._seed}/tray/{number}")
        size = rng.scale(*sizes)
        canvas = Canvas(rng, self._floors.floor(rng, width, height, size))
        arrangement = Arrangement(rng, width, height, margin=0.9)
        styles = _sets(rng)
        for _ in range(100):  # a small picture may have no room for them all
            if len(arrangement.dice) == len(shares):
                break
            if rng.happens(0.15):
                arrangement.line_up(rng.choice(styles))
            else:
                arrangement.scatter(rng.choice(styles), size * shares[len(arrangement.dice)])
        polish = RandomGenerator(f"{self._seed}/polish/{number}")
        for _ in range(rng.choice([0, 0, 1, 2])):
            thing = props.clutter(rng, size)
            canvas.add_clutter(props.glossy(polish, thing, size) if glossy else thing, size, arrangement.dice)
        canvas.add_dice(arrangement.dice)
        canvas.add_glare(0.3 * rng.happens(0.1))
        return canvas.finish(size)

    def empty_tray(
        self, number: int, width: int = 960, height: int = 720, sizes: tuple[float, float] = (45, 90)
    ) -> Image:
        """The floor of `tray`, without its dice and clutter, and in other light."""
        rng = RandomGenerator(f"{self._seed}/tray/{number}")
        size = rng.scale(*sizes)
        return photograph(rng, self._floors.floor(rng, width, height, size), size, coarse=False)


def _sets(rng: RandomGenerator) -> list[Style]:
    return [pip_style(rng) for _ in range(rng.choice([1, 1, 1, 2, 5]))]


def _fill(
    rng: RandomGenerator, arrangement: Arrangement, styles: list[Style], size: float, count: int, *, stacks: bool
) -> None:
    mixed_sizes, in_rows = rng.happens(0.25), rng.choice([0.05, 0.1, 0.6])
    for _ in range(count):
        style = rng.choice(styles)
        own_size = max(21.0, size * rng.scale(0.45, 1.7)) if mixed_sizes else size
        if rng.happens(in_rows):
            arrangement.line_up(style)
        elif rng.happens(0.07):
            arrangement.cock(style, own_size)
        elif stacks and rng.happens(0.24):
            arrangement.stack()
        else:
            arrangement.scatter(numeral_style(rng) if rng.happens(0.05) else style, own_size)
