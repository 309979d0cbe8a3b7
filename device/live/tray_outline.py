"""Where the tray lies in the camera's picture: remembered, followed through small shifts, and checked."""

import base64
import json
import logging
from pathlib import Path

import cv2
import numpy as np

from device.host.files import write_whole
from device.rules.errors import BadInput
from device.storage.failures import StorageError
from vision.frame import Image, Outline
from vision.outline import camera_shift
from vision.quality import picture_fault

log = logging.getLogger(__name__)

Corners = list[tuple[float, float]]
"""As fractions of the picture's width and height."""

FORMAT = 1
MOVED = "The camera or the tray has moved. Put it back, or set the tray's outline again on the Tray screen."
UNREADABLE = "The tray's saved outline could not be read. Set it again on the Tray screen."

_REFERENCE_WIDTH = 320
_SMALLEST_TRAY = 0.02  # of the picture


class TrayOutline:
    """`corners` are fractions of the picture's width and height, so they outlast a change of its size."""

    def __init__(self, path: Path, default: Corners | None = None) -> None:
        self._path, self._default = path, default
        self._saved: Corners | None = default
        self._reference: Image | None = None
        self._last_seen: str | None = None
        self._unreadable = False
        self.fault: str | None = None
        self._load()
        self.corners = self._saved

    @property
    def has_moved(self) -> bool:
        """The outline may now enclose any part of the room."""
        return MOVED in (self.fault, self._last_seen)

    def outline(self, picture: Image) -> Outline | None:
        height, width = picture.shape[:2]
        return None if self.corners is None else tuple((x * width, y * height) for x, y in self.corners)

    def set(self, corners: Corners | None, picture: Image | None) -> None:
        """Remembers the outline, with `picture` to tell later whether the camera has moved."""
        if corners is not None and cv2.contourArea(np.array(corners, np.float32)) < _SMALLEST_TRAY:
            raise BadInput("That outline encloses too little. Drag its corners out to the tray's rim.")
        reference = None if picture is None or corners is None else _reference(picture)
        try:
            self._save(corners, reference)
        except OSError as error:
            raise StorageError(f"The outline could not be saved: {error.strerror}.") from error
        self.corners = self._saved = corners or self._default
        self._reference, self.fault, self._last_seen, self._unreadable = reference, None, None, False

    def check(self, picture: Image) -> None:
        """Best given a still picture with no hand in it. A fault counts once it is seen twice running."""
        seen = picture_fault(picture, self.outline(picture)) or self._follow(picture)
        if seen is None or seen == self._last_seen:
            self.fault = seen or (UNREADABLE if self._unreadable else None)
        self._last_seen = seen

    def _follow(self, picture: Image) -> str | None:
        if self._reference is None or self._saved is None:
            return None
        shift = camera_shift(self._reference, _reference(picture))
        if shift.large:
            return MOVED
        height, width = self._reference.shape
        self.corners = [(x + round(shift.dx) / width, y + round(shift.dy) / height) for x, y in self._saved]
        return None

    def _save(self, corners: Corners | None, reference: Image | None) -> None:
        if corners is None:
            self._path.unlink(missing_ok=True)
            return
        picture = None if reference is None else base64.b64encode(cv2.imencode(".jpg", reference)[1].tobytes()).decode()
        write_whole(self._path, [json.dumps({"format": FORMAT, "corners": corners, "picture": picture}).encode()])

    def _load(self) -> None:
        try:
            stored = json.loads(self._path.read_bytes())
            corners = [(float(x), float(y)) for x, y in stored["corners"]]
            if stored["format"] != FORMAT or len(corners) < 3 or not all(0 <= n <= 1 for xy in corners for n in xy):
                raise ValueError("not an outline of a known format")
            if stored["picture"]:
                encoded = np.frombuffer(base64.b64decode(stored["picture"]), np.uint8)
                self._reference = cv2.imdecode(encoded, cv2.IMREAD_GRAYSCALE)
            self._saved = corners
        except FileNotFoundError:
            pass
        except (OSError, ValueError, TypeError, KeyError, cv2.error) as error:
            log.warning("Cannot read %s: %s", self._path, error)
            self._unreadable, self.fault = True, UNREADABLE


def as_corners(outline: Outline, picture: Image) -> Corners:
    height, width = picture.shape[:2]
    return [(min(max(x / width, 0.0), 1.0), min(max(y / height, 0.0), 1.0)) for x, y in outline]


def _reference(picture: Image) -> Image:
    height = max(1, picture.shape[0] * _REFERENCE_WIDTH // picture.shape[1])
    return cv2.resize(
        cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), (_REFERENCE_WIDTH, height), interpolation=cv2.INTER_AREA
    )
