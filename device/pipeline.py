"""Frames and presses in, moves out: the detector, the referee and the table, joined.

It has no thread and no clock, so a live camera, a film and a test all drive the very same thing.
"""

import math
import queue
from collections.abc import Sequence
from contextlib import suppress
from typing import Protocol

from device.referee.landing import Landing
from device.referee.referee import Referee
from device.referee.scorer import Scorer
from device.referee.stand import DOUBLE_PRESS_AFTER_REREAD_S, StandButton, is_handled, is_rolling
from device.rules.errors import BadInput, IllegalMove
from device.rules.moves import Throw
from device.status import Press, TrayState, TrayStatus
from device.storage.failures import StaleVersion, StorageError
from device.storage.record import Source
from device.table.snapshot import ChangeKind, Snapshot
from device.table.table import Table
from vision import views
from vision.frame import Frame, Image, Outline
from vision.outline import OutlineSearch
from vision.watch.detection import Observation
from vision.watch.detector import Detector

CANNOT_SEE = "The tray cannot see: the picture is black, or has stopped. Tap in any throw that it misses."
NO_TRAY = "The camera shows no tray. Point it straight down at one, or put some dice in view."


class Listener(Protocol):
    def observed(self, observation: Observation, frame: Frame | None) -> None:
        """The referee is about to hear of it."""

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
        listener: Listener | None = None,
    ) -> None:
        self._table, self._outline, self._listener = table, outline, listener
        self._changes: queue.SimpleQueue[Snapshot] = queue.SimpleQueue()
        table.subscribe(self._changes.put)
        self.scorer = Scorer(table, source, self)
        self.referee, self._stand = Referee(self.scorer), StandButton()
        self._detector: Detector | None = None
        self._search = OutlineSearch()
        self._frame: Frame | None = None
        self._landed: Image | None = None
        """The latest picture in which all the likeliest dice were in view."""
        self._sees = self._frozen = False
        self._dice_seen_at = -math.inf

    @property
    def status(self) -> TrayStatus:
        self._catch_up()
        referee, question = self.referee, self.scorer.question
        seen = TrayState.ROLLING if is_rolling(referee) else TrayState.HAND if is_handled(referee) else TrayState.READY
        seen = TrayState.NO_TRAY if seen is TrayState.READY and self._detector and not self._sees_tray else seen
        state = TrayState.QUESTION if question else seen if self._sees else TrayState.NO_CAMERA
        faults = (CANNOT_SEE,) if self._frozen else (NO_TRAY,) if state is TrayState.NO_TRAY else ()
        can_reread = referee.can_reread and self._sees
        return TrayStatus(state, referee.hint, question, faults, can_reread, self._stand.held is not None)

    @property
    def outline(self) -> Outline | None:
        """The one that was set, or else the one that was found."""
        return self._outline or self._search.found

    @property
    def _sees_tray(self) -> bool:
        """Dice may be thrown on a bare table, so a view in which they have lain will do."""
        return self.outline is not None or self._dice_seen_at >= self._search.view_since

    def see(self, frame: Frame) -> None:
        last, self._frame = self._frame, frame
        if last and (last.picture.shape != frame.picture.shape or frame.t < last.t):
            self.start_afresh()
        if self._detector is None:
            self._search = OutlineSearch()
            self._detector = Detector(frame, self._outline or self._search.see(frame))
        observation = self._detector.see(frame)
        self._frozen = observation.blind
        self.observe(observation, frame)
        if self._outline is None and observation.detections is not None and not observation.moved:
            if self._search.found != self._search.see(frame):
                self._detector.set_outline(self._search.found)
            if any(each.checked and not each.doubt for each in observation.detections):
                self._dice_seen_at = frame.t

    def observe(self, observation: Observation, frame: Frame | None = None) -> None:
        """Takes what a detector made of a frame, now or earlier."""
        self._catch_up()
        self._sees, landing = not observation.blind, self.referee.pending.landing
        if self._listener:
            self._listener.observed(observation, frame)
        try:
            self.referee.see(observation)
        except StaleVersion:  # the dice are judged again by the changed game
            self._catch_up()
        except (IllegalMove, StorageError) as refusal:
            self.referee.refuse(str(refusal))
            self._refuse()
        if frame and (landing := self.referee.pending.landing or landing) and landing.in_view:
            self._landed = frame.picture
        self._release_stand()

    def go_blind(self, t: float) -> None:
        """Time passes with no camera. When it is back, the same dice mean nothing and other dice are a question."""
        self.observe(Observation(t, blind=True))

    def set_outline(self, outline: Outline | None) -> None:
        """With None, the tray looks for its own outline."""
        if self._detector and outline != self._outline:
            self._detector.set_outline(outline or self._search.found)
        self._outline = outline

    def start_afresh(self) -> None:
        """Forgets all that it knew of the dice. The game, and its question, are untouched."""
        self._detector, self._landed, self._sees = None, None, False
        self.scorer.restart(self._table.snapshot)
        self.referee, self._stand = Referee(self.scorer), StandButton()

    def press(self, press: Press) -> None:
        self._catch_up()
        try:
            if press is Press.STAND:
                self._press_stand()
            elif press is Press.UNDO:
                self._press_undo()
            elif press is Press.STAND_HELD:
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
        self.referee.answer(faces)

    def reread(self) -> None:
        """Counts the dice that lie in the tray as a throw. Raises IllegalMove unless the status offers it."""
        if not self.status.can_reread:
            raise IllegalMove("There are no dice to read again. Throw them, or tap them in.")
        self.referee.rereading = True
        if self._detector:
            self._detector.read_afresh()

    def _press_stand(self) -> None:
        if question := self.scorer.question:
            self._stand.press(self.referee.t)
            self.referee.answer(question.faces)
        elif self.referee.undone:
            self._stand.press(self.referee.t, DOUBLE_PRESS_AFTER_REREAD_S)
            self.reread()
        else:
            self._stand.press(self.referee.t)
            self._stand.hold(self.referee)
            self._release_stand()

    def _press_undo(self) -> None:
        if self._stand.held:
            self._stand.held = None
        elif self.scorer.question:
            self.referee.answer(None)
        else:
            self._table.undo(source=Source.BUTTON, version=self.scorer.snapshot.version)

    def _release_stand(self) -> None:
        try:
            if move := self._stand.release(self.referee):
                self._table.play([move], Source.BUTTON, version=self.scorer.snapshot.version)
        except (IllegalMove, StorageError):
            self._refuse()

    def _catch_up(self) -> None:
        while not self._changes.empty():
            if (snapshot := self._changes.get()).version > self.scorer.snapshot.version:
                if snapshot.change.kind is ChangeKind.UNDO:
                    self._stand.held, self._stand.refuses_until = None, -math.inf
                with suppress(IllegalMove, StorageError):  # a later change is waiting
                    self.referee.changed(snapshot)

    def _refuse(self) -> None:
        if self._listener:
            self._listener.refused()

    # The scorer's witness

    def picture(self, landing: Landing, *, ringed: bool) -> bytes | None:
        picture = self._frame.picture if self._frame and landing.in_view else self._landed
        if picture is None:
            return None
        rings = ([die for die in landing.dice if die.doubt] or list(landing.dice)) if ringed else []
        lying = [track.reading.die for track in self.referee.follower.tracker.in_view if not track.reading.doubt]
        return views.close_up(picture, self._outline or views.around([*lying, *landing.dice]), rings)

    def counted(self, snapshot: Snapshot) -> None:
        if self._listener and any(isinstance(move, Throw) for move in snapshot.change.moves):
            self._listener.counted(snapshot)
