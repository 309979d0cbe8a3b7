"""Keeps a camera running: reports each failure, and opens it again until it works."""

import logging
import threading
from collections.abc import Callable, Generator
from contextlib import closing

from device.cameras import Camera, CameraError, FilmEndedError
from vision.frame import Frame

__all__ = ["keep_filming"]

log = logging.getLogger(__name__)

RETRY_SECONDS = (0.5, 1.0, 2.0, 4.0)
"""The last is repeated. It is also how often a lasting fault is delivered, which feeds the watchdog."""

STUCK_AFTER_FAILURES = 8
"""About half a minute of trying to get back a camera that had been working."""


def keep_filming(
    open_camera: Callable[[], Camera],
    deliver: Callable[[Frame | CameraError], None],
    stop: threading.Event,
    on_stuck: Callable[[], None] | None = None,
) -> None:
    """Delivers frames until `stop` is set, and the reason every few seconds while there are none.

    `on_stuck` is called once if a camera that has worked will not come back: libcamera can be left in a
    state that only a new process clears. An exception from `deliver` is the caller's, and ends the filming.
    """
    failures = 0
    has_worked = False
    last_reason = ""
    while not stop.is_set():
        with closing(_film(open_camera)) as film:
            for item in film:
                deliver(item)
                if stop.is_set():
                    return
                if isinstance(item, Frame):
                    failures, has_worked, last_reason = 0, True, ""
                elif str(item) != last_reason:
                    last_reason = str(item)
                    log.warning("%s", item)
        if isinstance(item, FilmEndedError):
            while not stop.wait(RETRY_SECONDS[-1]):
                deliver(item)
            return
        if on_stuck and has_worked and failures == STUCK_AFTER_FAILURES:
            on_stuck()
        stop.wait(RETRY_SECONDS[min(failures, len(RETRY_SECONDS) - 1)])
        failures += 1


def _film(open_camera: Callable[[], Camera]) -> Generator[Frame | CameraError, None, None]:
    """One opening of the camera: its frames, then why they ended, which is told before closing in case that hangs."""
    camera = None
    try:
        camera = open_camera()
        yield from camera.frames()
        yield FilmEndedError("The video has ended.")
    except CameraError as error:
        yield error
    except Exception as error:
        log.exception("The camera failed unexpectedly")
        yield CameraError(f"The camera failed: {error}")
    finally:
        try:
            if camera is not None:
                camera.close()
        except Exception:
            log.exception("The camera could not be closed")
