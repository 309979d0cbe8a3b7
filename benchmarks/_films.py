"""Films of whole games. Beside each is a JSON file with its players, rules, tray, presses of Stand and throws."""

import json
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from device.commands._playback import Note
from device.rules.house import HouseRules
from vision.frame import Frame, Outline
from vision.watch.detection import Observation
from vision.watch.detector import Detector


def truth_of(film: Path) -> Any:
    return json.loads(film.with_suffix(".json").read_bytes())


def outline_of(truth: Any, scale: float = 1) -> Outline:
    return tuple((x * scale, y * scale) for x, y in truth["tray"])


def start_of(truth: Any, outline: Outline | None = None) -> Note:
    return Note(truth["players"], HouseRules.parse(truth["rules"]), outline=outline)


def observations(frames: Iterator[Frame], outline: Outline) -> list[Observation]:
    detector = Detector(first := next(frames), outline)
    return [*map(detector.see, chain([first], frames))]
