"""A Raspberry Pi camera module, through picamera2."""

import math
import os
import time
from collections.abc import Callable, Iterator
from typing import Any

from device.cameras import CameraError, PermanentCameraError
from device.cameras.exposure import Controls, ExposureControl, cell_levels, flicker_period
from device.cameras.focus import FocusControl
from vision.frame import Frame

Size = tuple[int, int]

FULL_VIEW_MODES = {"imx219": (1640, 1232), "imx708": (2304, 1296), "ov5647": (1296, 972)}
"""By sensor. Left to itself, picamera2 picks a mode that sees only the middle of the tray."""
USUAL_PIXELS = 1_000_000
"""Leaves a Zero 2 W memory for a backlog of frames. A picture is larger only if the dice need it."""
DIE_PIXELS = 45
MARGIN_DICE = 4
"""What the stands in hardware/rig.md show beside the felt, in dice: the tray's two walls, and slack for aiming."""
WIDTH_STEP = 64
FRAME_RATE = 15
BUFFERS = 4

STALL_SECONDS = 2.0

NO_CAMERA = (
    "No camera was found. Switch off and reseat both ends of the ribbon cable; "
    "if it is seated, check that this user is in the video group."
)
ONLY_USB = 'No camera module was found, but a USB camera was. To use it, set source = "usb:0" under [camera].'
BUSY = "The camera cannot be opened. Another program is probably using it: stop that, and restart the tray."
STALLED = "The camera stopped sending pictures. Check its ribbon cable and the power supply."


class PiCamera:
    """Films the sensor's whole view at a fixed focus and a steady exposure."""

    def __init__(
        self,
        mains_hz: int,
        focus_mm: int | None,
        clock: Callable[[], float] = time.monotonic,
        dice_across: float = 12.5,
    ) -> None:
        self._clock, self._dice_across = clock, dice_across
        self._camera = _open()
        try:
            self.model: str = self._camera.camera_properties["Model"]
            has_motor = "LensPosition" in self._camera.camera_controls
            self.focus = FocusControl("wide" in self.model, focus_mm) if has_motor else None
            self._start(mains_hz)
        except Exception as error:  # picamera2 has no error class of its own
            self.close()
            raise CameraError(f"The camera could not be started: {_first_cause(error)}") from error

    def frames(self) -> Iterator[Frame]:
        while True:
            try:
                frame = self._capture()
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
        usual_width, usual_height = picture_size(mode, dice_across=0)
        flicker = {"AeFlickerMode": 1, "AeFlickerPeriod": flicker_period(mains_hz)}
        configuration = camera.create_preview_configuration(
            # "RGB888" is blue first in memory, as OpenCV wants. Before the Pi 5, the small stream must be YUV.
            main={"size": picture_size(mode, self._dice_across), "format": "RGB888"},
            # The motion gate shrinks by halves, so this gives it thumbnails as large as any other camera does.
            # It must not grow with the large stream: the gate would halve it once more, and see less.
            lores={"size": (usual_width // 2, usual_height // 4 * 2), "format": "YUV420"},
            sensor={"output_size": mode, "bit_depth": 10},
            controls={"FrameRate": FRAME_RATE} | self._offered(flicker) | (self.focus.hold() if self.focus else {}),
            buffer_count=BUFFERS,
        )
        camera.configure(configuration)
        self._small_size: Size = camera.camera_configuration()["lores"]["size"]
        self._exposure = ExposureControl(mains_hz, least_gain=camera.camera_controls["AnalogueGain"][0])
        camera.start()

    def _capture(self) -> Frame:
        width, height = self._small_size
        with self._camera.captured_request(wait=STALL_SECONDS) as request:
            t = self._clock()
            # The grey plane comes first, with padding at the end of each row.
            small = request.make_array("lores")[:height, :width].copy()
            frame, metadata = Frame(t, request.make_array("main"), small), request.get_metadata()
        controls = self._exposure.see(t, cell_levels(small), metadata)
        if self.focus:
            if controls and not self._exposure.locked:
                self.focus.light_changed()
            controls |= self.focus.see(frame, metadata)
        if controls:
            self._camera.set_controls(self._offered(controls))
        return frame

    def _offered(self, controls: Controls) -> Controls:
        """picamera2 refuses a control that this module or this libcamera lacks."""
        offered = self._camera.camera_controls
        return {name: value for name, value in controls.items() if name in offered}


def _open() -> Any:
    """Only a new process can try again: libcamera lists the modules once, and a half-made camera keeps its files."""
    os.environ.setdefault("LIBCAMERA_LOG_LEVELS", "*:WARN")  # Otherwise every retry adds a dozen lines to the journal.
    try:
        from picamera2 import Picamera2
    except (ImportError, ValueError) as error:
        # ValueError is what its parts raise under a numpy that they were not built for.
        raise CameraError(
            f"picamera2 cannot be loaded ({error}). On a Pi, run: sudo apt install python3-picamera2"
        ) from error
    try:
        cameras = Picamera2.global_camera_info()
    except (RuntimeError, OSError) as error:
        raise PermanentCameraError(NO_CAMERA) from error
    modules = [number for number, camera in enumerate(cameras) if "/usb" not in camera["Id"]]
    if not modules:
        raise PermanentCameraError(ONLY_USB if cameras else NO_CAMERA)
    try:
        return Picamera2(modules[0])
    except Exception as error:
        cause = _first_cause(error)
        raise PermanentCameraError(
            BUSY if "busy" in cause.lower() else f"The camera cannot be opened: {cause}"
        ) from error


def _first_cause(error: BaseException) -> str:
    """picamera2 wraps every failure in one that says only that it failed."""
    while earlier := error.__cause__ or error.__context__:
        error = earlier
    return f"{error} is missing" if isinstance(error, KeyError) else str(error)


def _full_view_mode(model: str, resolution: Size) -> Size:
    """A sensor that is not listed nearly always has a whole-view mode at half its size."""
    return FULL_VIEW_MODES.get(model.partition("_")[0], (resolution[0] // 2, resolution[1] // 2))


def picture_size(mode: Size, dice_across: float) -> Size:
    """The large stream's size, for a tray whose shorter side is as long as a row of `dice_across` dice.

    It is even, no larger than the sensor's mode, and of the mode's shape, as any other would be cropped.
    """
    shape = mode[0] / mode[1]
    usual = round(math.sqrt(USUAL_PIXELS * shape) / WIDTH_STEP)
    needed = math.ceil(DIE_PIXELS * (dice_across + MARGIN_DICE) * shape / WIDTH_STEP)
    width = min(max(usual, needed), mode[0] // WIDTH_STEP) * WIDTH_STEP
    return width, round(width * mode[1] / mode[0] / 2) * 2
