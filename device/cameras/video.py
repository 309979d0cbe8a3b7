"""A video file as a camera."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

import av
import cv2
import numpy as np

from device.cameras import Camera, CameraError, PermanentCameraError
from device.cameras.cut_off import is_cut_off
from device.cameras.decoding import Decoder, open_capture, open_container
from vision.frame import Frame

ASSUMED_RATE = 30.0
"""Frames a second, for a file that states no rate."""
_MOST_LOST_SECONDS = 1.0  # of packets at the end that give no picture
_CLOCKWISE = -1 if cv2.getVersionString().startswith("4.6.") else 1  # Debian 12's OpenCV gives the other sign
_TEXT_CODEC = "ansi"  # FFmpeg will gladly play a text file as a film of a terminal


class VideoFile:
    """Gives frames as fast as they decode, each with the file's own timestamp, counted from the first frame."""

    def __init__(self, path: Path | str) -> None:
        self._path = Path(path)
        if "://" in str(path) and not self._path.exists():
            raise CameraError("That is an address, and a video file is wanted.")
        is_mp4 = _first_bytes(self._path)[4:] == b"ftyp"
        refusal = CameraError(f"{self._path} is not a video that can be played, or it is cut off.")
        with ExitStack() as opened:
            # By its descriptor, so that FFmpeg takes no odd name for an address or a pattern.
            file = opened.enter_context(self._path.open("rb"))
            try:
                self._container = opened.enter_context(open_container(file))
            except (av.FFmpegError, OSError, UnicodeError) as error:
                raise refusal from error
            streams = self._container.streams.video
            if not (streams and streams[0].codec_context) or streams[0].codec_context.name == _TEXT_CODEC:
                raise refusal
            with self._path.open("rb") as again:
                self._is_cut_off = is_cut_off(again)
            if self._is_cut_off and is_mp4:
                # The other formats are made to survive a recording that stops suddenly, so play as far as they go.
                raise CameraError(f"{self._path} is cut off. Copy or download it again.")
            self._stream, self._quarter_turns = streams[0], _quarter_turns(self._path)
            self.close = opened.pop_all().close
        self._interval = 1 / float(self._stream.average_rate or ASSUMED_RATE)
        seconds = (self._container.duration or 0) / av.time_base
        self.frame_count: int = self._stream.frames or max(0, round(seconds / self._interval))
        """As the file states it: 0 if it does not, and in some formats an estimate."""

    def frames(self) -> Iterator[Frame]:
        """Raises `CameraError` after the last good frame if the file turns out to be cut off or damaged."""
        decoder, start, t, lost = Decoder(self._stream), None, -self._interval, 0
        with suppress(av.FFmpegError):
            for packet in self._container.demux(self._stream):
                lost += 1
                for frame in decoder.frames(packet):
                    stamp = frame.time or 0.0  # a raw stream has none
                    start, lost = stamp if start is None else start, 0
                    t = stamp - start if stamp - start > t else t + self._interval
                    picture = np.ascontiguousarray(np.rot90(decoder.picture(frame), -self._quarter_turns))
                    yield Frame(t, picture, may_repeat=decoder.may_repeat)
        if start is None:
            raise CameraError(f"{self._path} holds no frames that can be read. It may be cut off.")
        if self._is_cut_off or lost * self._interval > _MOST_LOST_SECONDS:
            raise PermanentCameraError(f"{self._path} is cut off or damaged: it stops at {t + self._interval:.1f} s.")


class RealTimePlayback:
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


def _quarter_turns(path: Path) -> int:
    """Clockwise. Phones record sideways and note the rotation, which Debian 12's PyAV cannot read."""
    with path.open("rb") as file:
        # OpenCV crashes on a name that is not valid Unicode.
        name = str(path.absolute()) if str(path.absolute()).isprintable() else f"/dev/fd/{file.fileno()}"
        capture = open_capture(name, cv2.CAP_FFMPEG)
    degrees = capture.get(cv2.CAP_PROP_ORIENTATION_META)
    capture.release()
    return round(degrees / 90) * _CLOCKWISE % 4
