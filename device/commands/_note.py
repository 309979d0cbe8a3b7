"""Reads the note that lies beside a recording."""

import json
import math
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from device.recorder.detections import follower_from_json, observations_from_json
from device.recorder.shelf import FORMAT
from device.rules import BadInput, HouseRules, Move, Throw, move_from_json
from vision.frame import Outline
from vision.watch.detection import Observation
from vision.watch.follower import Follower

_FARTHEST_PX = 100_000


@dataclass(frozen=True)
class Note:
    """The game as it stood when the recorded throw was made."""

    players: list[str]
    rules: HouseRules
    moves: tuple[Move, ...] = ()
    outline: Outline | None = None
    detections: list[Observation] | None = None
    """None in older recordings, whose video is looked at instead."""
    follower: Follower | None = None
    began: float = 0.0
    """When the video does, by the detections' clock."""
    logo: int | None = None


def read_note(path: Path) -> Note:
    """Raises `BadInput`, which names the file and what is wrong with it."""
    try:
        return _parse(json.loads(path.read_bytes()))
    except OSError as error:
        raise BadInput(f"{path} cannot be read: {error.strerror}.") from error
    except BadInput as error:
        raise BadInput(f"{path} cannot be used. {error}") from error
    except KeyError as error:
        raise BadInput(f"{path} is not a recording's note: it has no {error}.") from error
    except (ValueError, TypeError, OverflowError, IndexError, AttributeError, RecursionError) as error:
        raise BadInput(f"{path} is not a recording's note, or it is damaged ({error}).") from error


def _parse(note: Any) -> Note:
    if note["format"] != FORMAT:
        raise BadInput(f"Its format is {note['format']!r}, and this version of Cargo Tray reads format {FORMAT}.")
    context = note["context"]
    players, moves = context["players"], tuple(map(move_from_json, context["moves"]))
    if not isinstance(players, list) or not all(isinstance(name, str) for name in players):
        raise BadInput("Its players must be a list of names.")
    game = Note(players, HouseRules.parse(context["rules"]), moves, _outline(context.get("outline")))
    if "detections" not in context:
        return game
    detections, follower = observations_from_json(context["detections"]), follower_from_json(context["follower"])
    logo = context["logo"] and Throw((context["logo"],)).faces[0]
    return replace(game, detections=detections, follower=follower, began=float(note["began"]), logo=logo)


def _outline(corners: Any) -> Outline | None:
    if corners is None:
        return None
    outline = tuple((float(x), float(y)) for x, y in corners)
    if len(outline) < 3 or not all(math.hypot(*corner) < _FARTHEST_PX for corner in outline):
        raise BadInput("Its outline must be three or more corners, in pixels.")
    return outline
