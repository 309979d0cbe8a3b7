import cv2
import numpy as np
import pytest

from benchmarks.scripted.tray import ScriptedTray
from device.cameras.focus import FocusControl
from vision.frame import Frame


@pytest.fixture(scope="module")
def smeared():
    tray = ScriptedTray(1)
    tray.throw(6, 5, 4, 3, 1)
    tray.wait()
    return cv2.GaussianBlur(tray.picture(), (0, 0), 7)


def scan_times(keeper, picture, seconds):
    times, state = [], 2
    for t in range(seconds):
        controls = keeper.see(Frame(t, picture), {"AfState": state, "LensPosition": 3.0})
        state = 1 if "AfTrigger" in controls else 2
        times += [t] * ("AfTrigger" in controls)
    return times


def test_a_blur_that_no_scan_cures_is_scanned_ever_more_rarely(smeared):
    assert np.diff(scan_times(FocusControl(False, None), smeared, 100)).tolist() == [7, 12, 22, 42]


def test_a_distance_in_the_settings_is_never_scanned_away(smeared):
    assert scan_times(FocusControl(False, 300), smeared, 30) == []
