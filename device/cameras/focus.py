"""Keeps a Pi camera's lens on the tray, and never holds up a frame to do it.

The camera scans for focus at start, while frames go on, and the lens is then fixed. A module's scale of distances can
be far off, so a result is judged by sharpness alone: it is dropped if the picture was sharper before. If the picture
stays blurred, the camera scans again.
"""

import logging
import math
from collections.abc import Mapping
from typing import Any

from device.cameras.exposure import Controls
from vision.frame import Frame, Image
from vision.quality import BLURRED, blur, picture_fault

log = logging.getLogger(__name__)

USUAL_MM, USUAL_WIDE_MM = 335, 195
"""From the lens to the dice, over the stands in hardware/rig.md."""
_WORSE = 1.15  # times the blur

SCAN_LIMIT_SECONDS = 15.0
"""A scan takes up to 113 frames, which is 7.5 s."""
CHECK_SECONDS = 1.0
BLURRED_SECONDS = 5.0
"""Longer than a throw or a passing hand blurs the picture. Doubled after each scan that leaves it blurred."""
MOST_BLURRED_SECONDS = 600.0

# libcamera's values of AfMode, AfTrigger and AfState.
_MANUAL, _AUTO = 0, 1
_START = 0
_SCANNING, _FOCUSED = 1, 2


class FocusControl:
    def __init__(self, is_wide: bool, fixed_mm: int | None) -> None:
        self._is_fixed = fixed_mm is not None
        self._dioptres = 1000 / (fixed_mm or (USUAL_WIDE_MM if is_wide else USUAL_MM))
        self.is_guess = not self._is_fixed
        """No scan has found the tray yet."""
        self._wants_scan = not self._is_fixed
        self._asked_at: float | None = None
        self._has_begun = False
        self._checked_at = self._sharp_at = -math.inf
        self._patience = BLURRED_SECONDS
        self._before: tuple[float, float] | None = None
        """The lens's position and the blur before a scan, until its result has been judged."""

    @property
    def millimetres(self) -> int:
        return round(1000 / self._dioptres)

    @property
    def is_scanning(self) -> bool:
        return self._wants_scan or self._before is not None

    def hold(self) -> Controls:
        """Fixes the lens at the best distance known."""
        return {"AfMode": _MANUAL, "LensPosition": self._dioptres}

    def light_changed(self) -> None:
        """A tray that was switched on in the dark may now give something to focus on."""
        self._wants_scan |= self.is_guess

    def see(self, frame: Frame, metadata: Mapping[str, Any]) -> Controls:
        """The controls to set after this frame. Mostly none."""
        if self._asked_at is not None:
            return self._follow_scan(frame.t, frame.t - self._asked_at, metadata)
        if self._before:
            return self._judge(frame, *self._before) if frame.t - self._checked_at >= CHECK_SECONDS else {}
        if self._is_fixed or not (self._wants_scan or self._stays_blurred(frame)):
            return {}
        self._wants_scan, self._asked_at, self._has_begun = False, frame.t, False
        self._before = self._dioptres, blur(_middle(frame.picture))
        return {"AfMode": _AUTO, "AfTrigger": _START}

    def _follow_scan(self, t: float, lasted: float, metadata: Mapping[str, Any]) -> Controls:
        # Until the trigger lands, frames still carry the state of the scan before.
        state = metadata.get("AfState")
        self._has_begun |= state == _SCANNING
        if (state == _SCANNING or not self._has_begun) and lasted < SCAN_LIMIT_SECONDS:
            return {}
        found = float(metadata.get("LensPosition", 0)) if self._has_begun and state == _FOCUSED else 0.0
        if found > 0:
            self._dioptres, self.is_guess = found, False
        else:
            log.warning("Autofocus did not find the tray, so the lens is set to %d mm", self.millimetres)
        self._asked_at, self._sharp_at, self._checked_at = None, t, t
        return self.hold()

    def _judge(self, frame: Frame, dioptres: float, blur_before: float) -> Controls:
        """Edges that have gone altogether are blurred too. With none before, the result stands."""
        self._before = None
        if not blur_before or 0 < blur(_middle(frame.picture)) <= _WORSE * blur_before or dioptres == self._dioptres:
            return {}
        log.warning("Autofocus made the picture less sharp, so the lens goes back")
        self._dioptres = dioptres
        return self.hold()

    def _stays_blurred(self, frame: Frame) -> bool:
        if frame.t - self._checked_at < CHECK_SECONDS:
            return False
        self._checked_at = frame.t
        if picture_fault(_middle(frame.picture)) != BLURRED:
            self._sharp_at, self._patience = frame.t, BLURRED_SECONDS
        if frame.t - self._sharp_at < self._patience:
            return False
        self._patience = min(2 * self._patience, MOST_BLURRED_SECONDS)
        return True


def _middle(picture: Image) -> Image:
    """The square in which the stand puts the tray."""
    height, width = picture.shape[:2]
    margin = max(0, (width - height) // 2)
    return picture[:, margin : width - margin]
