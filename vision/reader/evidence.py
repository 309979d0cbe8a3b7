"""Hears the three witnesses on one place, and combines what they say into chances.

Each chance is a logistic regression on what they said. `training/weighing.py` fits its weights.
"""

import json
import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from vision.frame import Image
from vision.reader import inspector
from vision.reader.area import Place
from vision.reader.finder import Proposal
from vision.reader.inspector import LOGO, NUMERAL, POSE, POSES, PRESENCE, VALUE, Prediction, averaged, inspect
from vision.reader.network import MODELS
from vision.reader.pips import count_pips
from vision.reading import Die, Pip, Reason

WEIGHTS = {name: np.array(each) for name, each in json.loads((MODELS / "weights.json").read_bytes()).items()}

SUSPECT, LIKELY, SURE, SETTLED = 0.2, 0.5, 0.93, 0.99  # chances: worth heeding, a die, no doubt, no further crop
HOPELESS = 0.03
WELL_PLACED = 0.1  # sides; a prediction from further off is only good for finding the centre
MOST_VIEWS = 3  # by the large inspector
FLOOR_SIDE, FLOOR_SLACK = 20, 2  # pixels across a die when it is compared with the floor, which may have shifted
_FACES, _POSES, _STACKED = np.eye(NUMERAL), np.eye(len(POSES)), POSES.index(Reason.STACKED)


@dataclass(frozen=True)
class Candidate:
    """What the inspector, the counter and the finder say of one place."""

    prediction: Prediction
    pips: tuple[Pip, ...]
    score: float
    """The finder's."""
    like_floor: float = 0.0
    misfit: float | None = None
    """The log of the ratio between its size and the nearest size of another die. None if there is none."""

    def beside(self, sizes: Iterable[float]) -> "Candidate":
        return replace(self, misfit=min((abs(math.log(self.prediction.size / size)) for size in sizes), default=None))

    @property
    def face_features(self) -> Image:
        """A row for each face. The inspector's word is capped, so that the counter can always be heard."""
        logits, counted = self.prediction.logits[VALUE], len(self.pips)
        ahead = np.arange(1, NUMERAL + 1) - counted
        count = np.array([ahead == 0, (ahead == 1) & (counted < 6), ahead < 0]) * bool(counted)
        return np.vstack([np.maximum(logits - logits.max(), -12), count, _FACES * (not counted), _FACES[[0, 6, 7]]]).T

    @property
    def pose_features(self) -> Image:
        return np.concatenate([self.prediction.logits[None, POSE], _POSES, _POSES * self.agreed]).T

    @property
    def presence_features(self) -> Image:
        found = math.log(max(self.score, 1e-3) / max(1 - self.score, 1e-3))
        inspected, counted, one = min(max(self.prediction.logits[PRESENCE], -9), 9), len(self.pips), self.faces[0]
        count = [self.agreed and counted == 1, self.agreed and counted == 2, self.agreed and counted > 2, counted > 1]
        size = [self.misfit is None, misfit := min(self.misfit or 0, 1.5), misfit * one]
        odd = self.faces[6:].tolist() + self.poses[1:].tolist()
        return np.array([1, found, max(found - 2, 0), inspected, *count, one, *odd, *size, self.like_floor**2], float)

    @cached_property
    def faces(self) -> Image:
        """The chances of 1 to 6 pips, a logo and a numeral."""
        return _softmax(self.face_features @ WEIGHTS["face"])

    @cached_property
    def poses(self) -> Image:
        return _softmax(self.pose_features @ WEIGHTS["pose"])

    @cached_property
    def presence(self) -> float:
        """The chance that a six-sided die is there."""
        return 1 / (1 + math.exp(-self.presence_features @ WEIGHTS["presence"]))

    @cached_property
    def face(self) -> int:
        return int(self.faces.argmax()) + 1

    @property
    def agreed(self) -> bool:
        return len(self.pips) == self.face

    @property
    def is_suspect(self) -> bool:
        return self.presence > 1 - SURE

    @property
    def doubt(self) -> Reason | None:
        # A sign that might be either is a logo beside pip dice, and otherwise a numeral.
        sign, logo = self.face >= LOGO, self.faces[0] + self.faces[LOGO - 1]
        if sign and logo < (SURE if self.misfit is None else SUSPECT):
            return Reason.NUMERAL
        pose = POSES[1 + int(self.poses[1:].argmax())] if self.poses[0] < LIKELY else None
        pose = Reason.HIDDEN if self.poses[-1] > SUSPECT and pose is not Reason.STACKED else pose
        if pose and pose is not Reason.COCKED:
            return pose
        if self.presence < LIKELY and len(self.pips) > 1:
            return Reason.STRAY_PIPS
        if sign and self.presence > SURE:
            return pose or Reason.LOGO
        # The other dice may yet show that it is the camera that leans, so any other doubt comes before "cocked".
        disputed = bool(self.pips) and not self.agreed
        return pose if self.presence * self.faces.max() > SURE and not disputed else Reason.UNCLEAR

    @property
    def die(self) -> Die:
        prediction, (normal, cocked, stacked, hidden) = self.prediction, self.poses.tolist()
        chances = self.faces[:6] + self.faces[NUMERAL - 1] / 6  # a numeral may be any value
        chances[0] += self.faces[LOGO - 1]  # and a logo usually stands for the 1
        return Die(
            int(chances.argmax()) + 1,
            prediction.x,
            prediction.y,
            prediction.size,
            confidence=self.presence * float(chances.max()) * min(1, normal / LIKELY),
            pips=self.pips if self.agreed else (),
            doubt=self.doubt,
            rise=(float(prediction.rise[0]), float(prediction.rise[1])),
            chances=tuple(chances.tolist()),
            presence=self.presence * float(1 - self.faces[NUMERAL - 1]),
            flat=max(1 - cocked - stacked, 0.0),
            whole=1 - hidden,
            symbol=float(self.faces[LOGO - 1]),
        )


def examine(picture: Image, proposal: Proposal, like_floor: float = 0.0) -> Candidate:
    """What is at a proposed place. The large inspector sees what is in doubt or dispute, or may be a stack."""
    first = inspect(picture, proposal)
    first = first if _well_placed(proposal, first) else inspect(picture, first)
    candidate, views, looks = Candidate(first, (), proposal.score, like_floor), list[Prediction](), 0
    while candidate.presence > HOPELESS or (proposal.score > HOPELESS and not views):
        if not candidate.agreed:
            candidate = replace(candidate, pips=count_pips(picture, candidate.prediction))
        settled = candidate.presence * candidate.faces.max() > SETTLED and candidate.poses.max() > SURE
        plain = candidate.agreed and candidate.poses[_STACKED] < 1 - SETTLED
        if len(views) == MOST_VIEWS or looks == 2 * MOST_VIEWS or (settled and (views or plain)):
            break
        latest = inspect(picture, candidate.prediction, looks := looks + 1)
        views = [*views, latest] if _well_placed(candidate.prediction, latest) else []
        candidate = replace(candidate, prediction=averaged(views or [latest]))
    return candidate


def _well_placed(looked_at: Place, found: Place) -> bool:
    moved = math.hypot(found.x - looked_at.x, found.y - looked_at.y) / found.size
    return max(moved, abs(math.log(found.size / looked_at.size))) <= WELL_PLACED


def floor_likeness(picture: Image, floor: Image, place: Place) -> float:
    """How like the empty tray a place looks, as a correlation, which ignores the strength of the light."""
    now, empty = (
        cv2.cvtColor(inspector.square_crop(each, place, FLOOR_SIDE, pixels), cv2.COLOR_BGR2GRAY)
        for each, pixels in ((picture, FLOOR_SIDE), (floor, FLOOR_SIDE + 2 * FLOOR_SLACK))
    )
    is_flat = cv2.meanStdDev(now)[1][0, 0] <= 1
    return 0.0 if is_flat else max(float(cv2.matchTemplate(empty, now, cv2.TM_CCOEFF_NORMED).max()), 0.0)


def _softmax(logits: Image) -> Image:
    weights = np.exp(logits - logits.max())
    return np.asarray(weights / weights.sum())
