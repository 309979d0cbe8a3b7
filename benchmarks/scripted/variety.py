"""Tables that nobody has seen before."""

import math
from dataclasses import replace
from random import Random

from benchmarks.scripted.appearance import FAR, LEFT, NEAR, RIGHT, SURFACES, Appearance, Player, Shape, plastic
from device.virtual.appearance import HEIGHT, WIDTH, DiceSet, Light
from device.virtual.background import wood
from device.virtual.floor import step
from training.dice import Style
from vision.render.paint import Colour

_BLACK, _WHITE = (26, 24, 24), (236, 238, 238)
_DYES: list[Colour] = [(62, 108, 30), (120, 52, 28), (48, 30, 132), (36, 35, 35), (128, 124, 122), (92, 36, 78)]
_WOODS: list[Colour] = [(40, 70, 116), (28, 42, 70), (112, 156, 194), (74, 116, 160), (150, 186, 214)]
_PLASTICS: list[Colour] = [(40, 40, 38), (205, 208, 208), (140, 138, 136), (130, 72, 34)]
_SKINS: list[Colour] = [(168, 188, 232), (140, 168, 222), (108, 146, 198), (70, 98, 146), (44, 60, 92)]
_DICE: list[tuple[Colour, Colour]] = [
    ((212, 232, 240), _BLACK),
    (_WHITE, _BLACK),
    ((40, 36, 190), _WHITE),
    ((170, 80, 28), _WHITE),
    ((70, 140, 36), _WHITE),
    ((60, 205, 238), _BLACK),
    ((34, 32, 32), _WHITE),
    ((120, 164, 208), (24, 34, 56)),  # wood, the colour of skin
]


def random_appearance(seed: int) -> Appearance:
    """Any shape of tray, any cloth, dice, hands, light and camera; the same for the same seed."""
    rng = Random(f"look {seed}")
    shape = rng.choice([Shape.RECTANGULAR, Shape.RECTANGULAR, Shape.ROUND, Shape.OCTAGONAL])
    surface = rng.choice(SURFACES)
    cloths = _WOODS if surface is wood else _PLASTICS if surface is plastic else _DYES
    down = rng.uniform(245, 285) if shape is Shape.RECTANGULAR else rng.uniform(290, 325)
    size = rng.uniform(36, 56)
    return Appearance(
        shape=shape,
        centre=(WIDTH / 2 + rng.uniform(-25, 25), HEIGHT / 2 + rng.uniform(-12, 12)),
        half_size=(rng.uniform(330, 385), down),
        turned=rng.uniform(-0.07, 0.07) if shape is Shape.RECTANGULAR else rng.uniform(0, math.pi),
        keystone=(rng.uniform(-0.1, 0.1), rng.uniform(-0.1, 0.1)),
        rim_width=rng.uniform(14, 40),
        wall_width=rng.uniform(8, 26),
        surface=surface,
        cloth=_near(rng.choice(cloths), rng),
        rim=_near(rng.choice(_WOODS + _PLASTICS[:2]), rng),
        table=_near(rng.choice(_WOODS + _PLASTICS[1:3]), rng),
        texture_seed=seed,
        dice=_dice(size, rng),
        players=tuple(_player(seat, size, rng) for seat in (NEAR, LEFT, FAR, RIGHT)),
        light=Light(level=rng.uniform(0.55, 1.1), warmth=rng.uniform(-0.6, 0.9), falloff=rng.uniform(0.1, 0.45)),
        shadow_direction=step((0, 0), rng.uniform(0, math.tau), 1),
        flicker=rng.uniform(0.02, 0.07) if rng.random() < 0.15 else 0.0,
        focal_length=rng.uniform(950, 1600),
        exposure_s=1 / rng.choice([30, 50, 60, 100]),
        noise=rng.uniform(0.8, 4.5),
    )


def shrunk(
    appearance: Appearance, share: float, picture_size: tuple[int, int], *, smallest_die: float = 0
) -> Appearance:
    """The same table at that share of its size, in the middle of a picture of the given size."""

    def smaller(dice: DiceSet) -> DiceSet:
        return replace(dice, size=max(smallest_die, dice.size * share))

    x, y = (picture_size[axis] / 2 + (appearance.centre[axis] - appearance.middle[axis]) * share for axis in (0, 1))
    return replace(
        appearance,
        picture_size=picture_size,
        centre=(x, y),
        half_size=(appearance.half_size[0] * share, appearance.half_size[1] * share),
        rim_width=appearance.rim_width * share,
        wall_width=appearance.wall_width * share,
        focal_length=appearance.focal_length * share,
        dice=smaller(appearance.dice),
        players=tuple(replace(player, dice=smaller(player.dice)) for player in appearance.players),
    )


def _near(colour: Colour, rng: Random) -> Colour:
    level = rng.uniform(0.85, 1.1)
    blue, green, red = (min(250.0, channel * level * rng.uniform(0.95, 1.05)) for channel in colour)
    return blue, green, red


def _dice(size: float, rng: Random) -> DiceSet:
    body, pip = rng.choice(_DICE)
    red_one = body == _WHITE and rng.random() < 0.4
    style = Style(
        body=_near(body, rng),
        pip=pip,
        pip_radius=rng.uniform(0.16, 0.21),
        spread=rng.uniform(0.47, 0.53),
        one_scale=1.7 if red_one else 1.0,
        accented=(1, 4) if red_one else (),
        edge=rng.uniform(0.12, 0.28),
        ball=rng.uniform(1.48, 1.68),
        gloss=rng.uniform(0.1, 0.4),
        translucency=0.5 if pip == _WHITE and rng.random() < 0.2 else 0.0,
    )
    return DiceSet(style, size)


def _player(seat: float, size: float, rng: Random) -> Player:
    seat, dice = seat + rng.uniform(-0.25, 0.25), _dice(size * rng.uniform(0.8, 1.2), rng)
    skin = _near(rng.choice(_SKINS), rng)
    sleeve, glove = (_near(rng.choice(_DYES + _PLASTICS), rng) if rng.random() < worn else None for worn in (0.6, 0.15))
    return Player(seat, glove or skin, sleeve, dice=dice)
