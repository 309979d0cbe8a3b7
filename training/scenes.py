"""Whole pictures with their truth: crowded ones to learn from, and five-dice trays to be measured on."""

import itertools
import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from training import props
from training.arrange import Arrangement, Placed
from training.camera import add_glare, photograph
from training.floors import Floors
from training.randomness import LUMA, RandomGenerator
from training.styles import numeral_style, pip_style, with_logo
from vision.frame import Image, Point
from vision.reader.inspector import LOGO, NUMERAL
from vision.reading import LAYOUTS, Reason
from vision.render.paint import Light, Style, paint
from vision.render.surface import cast

SAMPLE_PIXELS = 256
SAMPLE_DIE_SIZES = (24, 52)
RAYS_PER_SIDE = 36  # enough for smooth edges at the size that the networks see
_CUBE = np.array(list(itertools.product((-0.46, 0.46), repeat=3)))
_FACE_GRID = np.array([(u, v, 0.5) for u in np.linspace(-0.32, 0.32, 5) for v in np.linspace(-0.32, 0.32, 5)])


@dataclass(frozen=True)
class Label:
    """A die's top face."""

    value: int
    """1 to 6, LOGO or NUMERAL."""
    x: float
    y: float
    size: float
    rise: Point
    pose: Reason | None
    showing: float
    """The share of the pips' area that nothing covers."""


@dataclass(frozen=True, eq=False)
class Scene:
    picture: Image
    dice: list[Label]
    negatives: list[tuple[float, float, float]]
    """The x, y and size of things that are not six-sided dice."""


class SceneGenerator:
    """Makes pictures by number. The same seed and number always give the same picture."""

    def __init__(self, seed: str) -> None:
        self._seed = seed
        self._floors = Floors(seed)

    def sample(self, number: int) -> Scene:
        """A small picture crowded with dice, some in odd poses, and things that are not dice."""
        rng = RandomGenerator(f"{self._seed}/lesson/{number}")
        giant = rng.happens(0.05)  # its pips must not be taken for small dice
        size = rng.scale(75, 170) if giant else rng.scale(*SAMPLE_DIE_SIZES)
        styles = [with_logo(rng, style) if rng.happens(0.15) else style for style in _sets(rng)]
        like_the_dice = np.array(styles[0].body) * rng.uniform(0.75, 1.05) if rng.happens(0.14) else None
        canvas = _Canvas(rng, self._floors.floor(rng, SAMPLE_PIXELS, SAMPLE_PIXELS, min(size, 60), like_the_dice))
        arrangement = Arrangement(rng, SAMPLE_PIXELS, SAMPLE_PIXELS, margin=0.3 if rng.happens(0.8) else -0.05)
        count = rng.randint(1, 2) if giant else round(rng.uniform(0.1, 1) ** 0.5 * 520 / size)
        coarse = rng.happens(0.22)
        # Where outlines are lost a stack looks like one die, and would only teach the inspector to doubt them all.
        _fill(rng, arrangement, styles, size, count, stacks=not coarse and like_the_dice is None)
        for _ in range(rng.choice([0, 1, 2, 4, 6])):
            canvas.add_clutter(props.clutter(rng, min(size, 60)), size, arrangement.dice)
        canvas.add_dice(arrangement.dice)
        if not giant and rng.happens(0.4):
            over = rng.choice(arrangement.dice).top if arrangement.dice else np.full(2, SAMPLE_PIXELS / 2)
            canvas.add_cover(props.cover(rng, size), over + rng.vector(size * rng.uniform(0.3, 1.2)), size)
        return canvas.finish(min([die.size for die in arrangement.dice] + [60]), coarse=coarse)

    def tray(self, number: int, width: int = 960, height: int = 720, sizes: tuple[float, float] = (45, 90)) -> Scene:
        """Five dice lying flat and in full view, with the floors, dice, clutter and cameras of the samples."""
        rng = RandomGenerator(f"{self._seed}/tray/{number}")
        size = rng.scale(*sizes)
        canvas = _Canvas(rng, self._floors.floor(rng, width, height, size))
        arrangement = Arrangement(rng, width, height, margin=0.9)
        styles = _sets(rng)
        while len(arrangement.dice) < 5:
            if rng.happens(0.15):
                arrangement.line_up(rng.choice(styles))
            else:
                arrangement.scatter(rng.choice(styles), size)
        for _ in range(rng.choice([0, 0, 1, 2])):
            canvas.add_clutter(props.clutter(rng, size), size, arrangement.dice)
        canvas.add_dice(arrangement.dice)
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
        own_size = max(22.0, size * rng.scale(0.6, 1.25)) if mixed_sizes else size
        if rng.happens(in_rows):
            arrangement.line_up(style)
        elif rng.happens(0.07):
            arrangement.cock(style, own_size)
        elif stacks and rng.happens(0.24):
            arrangement.stack()
        else:
            arrangement.scatter(numeral_style(rng) if rng.happens(0.05) else style, own_size)


class _Canvas:
    """A scene being painted from the floor up, which remembers what is on top at each pixel."""

    def __init__(self, rng: RandomGenerator, floor: Image) -> None:
        self._rng = rng
        self._canvas = floor
        self._owner: Image = np.zeros(floor.shape[:2], np.uint8)
        self._dice: list[tuple[Placed, int]] = []
        self._negatives: list[tuple[float, float, float]] = []
        self._slant = rng.vector(rng.scale(0.12, 1.6))
        across, down = rng.vector(rng.uniform(0.5, 3))
        sparkle = (across, down, 1) if rng.happens(0.4) else None
        self._light = Light((self._slant[0], self._slant[1], 1), rng.uniform(0.18, 0.95), sparkle)
        if rng.happens(0.2):
            add_glare(rng, floor)

    def add_clutter(self, sprite: Image, size: float, dice: list[Placed]) -> None:
        height, width = self._owner.shape
        place = np.array([self._rng.uniform(0, width), self._rng.uniform(0, height)])
        if all(math.dist(place, die.centre) > die.size for die in dice):
            self._paste(_shadow_of(sprite, 0.5), place - self._slant * size * self._rng.uniform(0, 0.2), 0)
            self._paste(sprite, place, 0)
            self._negatives.append((place[0], place[1], min(size, len(sprite) * 0.8)))

    def add_cover(self, sprite: Image, place: Image, size: float) -> None:
        self._paste(_shadow_of(sprite, self._rng.uniform(0, 0.5)), place - self._slant * size * 0.5, None)
        self._paste(sprite, place, 0)
        self._negatives.append((place[0], place[1], size))

    def add_dice(self, dice: list[Placed]) -> None:
        if not dice:
            return
        self._cast_shadows(dice, self._slant)
        if self._rng.happens(0.15):  # a second lamp
            self._cast_shadows(dice, self._rng.vector(self._rng.uniform(0.3, 1.2)))
        rise = dice[0].rise
        for die in sorted(dice, key=lambda die: (die.level, -die.centre @ rise)):
            if die.level:
                self._cast_shadows([die], self._slant)
            value = self._rng.choice([*range(1, 7), *die.style.without_pips * 2])
            surface = cast(
                die.size, die.rotation, die.lean, die.style.edge, die.style.ball, max(1, RAYS_PER_SIDE / die.size)
            )
            sprite = paint(surface, self._seen_through(die), self._light, _values_with_top(self._rng, value))
            # Sprites land on whole pixels, and the truth must say where they landed.
            self._dice.append((replace(die, centre=np.rint(die.centre) - 0.5), value))
            self._paste(sprite, die.centre, len(self._dice))

    def finish(self, die_size: float, *, coarse: bool = False) -> Scene:
        labels = []
        for owner, (die, value) in enumerate(self._dice, start=1):
            x, y = die.top.tolist()
            showing = self._share_showing(die.project(_FACE_GRID), owner)
            pips = np.array([(*place, 0) for place in LAYOUTS[value]]) * die.style.spread / 2 + (0, 0, 0.5)
            if showing < 0.5 and not self._share_showing(die.project(pips), owner):
                showing /= 2  # a blank corner could belong to anything
            pose = die.pose or (Reason.HIDDEN if showing < 1 else None)
            face = NUMERAL if die.style.numerals is not None else LOGO if value in die.style.without_pips else value
            labels.append(Label(face, x, y, die.size, (die.rise[0], die.rise[1]), pose, showing))
        return Scene(photograph(self._rng, self._canvas, die_size, coarse=coarse), labels, self._negatives)

    def _seen_through(self, die: Placed) -> Style:
        """A clear die with flat faces shows the floor's pattern in its own colour."""
        if not die.style.translucency or die.style.dimple:
            return die.style
        beneath = cv2.getRectSubPix(self._canvas, (int(die.size),) * 2, die.centre.tolist()) @ LUMA + 10
        pattern = (beneath / beneath.mean()) ** (die.style.translucency * 0.6)
        return replace(die.style, grain=np.minimum(pattern, 1.4))

    def _share_showing(self, points: Image, owner: int) -> float:
        columns, rows = np.rint(points).astype(int).T
        inside = (columns >= 0) & (rows >= 0) & (columns < self._owner.shape[1]) & (rows < self._owner.shape[0])
        return float((self._owner[rows[inside], columns[inside]] == owner).sum() / len(points))

    def _cast_shadows(self, dice: list[Placed], slant: Image) -> None:
        """A lamp's shadow of each die, and the dimness close round its foot."""
        rng, size = self._rng, dice[0].size
        height, width = self._owner.shape
        shadow, contact = np.zeros((2, height // 2, width // 2), np.uint8)
        for die in dice:
            corners = _CUBE @ die.rotation.T * die.size
            above_floor = corners[:, 2:] + die.size / 2
            feet = die.centre + corners[:, :2] - np.array(die.lean) * die.size / 2
            for mask, points in ((shadow, feet - slant * above_floor), (contact, feet)):
                cv2.fillConvexPoly(mask, cv2.convexHull((points * 8).astype(np.int32)), (255,), cv2.LINE_8, 4)
        shadow = cv2.GaussianBlur(shadow, (0, 0), min(size, 60) * rng.scale(0.005, 0.12))
        contact = cv2.GaussianBlur(contact, (0, 0), min(size, 60) * 0.06)
        depth = (1 - self._light.ambient) * rng.uniform(0.6, 1.15)
        shade = (1 - shadow * np.float32(depth / 255)) * (1 - contact * np.float32(rng.uniform(0.05, 0.7) / 255))
        self._canvas *= cv2.resize(cv2.merge([shade.astype(np.float32)] * 3), (width, height))

    def _paste(self, sprite: Image, centre: Image, owner: int | None) -> None:
        left, top = np.rint(centre).astype(int) - len(sprite) // 2
        window = np.s_[max(top, 0) : max(top + len(sprite), 0), max(left, 0) : max(left + len(sprite), 0)]
        target = self._canvas[window]
        part = sprite[max(-top, 0) :, max(-left, 0) :][: target.shape[0], : target.shape[1]]
        if target.size:
            alpha = part[..., 3].astype(np.float32) / 255
            colour = cv2.cvtColor(part, cv2.COLOR_BGRA2BGR).astype(np.float32)
            target[:] = cv2.blendLinear(colour, target, alpha, 1 - alpha)
            if owner is not None:
                self._owner[window][alpha > 0.5] = owner


def _shadow_of(sprite: Image, depth: float) -> Image:
    shadow = np.zeros_like(sprite)
    shadow[..., 3] = cv2.convertScaleAbs(cv2.blur(sprite[..., 3], (5, 5)), alpha=depth)
    return shadow


def _values_with_top(rng: RandomGenerator, top: int) -> tuple[int, ...]:
    """The values on the six faces, in the order of FACE_VALUES, with `top` on the +z face."""
    first = rng.choice([value for value in range(1, 7) if value not in (top, 7 - top)])
    second = rng.choice([value for value in range(1, 7) if value not in (top, 7 - top, first, 7 - first)])
    return first, 7 - first, second, 7 - second, top, 7 - top
