"""Takes a pipeline and a table through a filmed game, as its players would, and counts what the tray gets wrong.

The table is compared with the truth as each throw begins, so the tray has until then to amend itself. If they differ
the players correct the table with Undo and the tablet, so that one fault is counted once.
"""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, Protocol, TypeVar

from benchmarks.soak.counts import Failure, Fault, Tally
from benchmarks.soak.truth import Action, Cue, Spell, TrueThrow, Truth
from device.pipeline import Pipeline
from device.referee import hints
from device.rules.engine import play
from device.rules.game import Game
from device.rules.moves import ChooseStarter, Move, Stand, Throw
from device.rules.seating import new_game
from device.status import Press, Question, TrayState
from device.storage.record import Played, Source
from device.table.snapshot import ChangeKind, Snapshot
from device.table.table import Table

ANSWER_S = 1.0
"""How long players take to answer a question, unless they are about to press a button or throw."""
NOTICE_S = 0.4
"""A hint that has gone this soon after a throw came to rest was about something else."""
STUCK_MISSES = 3
"""Missed one after another, though each was typed in."""
STORY_S = 8.0
ABOUT_EARLIER = ("I looked again", "That throw is taken back")
"""Hints that excuse no miss."""
ABOUT_A_MISS = "Did I miss"
"""The answer is always no, because a missed throw is typed in before the next begins."""
ALARMS = (hints.NOT_THROWN, hints.PASSED_OVER, hints.PARTLY_HIDDEN, hints.NOT_AS_TOLD)
"""Hints that the sheet may be wrong. They were needless if it turns out to be right."""


class Timed(Protocol):
    @property
    def t(self) -> float: ...


Item = TypeVar("Item", bound=Timed)


def _see(pipeline: Pipeline, frame: Any) -> None:
    pipeline.see(frame)


def judge(
    truth: Truth,
    items: Iterable[Item],
    feed: Callable[[Pipeline, Item], object] = _see,
    *,
    make_pipeline: Callable[..., Pipeline] = Pipeline,
) -> Tally:
    """`items` are frames, or whatever else `feed` can give a pipeline, in order of time."""
    table = Table.in_memory()
    try:
        table.new_game(truth.players, truth.rules)
        pipeline = make_pipeline(table, outline=truth.outline, source=Source.VIRTUAL)
        players = _Players(truth, table, pipeline)
        for item in items:
            players.act_until(item.t)
            feed(pipeline, item)
            players.appearance()
        players.act_until(truth.seconds)
        return players.tally
    finally:
        table.close()


class _Players:
    def __init__(self, truth: Truth, table: Table, pipeline: Pipeline) -> None:
        self.tally = Tally(games=1)
        self.tally.habits.update(throw.habits[0] for throw in truth.throws)
        self.tally.not_flat = sum(throw.landing != "flat" for throw in truth.throws)
        self._truth, self._table, self._pipeline = truth, table, pipeline
        self._start = new_game(truth.players, truth.rules)
        agenda: list[tuple[float, Callable[[], None]]] = [
            *((throw.began, partial(self._begin, throw)) for throw in truth.throws),
            *((cue.t, partial(self._follow, cue)) for cue in truth.cues),
            *((spell.end, partial(self._expect_hint, spell)) for spell in truth.uncounted),
            (truth.seconds, self._finish),
        ]
        self._agenda = deque(sorted(agenda, key=lambda entry: entry[0]))
        self._t = 0.0
        self._throw: TrueThrow | None = None
        """The latest to have begun."""
        self._asked: dict[int, float] = {}
        self._told_at = self._asked_at = -1.0
        """When the page last showed any warning, and a question."""
        self._warned = False
        """Since the latest throw came to rest, the page has shown something new about it."""
        self._alarmed = False
        """Since the table was last compared with the truth."""
        self._stale: str | None = None
        """The hint that was showing when it began."""
        self._counted_at: float | None = None
        self._undone: Sequence[Move] = ()
        self._misses = self._throws_on_table = 0
        table.subscribe(self._note_change)

    def act_until(self, t: float) -> None:
        while self._agenda and self._agenda[0][0] <= t:
            self._t, act = self._agenda.popleft()
            act()
        self._t = t

    def appearance(self) -> None:
        status = self._pipeline.status
        if status.hint or status.question or status.faults or status.state is TrayState.NO_CAMERA:
            self._told_at = self._t
        self._alarmed |= status.hint in ALARMS and status.hint != self._stale
        if status.hint != self._stale:
            self._stale = None
        if (throw := self._throw) and self._t >= throw.rested + NOTICE_S:
            hinted = status.hint and not self._stale and not status.hint.startswith(ABOUT_EARLIER)
            self._warned |= bool(
                hinted or (status.question and self._asked.get(status.question.id, self._t) > throw.began)
            )
        if question := status.question:
            if question.id not in self._asked:
                self._asked[question.id] = self._t
                self._count_question(question)
            self._asked_at = self._t
            if self._t >= self._asked[question.id] + ANSWER_S:
                self._answer()

    # The agenda

    def _begin(self, throw: TrueThrow) -> None:
        self._finish()
        self._throw, self._counted_at, self._warned, self._stale = throw, None, False, self._pipeline.status.hint

    def _finish(self) -> None:
        if self._check() and self._throw and self._counted_at is not None and self._asked_at < self._throw.began:
            self.tally.delays.append(self._counted_at - self._throw.rested)

    def _follow(self, cue: Cue) -> None:
        match cue.action:
            case Action.STAND:
                self._answer(before=cue.t)
                self._pipeline.press(Press.STAND)
            case Action.PAUSE:
                self._check()
                self._pipeline.press(Press.UNDO_HELD)
            case Action.TYPE_IN if cue.move:
                self._check(before=cue.t)
                self._table.play([cue.move], Source.TABLET)
            case Action.UNDO:
                self._check()
                change = self._table.snapshot.change
                self._undone = change.moves if change.source is Source.VIRTUAL else ()
                if self._undone:
                    self._pipeline.press(Press.UNDO)
            case Action.READ_AGAIN if self._undone:
                self._pipeline.press(Press.STAND)
            case Action.TYPE_AGAIN if self._undone and len(self._played) < len(self._due()):
                self._table.play(self._undone, Source.TABLET)

    def _expect_hint(self, spell: Spell) -> None:
        if self._told_at < spell.start:
            self._fail(Fault.NO_HINT, "said nothing")

    # Questions

    def _count_question(self, question: Question) -> None:
        throw = self._throw
        since = throw.began if throw else 0.0
        if throw and throw.landing != "flat":
            self.tally.not_flat_asked += self._asked_at < since
        elif any(spell.start <= self._t and spell.end >= since for spell in self._truth.blind):
            self.tally.blind_asked += 1
        elif question.text.startswith(ABOUT_A_MISS) and any(
            s.start - STORY_S / 4 <= self._t <= s.end for s in self._truth.uncounted
        ):
            self.tally.too_many_asked += 1
        else:
            self._fail(Fault.QUESTION, f"asked {question.text!r} {list(question.faces)}")

    def _answer(self, before: float | None = None) -> None:
        """Answers truthfully, unless a throw is under way."""
        if self._throw and self._t < self._throw.settled:
            return
        answered: set[int] = set()
        while question := self._pipeline.status.question:
            if question.id in answered or len(answered) > len(self._truth.throws):
                self._fail(Fault.STUCK, "the question outlived its answer")
                self._pipeline.start_afresh()
                return
            if question.id not in self._asked:
                self._asked[question.id] = self._t
                self._count_question(question)
            answered.add(question.id)
            self._told_at = self._asked_at = self._t
            self._warned |= self._throw is not None and self._asked[question.id] > self._throw.began
            due = self._due(before)
            owed = _throws(due)[self._throws_on_table :]
            faces = owed[0].faces if owed and len(owed[0].faces) == len(question.faces) else None
            denied = question.text.startswith(ABOUT_A_MISS)
            self._pipeline.answer(question.id, None if denied else faces)
            if denied:
                if faces and self._pipeline.status.can_reread:
                    self._pipeline.reread()
            elif faces and due[-1] == Stand() and self._in_words(self._played) == self._in_words(due[:-1]):
                self._table.play([Stand()], Source.TABLET)  # the press came while the throw was in question

    # Comparing

    def _due(self, before: float | None = None) -> list[Move]:
        return [each.move for each in self._truth.moves if each.t <= self._t and each.t != before]

    @property
    def _record(self) -> Sequence[Played]:
        record = self._table.snapshot.record
        return record.played if record else ()

    @property
    def _played(self) -> list[Move]:
        return [played.move for played in self._record]

    def _note_change(self, snapshot: Snapshot) -> None:
        played, change = snapshot.record.played if snapshot.record else (), snapshot.change
        before, self._throws_on_table = self._throws_on_table, len(_throws([each.move for each in played]))
        if change.source is Source.VIRTUAL:
            added = len(_throws(change.moves)) if change.kind is ChangeKind.MOVE else 0
            self.tally.withdrawn += self._throws_on_table < before + added or change.kind is ChangeKind.CORRECTION
            if added and not (self._undone and self._counted_at is not None):
                self._counted_at = self._t
                self.tally.marked += any(each.unconfirmed for each in played[-len(change.moves) :])

    def _check(self, before: float | None = None) -> bool:
        """Whether the table had the truth. It has afterwards."""
        self._answer(before)
        due, played, self._undone = self._due(before), self._played, ()
        wanted, got = self._in_words(due), self._in_words(played)
        self.tally.needless_hints += self._alarmed and wanted == got
        self._alarmed = False
        if wanted == got:
            self._misses *= self._counted_at is None
            return True
        pairs = enumerate(zip(wanted, got, strict=False))
        same = next((index for index, (a, b) in pairs if a != b), min(len(wanted), len(got)))
        fault, status = self._name_fault(due[same:], self._record[same:]), self._pipeline.status
        self._fail(fault, f"has {got[same:]} for {wanted[same:]}; {status.state}, hint {status.hint!r}")
        while len(self._played) > same:
            self._table.undo()
        for move in due[len(self._played) :]:
            self._table.play([move], Source.TABLET)
        self._counted_at = None
        self._misses = self._misses + 1 if fault in (Fault.MISSED, Fault.MISSED_WITH_HINT) else 0
        if self._misses == STUCK_MISSES:
            self._fail(Fault.STUCK, f"{STUCK_MISSES} throws running were missed")
        return False

    def _name_fault(self, wanted: Sequence[Move], got: Sequence[Played]) -> Fault:
        extra = len(_throws([each.move for each in got])) - len(_throws(wanted))
        if extra < 0 or not got:
            return Fault.MISSED_WITH_HINT if self._warned else Fault.MISSED
        if extra > 0 or not wanted:
            return Fault.FALSE
        return Fault.MARKED if any(each.unconfirmed for each in got) else Fault.WRONG

    def _fail(self, fault: Fault, response: str) -> None:
        throw, truth = self._throw, self._truth
        since = throw.rested if throw else 0.0
        later = [event.name for event in truth.events if since <= event.start < self._t]
        habit = "+".join([throw.habits[0] if throw else "start", *later])
        done = "; ".join(f"{t:.1f} {words}" for t, words in truth.story if self._t - STORY_S <= t <= self._t)
        self.tally.failures.append(Failure(truth.seed, self._t, fault, habit, done, response))

    def _in_words(self, moves: Sequence[Move]) -> list[str]:
        """The words are the same for moves that have the same effect."""
        game, words = self._start, []
        for move in moves:
            words.append(_describe(move, game))
            game = play(game, move)
        return words


def _throws(moves: Sequence[Move]) -> list[Throw]:
    return [move for move in moves if isinstance(move, Throw)]


def _describe(move: Move, game: Game) -> str:
    turn = game.turn
    assert turn
    if isinstance(move, Throw):
        alone = len(move.faces) < turn.to_throw
        kept = f" keeping {move.keep or max(turn.cargo)}" if alone else ""
        return f"{turn.player} {''.join(map(str, sorted(move.faces)))}{kept}"
    return f"{move.player} starts" if isinstance(move, ChooseStarter) else f"{turn.player} stands"
