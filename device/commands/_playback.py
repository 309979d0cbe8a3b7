"""Runs a recorded film through the watcher alone, or through the whole pipeline."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from device.pipeline import Pipeline
from device.referee.press import Press
from device.rules import HouseRules, Throw, play
from device.table import Snapshot, Table
from vision import reader
from vision.frame import Frame, Outline
from vision.watch import Arrival, Watcher

_ON_A_HAND = 0.75


@dataclass(frozen=True)
class Sighting:
    t: float
    faces: list[int]
    sure: bool


@dataclass(frozen=True)
class FilmedThrow:
    t: float
    player: str
    faces: list[int]


@dataclass(frozen=True)
class FilmedGame:
    throws: list[FilmedThrow]
    questions: int
    snapshot: Snapshot
    withdrawn: int
    """Throws that the tray counted, and then changed by itself."""


def sightings(frames: Iterable[Frame], outline: Outline | None = None) -> Iterator[Sighting]:
    """Every die in view, each time dice come to rest. A hand that only hides some for a while changes nothing."""
    watcher = None
    shown: tuple[dict[int, int], bool] | None = None
    for frame in frames:
        if watcher is None:
            watcher = Watcher(frame, reader.read, outline)
        elif (rest := watcher.see(frame)) and all(lying.hand < _ON_A_HAND for lying in rest.dice):
            dice = [lying for lying in rest.dice if not lying.suspect]
            sure = not any(lying.die.doubt for lying in rest.dice)
            rolled = any(lying.arrival is Arrival.ROLLED for lying in dice)
            now = {lying.id: lying.die.value for lying in dice}, sure
            if now == shown or (rest.covered and not rolled and shown and now[0].keys() <= shown[0].keys()):
                continue
            shown = now
            if dice:
                yield Sighting(rest.t, sorted(now[0].values()), sure and not rest.covered)


def play_film(
    frames: Iterable[Frame],
    players: Sequence[str],
    rules: HouseRules,
    outline: Outline | None = None,
    stand_at: Iterable[float] = (),
) -> FilmedGame:
    """Plays the filmed game, pressing Stand at the given times. Each question is counted and takes its best guess."""
    table = Table.in_memory()
    table.new_game(players, rules)
    pipeline = Pipeline(table, outline=outline)
    presses, questions, now = deque(sorted(stand_at)), 0, 0.0
    times: dict[int, float] = {}
    table.subscribe(lambda snapshot: times.update({snapshot.version: now}))
    for frame in frames:
        now = frame.t
        pipeline.see(frame)
        if question := pipeline.status.question:
            questions += 1
            pipeline.answer(question.id, question.faces)
        while presses and presses[0] <= now:
            presses.popleft()
            pipeline.press(Press.STAND)
    pipeline.go_blind(now)
    if presses:
        pipeline.go_blind(presses[0])
        pipeline.press(Press.STAND)
    table.close()
    assert table.snapshot.record
    steps = {played.step for played in table.snapshot.record.played}
    return FilmedGame(_throws(table.snapshot, times), questions, table.snapshot, len(times) - len(steps))


def _throws(snapshot: Snapshot, times: dict[int, float]) -> list[FilmedThrow]:
    assert snapshot.record
    game, throws = snapshot.record.opening(), []
    for played in snapshot.record.played:
        if isinstance(played.move, Throw) and game.turn:
            throws.append(FilmedThrow(round(times[played.step], 3), game.turn.player, sorted(played.move.faces)))
        game = play(game, played.move)
    return throws
