"""Detections and tracks at the virtual tray, before any model judges them."""

import math
from dataclasses import replace
from itertools import combinations, product

import pytest

from benchmarks.scripted.appearance import Appearance
from benchmarks.scripted.tray import ScriptedTray
from benchmarks.soak.rooms import choose_room
from vision.reading import Die, Reason
from vision.watch import detector
from vision.watch.tracker import Tracker
from vision.watch.yardstick import Yardstick

FACES = [1, 2, 3, 3, 6]


class Watched:
    def __init__(self, fps=10, tray=None):
        self.tray, self.tracker = tray or ScriptedTray(seed=1, fps=fps), Tracker()
        self.detector = detector.Detector(next(self.tray.frames(0.01)), self.tray.outline)
        self.wait()

    def wait(self, seconds=0.6):
        """Gives the faces that were read with no doubt, frame by frame."""
        self.tray.wait(seconds)
        seen = []
        for frame in self.tray.frames():
            self.tracker.see(self.detector.see(frame))
            readings = [track.reading for track in self.tracker.in_view]
            seen.append(sorted(each.value for each in readings if each.checked and not each.doubt))
        return seen


@pytest.fixture
def thrown():
    scene = Watched()
    scene.tray.throw(*FACES)
    assert scene.wait()[-1] == FACES
    return scene


def aslant():
    """Under a camera that is 30 degrees off vertical."""
    return Watched(tray=ScriptedTray(1, replace(Appearance(), tilt=(0.52, 0)), fps=10))


def doubts_about_one_die(scene, lands="flat"):
    scene.tray.throw(6, lands=lands)
    scene.wait()
    doubts = [track.reading.doubt for track in scene.tracker.in_view]
    scene.tray.pick_up()
    scene.wait()
    return doubts


@pytest.mark.parametrize(("lands", "doubt"), [("flat", None), ("cocked", Reason.COCKED)])
def test_a_lone_die_is_compared_with_the_dice_that_lay_there_before(thrown, lands, doubt):
    thrown.tray.pick_up()
    assert doubts_about_one_die(thrown, lands) == [doubt]


@pytest.mark.parametrize(("lands", "doubt"), [("flat", None), ("cocked", Reason.COCKED)])
def test_the_camera_is_taken_to_look_straight_down_in_the_throw_for_who_starts(lands, doubt):
    scene = Watched()
    assert [doubts_about_one_die(scene, each) for each in (lands, "flat", lands)] == [[doubt], [None], [doubt]]


def test_a_leaning_die_does_not_hide_the_next_that_leans_another_way():
    yardstick = Yardstick(720, 960)
    dice = Die(3, 200, 360, 60, 1, rise=(0.4, 0)), Die(6, 760, 360, 60, 1, rise=(-0.4, 0))
    assert [yardstick.judged([die])[0][0].doubt for die in dice] == [Reason.COCKED] * 2


def test_a_die_that_is_half_hidden_as_it_is_taken_is_still_a_yardstick():
    yardstick, first = Yardstick(720, 960), Die(6, 430, 160, 50, 1, rise=(0.5, -0.15))
    yardstick.judged([first])
    yardstick.judged([replace(first, rise=(0.1, 0), doubt=Reason.HIDDEN)])
    assert yardstick.judged([replace(first, x=530)])[0][0].doubt is None


@pytest.mark.parametrize(("lands", "least", "most"), [("flat", 0, 0.1), ("cocked", 0.35, 0.8)])
def test_a_detection_says_how_far_askew_its_die_is(lands, least, most):
    scene = Watched()
    scene.tray.throw(*FACES, lands=lands)
    scene.wait()
    *others, furthest = sorted(track.latest.askew for track in scene.tracker.in_view)
    assert max(others) < 0.2
    assert least < furthest < most


def test_a_camera_aslant_puts_only_its_first_lone_die_in_doubt():
    scene = aslant()
    assert [doubts_about_one_die(scene) for _ in range(3)] == [[Reason.COCKED], [None], [None]]


def test_dice_that_lay_in_another_view_are_no_yardstick():
    scene = aslant()
    scene.tray.throw(*FACES)
    assert scene.wait()[-1] == FACES
    scene.tray.pick_up()
    scene.wait()
    scene.detector.set_outline(scene.tray.outline[::-1])
    assert doubts_about_one_die(scene) == [Reason.COCKED]


def test_blue_dice_as_dark_as_the_green_floor_are_seen_to_go():
    scene = Watched(tray=ScriptedTray(1, choose_room(65131)[0], fps=10))
    scene.tray.throw(1, 1, 1, 1, 1)
    assert scene.wait(3)[-1] == [1] * 5
    scene.tray.pick_up()
    assert scene.wait()[-1] == []


@pytest.mark.parametrize("player", range(4))
def test_dice_of_one_set_have_one_colour_whatever_their_faces(thrown, player):
    thrown.tray.pass_to(player, own_dice=True)
    others = thrown.tray.throw(1, 5, 6)
    thrown.wait()
    ours, theirs = [], []
    for seen in (track.reading for track in thrown.tracker.in_view):
        is_theirs = any(math.dist(die.place, (seen.x, seen.y)) < seen.size / 2 for die in others)
        (theirs if is_theirs else ours).append(seen.colour)
    assert (len(ours), len(theirs)) == (5, 3)
    assert max(math.dist(*pair) for dice in (ours, theirs) for pair in combinations(dice, 2)) < 0.3
    assert min(math.dist(*pair) for pair in product(ours, theirs)) > 0.4


UNSEEN = pytest.mark.xfail(reason="one die is too blurred to find in the last frame of its flight", strict=True)


@pytest.mark.parametrize("seed", [pytest.param(1, marks=UNSEEN), 2, 3, 4])
def test_thrown_dice_have_trails(seed):
    scene = Watched(tray=ScriptedTray(seed=seed, fps=10))
    scene.tray.throw(*FACES)
    assert scene.wait()[-1] == FACES
    assert all(track.rested and track.trail.steps for track in scene.tracker.in_view)


@pytest.mark.parametrize("fps", [10, 15, 30])
def test_dice_are_read_before_a_hand_snatches_them(fps):
    scene = Watched(fps)
    scene.tray.throw(*FACES, quick=True)
    scene.tray.snatch(*FACES)
    assert FACES in scene.wait()


@pytest.mark.parametrize("verb", ["pass_shadow", "lean_over", "hover", "blink_leds"])
def test_dice_that_nothing_touched_keep_their_tracks(thrown, verb):
    tracks = set(thrown.tracker.in_view)
    getattr(thrown.tray, verb)()
    thrown.wait(7)
    assert set(thrown.tracker.in_view) == tracks


def test_the_track_of_a_die_that_is_taken_is_lost(thrown):
    (six,) = (track for track in thrown.tracker.in_view if track.reading.value == 6)
    thrown.tray.pick_up(6)
    assert thrown.wait()[-1] == FACES[:-1]
    assert six in thrown.tracker.lost


def test_a_still_tray_is_not_searched(thrown, monkeypatch):
    thrown.wait(4)
    for name in ("propose", "read", "examine", "inspect"):
        monkeypatch.setattr(detector, name, lambda *_, **__: pytest.fail("it looked"))
    thrown.tray.change_light(0.7, seconds=20)
    assert thrown.wait(30)[-1] == FACES
