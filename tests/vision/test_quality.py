from pathlib import Path

import cv2
import numpy as np
import pytest

from benchmarks.scripted.appearance import Appearance
from benchmarks.scripted.tray import ScriptedTray
from benchmarks.scripted.variety import random_appearance
from device.cameras.video import VideoFile
from vision.quality import BLURRED, TOO_DARK, picture_fault

SHARED = Path(__file__).parents[3] / "shared"


@pytest.mark.parametrize("seed", range(4))
def test_a_tray_is_fit_until_the_lens_is_smeared_or_the_light_goes_out(seed):
    tray = ScriptedTray(seed, random_appearance(seed))
    assert picture_fault(tray.picture(), tray.outline) is None
    tray.throw(count=5)
    assert picture_fault(tray.picture(), tray.outline) is None
    assert picture_fault(cv2.GaussianBlur(tray.picture(), (0, 0), 8), tray.outline) == BLURRED
    tray.change_light(0.05)
    tray.wait(1)
    assert picture_fault(tray.picture(), tray.outline) == TOO_DARK


def test_an_empty_black_tray_in_a_lit_room_is_not_too_dark():
    tray = ScriptedTray(appearance=Appearance(cloth=(12, 12, 12), rim=(15, 15, 15)))
    assert picture_fault(tray.picture(), tray.outline) is None


def test_bare_felt_under_a_soft_shadow_is_not_blurred():
    tray = ScriptedTray()
    tray.pass_shadow(2)
    assert picture_fault(tray.picture(0.8)[150:570, 200:760]) is None


def test_a_picture_of_any_size_is_judged():
    for shape in ((1, 1, 3), (3, 4000, 3), (2224, 1080, 3)):
        assert picture_fault(np.zeros(shape, np.uint8)) == TOO_DARK
        assert picture_fault(np.full(shape, 90, np.uint8)) is None


@pytest.mark.shared_data
@pytest.mark.skipif(not SHARED.is_dir(), reason="no shared data")
def test_a_dim_noisy_webcam_raises_no_alarm():
    frames = list(VideoFile(SHARED / "clips" / "blue-on-white-webcam.mp4").frames())
    assert {picture_fault(frame.picture) for frame in frames[::4]} == {None}
