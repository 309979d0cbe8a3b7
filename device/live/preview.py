"""The camera's latest picture, with the tray's outline on it."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from device.live.tray_outline import TrayOutline, as_corners
from device.status import TrayState
from vision import views
from vision.frame import Frame, Outline
from vision.outline import only_tray
from vision.quality import BLURRED, TOO_DARK
from vision.reading import Die, Doubt, Reading
from vision.watch.detection import Detection

_CHECK_EVERY_S, _CHECK_ANYWAY_S = 4.0, 20.0
_SHAKY_S = 5.0  # with no pause in the motion
_SMALL_DIE_PX = 32
# OpenCV 5 keeps 375 kB for each thread that has ever drawn text, and the server has many.
_ANNOTATOR = ThreadPoolExecutor(1, "annotator")


class Preview:
    def __init__(self, tray_outline: TrayOutline, *, shows_room: bool) -> None:
        self.tray_outline = tray_outline
        self.frame: Frame | None = None
        self._shows_room = shows_room
        self._camera_fault: str | None = None
        self.detections: Sequence[Detection] = ()
        self._checked_at = self._still_at = -math.inf

    @property
    def fault(self) -> str | None:
        return self._camera_fault or self.tray_outline.fault

    @property
    def outline(self) -> Outline | None:
        """In the pixels of the latest frame."""
        return self.tray_outline.outline(frame.picture) if (frame := self.frame) else None

    def see(self, frame: Frame, state: TrayState) -> None:
        if self.frame is None or state not in (TrayState.ROLLING, TrayState.HAND):
            self._still_at = frame.t
        self.frame, self._camera_fault = frame, None
        is_clear = state in (TrayState.READY, TrayState.NO_CAMERA, TrayState.NO_TRAY)
        if abs(frame.t - self._checked_at) >= (_CHECK_EVERY_S if is_clear else _CHECK_ANYWAY_S):
            self._checked_at = frame.t
            self.tray_outline.check(frame.picture)

    def go_blind(self, reason: str) -> None:
        self.frame, self._camera_fault = None, reason

    @property
    def _reading(self) -> Reading:
        detections = self.detections
        doubts = (Doubt(each.doubt, each.x, each.y, each.size) for each in detections if each.doubt)
        return Reading(tuple(each.die for each in detections if each.presence > 1 / 2), tuple(doubts))

    def tray(self, dice: Sequence[Die]) -> Outline:
        """What may be shown or stored of the picture, given the dice that are plainly in it."""
        return () if self.tray_outline.has_moved else self.outline or views.around(dice)

    def jpeg(self, state: TrayState, *, whole: bool, annotated: bool) -> bytes | None:
        if (frame := self.frame) is None:
            return None
        picture = frame.picture
        reading = self._reading if state in (TrayState.READY, TrayState.QUESTION) else Reading()
        if not whole and not self._shows_room:
            picture = only_tray(picture, self.tray([die for die in reading.dice if not die.doubt]))
        return views.jpeg(_ANNOTATOR.submit(views.annotate, picture, reading).result() if annotated else picture)

    def aim(self, outline: Outline | None, state: TrayState) -> dict[str, Any]:
        """Places and sizes are shares of the picture's width and height."""
        if (frame := self.frame) is None:
            return {"outline": None, "dice": [], "advice": None}
        (height, width), dice = frame.picture.shape[:2], self._reading.dice
        small = [die.size < _SMALL_DIE_PX for die in dice if not die.doubt]
        advice = {
            "More light, please.": self.fault == TOO_DARK,
            "Hold still: prop the camera up over the tray.": frame.t - self._still_at > _SHAKY_S,
            "The picture is blurred. Wipe the lens, or move a little further away.": self.fault == BLURRED,
            "Point the camera straight down, with the whole rim in view.": state is TrayState.NO_TRAY,
            "Closer, please: the dice look small.": bool(small) and all(small),
        }

        def shown(die: Die) -> dict[str, Any]:
            place = {"x": die.x / width, "y": die.y / height, "size": die.size / width}
            return {**place, "value": die.value, "sure": not die.doubt}

        return {
            "outline": outline and as_corners(outline, frame.picture),
            "dice": [shown(die) for die in dice],
            "advice": next((words for words, applies in advice.items() if applies), self.fault),
        }
