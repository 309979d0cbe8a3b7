"""A simulated camera module behind libcamera's Python interface, so that the real picamera2 runs on top of it."""

import contextlib
import os
import sys
from collections import deque, namedtuple
from types import SimpleNamespace
from unittest.mock import MagicMock

import cv2
import numpy as np

FRAME_SECONDS = 1 / 15
CONTROL_DELAY_FRAMES = 3
GOOD_EXPOSURE = 30_000
"""Microseconds times gain that make the felt mid-grey in a light of 1."""
FELT_BGR = (60, 120, 30)
PADDING = 255

SENSOR_MODES = {
    "imx219": [(640, 480), (1640, 1232), (1920, 1080), (3280, 2464)],
    "imx708": [(1536, 864), (2304, 1296), (4608, 2592)],
    "imx477": [(1332, 990), (2028, 1080), (2028, 1520), (4056, 3040)],
}
CONTROLS = ["FrameDurationLimits", "NoiseReductionMode", "ExposureTime", "AnalogueGain", "AwbEnable", "ColourGains"]
FLICKER_CONTROLS = ["AeFlickerMode", "AeFlickerPeriod"]
FOCUS_CONTROLS = ["AfMode", "AfTrigger", "LensPosition"]
IDLE, SCANNING, FOCUSED, FAILED = range(4)

Id = namedtuple("Id", "name type", defaults=[None])


class Size:
    def __init__(self, width, height):
        self.width, self.height = width, height


class Rectangle:
    pass


class Transform:
    def __init__(self, hflip=0, vflip=0, transpose=0):
        self.hflip, self.vflip, self.transpose = hflip, vflip, transpose

    def __str__(self):
        return "transform"


class ColorSpace:
    YcbcrEncoding = Range = MagicMock()
    primaries = transferFunction = ycbcrEncoding = range = None  # noqa: N815
    Sycc = Smpte170m = Rec709 = Raw = classmethod(lambda cls: cls())

    def __init__(self, other=None):
        pass

    def __str__(self):
        return "colour space"


class Configuration(list):
    sensor_config = None
    at = list.__getitem__

    def validate(self):
        for stream in self:
            row = stream.size.width * (3 if stream.pixel_format == "RGB888" else 1)
            stream.stride = (row // 256 + 1) * 256
            stream.frame_size = 0


class Request:
    status = "complete"

    def __init__(self, cookie):
        self.cookie, self.buffers, self.metadata, self.controls = cookie, {}, {}, {}

    def add_buffer(self, stream, buffer):
        self.buffers[stream] = buffer

    def set_control(self, control, value):
        self.controls[control] = value

    def reuse(self):
        self.controls = {}


class Allocator:
    """In place of picamera2's own, which needs the Pi's DMA heap."""

    def allocate(self, configuration, use_case):
        self.count = configuration.at(0).buffer_count

    def buffers(self, stream):
        return [SimpleNamespace(metadata=SimpleNamespace(status="success"), data=None) for _ in range(self.count)]

    def sync(self, allocator, buffer, write):
        return contextlib.nullcontext(buffer.data)

    def acquire(self, buffers):
        pass

    release = acquire


class Module:
    """A camera over green felt, with automatic exposure and, on an imx708, a lens motor."""

    def __init__(self, model="imx708", *, flicker_controls=True, address="/base/soc/i2c0mux/i2c@1/sensor@1a"):
        self.id = address
        self.modes = SENSOR_MODES[model.partition("_")[0]]
        self.properties = {Id("Model"): model, Id("ColorFilterArrangement"): 0}
        names = CONTROLS + FLICKER_CONTROLS * flicker_controls + FOCUS_CONTROLS * model.startswith("imx708")
        self.controls = {Id(name): SimpleNamespace(min=1.0, max=16.0, default=1.0) for name in names}
        self.light = 1.0
        self.tray_dioptres = 3.6
        """None when there is nothing to focus on."""
        self.scene = None
        """Gives the picture at a time, in place of bare felt. Its edges are drawn out to fill the stream."""
        self.is_busy = self.is_stalled = self.is_acquired = self.is_short_of_memory = False
        self.t = 0.0
        self.set = {"LensPosition": 1.0}
        self.metadata = {}
        self.scans = 0
        self.scan_length = 113
        """Frames. A real scan takes 66 to 113."""
        self._scan_frames = None
        self._queued = deque()
        self._landing = deque()

    def acquire(self):
        if self.is_busy or self.is_acquired:
            raise RuntimeError("Failed to acquire camera: Device or resource busy")
        self.is_acquired = True

    def release(self):
        self.is_acquired = False

    def generate_configuration(self, roles):
        formats = SimpleNamespace(pixel_formats=["SRGGB10_CSI2P"], sizes=lambda _: [Size(*m) for m in self.modes])
        return Configuration(SimpleNamespace(stream=place, formats=formats) for place in range(len(roles)))

    def configure(self, configuration):
        if self.is_short_of_memory:
            raise OSError(12, "Cannot allocate memory")
        self.configuration = configuration

    def create_request(self, cookie):
        return Request(cookie)

    def start(self, controls):
        self._apply(controls)

    def stop(self):
        self._queued.clear()

    def queue_request(self, request):
        self._queued.append(request)
        self._landing.append((self.t + CONTROL_DELAY_FRAMES * FRAME_SECONDS, dict(request.controls)))

    def expose(self):
        """The next request, filled. None when stalled, or when every buffer has been leaked."""
        if self.is_stalled or not self._queued:
            return None
        self.t += FRAME_SECONDS
        while self._landing and self._landing[0][0] <= self.t:
            self._apply(self._landing.popleft()[1])
        exposure = self.set.get("ExposureTime") or int(min(GOOD_EXPOSURE / self.light / 1.3, 66_000))
        gain = self.set.get("AnalogueGain") or min(16.0, GOOD_EXPOSURE / self.light / exposure)
        self.metadata = {"ExposureTime": exposure, "AnalogueGain": gain, "ColourGains": (1.9, 1.6)}
        self.metadata |= {"AfState": self._scan(), "LensPosition": self.set["LensPosition"]}
        request = self._queued.popleft()
        request.metadata = {Id(name): value for name, value in self.metadata.items()}
        self._fill(request, min(250, round(110 * (self.light * exposure * gain / GOOD_EXPOSURE) ** 0.45)))
        return request

    def _apply(self, controls):
        for control, value in controls.items():
            if control.name.endswith(("TimeMode", "GainMode")) and value == 0:
                self.set[control.name.removesuffix("Mode")] = 0
            elif control.name == "AfTrigger":
                self.scans += 1
                self._scan_frames = self.scan_length
            elif control.name == "AfMode" and value == 0:
                self.set["AfMode"], self._scan_frames = 0, None
            elif control.name != "LensPosition" or controls.get(Id("AfMode"), self.set.get("AfMode", 0)) == 0:
                self.set[control.name] = value

    def _scan(self):
        if self._scan_frames is None:
            return IDLE
        self._scan_frames -= 1
        if self._scan_frames > 0:
            return SCANNING
        self._scan_frames = None
        self.set["LensPosition"] = self.tray_dioptres or 1.0
        return FOCUSED if self.tray_dioptres else FAILED

    def _fill(self, request, level):
        main, small = self.configuration.at(0), self.configuration.at(1)
        width, height = main.size.width, main.size.height
        rows = np.full((height, main.stride), PADDING, np.uint8)
        if self.scene:
            picture = self.scene(self.t)
            spare = (0, height - picture.shape[0], 0, width - picture.shape[1])
            picture = cv2.copyMakeBorder(picture, *spare, cv2.BORDER_REPLICATE)
            rows[:, : width * 3] = picture.reshape(height, -1)
            grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
            level = cv2.resize(grey, (small.size.width, small.size.height), interpolation=cv2.INTER_AREA)
        else:
            rows[:, : width * 3] = np.tile(FELT_BGR, width)
        request.buffers[0].data = rows.ravel()
        planes = np.full((small.size.height * 3 // 2, small.stride), PADDING, np.uint8)
        planes[: small.size.height, : small.size.width] = level
        request.buffers[1].data = planes.ravel()


class Manager:
    def __init__(self):
        self.cameras = []
        self.event_fd, self._signal = os.pipe()
        self._ready = deque()

    def complete(self, request):
        self._ready.append(request)
        os.write(self._signal, b"\0")

    def get_ready_requests(self):
        requests = []
        while self._ready:
            os.read(self.event_fd, 1)
            requests.append(self._ready.popleft())
        return requests


MANAGER = Manager()


def install():
    """Stands in for the compiled modules that picamera2 imports and that only a Pi has."""
    libcamera = MagicMock(Size=Size, Rectangle=Rectangle, Transform=Transform, ColorSpace=ColorSpace, PixelFormat=str)
    libcamera._libcamera = libcamera
    libcamera.CameraManager.singleton = lambda: SimpleNamespace(
        cameras=list(MANAGER.cameras),  # libcamera lists the modules only when its manager is made
        event_fd=MANAGER.event_fd,
        get_ready_requests=MANAGER.get_ready_requests,
    )
    libcamera.Request.Status.Complete = "complete"
    libcamera.FrameMetadata.Status.Success = "success"
    libcamera.SensorConfiguration = SimpleNamespace
    for name in ("ExposureTime", "ExposureTimeMode", "AnalogueGain", "AnalogueGainMode"):
        setattr(libcamera.controls, name, Id(name))
    libcamera.controls.AfModeEnum = SimpleNamespace(Manual=0, Auto=1, Continuous=2)
    libcamera.controls.AfStateEnum = SimpleNamespace(Idle=IDLE, Scanning=SCANNING, Focused=FOCUSED, Failed=FAILED)
    stand_ins = {"libcamera": libcamera}
    for name in ("pykms", "kms", "prctl", "simplejpeg", "piexif", "pidng", "pidng.camdefs", "pidng.core", "videodev2"):
        stand_ins[name] = MagicMock()
    sys.modules.update(stand_ins)
