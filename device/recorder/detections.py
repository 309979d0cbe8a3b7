"""A throw's detections as JSON, with all that the follower knew before them, so that it can be judged again exactly."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import fields
from typing import Any

from vision.reading import Reason
from vision.watch.detection import Detection, Observation
from vision.watch.follower import Follower
from vision.watch.inputs import Memory
from vision.watch.track import Track, Trail
from vision.watch.tracker import Tracker

_NEVER = "never"  # JSON has no infinity
_DOUBT, _COLOUR = map(Detection._fields.index, ("doubt", "colour"))  # older recordings end at or before the colour


def observations_to_json(observations: Sequence[Observation]) -> list[Any]:
    """A row for each frame: time, detections, moved, blind. Detections that are as they last were are "same"."""
    rows, last = list[Any](), None
    for t, detections, moved, blind in observations:
        rows.append([t, "same" if detections is not None and detections == last else detections, moved, blind])
        last = last if detections is None else detections
    return rows


def observations_from_json(rows: Any) -> list[Observation]:
    observations, last = [], None
    for t, found, moved, blind in rows:
        last = last if found in (None, "same") else tuple(map(_detection, found))
        observations.append(Observation(_number(t), None if found is None else last, bool(moved), bool(blind)))
    return observations


def follower_to_json(follower: Follower) -> dict[str, Any]:
    tracker, memory = follower.tracker, follower.memory
    tracks = list(dict.fromkeys([*tracker.in_view, *tracker.lost, *memory.last]))

    def plain(value: Any) -> Any:
        if isinstance(value, list | tuple | deque):
            return [plain(each) for each in value]
        return tracks.index(value) if isinstance(value, Track) else _NEVER if value == -math.inf else value

    def members(thing: Any) -> dict[str, Any]:
        return {field.name: plain(getattr(thing, field.name)) for field in fields(thing)}

    parts = {"tracker": members(tracker), "memory": members(memory), "asked": plain(follower.asked)}
    return {"tracks": [members(track) for track in tracks], **parts}


def follower_from_json(data: Any) -> Follower | None:
    """None if it was written by a version whose follower kept other things."""
    stored = [{"askew": 0} | each for each in data["tracks"]]
    parts = [(data["tracker"], Tracker), (data["memory"], Memory), *((each, Track) for each in stored)]
    if any(set(part) != {field.name for field in fields(kind)} for part, kind in parts):
        return None
    tracks = []
    for each in stored:
        seen: dict[str, Any] = {name: _detection(each[name]) for name in ("latest", "reading")}
        rest = {name: _numbers(value) for name, value in each.items() if name not in seen}
        seen["trail"] = Trail(*rest["trail"])
        tracks.append(Track(**rest | seen))
    follower = Follower()
    follower.asked = _numbers(data["asked"])
    for part, thing in ((data["tracker"], follower.tracker), (data["memory"], follower.memory)):
        for name, value in part.items():
            if name in ("in_view", "lost", "last"):
                setattr(thing, name, [tracks[number] for number in value])
            elif isinstance(empty := getattr(thing, name), deque):
                setattr(thing, name, deque(_numbers(value), empty.maxlen))
            else:
                setattr(thing, name, _numbers(value))
    return follower


def _detection(row: Any) -> Detection:
    values: list[Any] = [each and Reason(each) if n == _DOUBT else _numbers(each) for n, each in enumerate(row)]
    seen = Detection(*values)
    if len(row) < _COLOUR or seen.size < 1 or len(seen.chances) != 6 or len(seen.colour) != 3:
        raise ValueError("a detection is cut short, has no size, or has not six chances and a colour")
    return seen


def _numbers(value: Any) -> Any:
    return tuple(map(_numbers, value)) if isinstance(value, list) else -math.inf if value == _NEVER else _number(value)


def _number(value: Any) -> Any:
    if not math.isfinite(value):
        raise ValueError(f"{value} is not a number")
    return value
