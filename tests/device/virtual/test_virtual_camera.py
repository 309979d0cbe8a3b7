import pytest

from benchmarks.scripted.tray import ScriptedTray
from device.virtual.camera import VirtualCamera


class Clock:
    now = 1000.0

    def __call__(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


@pytest.fixture
def rig():
    tray, clock = ScriptedTray(5), Clock()
    return tray, clock, VirtualCamera(tray, clock=clock, sleep=clock.sleep)


def test_frames_keep_the_cameras_pace_and_a_slow_reader_misses_some(rig):
    _, clock, camera = rig
    frames = camera.frames()
    assert [next(frames).t for _ in range(3)] == pytest.approx([1000, 1000 + 1 / 15, 1000 + 2 / 15])
    clock.sleep(2)
    assert next(frames).t == pytest.approx(1002 + 2 / 15)


def test_kept_dice_are_set_aside_once_and_the_rest_thrown_again(rig):
    tray, clock, camera = rig
    camera.throw(5)
    kept = tray.dice[:2]
    landed = [die.place for die in kept]
    places = []
    for _ in range(2):
        clock.sleep(10)
        assert camera.throw(3, [die.face for die in kept])
        assert len(tray.dice) == 5
        assert [die.face for die in tray.dice[:2]] == [die.face for die in kept]
        places.append([die.place for die in tray.dice[:2]])
    assert places[0] == places[1] != landed
    clock.sleep(10)
    camera.throw(5)
    assert len(tray.dice) == 5
    assert not set(kept) & set(tray.dice)


def test_a_second_click_while_the_dice_roll_does_nothing(rig):
    tray, clock, camera = rig
    assert camera.throw(5)
    dice = list(tray.dice)
    clock.sleep(0.3)
    assert not camera.throw(5)
    assert tray.dice == dice


def test_a_long_evening_leaves_nothing_behind(rig):
    tray, clock, camera = rig
    frames = camera.frames()
    for _ in range(20):
        camera.throw(5)
        clock.sleep(10)
        next(frames)
    assert tray._filmed == tray.dice
