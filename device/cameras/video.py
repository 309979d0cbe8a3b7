"""A video file as a camera.

OpenCV decodes it, because Debian 12's PyAV cannot tell which way up a phone held the video.
"""

import math
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import cv2

from device.cameras import Camera, CameraError, FilmEndedError
from device.cameras.capture import open_capture
from vision.frame import Frame

__all__ = ["Paced", "VideoFile"]

ASSUMED_RATE = 30.0
"""Frames a second, for a file that states no rate."""

LENGTH_SLACK_SECONDS = 0.5
LENGTH_SLACK_SHARE = 0.1
"""Outside MP4 the stated length is an estimate that includes the sound, so only a clear shortfall is a fault."""

TEXT_CODEC = int.from_bytes(b"ansi", "little")
"""FFmpeg will gladly play a text file as a film of a terminal."""


class VideoFile:
    """Gives frames as fast as they decode, each with the file's own timestamp, counted from the first frame."""

    def __init__(self, path: Path | str) -> None:
        self._path = Path(path)
        self._is_mp4 = _first_bytes(self._path)[4:] == b"ftyp"
        self._capture = _open(self._path)
        self._is_cut_off = _is_cut_off(self._path)
        if self._is_cut_off and self._is_mp4:
            # The other formats are made to survive a recording that stops suddenly, so they play as far as they go.
            self.close()
            raise CameraError(f"{self._path} is cut off. Copy or download it again.")
        # Phones record sideways and note the rotation; OpenCV's default for obeying it varies by version.
        self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        rate = self._capture.get(cv2.CAP_PROP_FPS)
        self._interval = 1 / (rate if math.isfinite(rate) and rate > 0 else ASSUMED_RATE)
        self.frame_count = max(0, int(self._capture.get(cv2.CAP_PROP_FRAME_COUNT)))
        """As the file states it: 0 if it does not, and in some formats an estimate."""

    def frames(self) -> Iterator[Frame]:
        """Raises `CameraError` after the last good frame if the file turns out to be cut off or damaged."""
        count, start, t = 0, 0.0, 0.0
        while True:
            decoded, picture = self._capture.read()
            if not decoded:
                break
            stamp = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            if count == 0:
                start = stamp
            else:
                # OpenCV 4.6 stamps the last few frames 0, and a raw stream has no stamps at all.
                t = stamp - start if stamp - start > t else t + self._interval
            count += 1
            yield Frame(t, picture)
        self._check_ending(count, t)

    def close(self) -> None:
        self._capture.release()

    def _check_ending(self, count: int, t: float) -> None:
        if count == 0:
            raise CameraError(f"{self._path} holds no frames that can be read. It may be cut off.")
        stated = self.frame_count * self._interval
        reached = max(t + self._interval, count * self._interval)
        # A trimmed MP4 counts frames from before its start, which are never shown.
        slack = stated / 2 if self._is_mp4 else max(LENGTH_SLACK_SECONDS, stated * LENGTH_SLACK_SHARE)
        if reached < stated - slack:
            raise FilmEndedError(f"{self._path} is cut off or damaged: it stops at {reached:.1f} s of {stated:.1f} s.")
        if self._is_cut_off:
            raise FilmEndedError(f"{self._path} is cut off or damaged: it stops at {t + self._interval:.1f} s.")


class Paced:
    """Plays a camera's frames in real time, stamped as a live camera's are."""

    def __init__(
        self,
        camera: Camera,
        clock: Callable[[], float] = time.monotonic,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self._camera = camera
        self._clock = clock
        self._sleep = sleep

    def frames(self) -> Iterator[Frame]:
        start = self._clock()
        for frame in self._camera.frames():
            due = start + frame.t
            self._sleep(max(0.0, due - self._clock()))
            yield replace(frame, t=due)

    def close(self) -> None:
        self._camera.close()


def _first_bytes(path: Path) -> bytes:
    """Refuses a file that is missing, unreadable or empty."""
    try:
        if path.exists() and not path.is_file():
            raise CameraError(f"{path} is not a video file.")
        with path.open("rb") as file:
            start = file.read(8)
    except FileNotFoundError:
        raise CameraError(f"There is no file {path}.") from None
    except OSError as error:
        raise CameraError(f"{path} cannot be read: {error.strerror}.") from error
    if not start:
        raise CameraError(f"{path} is empty.")
    return start


def _is_cut_off(path: Path) -> bool:
    command = [sys.executable, "-P", str(Path(__file__).with_name("cut_off.py"))]
    with path.open("rb") as file:
        check = subprocess.run(command, stdin=file, capture_output=True, text=True, check=False)
    if check.returncode:
        raise CameraError(f"{path} could not be checked: {check.stderr.strip()[-200:]}")
    return check.stdout.strip() == "cut off"


def _open(path: Path) -> cv2.VideoCapture:
    # FFmpeg would take a relative name with a colon in it for a network address.
    name = str(path.absolute())
    if name.isprintable():
        capture = open_capture(name, cv2.CAP_FFMPEG)
    else:
        # OpenCV crashes on a name that is not valid Unicode.
        with path.open("rb") as file:
            capture = open_capture(f"/dev/fd/{file.fileno()}", cv2.CAP_FFMPEG)
    if not capture.isOpened() or capture.get(cv2.CAP_PROP_FOURCC) == TEXT_CODEC:
        raise CameraError(f"{path} is not a video that can be played, or it is cut off.")
    return capture
