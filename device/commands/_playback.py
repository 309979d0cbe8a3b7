"""Plays a film, or the detections in a recording's note, through the whole pipeline."""

import json
import math
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from device.pipeline import Pipeline
from device.recorder.detections import follower_from_json, observations_from_json
from device.recorder.files import FORMAT
from device.referee.referee import Referee
from device.rules.engine import play
from device.rules.errors import BadInput
from device.rules.house import HouseRules
from device.rules.moves import Move, Throw, move_from_json
from device.status import Press
from device.table.snapshot import Change, ChangeKind, Snapshot
from device.table.table import Table
from vision.frame import Frame, Outline
from vision.watch.detection import Observation
from vision.watch.follower import Follower

Rest = dict[str, Any]
"""As `replay --json` gives it: the dice in view, and the likeliest outcomes, each with the log of its chance."""

_FARTHEST_PX = 100_000
_BEST_OUTCOMES = 3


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


@dataclass(frozen=True)
class FilmedThrow:
    t: float
    player: str
    faces: list[int]
    sure: bool
    """It was neither asked about nor marked."""


@dataclass(frozen=True)
class FilmedGame:
    throws: list[FilmedThrow]
    questions: int
    snapshot: Snapshot
    withdrawn: int
    """Throws that the tray counted, and then changed by itself."""
    rests: list[Rest]


def play_film(film: Iterable[Frame | Observation], start: Note, stand_at: Sequence[float] = ()) -> FilmedGame:
    """Goes on from `start`, pressing Stand at the given times.

    Each question takes its best guess: in a film at once, and in a recording's detections only if no dice settle it.
    """
    table = Table.in_memory()
    table.new_game(start.players, start.rules)
    if start.moves:
        table.play(start.moves)
    table.set_logo(start.logo)
    changes: dict[int, Change] = {}

    def note(snapshot: Snapshot) -> None:
        changes.setdefault(snapshot.version, snapshot.change)

    table.subscribe(note)
    pipeline = Pipeline(table, outline=start.outline)
    rests, times = list[Rest](), dict[int, float]()
    if start.follower:
        pipeline.referee.go_on_with(start.follower)
    presses, questions, now, verdict = deque(sorted(stand_at)), set[int](), 0.0, pipeline.referee.last_verdict

    def settle(*, guess: bool) -> None:
        if question := pipeline.status.question:
            questions.add(question.id)
            if guess:
                pipeline.referee.take_guess()
        times.update(pipeline.scorer.times)

    for item in film:
        now = item.t
        pipeline.see(item) if isinstance(item, Frame) else pipeline.observe(item)
        if verdict is not (verdict := pipeline.referee.last_verdict):
            _explain(pipeline.referee, now - start.began, rests)
        settle(guess=not start.detections)
        while presses and presses[0] <= now - start.began:
            presses.popleft()
            pipeline.press(Press.STAND)
    pipeline.go_blind(now)
    settle(guess=True)
    if presses:
        pipeline.go_blind(presses[0] + start.began)
        pipeline.press(Press.STAND)
    table.close()
    assert table.snapshot.record
    kept = {played.step for played in table.snapshot.record.played if played.step in times}
    withdrawn = sum(changes[step].kind is ChangeKind.MOVE for step in times) - len(kept)
    throws = _throws(table.snapshot, {step: t - start.began for step, t in times.items()})
    return FilmedGame(throws, len(questions), table.snapshot, withdrawn, rests)


def _explain(referee: Referee, t: float, rests: list[Rest]) -> None:
    """Adds the latest verdict, in place of the one before if that was about the same dice."""
    verdict, sizes = referee.last_verdict
    if not verdict.candidates:
        return
    options = [("no throw", list[int](), max(1e-9, 1 - sum(each.chance for each in verdict.candidates)))]
    for candidate in verdict.candidates:
        fits = candidate.revises or len(candidate.tracks) in sizes
        outcome = "throw" if fits else "part of a throw" if len(candidate.tracks) < max(sizes) else "too many dice"
        options.append((outcome, candidate.faces, candidate.chance))
    stories: list[dict[str, Any]] = []
    for outcome, faces, chance in sorted(options, key=lambda each: -each[2])[:_BEST_OUTCOMES]:
        score = round(math.log(chance), 3)
        stories.append({"outcome": outcome, "faces": faces, "score": score, "terms": {"model": score}})
    faces = sorted(track.reading.value for track in referee.follower.tracker.in_view if track.quality > 1 / 2)
    if rests and (rests[-1]["faces"], rests[-1]["stories"][0]["faces"]) == (faces, stories[0]["faces"]):
        rests.pop()
    if verdict.busy < 1 / 2 or not any(track.born == referee.t for track in referee.follower.tracker.in_view):
        rests.append({"t": round(t, 3), "faces": faces, "covered": verdict.busy > 1 / 2, "stories": stories})


def _throws(snapshot: Snapshot, times: dict[int, float]) -> list[FilmedThrow]:
    assert snapshot.record
    game, throws = snapshot.record.opening(), []
    for played in snapshot.record.played:
        if isinstance(played.move, Throw) and game.turn and played.step in times:
            t, faces = round(times[played.step], 3), sorted(played.move.faces)
            throws.append(FilmedThrow(t, game.turn.player, faces, not played.unconfirmed))
        game = play(game, played.move)
    return throws
