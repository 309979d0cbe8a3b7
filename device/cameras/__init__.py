"""Sources of film: a Pi's camera, a USB camera, a video file and the virtual tray, behind one small interface."""

from collections.abc import Iterator
from typing import Protocol

from vision.frame import Frame

__all__ = ["Camera", "CameraError", "FilmEndedError"]


class CameraError(Exception):
    """There is no film. The message is a sentence that names the cause."""


class FilmEndedError(CameraError):
    """Opening the camera again would not help: a video would only be scored twice."""


class Camera(Protocol):
    """Opened by its constructor, which raises `CameraError` if it cannot be."""

    def frames(self) -> Iterator[Frame]:
        """Yields frames in order. Only a file's frames come to an end; a failure raises `CameraError`."""

    def close(self) -> None:
        """Lets go of the device. Call it from the thread that reads the frames."""
