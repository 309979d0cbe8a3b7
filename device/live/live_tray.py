"""The live tray: feeds the pipeline from the camera and the buttons, and answers the scoreboard's calls."""

import logging
import math
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal

from device.cameras import CameraError
from device.cameras.virtual import VirtualCamera
from device.host import tuning
from device.live import views
from device.live.backlog import Backlog, Item
from device.live.framing import Framing, as_corners
from device.live.status import TrayState, TrayStatus
from device.panel import Cue, Panel, PowerError, Press, lights_for, power_off
from device.panel.controls import PressFilter, cue_for
from device.pipeline import Pipeline
from device.recorder import Recorder
from device.referee.wanted import wanted_by
from device.rules import IllegalMove, Throw, move_to_json
from device.scoreboard.tray import Corners
from device.table import Snapshot, Source, Table
from vision.annotate import annotate
from vision.frame import Frame
from vision.outline import propose_outline
from vision.reading import Doubt, Reading
from vision.watch import Rest

log = logging.getLogger(__name__)

STUMBLED = "The tray lost track of the dice. If a throw is missing, throw it again or tap it in."
UNSAVED = "The game cannot be saved. Press Stand to play on unsaved."
RESTLESS = "Something keeps moving in the picture. Take it away, or set the tray's outline on the Tray screen."
_CHECK_EVERY_S, _CHECK_ANYWAY_S = 4.0, 20.0
_RESTLESS_S = 12.0  # no die spins for so long
_NOTE_S = 15.0

OpenPanel = Callable[[Callable[[Press], None], Callable[[], None]], Panel]


class LiveTray:
    """One thread calls `work` over and over. Any thread may call the rest."""

    def __init__(
        self,
        table: Table,
        open_panel: OpenPanel,
        framing: Framing,
        *,
        camera: str,
        virtual: VirtualCamera | None = None,
        recorder: Recorder | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.camera = camera
        self.backlog = Backlog()
        self.status = TrayStatus()
        self._table, self._framing, self._clock = table, framing, clock
        self._virtual, self._recorder = virtual, recorder
        self._pipeline = Pipeline(table, source=Source.VIRTUAL if virtual else Source.CAMERA, listener=self)
        self._lock = threading.RLock()
        self._presses = PressFilter(clock)
        self._subscribers: list[Callable[[], None]] = []
        self._frame: Frame | None = None
        self._reading = Reading()
        self._camera_fault: str | None = None
        self._note = ("", -math.inf)
        self._checked_at = self._calm_at = -math.inf
        self._published: object = None
        self.panel = open_panel(self._on_press, self.backlog.wake)
        table.subscribe(self._on_change)
        self._publish()

    def work(self, item: Item | None) -> None:
        """Deals with an item from the backlog, and brings the lights and the status up to date."""
        with self._lock:
            try:
                self._handle(item)
            except Exception:
                log.exception("Following the tray failed, and starts afresh")
                self._pipeline.start_afresh()
                self._note = STUMBLED, self._clock() + _NOTE_S
            self._publish()

    def _handle(self, item: Item | None) -> None:
        if isinstance(item, Frame):
            self._see(item)
            return
        if isinstance(item, CameraError):
            self._frame, self._camera_fault = None, str(item)
        if self._frame is None:
            self._pipeline.go_blind(self._clock())
        if isinstance(item, Press):
            self._press(item)

    def _see(self, frame: Frame) -> None:
        self._frame, self._camera_fault = frame, None
        if self._recorder:
            self._recorder.see(frame)
        if self.status.state is not TrayState.ROLLING:
            self._calm_at = frame.t
        elif frame.t - self._calm_at > _RESTLESS_S:
            self._note = RESTLESS, self._clock() + 1
        due = _CHECK_EVERY_S if self.status.state is TrayState.READY else _CHECK_ANYWAY_S
        if abs(frame.t - self._checked_at) >= due:
            self._checked_at = frame.t
            self._framing.check(frame.picture)
        self._pipeline.set_outline(self._framing.outline(frame.picture))
        self._pipeline.see(frame)

    def _press(self, press: Press) -> None:
        if press is Press.BOTH_HELD:
            try:
                power_off()
            except PowerError as error:
                self._note = str(error), self._clock() + _NOTE_S
                self.refused()
        elif press is Press.STAND and self._moves_are_refused:
            self._table.play_unsaved()
        else:
            self._pipeline.press(press)

    @property
    def _moves_are_refused(self) -> bool:
        storage = self._table.snapshot.storage
        return storage.fault is not None and not storage.unsaved

    def _publish(self) -> None:
        note = self._note[0] if self._clock() < self._note[1] else None
        unsaved = UNSAVED if self._moves_are_refused and self.has_stand_button else None
        faults = (self._camera_fault or self._framing.fault, self.panel.fault, unsaved, note)
        status = replace(self._pipeline.status, faults=tuple(fault for fault in faults if fault))
        if status.question and (not self.status.question or status.question.id != self.status.question.id):
            self.panel.sound(Cue.QUESTION)
            # A Stand pressed while the dice were being read is no answer to a question that nobody had seen.
            if self.backlog.withdraw(Press.STAND):
                self.refused()
        self.status = status
        self.panel.show(lights_for(self._table.snapshot, status))
        if (shown := (status, self.lights, self.presses, self.outline)) != self._published:
            self._published = shown
            for subscriber in self._subscribers:
                subscriber()

    # Told by the panel, the table and the pipeline

    def _on_press(self, press: Press) -> None:
        if self._presses.is_move(press):
            self.backlog.put(press)
        else:
            self.backlog.wake()

    def _on_change(self, snapshot: Snapshot) -> None:
        if cue := cue_for(snapshot):
            self.panel.sound(cue)
        if self._recorder and snapshot.change.camera_step is not None:
            self._recorder.save(snapshot.change.camera_step)
        self.backlog.wake()

    def rested(self, frame: Frame, rest: Rest) -> None:
        tuning.give_back()
        dice = [lying.die for lying in rest.dice]
        doubts = (Doubt(die.doubt, die.x, die.y, die.size) for die in dice if die.doubt)
        self._reading = Reading(tuple(lying.die for lying in rest.dice if not lying.suspect), tuple(doubts))

    def counted(self, snapshot: Snapshot) -> None:
        if self._recorder and (record := snapshot.record) and self._frame:
            context = {
                "players": record.names,
                "rules": record.rules.to_json(),
                "moves": [move_to_json(move) for move in record.moves[: -len(snapshot.change.moves)]],
                "outline": self._framing.outline(self._frame.picture),
                "faces": [face for move in snapshot.change.moves if isinstance(move, Throw) for face in move.faces],
            }
            self._recorder.mark(snapshot.version, context)

    def refused(self) -> None:
        self.panel.refuse()

    # Called by the scoreboard: see `device.scoreboard.Tray`

    @property
    def outline(self) -> Corners | None:
        return self._framing.corners

    @property
    def lights(self) -> dict[str, str]:
        return self.panel.lights

    @property
    def presses(self) -> dict[str, int]:
        return self._presses.counts

    @property
    def has_stand_button(self) -> bool:
        return self.panel.has_stand_button

    def subscribe(self, callback: Callable[[], None]) -> None:
        self._subscribers.append(callback)

    def picture(self, *, whole: bool, annotated: bool) -> bytes | None:
        if (frame := self._frame) is None:
            return None
        picture, outline = frame.picture, self._framing.outline(frame.picture)
        reading = self._reading if self.status.state in (TrayState.READY, TrayState.QUESTION) else Reading()
        if not whole and not self._virtual:
            tray = outline or views.around([die for die in reading.dice if not die.doubt])
            picture = views.only_tray(picture, () if self._framing.has_moved else tray)
        return views.jpeg(annotate(picture, reading) if annotated else picture)

    def question_picture(self) -> bytes | None:
        return self._pipeline.question_picture if self.status.question and not self._framing.has_moved else None

    def answer(self, question_id: int, faces: Sequence[int] | None) -> None:
        with self._lock:
            self._pipeline.answer(question_id, faces)
            self._publish()

    def dismiss(self, question_id: int) -> None:
        self.answer(question_id, None)

    def reread(self) -> None:
        with self._lock:
            self._pipeline.reread()
            self._publish()

    def propose_outline(self) -> Corners | None:
        frame = self._frame
        outline = propose_outline(frame.picture) if frame else None
        return as_corners(outline, frame.picture) if frame and outline else None

    def set_outline(self, corners: Corners | None) -> None:
        with self._lock:
            self._framing.set(corners, self._frame.picture if self._frame else None)
            self._publish()

    def test_light(self, name: str) -> None:
        self.panel.test_light(name)

    def test_buttons(self) -> None:
        self._presses.test()

    def claim_next_stand(self, on_press: Callable[[], None], seconds: float) -> None:
        self._presses.claim_next_stand(on_press, seconds)

    def virtual_throw(self, keep: int | None = None) -> None:
        snapshot = self._table.snapshot
        wanted = wanted_by(None if snapshot.paused else snapshot.game)
        if self._virtual is None:
            raise IllegalMove("Only the virtual tray can throw its own dice.")
        if not wanted.sizes:
            raise IllegalMove("The game is paused." if snapshot.paused else "Start a game first.")
        if keep is not None and not (1 in wanted.sizes[1:] and keep in wanted.loose):
            raise IllegalMove("A die is kept only under Shifting Cargo, and must be one of the cargo.")
        count, kept = (wanted.sizes[0], wanted.crew) if keep is None else (1, (*wanted.crew, keep))
        if self.status.state is TrayState.ROLLING or not self._virtual.throw(count, kept):
            raise IllegalMove("The dice are still rolling.")

    def virtual_press(self, button: Literal["stand", "undo"], long: bool) -> None:
        try:
            self.panel.push(button, long)
        except ValueError as error:
            raise IllegalMove(str(error)) from error
