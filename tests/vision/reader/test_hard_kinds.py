"""Kinds of dice and floors on which dice vanished, or were seen that are not there."""

from dataclasses import replace
from itertools import product

import cv2
import numpy as np
import pytest

from tests.vision.reader.trays import SPOTS, felt, put, throw
from training.dice import Style
from training.randomness import RandomGenerator
from training.scenes import SceneGenerator
from training.styles import numeral_style, with_logo
from vision.reader import read
from vision.reader.inspector import inspect
from vision.reading import Reason
from vision.render.paint import turn

ALL = [1, 2, 3, 4, 5, 6]
WHITE = (245, 245, 245)
CASINO = Style(body=(30, 20, 190), pip=WHITE, pip_radius=0.24, spread=0.6, edge=0.03, dimple=0, translucency=0.8)


def dotted(colour, dots, pitch, radius):
    picture = felt(colour)
    for row, y in enumerate(range(0, 380, round(pitch * 0.87))):
        for x in range(row % 2 * pitch // 2, 500, pitch):
            cv2.circle(picture, (x, y), radius, dots, -1, cv2.LINE_AA)
    return picture


def keyboard():
    picture = felt((25, 25, 25))
    for row in range(6):
        for column in range(8):
            x, y = column * 58 + row % 3 * 14, row * 58 + 6
            cv2.rectangle(picture, (x, y), (x + 50, y + 50), (70, 70, 70), -1)
            cv2.putText(picture, chr(65 + (row * 8 + column) % 26), (x + 17, y + 32), 0, 0.6, WHITE, 1, cv2.LINE_AA)
    return picture


def leopard():
    field = RandomGenerator("leopard").noise(480, 360, 22)
    picture = felt((90, 160, 210))
    picture[field > 0.5], picture[field > 1.2] = (20, 25, 35), (50, 100, 160)
    return picture


def strewn(picture, faces, **how):
    for value, (x, y) in zip(faces, SPOTS, strict=False):
        put(picture, value, x, y, spin=x / 70, **how)
    return picture


@pytest.mark.parametrize(("pitch", "radius"), [(9, 3), (22, 7)], ids=["mesh", "perforated"])
def test_casino_dice_are_read_on_bright_metal_with_holes(pitch, radius):
    metal = dotted((215, 215, 210), (40, 40, 40), pitch, radius)
    assert read(strewn(metal, ALL, style=CASINO, size=66)).faces == ALL


@pytest.mark.parametrize("value", ALL)
def test_a_black_die_with_big_pips_and_hardly_an_outline_is_read(value):
    style = Style(body=(22, 22, 22), pip=WHITE, pip_radius=0.25, spread=0.55, gloss=0)
    assert read(put(felt((28, 28, 28), 160, 160), value, 80, 80, size=64, style=style)).faces == [value]


@pytest.mark.parametrize("floor", [felt, lambda: dotted((60, 115, 35), WHITE, 40, 3)], ids=["plain", "dotted"])
def test_a_small_one_among_larger_dice_is_read_or_doubted(floor):
    reading = read(put(strewn(floor(), [6, 5, 4], size=66), 1, 240, 260, size=36))
    assert reading.faces == [1, 4, 5, 6] or not reading.sure


@pytest.mark.parametrize(
    "floor", [keyboard, leopard, lambda: dotted((70, 70, 70), (25, 25, 25), 16, 3)], ids=["keys", "leopard", "dimples"]
)
def test_patterns_are_floor_and_the_dice_on_them_lie_flat(floor):
    reading = read(strewn(floor(), [6, 3, 2]))
    assert [(die.value, die.doubt) for die in reading.dice] == [(6, None), (3, None), (2, None)]


@pytest.mark.parametrize("value", ALL)
def test_a_stack_is_noticed_though_only_the_corners_of_the_lower_die_show(value):
    picture = put(put(felt(), 3, 240, 180, spin=0.3), value, 250, 180, spin=0.8, size=54)
    assert [(die.value, die.doubt) for die in read(picture).dice] == [(value, Reason.STACKED)]


@pytest.mark.parametrize("number", [83, 514, 759, 909, 1525])
def test_a_die_is_read_though_the_finders_best_guess_misplaces_it(number):
    tray = SceneGenerator("fresh trays 5").tray(number, 640, 480)
    assert read(tray.picture, die_size=tray.dice[0].size).faces == sorted(die.value for die in tray.dice)


@pytest.mark.parametrize("number", [258, 371, 826, 874, 2120])
def test_a_tray_that_takes_a_finer_look_is_read(number):
    tray = SceneGenerator("devA").tray(number, 640, 480)
    assert read(tray.picture, die_size=tray.dice[0].size).faces == sorted(die.value for die in tray.dice)


SMALL = pytest.mark.xfail(reason="dark edges are lost on this floor, and one die seems 10.4% too small", strict=True)


@pytest.mark.parametrize(("number", "view"), [pytest.param(0, 0, marks=SMALL), *list(product(range(3), range(4)))[1:]])
def test_every_view_finds_the_same_place_and_size(number, view):
    tray = SceneGenerator("views").tray(number, 640, 480)
    for die in tray.dice:
        found = inspect(tray.picture, replace(die, x=die.x + 0.15 * die.size), view)
        assert (found.x, found.y, found.size) == pytest.approx((die.x, die.y, die.size), abs=0.1 * die.size)


def test_a_die_beside_a_hard_shadow_lies_flat():
    picture = felt((205, 210, 215))
    cv2.fillConvexPoly(picture, np.array([(215, 205), (265, 155), (300, 190), (300, 240), (250, 240)]), (55, 55, 58))
    reading = read(put(picture, 4, 240, 180, spin=0))
    assert (reading.faces, reading.sure) == ([4], True)


@pytest.mark.parametrize("seed", range(8))
def test_a_logo_is_a_doubtful_one_until_it_is_confirmed(seed):
    reading = read(throw([1, 5, 4], style=with_logo(RandomGenerator(f"test/{seed}"), Style())))
    assert [doubt.reason for doubt in reading.doubts] == [Reason.LOGO]
    assert reading.faces == [1, 4, 5]
    assert (reading.with_logo_as(1).faces, reading.with_logo_as(1).sure) == ([1, 4, 5], True)
    assert reading.with_logo_as(6).faces == [4, 5, 6]


@pytest.mark.parametrize("seed", range(4))
def test_a_leaning_die_is_in_doubt_though_its_logo_is_known(seed):
    style = with_logo(RandomGenerator(f"test/{seed}"), Style())
    picture = put(throw([6, 5, 4], style=style), 1, 240, 250, style=style, spin=0, tilt=turn((1, 0, 0), 0.55))
    assert [doubt.reason for doubt in read(picture).with_logo_as(1).doubts] == [Reason.COCKED]


@pytest.mark.parametrize("count", [None, 6])
@pytest.mark.parametrize("seed", range(4))
def test_numeral_dice_are_doubts_and_never_pip_dice(seed, count):
    reading = read(throw(ALL, style=numeral_style(RandomGenerator(f"test/{seed}"))), count=count)
    assert reading.faces == []
    assert Reason.NUMERAL in {doubt.reason for doubt in reading.doubts}


@pytest.mark.parametrize(
    ("seed", "number"),
    [("fresh trays 9", 1361), ("fresh trays 9", 1879), ("choose 38", 4454)],
    ids=["dark and flush", "translucent on keys", "marbled"],
)
def test_a_die_that_the_finder_and_the_small_inspector_hardly_see_is_not_lost(seed, number):
    scene = SceneGenerator(seed).tray(number, 640, 480)
    assert read(scene.picture, die_size=scene.dice[0].size).faces == sorted(die.value for die in scene.dice)
