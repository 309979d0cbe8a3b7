"""A Raspberry Pi camera module, through picamera2."""

import logging
import math
import os
import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from device.cameras import CameraError
from device.cameras.exposure import Controls, ExposureKeeper, flicker_period
from vision.frame import Frame

__all__ = ["PiCamera"]

log = logging.getLogger(__name__)

Size = tuple[int, int]

FULL_VIEW_MODES = {"imx219": (1640, 1232), "imx708": (2304, 1296), "ov5647": (1296, 972)}
"""By sensor. Left to itself, picamera2 picks a mode that sees only the middle of the tray."""
PICTURE_PIXELS = 1_000_000
"""Gives dice 45 px or more in a 250 mm tray, and leaves a Zero 2 W memory for a backlog of frames."""
WIDTH_STEP = 64
FRAME_RATE = 15
BUFFERS = 4

STALL_SECONDS = 2.0
FOCUS_SECONDS = 5.0
PLAUSIBLE_DIOPTRES = (1.2, 10.0)
"""From 830 mm to 100 mm. Autofocus that ends outside this has not found the tray."""
STAND_DIOPTRES = 3.1
WIDE_STAND_DIOPTRES = 5.8
"""The middle of the usual heights, for when bare felt or darkness gives autofocus nothing to find."""
LEVEL_STRIDE = 8
"""Every eighth pixel each way is plenty for judging brightness."""

NO_CAMERA = (
    "No camera was found. Switch off and reseat both ends of the ribbon cable; "
    "if it is seated, check that this user is in the video group."
)
ONLY_USB = 'No camera module was found, but a USB camera was. To use it, set source = "usb:0" under [camera].'
BUSY = "The camera cannot be opened. Another program, or another Cargo Tray, is probably using it."
STALLED = "The camera stopped sending pictures. Check its ribbon cable and the power supply."


class PiCamera:
    """Films the sensor's whole view at a fixed focus and a steady exposure."""

    def __init__(self, mains_hz: int, focus_mm: int | None, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._camera = _open()
        self.model: str = self._camera.camera_properties["Model"]
        self.focus_mm: int | None = None
        """Where the lens is focused; None if it has no motor."""
        self.focus_is_guess = False
        try:
            self._start(mains_hz)
            self._focus(focus_mm)
        except (RuntimeError, OSError, ValueError) as error:
            self.close()
            raise CameraError(f"The camera could not be started: {error}") from error

    def frames(self) -> Iterator[Frame]:
        while True:
            try:
                frame, metadata, level = self._capture()
                self._keep_exposure(frame.t, level, metadata)
            except TimeoutError:
                raise CameraError(STALLED) from None
            except (RuntimeError, OSError) as error:
                raise CameraError(f"The camera failed: {error}") from error
            yield frame

    def close(self) -> None:
        # After a stall, closing waits for ever behind the capture that never finished unless that is cancelled.
        self._camera.cancel_all_and_flush()
        self._camera.close()

    def _start(self, mains_hz: int) -> None:
        camera = self._camera
        mode = _full_view_mode(self.model, camera.sensor_resolution)
        width, height = picture_size(mode)
        flicker = {"AeFlickerMode": 1, "AeFlickerPeriod": flicker_period(mains_hz)}
        configuration = camera.create_preview_configuration(
            # "RGB888" is blue first in memory, as OpenCV wants. Before the Pi 5, the small stream must be YUV.
            main={"size": (width, height), "format": "RGB888"},
            # The watcher shrinks by halves, so from this it gets thumbnails as large as from any other camera.
            lores={"size": (width // 2, height // 4 * 2), "format": "YUV420"},
            sensor={"output_size": mode, "bit_depth": 10},
            controls={"FrameRate": FRAME_RATE} | self._offered(flicker),
            buffer_count=BUFFERS,
        )
        camera.configure(configuration)
        self._small_size: Size = camera.camera_configuration()["lores"]["size"]
        self._exposure = ExposureKeeper(mains_hz, least_gain=camera.camera_controls["AnalogueGain"][0])
        camera.start()

    def _focus(self, focus_mm: int | None) -> None:
        if "LensPosition" not in self._camera.camera_controls:
            return
        dioptres = 1000 / focus_mm if focus_mm else self._autofocus()
        self.focus_is_guess = dioptres is None
        if dioptres is None:
            dioptres = WIDE_STAND_DIOPTRES if "wide" in self.model else STAND_DIOPTRES
            log.warning("Autofocus found nothing, so the lens is set to %.0f mm", 1000 / dioptres)
        self._camera.set_controls({"AfMode": 0, "LensPosition": dioptres})
        self.focus_mm = round(1000 / dioptres)

    def _autofocus(self) -> float | None:
        try:
            if not self._camera.autofocus_cycle(wait=FOCUS_SECONDS):
                return None
            dioptres = float(self._camera.capture_metadata(wait=STALL_SECONDS)["LensPosition"])
        except TimeoutError:
            self._camera.cancel_all_and_flush()
            return None
        return dioptres if PLAUSIBLE_DIOPTRES[0] <= dioptres <= PLAUSIBLE_DIOPTRES[1] else None

    def _capture(self) -> tuple[Frame, dict[str, Any], float]:
        width, height = self._small_size
        with self._camera.captured_request(wait=STALL_SECONDS) as request:
            t = self._clock()
            # The grey plane comes first, with padding at the end of each row.
            small = request.make_array("lores")[:height, :width].copy()
            frame = Frame(t, request.make_array("main"), small)
            return frame, request.get_metadata(), float(np.median(small[::LEVEL_STRIDE, ::LEVEL_STRIDE]))

    def _keep_exposure(self, t: float, level: float, metadata: dict[str, Any]) -> None:
        controls = self._exposure.see(t, level, metadata)
        if not controls:
            return
        self._camera.set_controls(self._offered(controls))
        if self.focus_is_guess and not self._exposure.locked:
            # The light has changed, so a tray that was switched on in the dark may now give something to focus on.
            self._focus(None)

    def _offered(self, controls: Controls) -> Controls:
        """picamera2 refuses a control that this module or this libcamera lacks."""
        offered = self._camera.camera_controls
        return {name: value for name, value in controls.items() if name in offered}


def _open() -> Any:
    os.environ.setdefault("LIBCAMERA_LOG_LEVELS", "*:WARN")  # Otherwise every retry adds a dozen lines to the journal.
    try:
        from picamera2 import Picamera2
    except (ImportError, ValueError) as error:
        # ValueError is what its parts raise under a numpy that they were not built for.
        raise CameraError(f"picamera2 cannot be loaded ({error}). On a Pi, run the installer again.") from error
    try:
        cameras = Picamera2.global_camera_info()
    except (RuntimeError, OSError) as error:
        raise CameraError(NO_CAMERA) from error
    modules = [number for number, camera in enumerate(cameras) if not _is_usb(camera["Id"])]
    if not modules:
        raise CameraError(ONLY_USB if cameras else NO_CAMERA)
    # Made in two steps because a failed __init__ leaves a pipe open, and hours of retries would use up every file.
    camera = Picamera2.__new__(Picamera2)
    try:
        camera.__init__(modules[0])
    except (IndexError, RuntimeError, OSError) as error:
        if getattr(camera, "is_open", False):
            camera.close()
        elif hasattr(camera, "notifymeread"):
            camera.notifymeread.close()
            os.close(camera.notifyme_w)
        raise CameraError(BUSY if isinstance(error, RuntimeError) else NO_CAMERA) from error
    return camera


def _is_usb(camera_id: str) -> bool:
    return "/usb" in camera_id


def _full_view_mode(model: str, resolution: Size) -> Size:
    """A sensor that is not listed nearly always has a whole-view mode at half its size."""
    return FULL_VIEW_MODES.get(model.partition("_")[0], (resolution[0] // 2, resolution[1] // 2))


def picture_size(mode: Size) -> Size:
    """The large stream's size: even, and of the sensor mode's shape, as any other would be cropped."""
    wanted = math.sqrt(PICTURE_PIXELS * mode[0] / mode[1])
    width = min(round(wanted / WIDTH_STEP), mode[0] // WIDTH_STEP) * WIDTH_STEP
    return width, round(width * mode[1] / mode[0] / 2) * 2
