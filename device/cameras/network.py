"""A camera at an MJPEG or RTSP address, such as a phone's camera app."""

import time
from collections.abc import Callable, Iterator

import cv2

from device.cameras import CameraError, without_secrets
from device.cameras.capture import open_capture
from device.cameras.usb import SHORTEST_INTERVAL
from vision.frame import Frame

OPEN_SECONDS = 8
STALL_SECONDS = 4
"""Together well under the 30 s that systemd's watchdog allows."""


class NetworkCamera:
    """Frames are timed as they arrive, because MJPEG carries no times and RTSP's start again at each connection."""

    def __init__(self, address: str, clock: Callable[[], float] = time.monotonic) -> None:
        self._name = f"The camera at {without_secrets(address)}"
        self._clock = clock
        limits = (cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, OPEN_SECONDS * 1000, cv2.CAP_PROP_READ_TIMEOUT_MSEC)
        self._capture = open_capture(address, cv2.CAP_FFMPEG, (*limits, round(STALL_SECONDS * 1000)))
        if not self._capture.isOpened():
            raise CameraError(
                f"{self._name} sends no video. Check that its app is running on the same network, "
                "and that this is the address of the stream itself, not of a page that shows it."
            )
        if self._capture.get(cv2.CAP_PROP_FRAME_COUNT) > 1:
            self.close()
            # It would race by, and then be played and scored again.
            raise CameraError(f"{self._name} is a recording, not a live stream. Download it, and give the file's name.")

    def frames(self) -> Iterator[Frame]:
        last = self._clock()
        while self._capture.grab():
            t = self._clock()
            # This also passes over the old frames that arrive in a burst after a pause.
            if t - last < SHORTEST_INTERVAL:
                continue
            decoded, picture = self._capture.retrieve()
            if decoded:
                last = t
                yield Frame(t, picture)
        raise CameraError(f"{self._name} stopped sending pictures. Check its app, and keep the phone's screen on.")

    def close(self) -> None:
        self._capture.release()
