import cv2
import numpy as np
import pytest

from device.cameras import CameraError
from device.cameras.browser import LONGEST_CUT_S, BrowserCamera, Header
from device.rules.errors import BadInput, IllegalMove


def jpeg(width=320, height=240, kind=".jpg"):
    return cv2.imencode(kind, np.full((height, width, 3), 90, np.uint8))[1].tobytes()


class Rig:
    def __init__(self):
        self.now, self.items = 1000.0, []
        self.camera = BrowserCamera(self.items.append, lambda: self.now)

    def send(self, t, sender="phone", picture=None, scale=1.0):
        self.camera.receive(Header(sender, t, 0, scale), picture or jpeg())

    @property
    def times(self):
        return [round(item.t, 2) for item in self.items if not isinstance(item, CameraError)]


@pytest.fixture
def rig():
    return Rig()


def test_frames_that_were_kept_through_a_cut_keep_their_own_times(rig):
    rig.send(7.0)
    rig.now += 5
    rig.camera.check()
    for t in (7.1, 7.1, 7.0, 9.0, 12.0):
        rig.send(t)
    assert rig.times == [1000, 1000.1, 1002, 1005]
    assert len(rig.items) == 4


def test_after_a_long_cut_the_game_has_gone_on_and_old_frames_are_dropped(rig):
    rig.send(7.0)
    rig.now += LONGEST_CUT_S + 1
    rig.camera.check()
    assert "No device is filming" in str(rig.items[-1])
    rig.now += 1
    for t in (10.0, 17.0, 19.0):
        rig.send(t)
    assert rig.times == [1000, 1012]


def test_a_phone_whose_clock_stood_still_while_it_slept_is_followed_again(rig):
    rig.send(7.0)
    rig.now += 600
    rig.camera.check()
    for t in (7.1, 7.2, 7.3):
        rig.now += 0.1
        rig.send(t)
        rig.camera.check()
    assert rig.times[-1] == pytest.approx(rig.now)


def test_one_device_films_at_a_time(rig):
    rig.send(7.0)
    with pytest.raises(IllegalMove, match="Another device"):
        rig.send(1.0, "tablet")
    rig.now += 4
    rig.send(1.0, "tablet")
    assert rig.times == [1000, 1004]


def test_a_shrunken_frame_is_given_its_full_size(rig):
    rig.send(1.0, picture=jpeg(240, 180), scale=0.75)
    assert rig.items[0].picture.shape == (240, 320, 3)


@pytest.mark.parametrize(
    ("picture", "complaint"),
    [(b"text", "JPEG"), (jpeg(kind=".png"), "JPEG"), (jpeg(2000, 200), "2000x200"), (jpeg(64, 64), "64x64")],
    ids=["text", "png", "large", "small"],
)
def test_a_bad_frame_is_refused_with_its_cause(rig, picture, complaint):
    with pytest.raises(BadInput, match=complaint):
        rig.send(1.0, picture=picture)
    assert rig.items == []


def test_frames_that_come_too_fast_are_refused(rig):
    rig.send(1.0)
    with pytest.raises(BadInput, match="40 a second"):
        rig.send(1.01)


def test_a_device_that_stops_is_not_waited_for_and_another_may_film_at_once(rig):
    rig.send(7.0)
    rig.camera.stop("tablet")
    assert len(rig.items) == 1
    rig.camera.stop("phone")
    assert isinstance(rig.items[-1], CameraError)
    rig.now += 0.1
    rig.send(7.1)
    rig.send(1.0, "tablet")
    assert rig.times == [1000, 1000.1]
