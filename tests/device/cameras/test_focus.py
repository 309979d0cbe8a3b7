import cv2
import numpy as np

from device.cameras.focus import FocusKeeper
from vision.frame import Frame

DIE = cv2.rectangle(np.zeros((120, 120, 3), np.uint8), (45, 45), (75, 75), (255,) * 3, -1)
SMEARED = cv2.GaussianBlur(DIE, (0, 0), 2.5)


def scan_times(keeper, seconds):
    times, state = [], 2
    for t in range(seconds):
        controls = keeper.see(Frame(t, SMEARED), {"AfState": state, "LensPosition": 3.0})
        state = 1 if "AfTrigger" in controls else 2
        times += [t] * ("AfTrigger" in controls)
    return times


def test_a_blur_that_no_scan_cures_is_scanned_ever_more_rarely():
    assert np.diff(scan_times(FocusKeeper(False, None), 100)).tolist() == [7, 12, 22, 42]


def test_a_distance_in_the_settings_is_never_scanned_away():
    assert scan_times(FocusKeeper(False, 300), 30) == []
