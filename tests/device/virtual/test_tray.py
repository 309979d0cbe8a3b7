import math
from dataclasses import replace
from itertools import combinations, pairwise
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from benchmarks.scripted.appearance import Appearance, Shape
from benchmarks.scripted.tray import ScriptedTray
from benchmarks.scripted.variety import random_appearance
from tests.vision.faces import top_value
from vision.reader import read

QUIET = Appearance(noise=0)


def faces_read(tray):
    return read(tray.picture(), outline=tray.outline, die_size=tray.appearance.dice.size).faces


def depth(tray, die):
    return cv2.pointPolygonTest(np.float32(tray.outline), die.place, True)


def patch(picture, die, sides=0.35):
    (x, y), half = map(round, die.place), round(die.size * sides)
    return picture[y - half : y + half, x - half : x + half]


def difference(a, b):
    return cv2.absdiff(a, b).mean()


def one_of_each_shape():
    looks = {appearance.shape: appearance for appearance in map(random_appearance, range(30))}
    return [looks[shape] for shape in Shape]


def test_the_camera_sees_the_faces_that_were_thrown_and_kept():
    tray = ScriptedTray()
    tray.throw(6, 5, 2, 2, 1)
    assert faces_read(tray) == [1, 2, 2, 5, 6]
    tray.set_aside(6)
    tray.set_aside(5, where="out")
    tray.pick_up(2, 2, 1)
    tray.throw(4, 3, 3)
    assert faces_read(tray) == [3, 3, 4, 6]
    assert depth(tray, tray.outside[0]) < -tray.appearance.rim_width


def test_the_same_seed_gives_the_same_film_and_another_seed_another():
    def film(seed):
        tray = ScriptedTray(seed, fps=7)
        tray.throw(count=5)
        return [frame.picture for frame in tray.frames()]

    assert all(np.array_equal(a, b) for a, b in zip(film(3), film(3), strict=True))
    assert cv2.absdiff(film(3)[-1], film(4)[-1]).max() > 100


@pytest.mark.parametrize("appearance", one_of_each_shape(), ids=list(Shape))
def test_dice_come_to_rest_inside_the_tray_and_apart(appearance):
    tray = ScriptedTray(1, appearance)
    for turn in range(20):
        tray.pass_to(turn, own_dice=turn % 2)
        tray.set_aside(*tray.throw(count=5)[:3])
        if turn % 5:
            tray.throw(count=5)
        else:
            tray.pick_up(*tray.dice[:2])
            tray.throw_from_cup(count=5)
        tray.nudge(tray.dice[-1])
        assert all(depth(tray, die) > die.size / 2 for die in tray.dice)
        for a, b in combinations(tray.dice, 2):
            squares = [(die.place, (0.92 * die.size,) * 2, math.degrees(die.yaw)) for die in (a, b)]
            assert cv2.rotatedRectangleIntersection(*squares)[0] == cv2.INTERSECT_NONE
        tray.pick_up()


def test_a_die_shows_other_faces_on_its_way_and_is_still_from_the_moment_of_rest():
    tray = ScriptedTray(appearance=QUIET)
    [die] = tray.throw(4)
    poses = [pose for t in np.arange(0, tray.now, 0.02) if (pose := die.timeline.at(t))]
    assert len({top_value(pose.rotation) for pose in poses}) >= 3
    assert math.dist(poses[0].place, die.place) > 2 * die.size
    assert np.array_equal(tray.picture(tray.rested_at), tray.picture(tray.rested_at + 5))


def test_dice_are_taken_and_put_down_only_under_a_hand_or_cup():
    tray = ScriptedTray(appearance=QUIET)
    dice = tray.throw_from_cup(1, 2, 3, 4, 5)
    tray.set_aside(5)
    tray.pick_up(1, 2)
    dice += tray.put_back(6)
    changes = 0
    for before, after in pairwise(np.arange(0, tray.now + 0.01, 0.002)):
        for die in dice:
            if bool(die.timeline.at(before)) != bool(die.timeline.at(after)):
                pose, changes = die.timeline.at(before) or die.timeline.at(after), changes + 1
                spot = SimpleNamespace(place=pose.place, size=die.size)
                assert difference(patch(tray.picture(before), spot), patch(tray.picture(after), spot)) < 25
    assert changes == 10


@pytest.mark.parametrize("appearance", one_of_each_shape(), ids=list(Shape))
def test_a_quick_hand_stays_in_the_picture_but_hides_no_die_until_it_scoops(appearance):
    tray = ScriptedTray(2, replace(appearance, noise=0, flicker=0))
    empty = tray.picture()
    for player in range(4):
        tray.pass_to(player)
        dice = tray.throw(count=5, quick=True)
        rest = tray.rested_at
        tray.scoop(after=0.4)
        for die in dice:
            assert difference(patch(tray.picture(rest), die), patch(tray.picture(rest + 0.39), die)) < 12
        assert all(die.timeline.at(rest + 2.5) is None for die in dice)
        assert difference(tray.picture(), empty) > 1


def test_a_knocked_die_moves_and_turns_over():
    tray = ScriptedTray()
    tray.throw(6)
    was = tray.dice[0].place
    tray.throw(1, 1, knocks=6, over_to=3)
    assert math.dist(was, tray.dice[0].place) > tray.appearance.dice.size / 2
    assert faces_read(tray) == [1, 1, 3]


def test_a_spinning_die_keeps_the_picture_changing_until_it_falls():
    tray = ScriptedTray(appearance=QUIET, fps=10)
    _, spinner = tray.throw(2, 5, spins=3)
    views = [patch(frame.picture, spinner, 0.6) for frame in tray.frames() if frame.t > tray.rested_at - 3]
    assert min(difference(a, b) for a, b in pairwise(views)) > 1
    assert faces_read(tray) == [2, 5]


@pytest.mark.parametrize("lands", ["cocked", "stacked"])
def test_a_die_that_lands_badly_can_be_flattened(lands):
    tray = ScriptedTray()
    dice = tray.throw(2, 4, 5, lands=lands)
    pose = dice[-1].at_rest()
    assert top_value(pose.rotation) == 5
    assert pose.height == 1 if lands == "stacked" else np.abs(pose.rotation[2]).max() < math.cos(math.radians(29))
    tray.flatten()
    tray.wait(0)
    assert faces_read(tray) == [2, 4, 5]


def test_a_die_on_the_floor_is_not_in_the_tray():
    tray = ScriptedTray()
    tray.throw(3, 3, lost=1)
    assert faces_read(tray) == [3, 3]


def test_the_room_changes_the_picture_and_leaves_the_dice():
    tray = ScriptedTray(appearance=QUIET)
    tray.throw(1, 6)
    plain = tray.picture()
    for begin in (tray.blink_leds, tray.pass_shadow):
        begin(2)
        assert cv2.absdiff(tray.picture(tray.now + 1.1), plain).max() > 40
        tray.wait(2.1)
        assert np.array_equal(tray.picture(), plain)
    tray.bump_camera(5, -3)
    tray.wait(1)
    assert difference(tray.picture()[97:597, 105:805], plain[100:600, 100:800]) < 1
    tray.change_light(0.5)
    tray.wait(1)
    assert tray.picture().mean() == pytest.approx(plain.mean() / 2, rel=0.1)


def test_mains_flicker_moves_bands_over_a_still_tray():
    tray = ScriptedTray(appearance=Appearance(flicker=0.05, noise=0))
    rows = [tray.picture(t).mean(axis=(1, 2)) for t in (0, 0.005)]
    assert 1.05 < (rows[0] / rows[1]).max() < 1.15


def test_a_poor_camera_drops_some_frames_and_repeats_others():
    tray = ScriptedTray(fps=30, repeats=0.1, drops=0.1)
    pairs = list(pairwise([*tray.frames(until=4), *tray.frames(until=10)]))
    assert {round((b.t - a.t) * 30) for a, b in pairs} == {1, 2}
    assert 15 < sum(a.picture is b.picture for a, b in pairs) < 40


@pytest.mark.parametrize(
    ("deed", "complaint"),
    [
        (lambda tray: tray.throw(7), "faces from 1 to 6"),
        (lambda tray: tray.throw(), "1 to 6 dice"),
        (lambda tray: tray.pick_up(3), "no 3 to take"),
        (lambda tray: tray.throw(1, lands="stacked"), "no die to land on"),
    ],
)
def test_an_impossible_script_says_what_is_wrong(deed, complaint):
    with pytest.raises(ValueError, match=complaint):
        deed(ScriptedTray())
