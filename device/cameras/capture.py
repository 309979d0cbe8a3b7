"""Opens OpenCV's video capture without the chatter that it and FFmpeg write to standard error."""

import os

import cv2

FFMPEG_QUIET = "-8"
OPENCV_SILENT = 0

# OpenCV reads this once, when anything first uses FFmpeg.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", FFMPEG_QUIET)


def open_capture(source: str | int, backend: int) -> cv2.VideoCapture:
    """The capture may have failed to open: ask `isOpened()`. OpenCV's own variables bring the messages back."""
    if "OPENCV_LOG_LEVEL" not in os.environ:
        # The function moved between OpenCV 4.6 and 5.
        getattr(cv2.utils, "logging", cv2).setLogLevel(OPENCV_SILENT)
    return cv2.VideoCapture(source, backend)
