"""A USB camera, through OpenCV."""

import logging
import os
import struct
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2

from device.cameras import CameraError
from device.cameras.decoding import open_capture
from device.host.pi import pi_model
from vision.frame import Frame

log = logging.getLogger(__name__)

DEVICES = Path("/dev")
SIZE = (1280, 720)
FRAME_RATE = 15
SHORTEST_INTERVAL = 0.05
"""Seconds. Of a camera that insists on 30 frames a second, every other frame is left undecoded."""
STALL_SECONDS = 4
FOCUS_SECONDS = 4.0
"""How long the camera's own autofocus has before the lens is fixed where it is."""

# From Linux's videodev2.h. OpenCV has no property for this control.
VIDIOC_S_CTRL = 0xC008561C
POWER_LINE_FREQUENCY = 0x00980918
POWER_LINE_CHOICES = {50: 1, 60: 2}


class UsbCamera:
    """Exposure stays automatic, with the camera's flicker filter on: few webcams tell what exposure they chose."""

    def __init__(self, number: int, mains_hz: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._name = f"USB camera {number}"
        self._clock = clock
        if sys.platform == "linux":
            device = self._find(number)
            _filter_flicker(device, mains_hz)
            os.environ.setdefault("OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT", str(STALL_SECONDS))
            self._capture = open_capture(str(device), cv2.CAP_V4L2)
        else:
            self._capture = open_capture(number, cv2.CAP_ANY)
        if not self._capture.isOpened():
            raise CameraError(f"{self._name} cannot be opened. Is it plugged in, and free of other programs?")
        # Uncompressed, USB 2 carries this size at only 10 frames a second. The format must be set before the size.
        self._capture.set(cv2.CAP_PROP_FOURCC, int.from_bytes(b"MJPG", "little"))
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, SIZE[0])
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, SIZE[1])
        self._capture.set(cv2.CAP_PROP_FPS, FRAME_RATE)
        self._capture.set(cv2.CAP_PROP_AUTOFOCUS, 1)

    def frames(self) -> Iterator[Frame]:
        if not self._capture.grab():
            raise CameraError(f"{self._name} sends no pictures. Another program is probably using it.")
        fix_focus_at: float | None = self._clock() + FOCUS_SECONDS
        last = self._clock()
        while self._capture.grab():
            t = self._clock()
            if fix_focus_at is not None and t >= fix_focus_at:
                self._capture.set(cv2.CAP_PROP_AUTOFOCUS, 0)
                fix_focus_at = None
            if t - last < SHORTEST_INTERVAL:
                continue
            decoded, picture = self._capture.retrieve()
            if decoded:
                last = t
                yield Frame(t, picture)
            elif t - last > STALL_SECONDS:
                break
        raise CameraError(f"{self._name} stopped sending pictures. Check its plug and the power supply.")

    def close(self) -> None:
        self._capture.release()

    def _find(self, number: int) -> Path:
        """/dev/videoN if that is a USB camera, or else the Nth USB camera.

        A Pi gives the low numbers to its own hardware, and a camera that is plugged in again may get a new one.
        """
        cameras = [link.resolve() for link in device_links()]
        device = DEVICES / f"video{number}"
        if device not in cameras and number < len(cameras):
            device = cameras[number]
        if not device.exists() or (device not in cameras and pi_model()):
            raise CameraError(f"{self._name} was not found. Check its plug.")
        if not os.access(device, os.R_OK | os.W_OK):
            raise CameraError(f"This user may not use {device}. Add the user to the video group.")
        return device


def device_links() -> list[Path]:
    """One for each USB camera, named after it."""
    return sorted(DEVICES.glob("v4l/by-id/usb-*-video-index0"))


def _filter_flicker(device: Path, mains_hz: int) -> None:
    import fcntl  # Windows has no such module.

    try:
        with device.open("rb+", buffering=0) as file:
            fcntl.ioctl(file, VIDIOC_S_CTRL, struct.pack("Ii", POWER_LINE_FREQUENCY, POWER_LINE_CHOICES[mains_hz]))
    except OSError as error:
        log.info("%s has no flicker filter: %s", device, error)
