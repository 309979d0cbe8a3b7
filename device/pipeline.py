"""Frames and presses in, moves out: the watcher, the referee and the table, joined.

It has no thread and no clock, so a live camera, a film and a test all drive the very same thing.
"""

import queue
from collections.abc import Sequence
from typing import Protocol

from device.live import views
from device.live.status import TrayState, TrayStatus
from device.referee import Referee, Stage, events, step
from device.referee.press import Press
from device.rules import BadInput, IllegalMove, Throw
from device.table import Snapshot, Source, StaleVersion, StorageError, Table
from vision import reader
from vision.frame import Frame, Image, Outline
from vision.outline import OutlineSearch
from vision.reading import Die
from vision.watch import Activity, Read, Rest, Watcher

CANNOT_SEE = "The tray cannot see: the picture is black, or has stopped. Tap in any throw that it misses."
_STATES = {Activity.STILL: TrayState.READY, Activity.HAND: TrayState.HAND, Activity.ROLLING: TrayState.ROLLING}


class Listener(Protocol):
    def rested(self, frame: Frame, rest: Rest) -> None:
        """The dice have stopped, and the referee is about to hear of it."""

    def counted(self, snapshot: Snapshot) -> None:
        """A throw that the camera saw is in the game."""

    def refused(self) -> None:
        """A press, or a move, was not allowed."""


class Pipeline:
    """Call it from one thread at a time. The table may be changed from any."""

    def __init__(
        self,
        table: Table,
        *,
        outline: Outline | None = None,
        source: Source = Source.CAMERA,
        read: Read = reader.read,
        listener: Listener | None = None,
    ) -> None:
        self._table, self._outline, self._read, self._listener = table, outline, read, listener
        self._sources = {events.By.CAMERA: source, events.By.BUTTON: Source.BUTTON, events.By.TABLET: Source.TABLET}
        self._changes: queue.SimpleQueue[Snapshot] = queue.SimpleQueue()
        table.subscribe(self._changes.put)
        self._referee = Referee(table.snapshot)
        self._watcher: Watcher | None = None
        self._search = OutlineSearch()
        self._frame: Frame | None = None
        self._sees = False
        self._rested: tuple[Image, Rest] | None = None
        self._refusal: Exception | None = None
        self.question_picture: bytes | None = None
        """The tray as it was when the latest question arose, with the doubtful dice ringed."""

    @property
    def status(self) -> TrayStatus:
        self._catch_up()
        referee = self._referee
        question = referee.question
        state = TrayState.QUESTION if question else _STATES[referee.activity] if self._sees else TrayState.NO_CAMERA
        faults = (CANNOT_SEE,) if self._watcher and self._watcher.is_blind else ()
        return TrayStatus(state, referee.hint, question, faults, referee.can_reread and self._sees)

    @property
    def referee(self) -> Referee:
        return self._referee

    def see(self, frame: Frame) -> None:
        last, self._frame = self._frame, frame
        if self._watcher is None or last is None or last.picture.shape != frame.picture.shape or frame.t < last.t:
            self._search = OutlineSearch()
            self._watcher = Watcher(frame, self._read, self._outline or self._search.see(frame))
        elif rest := self._watcher.see(frame):
            self._rested = self._watcher.rested.picture, rest
            if self._listener:
                self._listener.rested(frame, rest)
            self.hear(rest)
            if self._outline is None and not rest.covered and self._search.is_due(frame.t):
                self._watcher.set_outline(self._search.see(frame))
        self.hear(events.Blind(frame.t) if self._watcher.is_blind else events.Tick(frame.t, self._watcher.activity))

    def hear(self, evidence: Rest | events.Tick | events.Blind) -> None:
        """Takes what a watcher measured, now or in a film that it saw earlier."""
        self._catch_up()
        self._sees = not isinstance(evidence, events.Blind)
        self._tell(evidence)

    def go_blind(self, t: float) -> None:
        """Time passes with no camera. When it is back, the same dice mean nothing and other dice are a question."""
        self.hear(events.Blind(t))

    def set_outline(self, outline: Outline | None) -> None:
        """With None, the tray looks for its own outline."""
        if self._watcher and outline != self._outline:
            self._watcher.set_outline(outline or self._search.found)
        self._outline = outline

    def start_afresh(self) -> None:
        """Forgets all that it knew of the dice. The game is untouched."""
        self._watcher, self._sees = None, False
        self._referee = Referee(self._table.snapshot, questions=self._referee.questions)

    def press(self, press: Press) -> None:
        self._catch_up()
        if press in (Press.STAND, Press.UNDO):
            self._tell(events.Button[press.name])
            return
        try:
            if press is Press.STAND_HELD:
                self._table.rematch(source=Source.BUTTON)
            elif press is Press.UNDO_HELD:
                self._table.set_paused(not self._table.snapshot.paused, source=Source.BUTTON)
        except (IllegalMove, StorageError):
            self._refuse()

    def answer(self, question_id: int, faces: Sequence[int] | None) -> None:
        """Settles the open question with these faces or, with None, as no throw. Raises as the table does."""
        question = self.status.question
        if question is None or question.id != question_id:
            raise IllegalMove("That question has been settled already.")
        if faces is not None and len(Throw(tuple(faces)).faces) != len(question.faces):
            raise BadInput(f"The answer must have {len(question.faces)} dice, not {len(faces)}.")
        self._refusal = None
        self._tell(events.Answer(None if faces is None else tuple(faces)))
        if self._refusal:
            raise self._refusal

    def reread(self) -> None:
        """Counts the dice that lie in the tray as a throw. Raises IllegalMove unless the status offers it."""
        if not self.status.can_reread:
            raise IllegalMove("There are no dice to read again. Throw them, or tap them in.")
        self._tell(events.Reread())

    def _catch_up(self) -> None:
        while not self._changes.empty():
            snapshot = self._changes.get()
            if snapshot.version > self._referee.table.version:
                self._tell(events.Changed(snapshot))

    def _tell(self, event: events.Event) -> None:
        asked, was_asking = self._referee.proposal, self._referee.stage is Stage.ASKING
        self._referee, action = step(self._referee, event)
        if self._watcher:
            self._watcher.logo = self._referee.logo
        proposal = self._referee.proposal
        if proposal is not asked and proposal and self._referee.question:
            ringed = [die.die for die in proposal.doubtful or proposal.dice]
            self.question_picture = self._close_up(ringed)
        match action:
            case events.Play():
                # By the time a guess is taken or put right, its dice may be long gone.
                answered = was_asking and proposal and (bool(proposal.doubtful) or isinstance(event, events.Answer))
                self._play(action, self.question_picture if answered else None)
            case events.TakeBack(version):
                self._take_back(version)
            case events.Blink():
                self._refuse()
            case events.ReadAfresh() if self._watcher:
                self._watcher.read_afresh()

    def _play(self, play: events.Play, picture: bytes | None) -> None:
        thrown = any(isinstance(move, Throw) for move in play.moves)
        try:
            snapshot = self._table.play(
                play.moves,
                self._sources[play.by],
                version=play.version,
                unconfirmed=play.unconfirmed,
                amend=play.amend,
                picture=picture or self._close_up() if thrown else None,
            )
        except StaleVersion:
            self._catch_up()
        except (IllegalMove, StorageError) as refusal:
            self._refusal = refusal
            self._tell(events.Refused(str(refusal)))
        else:
            if thrown and self._listener:
                self._listener.counted(snapshot)
            self._tell(events.Played(snapshot))

    def _close_up(self, ringed: Sequence[Die] = ()) -> bytes | None:
        if self._rested is None:
            return None
        picture, rest = self._rested
        dice = [*(lying.die for lying in rest.dice if not lying.die.doubt), *ringed]
        return views.close_up(picture, self._outline or views.around(dice), ringed)

    def _take_back(self, version: int) -> None:
        try:
            self._table.undo(source=Source.BUTTON, version=version)
        except (IllegalMove, StorageError):
            self._refuse()

    def _refuse(self) -> None:
        if self._listener:
            self._listener.refused()
