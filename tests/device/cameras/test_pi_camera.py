"""The real picamera2, with its own checks, choice of mode and job queue, over a simulated module."""

import sys
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import islice
from unittest.mock import Mock

import cv2
import numpy as np
import pytest

from benchmarks.scripted.tray import ScriptedTray
from device.cameras import CameraError, PermanentCameraError
from device.cameras.pi import PiCamera
from tests.device.cameras.fake_libcamera import FELT_BGR, Module
from vision.watch.gate import thumbnail

pytestmark = pytest.mark.filterwarnings("ignore:setDaemon")


@contextmanager
def filming(module, mains_hz=50, focus_mm=None, **tray):
    """Gives a function that films for some seconds, and returns the last frame."""
    with closing(PiCamera(mains_hz, focus_mm, clock=lambda: module.t, **tray)) as camera:
        frames = camera.frames()

        def film(seconds):
            for frame in islice(frames, round(seconds * 15)):
                last = frame
            return last

        yield film


@pytest.mark.parametrize(
    ("model", "mode", "picture", "small"),
    [
        ("imx708", (2304, 1296), (756, 1344, 3), (378, 672)),
        ("imx708_wide_noir", (2304, 1296), (756, 1344, 3), (378, 672)),
        ("imx219", (1640, 1232), (866, 1152, 3), (432, 576)),
        ("imx477", (2028, 1520), (864, 1152, 3), (432, 576)),
    ],
)
def test_each_module_films_its_whole_view_without_padding(plug_in, model, mode, picture, small):
    module = plug_in(Module(model))
    with filming(module) as film:
        frame = film(0.5)
    assert module.configuration.sensor_config.output_size.to_tuple() == mode
    assert module.set["FrameDurationLimits"] == (66666, 66666)
    assert (frame.picture.shape, frame.small.shape) == (picture, small)
    assert frame.small is not None
    assert thumbnail(frame).shape == thumbnail(replace(frame, small=None)).shape
    assert (frame.picture == FELT_BGR).all()
    assert (frame.small == 110).all()
    assert not module.is_acquired


@pytest.mark.parametrize(
    ("model", "tray_mm", "die_mm", "picture", "small"),
    [
        ("imx708", 100, 25, (756, 1344, 3), (189, 336)),
        ("imx708", 220, 16, (828, 1472, 3), (189, 336)),
        ("imx708", 300, 16, (1044, 1856, 3), (189, 336)),
        ("imx708", 400, 10, (1296, 2304, 3), (189, 336)),
        ("imx219", 300, 16, (1058, 1408, 3), (216, 288)),
        ("imx219", 400, 10, (1202, 1600, 3), (216, 288)),
    ],
)
def test_the_picture_grows_with_the_tray_up_to_the_mode_and_the_thumbnail_does_not_shrink(
    plug_in, model, tray_mm, die_mm, picture, small
):
    with filming(plug_in(Module(model)), dice_across=tray_mm / die_mm) as film:
        frame = film(0.2)
    assert (frame.picture.shape, thumbnail(frame).shape) == (picture, small)
    assert (frame.picture == FELT_BGR).all()


def test_focus_is_found_once_and_fixed(plug_in):
    module = plug_in(Module())
    with filming(module) as film:
        film(9)
        module.light = 0.2
        film(7)
    assert (module.scans, module.set["AfMode"], module.set["LensPosition"]) == (1, 0, 3.6)


def test_a_distance_in_the_settings_replaces_autofocus(plug_in):
    module = plug_in(Module())
    with filming(module, focus_mm=250) as film:
        film(1)
    assert (module.scans, module.set["LensPosition"]) == (0, 4.0)


@pytest.mark.parametrize("sharp_at", [11.0, 1000 / 335], ids=["off scale", "a hand"])
def test_the_result_of_autofocus_is_judged_by_sharpness(plug_in, sharp_at):
    tray = ScriptedTray(1)
    tray.throw(6, 5, 4, 3, 1)
    tray.wait()
    sharp = tray.picture()
    soft = cv2.GaussianBlur(sharp, (0, 0), 3)
    module = plug_in(Module())
    module.scan_length, module.tray_dioptres = 66, 11.0
    module.scene = lambda t: sharp if module.set["LensPosition"] == sharp_at else soft
    with filming(module) as film:
        film(7)
    assert (module.scans, module.set["LensPosition"]) == (1, sharp_at)


@pytest.mark.parametrize(("length", "dioptres"), [(66, 3.6), (113, 3.6), (10_000, 1000 / 335)])
def test_frames_go_on_during_a_scan_and_only_an_endless_one_is_cut_short(plug_in, length, dioptres):
    module = plug_in(Module())
    module.scan_length = length
    with closing(PiCamera(50, None, clock=lambda: module.t)) as camera:
        times = [0.0, *(frame.t for frame in islice(camera.frames(), min(length + 15, 240)))]
    assert np.diff(times).max() < 0.1
    assert (module.scans, module.set["AfMode"], module.set["LensPosition"]) == (1, 0, dioptres)


def test_focus_on_a_hand_at_start_is_put_right_when_the_dice_stay_blurred(plug_in):
    tray = ScriptedTray(1)
    tray.throw(6, 5, 4, 3, 1)
    tray.wait()
    sharp = tray.picture()
    blurred = cv2.GaussianBlur(sharp, (0, 0), 7)
    module = plug_in(Module())
    module.scan_length, module.tray_dioptres = 66, 4.7
    module.scene = lambda t: sharp if module.set["LensPosition"] == 2.5 else blurred
    with filming(module) as film:
        film(6)
        assert module.set["LensPosition"] == 4.7
        module.tray_dioptres = 2.5
        film(18)
    assert (module.scans, module.set["AfMode"], module.set["LensPosition"]) == (2, 0, 2.5)


def test_a_tray_switched_on_in_the_dark_focuses_when_the_lamp_comes_on(plug_in):
    module = plug_in(Module())
    module.light, module.tray_dioptres = 0.001, None
    with filming(module) as film:
        film(9)
        assert module.set["LensPosition"] == 1000 / 335
        module.light, module.tray_dioptres = 1.0, 2.8
        frame = film(13)
    assert (module.set["AfMode"], module.set["LensPosition"]) == (0, 2.8)
    assert frame.small[0, 0] == pytest.approx(110, abs=3)


@pytest.mark.parametrize(("mains_hz", "period", "flicker_controls"), [(50, 10_000, True), (60, 8333, False)])
def test_exposure_is_locked_to_whole_flickers_at_the_same_brightness(plug_in, mains_hz, period, flicker_controls):
    module = plug_in(Module(flicker_controls=flicker_controls))
    with filming(module, mains_hz) as film:
        frame = film(2.5)
    assert module.set["ExposureTime"] == period
    assert module.set.get("AeFlickerPeriod") == (period if flicker_controls else None)
    assert (module.set["AwbEnable"], module.set["ColourGains"]) == (False, (1.9, 1.6))
    assert frame.small[0, 0] == 110


def test_a_shadow_changes_nothing_but_a_lamp_switched_off_is_followed(plug_in):
    module = plug_in(Module())
    with filming(module) as film:
        film(2.5)
        locked = dict(module.set)
        module.light = 0.25
        assert film(3).small[0, 0] < 70
        module.light = 1.0
        film(2)
        assert module.set == locked
        module.light = 0.25
        assert film(7).small[0, 0] == 110
    assert module.set["ExposureTime"] == 60_000


def test_a_stall_is_reported_and_the_camera_closes_and_opens_again(plug_in):
    module = plug_in(Module())
    with filming(module) as film:
        film(1)
        module.is_stalled = True
        with pytest.raises(CameraError, match=r"stopped sending pictures.*ribbon cable"):
            film(1)
    module.is_stalled = False
    with filming(module) as film:
        assert film(1).picture.any()


def test_a_camera_that_never_sends_a_frame_is_a_stall_too(plug_in):
    module = plug_in(Module())
    module.is_stalled = True
    with filming(module) as film, pytest.raises(CameraError, match="stopped sending"):
        film(1)
    assert not module.is_acquired


def test_no_camera_says_what_to_check(plug_in):
    plug_in()
    with pytest.raises(CameraError, match=r"No camera was found.*ribbon cable.*video group"):
        PiCamera(50, None)


def test_a_usb_camera_is_not_mistaken_for_the_module(plug_in):
    webcam = plug_in(Module(address="/base/scb/pcie@7d500000/pci@0,0/usb@0,0-1.1:1.0-046d:0825"))
    with pytest.raises(CameraError, match="usb:0"):
        PiCamera(50, None)
    module = Module()
    plug_in(webcam, module)
    with filming(module):
        assert (module.is_acquired, webcam.is_acquired) == (True, False)


@pytest.mark.parametrize(
    ("step", "error", "message"),
    [
        ("Picamera2._get_raw_modes", RuntimeError("Permission denied"), "cannot be opened: Permission denied"),
        ("Picamera2.create_still_configuration", KeyError("Rotation"), "cannot be opened: 'Rotation' is missing"),
        ("DmaAllocator", RuntimeError("Could not open any dmaHeap device"), "cannot be opened: .*dmaHeap"),
    ],
)
def test_a_failure_at_any_step_of_opening_is_named_and_final(plug_in, monkeypatch, step, error, message):
    plug_in(Module())
    monkeypatch.setattr(f"picamera2.picamera2.{step}", Mock(side_effect=error))
    with pytest.raises(PermanentCameraError, match=message):
        PiCamera(50, None)


def test_a_busy_camera_is_not_tried_again_by_this_process(plug_in):
    plug_in(Module()).is_busy = True
    with pytest.raises(PermanentCameraError, match="Another program"):
        PiCamera(50, None)


def test_a_shortage_of_memory_is_reported_and_frees_the_camera(plug_in):
    module = plug_in(Module())
    module.is_short_of_memory = True
    with pytest.raises(CameraError, match="Cannot allocate memory"):
        PiCamera(50, None)
    assert not module.is_acquired


def test_without_picamera2_the_error_says_so(monkeypatch):
    monkeypatch.setitem(sys.modules, "picamera2", None)
    with pytest.raises(CameraError, match="picamera2 cannot be loaded"):
        PiCamera(50, None)
