import struct
import sys
from itertools import islice
from unittest.mock import Mock

import cv2
import numpy as np
import pytest

from device.cameras import CameraError
from device.cameras.usb import UsbCamera

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="finds cameras as Linux lists them")


@pytest.fixture
def plug_in(tmp_path, monkeypatch):
    """Makes a device's files as udev would, in a /dev of the test's own."""
    monkeypatch.setattr("device.cameras.usb.DEVICES", tmp_path)
    (tmp_path / "v4l/by-id").mkdir(parents=True)

    def plug_in(number, usb=True):
        (tmp_path / f"video{number}").touch()
        if usb:
            (tmp_path / f"v4l/by-id/usb-Webcam_{number}-video-index0").symlink_to(f"../../video{number}")

    return plug_in


@pytest.fixture
def capture(monkeypatch, clock):
    """A webcam that makes 30 frames a second whatever it is asked, with only the methods OpenCV's has."""
    capture = Mock(spec=cv2.VideoCapture)
    capture.grab.side_effect = lambda: clock.sleep(1 / 30) or True
    capture.retrieve.return_value = (True, np.zeros((720, 1280, 3), np.uint8))
    capture.opener = Mock(return_value=capture)
    monkeypatch.setattr("device.cameras.usb.open_capture", capture.opener)
    return capture


def test_a_webcam_is_thinned_to_15_frames_a_second_and_its_focus_fixed(plug_in, capture, clock):
    plug_in(0)
    stamps = [frame.t for frame in islice(UsbCamera(0, 50, clock).frames(), 75)]
    assert np.diff(stamps) == pytest.approx(1 / 15)
    settings = [call.args for call in capture.set.call_args_list]
    assert settings[0] == (cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
    assert [value for name, value in settings if name == cv2.CAP_PROP_AUTOFOCUS] == [1, 0]


def test_the_flicker_filter_is_set_for_the_mains(plug_in, capture, monkeypatch):
    monkeypatch.setattr("fcntl.ioctl", ioctl := Mock())
    plug_in(0)
    UsbCamera(0, 60)
    assert struct.unpack("Ii", ioctl.call_args.args[2]) == (0x00980918, 2)


@pytest.mark.parametrize(("asked", "opened"), [(0, "video8"), (1, "video9"), (8, "video8")])
def test_usb_0_is_the_first_webcam_even_where_the_pi_has_taken_video0(plug_in, capture, on_a_pi, asked, opened):
    plug_in(0, usb=False)
    plug_in(8)
    plug_in(9)
    UsbCamera(asked, 50)
    assert capture.opener.call_args.args[0].endswith(opened)


def test_with_no_webcam_a_pi_does_not_open_its_own_video_hardware(plug_in, on_a_pi):
    plug_in(0, usb=False)
    with pytest.raises(CameraError, match="USB camera 0 was not found"):
        UsbCamera(0, 50)


def test_a_device_that_opencv_cannot_open_is_one_sentence(plug_in, capfd):
    plug_in(0)
    with pytest.raises(CameraError, match="USB camera 0 cannot be opened"):
        UsbCamera(0, 50)
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(("grabs", "message"), [([False], "Another program"), ([True] * 9 + [False], "Check its plug")])
def test_a_busy_webcam_is_told_from_one_that_was_unplugged(plug_in, capture, grabs, message):
    plug_in(0)
    capture.grab.side_effect = grabs
    with pytest.raises(CameraError, match=message):
        list(UsbCamera(0, 50).frames())


def test_one_corrupt_frame_is_skipped_but_nothing_else_is_a_stall(plug_in, capture, clock):
    plug_in(0)
    capture.retrieve.side_effect = [(False, None), capture.retrieve.return_value] + [(False, None)] * 200
    frames = UsbCamera(0, 50, clock).frames()
    assert next(frames).picture.shape == (720, 1280, 3)
    with pytest.raises(CameraError, match="stopped sending"):
        next(frames)
