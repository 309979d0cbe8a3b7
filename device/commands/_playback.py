"""Plays a film, or a recording's detections, through the whole pipeline."""

import math
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from device.commands._note import Note
from device.pipeline import Pipeline
from device.press import Press
from device.referee.referee import Referee
from device.rules import Throw, play
from device.table import Snapshot, Table
from vision.frame import Frame
from vision.watch.detection import Observation

_BEST_STORIES = 3


@dataclass(frozen=True)
class FilmedThrow:
    t: float
    player: str
    faces: list[int]
    sure: bool
    """It was neither asked about nor marked."""


@dataclass(frozen=True)
class Story:
    outcome: str
    faces: list[int]
    score: float
    """The log of its chance."""
    terms: dict[str, float]


@dataclass(frozen=True)
class ExplainedRest:
    t: float
    faces: list[int]
    covered: bool
    stories: list[Story]


@dataclass(frozen=True)
class FilmedGame:
    throws: list[FilmedThrow]
    questions: int
    snapshot: Snapshot
    withdrawn: int
    """Throws that the tray counted, and then changed by itself."""
    rests: list[ExplainedRest]


def play_film(film: Iterable[Frame | Observation], start: Note, stand_at: Sequence[float] = ()) -> FilmedGame:
    """Goes on from `start`, pressing Stand at the given times. Each question takes its best guess."""
    table = Table.in_memory()
    table.new_game(start.players, start.rules)
    if start.moves:
        table.play(start.moves)
    table.set_logo(start.logo)
    pipeline = Pipeline(table, outline=start.outline)
    referee, rests, times = pipeline.referee, list[ExplainedRest](), dict[int, float]()
    referee.follower = start.follower or referee.follower
    presses, questions, now, verdict = deque(sorted(stand_at)), 0, 0.0, referee.last_verdict

    def take_stock() -> None:
        nonlocal questions
        if pipeline.status.question:
            questions += 1
            referee.take_guess()
        times.update(pipeline.scorer.times)

    for item in film:
        now = item.t
        pipeline.see(item) if isinstance(item, Frame) else pipeline.hear(item)
        if verdict is not (verdict := referee.last_verdict):
            _explain(referee, now - start.began, rests)
        take_stock()
        while presses and presses[0] <= now - start.began:
            presses.popleft()
            pipeline.press(Press.STAND)
    pipeline.go_blind(now)
    take_stock()
    if presses:
        pipeline.go_blind(presses[0] + start.began)
        pipeline.press(Press.STAND)
    table.close()
    assert table.snapshot.record
    withdrawn = len(times.keys() - {played.step for played in table.snapshot.record.played})
    throws = _throws(table.snapshot, {step: t - start.began for step, t in times.items()})
    return FilmedGame(throws, questions, table.snapshot, withdrawn, rests)


def _explain(referee: Referee, t: float, rests: list[ExplainedRest]) -> None:
    """Adds the latest verdict, in place of the one before if that was about the same dice."""
    verdict, sizes = referee.last_verdict
    if not verdict.candidates:
        return
    options = [("no throw", list[int](), max(1e-9, 1 - sum(each.chance for each in verdict.candidates)))]
    for tracks, chance, revises in verdict.candidates:
        fits = revises or len(tracks) in sizes
        outcome = "throw" if fits else "part of a throw" if len(tracks) < max(sizes) else "too many dice"
        options.append((outcome, sorted(track.reading.value for track in tracks), chance))
    scored = [(outcome, faces, round(math.log(chance), 3)) for outcome, faces, chance in options]
    stories = [Story(*each, {"model": each[2]}) for each in sorted(scored, key=lambda each: -each[2])[:_BEST_STORIES]]
    faces = sorted(track.reading.value for track in referee.follower.tracker.in_view if track.quality > 1 / 2)
    if rests and (rests[-1].faces, rests[-1].stories[0].faces) == (faces, stories[0].faces):
        rests.pop()
    if verdict.busy < 1 / 2 or not any(track.born == referee.t for track in referee.follower.tracker.in_view):
        rests.append(ExplainedRest(round(t, 3), faces, verdict.busy > 1 / 2, stories))


def _throws(snapshot: Snapshot, times: dict[int, float]) -> list[FilmedThrow]:
    assert snapshot.record
    game, throws = snapshot.record.opening(), []
    for played in snapshot.record.played:
        if isinstance(played.move, Throw) and game.turn and played.step in times:
            t, faces = round(times[played.step], 3), sorted(played.move.faces)
            throws.append(FilmedThrow(t, game.turn.player, faces, not played.unconfirmed))
        game = play(game, played.move)
    return throws
