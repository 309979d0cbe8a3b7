"""Paints a scene from the floor up, and remembers what is on top at each pixel."""

import itertools
import math
from dataclasses import replace

import cv2
import numpy as np

from training.arrange import Placed
from training.camera import add_glare, photograph
from training.dice import Style
from training.labels import Label, Scene, all_pip_places, is_readable, on_top, pip_places
from training.randomness import LUMA, RandomGenerator
from vision.frame import Image
from vision.reader.inspector import LOGO, NUMERAL
from vision.reading import Reason
from vision.render.paint import Light, paint
from vision.render.surface import cast

RAYS_PER_SIDE = 36  # enough for smooth edges at the size that the networks see
STRONG_GLARE = 120  # grey levels, which hide a pip when they blow it out
_CUBE = np.array(list(itertools.product((-0.46, 0.46), repeat=3)))
_FACE_GRID = np.array([complex(u, v) for u in np.linspace(-0.32, 0.32, 5) for v in np.linspace(-0.32, 0.32, 5)])


class Canvas:
    def __init__(self, rng: RandomGenerator, floor: Image) -> None:
        self._rng = rng
        self._canvas = floor
        self._owner: Image = np.zeros(floor.shape[:2], np.uint8)
        self._glare = np.zeros_like(self._owner)
        self._dice: list[tuple[Placed, int]] = []
        self._negatives: list[tuple[float, float, float]] = []
        self._slant = rng.vector(rng.scale(0.08, 1.6))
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

    def add_mat(self, sprite: Image, place: Image) -> None:
        self._paste(sprite, place, 0)

    def add_cover(self, sprite: Image, place: Image, size: float) -> None:
        self._paste(_shadow_of(sprite, self._rng.uniform(0, 0.5)), place - self._slant * size * 0.5, None)
        self._paste(sprite, place, 0)
        self._negatives.append((place[0], place[1], size))

    def add_wall(self, die: Placed, gap: float, *, corner: bool) -> None:
        """Along one side of a die, `gap` sides from its centre. It hides what has been painted there."""
        rng, colour = self._rng, self._rng.colour()
        first = 1j ** rng.randrange(4) * np.exp(1j * (0 if gap >= 1 / 2 else rng.angle()))
        far, reach = gap + rng.scale(0.3, 2), 2 * max(self._owner.shape) / die.size
        for near in (gap, *sorted(rng.uniform(gap, far) for _ in range(rng.randint(0, 2)))):
            for outward in (first, first * 1j)[: 1 + corner]:
                ends = (-reach, far) if corner and outward == first else (-far, reach) if corner else (-reach, reach)
                band = np.array(
                    [complex(near, ends[0]), complex(far, ends[0]), complex(far, ends[1]), complex(near, ends[1])]
                )
                corners = on_top(die, band * outward).astype(np.int32)
                cv2.fillConvexPoly(self._canvas, corners, (colour * rng.uniform(0.4, 1.05)).tolist())
                cv2.fillConvexPoly(self._owner, corners, (0,))

    def add_glare(self, share: float, radii: tuple[float, float] = (0.07, 0.6)) -> None:
        """A lamp beside the lens, mirrored in that share of the top faces: a veil, spot or streak, `radii` in sides."""
        rng = self._rng
        for owner, (die, _) in enumerate(self._dice, start=1):
            if rng.happens(share):
                left, top = np.maximum(die.top - die.size, 0).astype(int)
                window = np.s_[top : top + int(die.size * 2), left : left + int(die.size * 2)]
                rows, columns = np.indices(self._owner[window].shape)
                x, y = die.top - (left, top) + rng.vector(die.size * rng.uniform(0, 0.5))
                radius, stretch = die.size * rng.scale(*radii), rng.choice([1, rng.scale(1, 4)])
                offset = (columns - x + 1j * (rows - y)) * np.exp(1j * rng.angle()) / radius
                far = (offset.real / stretch) ** 2 + offset.imag**2
                glare = (np.exp(-(far ** rng.uniform(1, 2))) * 0.8 + 0.2 / (1 + far / 4)) * rng.scale(40, 400)
                glare *= self._owner[window] == owner
                self._canvas[window] += glare[..., None]
                self._glare[window] |= glare > STRONG_GLARE

    def add_dice(self, dice: list[Placed], blurred: float = 0.0) -> None:
        """That share of them is `blurred`, by moving, spinning or lying out of focus."""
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
            if self._rng.happens(blurred):
                sprite = _spun(self._rng, sprite) if self._rng.happens(0.3) else _blurred(self._rng, sprite, die.size)
            # Sprites land on whole pixels, and the truth must say where they landed.
            self._dice.append((replace(die, centre=np.rint(die.centre) - 0.5), value))
            self._paste(sprite, die.centre, len(self._dice))

    def finish(self, die_size: float, *, coarse: bool = False, blooming: bool = False) -> Scene:
        picture, labels = photograph(self._rng, self._canvas, die_size, coarse=coarse, blooming=blooming), []
        for owner, (die, value) in enumerate(self._dice, start=1):
            x, y = die.top.tolist()
            showing = self._share_showing(on_top(die, _FACE_GRID), owner)
            if showing < 0.5 and not self._share_showing(on_top(die, pip_places(die.style, value)), owner):
                showing /= 2  # a blank corner could belong to anything
            face = NUMERAL if die.style.numerals is not None else LOGO if value in die.style.without_pips else value
            faint = face < LOGO and not is_readable(picture, self._glare, die, value)
            pose = die.pose or (Reason.HIDDEN if showing < 1 or faint else None)
            unreadable = faint or self._share_showing(on_top(die, all_pip_places(die.style)), owner) < 1
            labels.append(Label(face, x, y, die.size, (die.rise[0], die.rise[1]), pose, showing, unreadable))
        return Scene(picture, labels, self._negatives)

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


def _blurred(rng: RandomGenerator, sprite: Image, size: float) -> Image:
    moving = rng.happens(0.6)
    reach = size * (rng.scale(0.04, 0.3) if moving else rng.uniform(0.04, 0.1))
    half = math.ceil(reach)
    kernel = np.zeros((2 * half + 1,) * 2, np.float32)
    ends = [
        np.rint(half + sign * along).astype(int).tolist() for along in [rng.vector(reach * moving)] for sign in (-1, 1)
    ]
    cv2.line(kernel, ends[0], ends[1], (1,), 1 if moving else 2 * half - 1)
    padded = cv2.copyMakeBorder(sprite, half, half, half, half, cv2.BORDER_REPLICATE)
    return cv2.filter2D(padded, -1, kernel / kernel.sum())


def _spun(rng: RandomGenerator, sprite: Image) -> Image:
    """Turning on the spot while the shutter is open."""
    degrees, side = rng.scale(10, 180), len(sprite)
    turns = (cv2.getRotationMatrix2D(((side - 1) / 2,) * 2, each, 1) for each in np.linspace(-0.5, 0.5, 16) * degrees)
    light = cv2.cvtColor(sprite, cv2.COLOR_RGBA2mRGBA)  # what is clear must add no colour
    mean = np.mean([cv2.warpAffine(light, turn, (side, side)) for turn in turns], axis=0)
    return np.asarray(cv2.cvtColor(mean.round().astype(np.uint8), cv2.COLOR_mRGBA2RGBA))


def _shadow_of(sprite: Image, depth: float) -> Image:
    shadow = np.zeros_like(sprite)
    shadow[..., 3] = cv2.convertScaleAbs(cv2.blur(sprite[..., 3], (5, 5)), alpha=depth)
    return shadow


def _values_with_top(rng: RandomGenerator, top: int) -> tuple[int, ...]:
    """The values on the six faces, in the order of FACE_VALUES, with `top` on the +z face."""
    first = rng.choice([value for value in range(1, 7) if value not in (top, 7 - top)])
    second = rng.choice([value for value in range(1, 7) if value not in (top, 7 - top, first, 7 - first)])
    return first, 7 - first, second, 7 - second, top, 7 - top
