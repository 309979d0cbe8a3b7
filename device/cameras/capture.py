"""Keeps a camera running: reports each failure, and opens it again until it works."""

import logging
import threading
from collections.abc import Callable, Generator
from contextlib import closing

from device.cameras import Camera, CameraError, PermanentCameraError
from vision.frame import Frame

log = logging.getLogger(__name__)

RETRY_SECONDS = (0.5, 1.0, 2.0, 4.0)
"""The last is repeated. It is also how often a lasting fault is delivered, which feeds the watchdog."""

STUCK_AFTER_FAILURES = 8
"""About half a minute of trying."""


def capture(
    open_camera: Callable[[], Camera],
    deliver: Callable[[Frame | CameraError], None],
    stop: threading.Event,
    on_stuck: Callable[[bool], None] = lambda has_worked: None,
) -> None:
    """Delivers frames until `stop` is set, and the reason every few seconds while there are none.

    `on_stuck` is called once in each long failure, and told whether the camera has ever worked. An exception from
    `deliver` is the caller's, and ends the capture.
    """
    failures, has_worked, fault = 0, False, None
    while not stop.is_set():
        with closing(_film(open_camera, fault)) as film:
            for item in film:
                deliver(item)
                if stop.is_set():
                    return
                if isinstance(item, Frame):
                    failures, has_worked, fault = 0, True, None
                elif str(item) != str(fault):
                    log.warning("%s", fault := item)
        if failures == STUCK_AFTER_FAILURES:
            on_stuck(has_worked)
        stop.wait(RETRY_SECONDS[min(failures, len(RETRY_SECONDS) - 1)])
        failures += 1


def _film(open_camera: Callable[[], Camera], fault: CameraError | None) -> Generator[Frame | CameraError, None, None]:
    """One opening of the camera: its frames, then why they ended, which is told before closing in case that hangs."""
    camera = None
    try:
        if isinstance(fault, PermanentCameraError):
            yield fault
            return
        camera = open_camera()
        yield from camera.frames()
        yield PermanentCameraError("The video has ended.")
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
