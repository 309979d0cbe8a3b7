"""What the cameras share: a quiet capture from OpenCV, PyAV's decoder, and the turning of their times into ours."""

import logging
import math
import os
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, BinaryIO

import av
import cv2
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from vision.frame import Image

FFMPEG_QUIET = "-8"
OPENCV_SILENT = 0
_DRIFT = 1e-4  # seconds a frame by which the camera's clock may be slower than ours
# Before version 19, PyAV refuses a video whose title is not UTF-8 unless it is told not to.
_ANY_METADATA: dict[str, Any] = {"metadata_errors": "ignore"} if int(av.__version__.split(".")[0]) < 19 else {}

# OpenCV reads this once, when anything first uses FFmpeg.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", FFMPEG_QUIET)
logging.getLogger("libav").setLevel(logging.CRITICAL + 1)  # older PyAV passes on FFmpeg's log, addresses and all


def open_capture(source: str | int, backend: int) -> cv2.VideoCapture:
    """The capture may have failed to open: ask `isOpened()`. OpenCV's own variables bring the messages back."""
    if "OPENCV_LOG_LEVEL" not in os.environ:
        # The function moved between OpenCV 4.6 and 5.
        getattr(cv2.utils, "logging", cv2).setLogLevel(OPENCV_SILENT)
    return cv2.VideoCapture(source, backend)


def open_container(source: str | BinaryIO, **options: Any) -> InputContainer:
    container: InputContainer = av.open(source, "r", **options, **_ANY_METADATA)
    return container


class Decoder:
    def __init__(self, stream: Any) -> None:
        self._codec, self._reformatter = stream.codec_context, VideoReformatter()
        self._codec.thread_count = 1
        self.may_repeat: bool = not self._codec.codec.intra_only
        if not self.may_repeat:  # a broken picture can be dropped, since no other depends on it
            self._codec.options = {"err_detect": "explode"}

    def frames(self, packet: Any) -> Iterator[Any]:
        """None, if the packet is broken."""
        with suppress(av.FFmpegError):
            yield from packet.decode()

    def picture(self, frame: Any) -> Image:
        picture: Image = self._reformatter.reformat(frame, format="bgr24").to_ndarray()
        return picture


class ClockOffset:
    """Turns a camera's times into ours. The frame that came quickest tells how the two clocks differ."""

    def __init__(self, longest_delay: float) -> None:
        self._longest_delay, self._offset = longest_delay, math.inf

    def ours(self, stamp: float, now: float) -> float:
        self._offset = min(self._offset + _DRIFT, now - stamp)
        if now - stamp - self._offset > self._longest_delay:  # its clock has begun again
            self._offset = now - stamp
        return stamp + self._offset
