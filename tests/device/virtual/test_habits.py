"""Each habit shows the camera what makes it hard to follow."""

import math

import cv2
import numpy as np
import pytest

from benchmarks.scripted.appearance import Appearance
from benchmarks.scripted.tray import ScriptedTray
from benchmarks.scripted.variety import shrunk
from vision.reader import read


def faces(picture):
    return sorted(die.value for die in read(picture).dice if not die.doubt)


def changed(a, b, place, radius=8):
    x, y = map(round, place)
    return cv2.absdiff(a, b)[y - radius : y + radius, x - radius : x + radius].mean() > 12


@pytest.mark.parametrize("verb", ["throw_from_palm", "shake_and_throw", "drop", "pour"])
def test_each_way_of_throwing_leaves_its_faces_in_view(verb):
    tray = ScriptedTray(1, shrunk(Appearance(), 2 / 3, (640, 480)))
    getattr(tray, verb)(6, 5, 3, 2, 1)
    assert tray.picture().shape == (480, 640, 3)
    assert faces(tray.picture(tray.rested_at + 0.01)) == [1, 2, 3, 5, 6]


def test_dice_on_a_palm_look_a_third_larger():
    tray = ScriptedTray(1)
    tray.throw_from_palm(3, shows=1)
    held, thrown = ((tray.picture(t)[..., 0] > 165).sum() for t in (1, tray.now + 0.1))
    assert math.sqrt(held / thrown) == pytest.approx(1.33, abs=0.15)


@pytest.mark.parametrize("verb", ["drop", "pour"])
def test_a_lingering_hand_or_cup_hides_dice_that_have_stopped(verb):
    tray = ScriptedTray(2)
    getattr(tray, verb)(count=5, lingers=2)
    assert len(faces(tray.picture(tray.now - 1))) < len(faces(tray.picture(tray.now + 0.1))) == 5


def test_a_fingertip_hides_only_a_corner():
    tray = ScriptedTray(2)
    [die] = tray.drop(6, lingers=2, fingertip=True)
    under, clear = tray.picture(tray.now - 1), tray.picture(tray.now + 0.1)
    x, y = map(round, die.place)
    hidden = cv2.absdiff(under, clear)[y - 20 : y + 20, x - 20 : x + 20].max(axis=2) > 40
    assert 0.03 < hidden.mean() < 0.5


def test_a_die_that_bounces_out_lies_outside_the_rim_and_can_be_handed_back():
    tray = ScriptedTray(3)
    stray = tray.bounce_out(1, 2, 3)[-1]
    assert cv2.pointPolygonTest(np.float32(tray.outline), stray.place, False) < 0
    rested = tray.rested_at
    tray.hand_back(stray)
    assert (len(faces(tray.picture(tray.now + 0.1))), tray.outside, tray.rested_at) == (3, [], rested)


def test_a_snatch_covers_a_die_in_the_time_given():
    tray = ScriptedTray(3)
    [die] = tray.throw(4)
    tray.snatch(after=0.3)
    assert changed(tray.picture(tray.rested_at + 0.01), tray.picture(tray.rested_at + 0.3), die.place)


def test_fiddling_shoving_and_clutter_change_the_picture_and_not_the_faces():
    tray = ScriptedTray(4)
    die, _ = tray.throw(2, 5)
    (x, y), yaw, before = die.place, die.yaw, tray.picture(tray.now + 0.01)
    tray.fiddle(die)
    tray.shove(15, 12)
    tray.wait(0.1)
    shoved = tray.picture()
    assert (die.place, faces(shoved)) == ((x + 15, y + 12), [2, 5])
    assert die.yaw != yaw
    assert changed(before, shoved, tray.appearance.floor[0])
    for verb, seen in ((tray.put_clutter, True), (tray.take_clutter, False)):
        verb()
        tray.wait(0.1)
        assert (cv2.absdiff(tray.picture(), shoved).max() > 30) == seen


@pytest.mark.parametrize(("verb", "share"), [("auto_expose", 0.9), ("lean_over", 0.9), ("black_out", 0.1)])
def test_the_room_darkens_the_picture_and_then_recovers(verb, share):
    plain, tray = ScriptedTray(5), ScriptedTray(5)
    getattr(tray, verb)()
    for each in (plain, tray):
        each.hover(3, still=True)
    assert tray.picture(3).mean() < share * plain.picture(3).mean()
    assert tray.picture(9).mean() == pytest.approx(plain.picture(9).mean(), abs=0.5)


def test_frames_can_stop_or_freeze():
    tray = ScriptedTray(6, fps=10)
    tray.wait(0.55)
    tray.lose_frames(1)
    tray.wait(2)
    tray.freeze(5)
    tray.throw(count=2)
    frames = list(tray.frames())
    assert [frame.t for frame in frames[5:7]] == [0.5, 1.6]
    assert len({id(frame.picture) for frame in frames if frame.t >= 2.5}) == 1
