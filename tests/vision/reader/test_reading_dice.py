from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest

from tests.vision.reader.trays import SPOTS, felt, paste, put, throw
from training import props
from training.dice import Style
from training.randomness import RandomGenerator
from vision.reader import read
from vision.reader.network import MODELS
from vision.reading import Die, Reason
from vision.render.paint import turn

ALL = [1, 2, 3, 4, 5, 6]
WHITE = (245, 245, 245)


def reasons(reading):
    return {doubt.reason for doubt in reading.doubts}


@pytest.mark.parametrize(
    "style",
    [
        pytest.param(Style(), id="white"),
        pytest.param(Style(body=(25, 25, 25), pip=WHITE), id="black"),
        pytest.param(Style(body=(90, 150, 200), edge=0.35), id="wooden"),
        pytest.param(Style(body=(25, 20, 170), pip=WHITE, translucency=0.5, edge=0.05), id="translucent"),
        pytest.param(Style(one_scale=2.2, accented=(1, 4), ball=1.42, spread=0.43), id="round with a big red one"),
        pytest.param(Style(six_columns=0.7, pip_gloss=0.8), id="narrow six and glints"),
    ],
)
@pytest.mark.parametrize("floor", [(60, 115, 35), (30, 30, 30), (205, 210, 215)], ids=["green", "black", "pale"])
def test_anyones_dice_are_read_on_any_floor_with_no_settings(style, floor):
    reading = read(throw(ALL, style=style, floor=floor))
    assert (reading.faces, reading.sure) == (ALL, True)


@pytest.mark.parametrize(
    "gains", [(0.25, 0.25, 0.25), (0.55, 0.85, 1.1), (1.5, 1.5, 1.5)], ids=["dim", "warm", "glaring"]
)
def test_the_lamp_does_not_matter(gains):
    reading = read(cv2.transform(throw(ALL), np.diag(gains)))
    assert (reading.faces, reading.sure) == (ALL, True)


@pytest.mark.parametrize("size", [22, 35, 70, 140, 260])
def test_a_die_of_any_size_is_placed_and_measured(size):
    (die,) = read(put(felt(width=640, height=480), 5, 320, 240, size=size)).dice
    assert die.value == 5
    assert (die.x, die.y, die.size) == pytest.approx((320, 240, size), abs=size * 0.15)


def test_kept_dice_in_a_flush_row_are_told_apart():
    picture = felt()
    for place, value in enumerate([6, 5, 4, 6, 1]):
        put(picture, value, 140 + 50 * place, 180, spin=0, style=Style(edge=0.06))
    reading = read(picture)
    assert ([die.value for die in reading.dice], reading.sure) == ([6, 5, 4, 6, 1], True)


def test_a_cocked_die_is_doubted_and_its_neighbours_are_not():
    reading = read(put(throw([6, 5]), 3, 240, 230, spin=0, tilt=turn((1, 0, 0), 0.7)))
    assert [(die.value, die.doubt) for die in reading.dice if die.y < 150] == [(6, None), (5, None)]
    assert reasons(reading) == {Reason.COCKED}


def test_a_die_on_top_of_another_is_doubted():
    picture = put(put(felt(), 4, 240, 180, spin=0.1), 2, 254, 190, size=54, spin=0.7)
    assert Reason.STACKED in reasons(read(picture))


def test_a_die_half_under_a_card_is_doubted():
    picture = put(felt(), 5, 240, 180, spin=0)
    cv2.rectangle(picture, (243, 110), (360, 260), (150, 90, 60), -1)
    assert reasons(read(picture)) == {Reason.HIDDEN}


def test_a_die_cut_by_the_pictures_edge_is_doubted():
    assert reasons(read(put(felt(), 5, 240, 180, spin=0)[:, :246])) == {Reason.HIDDEN}


@pytest.mark.parametrize("make", [props.hand, props.clutter])
def test_hands_coins_caps_and_screws_are_not_dice(make):
    for seed in range(12):
        picture = felt(width=480, height=480)
        paste(picture, make(RandomGenerator(f"test/{seed}"), 40), 240, 240)
        reading = read(picture, die_size=40)
        assert (reading.faces, reading.sure) == ([], True), seed


def test_dice_beside_the_tray_are_left_out():
    left_half = ((20, 20), (290, 20), (290, 340), (20, 340))
    reading = read(throw([6, 5, 4, 3, 2]), outline=left_half)
    assert reading.faces == [3, 5, 6]
    assert (reading.dice[0].x, reading.dice[0].y) == pytest.approx(SPOTS[0], abs=8)


def test_an_outline_off_the_picture_holds_no_dice():
    assert read(throw(ALL), outline=((900, 900), (990, 900), (990, 990))).faces == []


@pytest.mark.parametrize("learned", [38, 50, 71])
def test_dice_are_found_when_the_learned_size_is_a_little_off(learned):
    assert read(throw(ALL), die_size=learned).faces == ALL


def test_a_short_count_widens_the_search_to_other_sizes():
    reading = read(throw([6, 5, 4, 3, 2], size=30), die_size=66, count=5)
    assert (reading.faces, reading.sure) == ([2, 3, 4, 5, 6], True)


@pytest.mark.parametrize("count", [3, 5])
def test_the_wrong_number_of_dice_is_a_doubt(count):
    reading = read(throw([1, 2, 3, 4]), count=count)
    assert (reading.faces, reasons(reading)) == ([1, 2, 3, 4], {Reason.COUNT})


def test_a_known_die_is_returned_as_it_was_without_a_second_look():
    remembered = Die(2, *SPOTS[0], size=50, confidence=1.0)
    reading = read(throw([6, 5, 4]), known=[remembered], count=3)
    assert (reading.faces, reading.sure) == ([2, 4, 5], True)
    assert remembered in reading.dice


@pytest.mark.parametrize("shape", [(1, 1), (15, 900), (16, 16), (900, 17), (360, 480)])
def test_a_blank_picture_of_any_shape_is_empty(shape):
    reading = read(np.zeros((*shape, 3), np.uint8))
    assert (reading.faces, reading.sure) == ([], True)


def test_a_grey_array_is_refused_with_the_reason():
    with pytest.raises(ValueError, match="8-bit BGR"):
        read(np.zeros((100, 100), np.uint8))


def test_two_threads_read_as_one_does():
    pictures = [throw([value, 6]) for value in ALL]
    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(read, pictures)) == [read(picture) for picture in pictures]


def test_the_models_together_are_under_a_megabyte():
    assert 0 < sum(path.stat().st_size for path in MODELS.iterdir()) < 1_000_000
