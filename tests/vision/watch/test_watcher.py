"""What the watcher measures at the virtual tray, before any referee explains it."""

import json
from dataclasses import asdict

import pytest

from device.cameras.virtual import VirtualTray
from vision.reader import read
from vision.watch import Activity, Arrival, Watcher

FACES = [1, 2, 3, 3, 6]


class Watched:
    def __init__(self, seed=1, fps=10):
        self.tray = VirtualTray(seed=seed, fps=fps)
        self.watcher = Watcher(next(self.tray.frames(0.01)), read, self.tray.outline)
        self.rests()

    def rests(self, wait=0.6):
        self.tray.wait(wait)
        return [rest for frame in self.tray.frames() if (rest := self.watcher.see(frame))]


def faces(rest):
    return sorted(lying.die.value for lying in rest.dice)


def test_thrown_dice_rolled_into_places_that_were_in_plain_view():
    scene = Watched()
    scene.tray.throw(*FACES)
    rest = scene.rests()[-1]
    assert (faces(rest), rest.covered) == (FACES, False)
    assert {lying.arrival for lying in rest.dice} == {Arrival.ROLLED}
    assert max(lying.hidden for lying in rest.dice) < 0.3
    assert len(json.loads(json.dumps(asdict(rest)))["dice"]) == 5


def test_dice_from_under_a_cup_were_uncovered_and_had_been_hidden():
    scene = Watched()
    scene.tray.throw_from_cup(*FACES)
    rests = scene.rests()
    assert faces(rests[-1]) == FACES
    assert {lying.arrival for rest in rests for lying in rest.dice} - {Arrival.STAYED} == {Arrival.UNCOVERED}
    assert min(lying.hidden for lying in rests[-1].dice) > 0.3


@pytest.mark.parametrize("fps", [10, 15, 30])
def test_dice_are_read_before_a_hand_snatches_them(fps):
    scene = Watched(fps=fps)
    scene.tray.throw(*FACES, quick=True)
    scene.tray.snatch(*FACES)
    assert FACES in map(faces, scene.rests())


@pytest.mark.parametrize("verb", ["pass_shadow", "lean_over", "hover", "bump_camera", "blink_leds"])
def test_dice_that_nothing_touched_keep_their_ids(verb):
    scene = Watched()
    scene.tray.throw(*FACES)
    ids = {lying.id for lying in scene.rests()[-1].dice}
    getattr(scene.tray, verb)()
    rests = scene.rests(7)
    scene.watcher.read_afresh()
    rests += scene.rests()
    assert {lying.id for lying in rests[-1].dice} == ids
    assert (rests[-1].covered, scene.watcher.activity) == (False, Activity.STILL)


def test_a_hand_that_keeps_still_is_not_learned_as_the_floor():
    scene = Watched()
    scene.tray.hover(8, still=True)
    for frame in scene.tray.frames(scene.tray.now - 1):
        scene.watcher.see(frame)
    assert scene.watcher.activity is Activity.HAND


def test_a_die_that_is_taken_departs():
    scene = Watched()
    scene.tray.throw(*FACES)
    (six,) = (lying.id for lying in scene.rests()[-1].dice if lying.die.value == 6)
    scene.tray.pick_up(6)
    rests = scene.rests()
    assert faces(rests[-1]) == FACES[:-1]
    assert {each.id for rest in rests for each in rest.departures if each.empty is not None} == {six}
