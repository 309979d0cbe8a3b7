"""Holds a Pi camera's exposure steady, so that neither hands nor flickering lamps change the picture.

The camera meters by itself until it settles. Its exposure is then fixed at a whole number of the lamps' flickers,
with the gain making up the difference. When nearly every cell of the picture has been darker for some seconds than
it was then, or nearly every cell brighter, the room's light has changed, and the camera meters again. An arm
changes only the cells that it covers or shades.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import cv2
import numpy as np

from vision.frame import Image

Controls = dict[str, Any]

METER_SECONDS = 1.5
"""The least time the camera is given to meter; a change of control takes several frames to land."""
METER_LIMIT_SECONDS = 6.0
SETTLED_SECONDS = 0.5
SETTLED_RATIO = 1.08

CHANGED_RATIO = 1.35
"""In grey levels, which is about twice or half the light."""
TOUCHED_RATIO = 1.1
TOUCHED_SHARE = 0.85
"""A lamp to one side changes the far cells less than the near ones, but it changes nearly all of them a little."""
CHANGED_SECONDS = 4.0
"""Longer than a passing shadow stays."""
CELLS = (16, 9)
BURNT_LEVEL = 235
"""A cell as bright as this cannot show more light, so it has no say."""
NOISE_LEVEL = 8.0
"""Added to grey levels before they are compared, so that noise in a black picture is no change."""

USUAL_GAIN = 2.0
"""Short exposures blur tumbling dice less, and up to this gain they cost no visible noise."""
LONGEST_MICROSECONDS = 60_000
"""Fits in a frame at 15 a second."""
TOLERABLE_OVEREXPOSURE = 1.4
"""Light too bright for even this is daylight, which does not flicker."""


def flicker_period(mains_hz: int) -> int:
    """In microseconds. A lamp flickers twice in each cycle of the mains."""
    return round(1e6 / (2 * mains_hz))


def flicker_safe(exposure: int, gain: float, period: int, least_gain: float) -> tuple[int, float]:
    """The exposure in microseconds and the gain that give the same brightness from whole flickers."""
    light = exposure * gain
    if light * TOLERABLE_OVEREXPOSURE < period * least_gain:
        return exposure, gain
    flickers = min(max(1, int(light / USUAL_GAIN / period)), LONGEST_MICROSECONDS // period)
    return flickers * period, max(least_gain, light / (flickers * period))


def cell_levels(grey: Image) -> Image:
    return cv2.resize(grey, CELLS, interpolation=cv2.INTER_AREA)


def _light_has_changed(then: Image, now: Image) -> bool:
    can_tell = np.minimum(then, now) < BURNT_LEVEL
    if not can_tell.any():
        return False
    change = np.log((now[can_tell] + NOISE_LEVEL) / (then[can_tell] + NOISE_LEVEL))
    typical = float(np.median(change))
    touched = np.mean(change * np.sign(typical) >= np.log(TOUCHED_RATIO))
    return bool(abs(typical) >= np.log(CHANGED_RATIO) and touched >= TOUCHED_SHARE)


class _Level(NamedTuple):
    """A grey level, and the exposure times gain that gave it, both unchanged since some time."""

    since: float
    level: float
    light: float


class ExposureControl:
    def __init__(self, mains_hz: int, least_gain: float) -> None:
        self._period = flicker_period(mains_hz)
        self._least_gain = least_gain
        self._metering_since: float | None = None
        self._steady = _Level(0.0, 0.0, 0.0)
        self._locked_cells: Image | None = None
        self._usual_at = 0.0

    @property
    def locked(self) -> bool:
        return self._locked_cells is not None

    def see(self, t: float, cells: Image, metadata: Mapping[str, Any]) -> Controls:
        """The controls to set after a frame with these `cell_levels`. Mostly none."""
        if self._locked_cells is None:
            return self._meter(t, cells, metadata)
        if not _light_has_changed(self._locked_cells, cells):
            self._usual_at = t
        if t - self._usual_at < CHANGED_SECONDS:
            return {}
        self._locked_cells = self._metering_since = None
        return {"ExposureTime": 0, "AnalogueGain": 0, "AwbEnable": True}

    def _meter(self, t: float, cells: Image, metadata: Mapping[str, Any]) -> Controls:
        level = float(np.median(cells)) + NOISE_LEVEL
        if self._metering_since is None:
            self._metering_since = t
        exposure, gain = int(metadata["ExposureTime"]), float(metadata["AnalogueGain"])
        light = exposure * gain
        if max(_ratio(level, self._steady.level), _ratio(light, self._steady.light)) > SETTLED_RATIO:
            self._steady = _Level(t, level, light)
        waited = t - self._metering_since
        has_settled = waited >= METER_SECONDS and t - self._steady.since >= SETTLED_SECONDS
        if not has_settled and waited < METER_LIMIT_SECONDS:
            return {}
        self._locked_cells, self._usual_at = cells, t
        exposure, gain = flicker_safe(exposure, gain, self._period, self._least_gain)
        controls: Controls = {"ExposureTime": exposure, "AnalogueGain": gain}
        if "ColourGains" in metadata:
            controls |= {"AwbEnable": False, "ColourGains": tuple(metadata["ColourGains"])}
        return controls


def _ratio(a: float, b: float) -> float:
    return max(a, b) / max(min(a, b), 1.0)
