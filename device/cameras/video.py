"""A video file as a camera."""

import math
import os
import struct
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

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
        self._is_whole_mp4 = _check_file(self._path)
        self._capture = _open(self._path)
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
            raise CameraError(f"{self._path} holds no frames that can be read.")
        stated = self.frame_count * self._interval
        reached = max(t + self._interval, count * self._interval)
        # A trimmed MP4 counts frames from before its start, which are never shown.
        slack = stated / 2 if self._is_whole_mp4 else max(LENGTH_SLACK_SECONDS, stated * LENGTH_SLACK_SHARE)
        if reached < stated - slack:
            raise FilmEndedError(f"{self._path} is cut off or damaged: it stops at {reached:.1f} s of {stated:.1f} s.")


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


def _check_file(path: Path) -> bool:
    """Refuses a file that is missing, empty or plainly cut off. True if it is an MP4 with all its parts."""
    try:
        if path.exists() and not path.is_file():
            raise CameraError(f"{path} is not a video file.")
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            stated = _mp4_length(file, size)
    except FileNotFoundError:
        raise CameraError(f"There is no file {path}.") from None
    except OSError as error:
        raise CameraError(f"{path} cannot be read: {error.strerror}.") from error
    if size == 0:
        raise CameraError(f"{path} is empty.")
    if stated is not None and stated > size:
        raise CameraError(f"{path} is cut off: it has {size:,} bytes and should have at least {stated:,}.")
    return stated is not None


def _mp4_length(file: BinaryIO, size: int) -> int | None:
    """Where an MP4 or QuickTime file says that its film ends; None for other formats."""
    if file.read(8)[4:] != b"ftyp":
        return None
    end = 0
    while end + 16 <= size:
        file.seek(end)
        length, kind, long_length = struct.unpack(">I4sQ", file.read(16))
        length = long_length if length == 1 else length
        is_trailer = end + length > size and kind not in (b"mdat", b"moov", b"moof")
        if length < 8 or is_trailer:
            break
        end += length
    return end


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
