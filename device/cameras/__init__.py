"""Sources of film: a Pi's camera, a USB camera, a stream and a video file, behind one interface."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:  # the doctor imports this before it knows that numpy loads
    from vision.frame import Frame


class CameraError(Exception):
    """There is no film. The message is a sentence that names the cause."""


class PermanentCameraError(CameraError):
    """Opening the camera again would not help: a video would be scored twice, and a module needs a new process."""


class Camera(Protocol):
    """Opened by its constructor, which raises `CameraError` if it cannot be."""

    def frames(self) -> Iterator["Frame"]:
        """Yields frames in order. Only a file's frames come to an end; a failure raises `CameraError`."""

    def close(self) -> None:
        """Lets go of the device. Call it from the thread that reads the frames."""


def without_secrets(source: str) -> str:
    """For the page and the log. Camera apps take a password before the host, in the path or in the query."""
    if not re.search("://|[@?=]|:[0-9]+/", source):
        return source
    # A password with a slash in it would pass for a host, and then there is an @ after that.
    found = re.match(r"\s*([a-zA-Z]+://)([^/?#]*@)?([\w.-]+|\[[\w:.]+\])(:[0-9]+)?([/?#].*|\s*)\Z", source, re.DOTALL)
    is_plain = found and not re.match(".*@" if found[2] else "[^=]*@", found[5], re.DOTALL)
    return f"{found[1]}{found[3]}{found[4] or ''}" if found and is_plain else "an address that may hold a password"
