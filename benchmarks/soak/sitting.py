"""One game's tray, pipeline and table, beside the players' own record of what they did.

The two records are compared whenever the players look up. If they differ the players mend the table's with Undo
and the tablet, as people would, and play on.
"""

from collections.abc import Callable, Sequence
from random import Random

from benchmarks.soak.evidence import Evidence
from benchmarks.soak.tally import Failure, Fault, Tally
from device.cameras.virtual import VirtualTray
from device.live.status import Question, TrayState
from device.panel import Press
from device.pipeline import Pipeline
from device.rules import ChooseStarter, Game, HouseRules, Move, Stand, Throw, new_game, play, replay
from device.table import ChangeKind, Snapshot, Source, Table

PATIENCE_S = 2.5
"""How long players wait for a throw to be counted."""
GLANCE_S = 0.25
EARLIEST_S = 0.6
"""How long before a throw's rest it may be counted, since the rest includes the time the hand takes to leave."""
HINT_S = 1.5
STUCK_S = 25.0
STUCK_MISSES = 3
"""Missed one after another, though each was mended."""
REMEMBERED_S = 15.0


class StuckError(Exception):
    """The players give up."""


class Sitting:
    def __init__(
        self, seed: int, tray: VirtualTray, names: Sequence[str], rules: HouseRules, evidence: Evidence
    ) -> None:
        self.tray = tray
        self.tally = Tally(games=1)
        self.game = self._start = new_game(names, rules)
        """The truth."""
        self.habit = "start"
        self.table = Table.in_memory()
        self.table.new_game(names, rules)
        self.pipeline = Pipeline(self.table, outline=tray.outline, source=Source.VIRTUAL)
        self._seed, self._rng, self._evidence = seed, Random(f"answers {seed}"), evidence
        self._moves: list[Move] = []
        self._story: list[str] = []
        self._t = self._changed_at = 0.0
        self._due_at: float | None = None
        self._misses = 0
        self.table.subscribe(self._note_change)

    # What the players do

    def tell(self, deed: str) -> None:
        self._story.append(deed)
        self._evidence.say(self.tray.now, deed)

    def record(self, move: Move) -> None:
        """Adds a move to the truth. A throw is due to be counted from when the tray's dice came to rest."""
        self._moves.append(move)
        self.game = play(self.game, move)
        self._due_at = self.tray.rested_at if isinstance(move, Throw) else self._due_at

    def take_back(self) -> Move:
        move = self._moves.pop()
        self.game, self._due_at = replay(self._start, self._moves), None
        return move

    def press(self, press: Press, at: float | None = None) -> None:
        self.film(at)
        self.tell(f"press {press.name}")
        self.pipeline.press(press)

    def type_in(self, move: Move) -> None:
        self.film()
        self.tell(f"type in {move}")
        self.record(move)
        self.table.play([move], Source.TABLET)

    def film(self, until: float | None = None) -> None:
        for frame in self.tray.frames(until):
            self._t = frame.t
            self.pipeline.see(frame)
            self._evidence.see(frame, self.pipeline)
        self.tray.forget(self._t - REMEMBERED_S)

    def wait_for(self, happened: Callable[[], object], seconds: float) -> bool:
        self.film()
        end = self.tray.now + seconds
        while not happened() and self.tray.now < end:
            self.tray.wait(GLANCE_S)
            self.film()
        return bool(happened())

    # What they look for

    @property
    def question(self) -> Question | None:
        return self.pipeline.status.question

    @property
    def agreed(self) -> bool:
        return self._told(self._played) == self._told(self._moves)

    def check(self) -> None:
        """Waits until the table has the truth, answering any question on the way, or else mends it."""
        self.wait_for(lambda: self.question or self.agreed, PATIENCE_S)
        if question := self.question:
            self.fail(Fault.QUESTION, f"asked {question.text!r} {list(question.faces)}")
            self.answer(question)
            self.wait_for(lambda: self.agreed, PATIENCE_S)
        if not self.agreed:
            self._mend()
        elif self._due_at is not None:
            self._misses = 0
            if self._changed_at < self._due_at - EARLIEST_S:
                self.fail(Fault.FALSE, f"counted at {self._changed_at:.1f} s, before the dice had stopped")
        self._due_at, self._story = None, self._story[-3:]

    def look_for_hint(self) -> None:
        """Dice have been thrown that must not count."""
        if not self.wait_for(lambda: self.pipeline.status.hint or self.question, HINT_S):
            self.fail(Fault.NO_HINT, "said nothing")
        self.tray.wait(self._rng.uniform(0.2, 0.6))

    def answer(self, question: Question) -> None:
        """With Stand if the guess is right and they feel like it, and otherwise on the tablet."""
        owed = self._moves[len(self._played) :]
        thrown = next((move.faces for move in owed if isinstance(move, Throw)), ())
        if sorted(thrown) == sorted(question.faces) and self._rng.random() < 0.5:
            self.press(Press.STAND)
        else:
            faces = thrown if len(thrown) == len(question.faces) else None
            self.tell(f"answer {faces}")
            self.pipeline.answer(question.id, faces)
        if self.question and self.question.id == question.id:
            raise StuckError("the question outlived its answer")
        if owed[-1:] == [Stand()] and len(self._played) == len(self._moves) - 1:
            self.press(Press.STAND)

    def finish(self) -> None:
        self.tray.wait(1)
        self.check()
        if not self.wait_for(lambda: self.pipeline.status.state is TrayState.READY, STUCK_S):
            raise StuckError(f"still {self.pipeline.status.state} with nobody at the table")

    def fail(self, fault: Fault, response: str) -> None:
        failure = Failure(self._seed, self._t, fault, self.habit, "; ".join(self._story), response)
        self.tally.failures.append(failure)
        self._evidence.keep(failure)

    @property
    def _played(self) -> list[Move]:
        record = self.table.snapshot.record
        return [played.move for played in record.played] if record else []

    @property
    def _marked(self) -> list[bool]:
        record = self.table.snapshot.record
        return [played.unconfirmed for played in record.played] if record else []

    def _note_change(self, snapshot: Snapshot) -> None:
        self._changed_at = self._t
        self.tally.marked += snapshot.change.kind is ChangeKind.MOVE and self._marked[-1]

    def _told(self, moves: Sequence[Move]) -> list[str]:
        """The moves in words, which are the same for moves that have the same effect."""
        game, words = self._start, []
        for move in moves:
            words.append(_in_words(move, game))
            game = play(game, move)
        return words

    def _mend(self) -> None:
        wanted, got, status = self._told(self._moves), self._told(self._played), self.pipeline.status
        same = next(
            (i for i, (a, b) in enumerate(zip(wanted, got, strict=False)) if a != b), min(len(wanted), len(got))
        )
        fault = Fault.MISSED if same == len(got) else Fault.FALSE if len(got) > len(wanted) else Fault.WRONG
        if fault is Fault.WRONG and self._marked[same]:
            fault = Fault.MARKED
        self.fail(fault, f"has {got[same:]} for {wanted[same:]}; {status.state}, hint {status.hint!r}")
        while len(self._played) > same:
            self.table.undo()
        for move in self._moves[len(self._played) :]:
            self.table.play([move], Source.TABLET)
        self._misses += fault is Fault.MISSED
        if self._misses == STUCK_MISSES:
            raise StuckError(f"{STUCK_MISSES} throws running were missed")


def _in_words(move: Move, game: Game) -> str:
    turn = game.turn
    assert turn
    if isinstance(move, Throw):
        alone = len(move.faces) < turn.to_throw
        kept = f" keeping {move.keep or max(turn.cargo)}" if alone else ""
        return f"{turn.player} {''.join(map(str, sorted(move.faces)))}{kept}"
    return f"{move.player} starts" if isinstance(move, ChooseStarter) else f"{turn.player} stands"
