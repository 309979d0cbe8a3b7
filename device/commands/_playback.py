"""Runs a recorded film through the watcher alone, or through the whole pipeline."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from device.pipeline import Pipeline
from device.referee import Referee
from device.referee.deciding import ledger_after
from device.referee.press import Press
from device.referee.stories import Outcome, Story, explain
from device.referee.wanted import wanted_by
from device.referee.weights import WEIGHTS
from device.rules import HouseRules, Move, Throw, play
from device.table import Snapshot, Table
from vision import reader
from vision.frame import Frame, Outline
from vision.watch import Arrival, Rest, Watcher

_ON_A_HAND = 0.75
_BEST_STORIES = 3
_OUTCOMES = {
    Outcome.NOTHING: "no throw",
    Outcome.PART: "part of a throw",
    Outcome.TOO_MANY: "too many dice",
    Outcome.THROW: "throw",
}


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
class ScoredStory:
    outcome: str
    faces: list[int]
    score: float
    terms: dict[str, float]
    """What each term adds to the score."""


@dataclass(frozen=True)
class ExplainedRest:
    t: float
    faces: list[int]
    covered: bool
    stories: list[ScoredStory]


@dataclass(frozen=True)
class FilmedGame:
    throws: list[FilmedThrow]
    questions: int
    snapshot: Snapshot
    withdrawn: int
    """Throws that the tray counted, and then changed by itself."""
    rests: list[ExplainedRest]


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
    *,
    moves: Sequence[Move] = (),
    explained: bool = False,
) -> FilmedGame:
    """Plays `moves` and then the film, pressing Stand at the given times. Each question takes its best guess."""
    table = Table.in_memory()
    table.new_game(players, rules)
    if moves:
        table.play(moves)
    explainer = _Explainer(lambda: pipeline.referee)
    pipeline: Pipeline = Pipeline(table, outline=outline, listener=explainer if explained else None)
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
    withdrawn = len(times.keys() - steps)
    return FilmedGame(_throws(table.snapshot, times), questions, table.snapshot, withdrawn, explainer.rests)


class _Explainer:
    """A pipeline's `Listener` that keeps the best stories at each rest."""

    def __init__(self, referee: Callable[[], Referee]) -> None:
        self._referee = referee
        self.rests: list[ExplainedRest] = []

    def rested(self, frame: Frame, rest: Rest) -> None:
        referee = self._referee()
        wanted = wanted_by(referee.game)
        stories = explain(ledger_after(referee, rest), wanted, cups=any(referee.under_cover)) if wanted.sizes else []
        faces = sorted(lying.die.value for lying in rest.dice if not lying.suspect)
        best = [_scored(story) for story in stories[:_BEST_STORIES]]
        self.rests.append(ExplainedRest(round(rest.t, 3), faces, rest.covered, best))

    def counted(self, snapshot: Snapshot) -> None:
        pass

    def refused(self) -> None:
        pass


def _scored(story: Story) -> ScoredStory:
    terms = {name: round(WEIGHTS[name] * amount, 3) for name, amount in story.terms.items()}
    faces = sorted(lying.die.value for lying in story.thrown)
    return ScoredStory(_OUTCOMES[story.outcome], faces, round(story.score, 3), terms)


def _throws(snapshot: Snapshot, times: dict[int, float]) -> list[FilmedThrow]:
    assert snapshot.record
    game, throws = snapshot.record.opening(), []
    for played in snapshot.record.played:
        if isinstance(played.move, Throw) and game.turn and played.step in times:
            throws.append(FilmedThrow(round(times[played.step], 3), game.turn.player, sorted(played.move.faces)))
        game = play(game, played.move)
    return throws
