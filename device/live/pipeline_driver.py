"""Feeds the pipeline with frames and presses, and says what the tray is doing."""

import logging
import math
from collections.abc import Callable
from dataclasses import replace

from device.cameras import CameraError
from device.host.pi import PowerError, power_off
from device.live.backlog import Item
from device.live.preview import Preview
from device.live.recording import Recording
from device.panel.game_setup import GameSetup
from device.panel.panel import Panel
from device.pipeline import Pipeline
from device.recorder import Recorder
from device.rules.errors import IllegalMove
from device.status import Press, TrayState, TrayStatus
from device.storage.failures import StorageError
from device.storage.record import Source
from device.table.snapshot import ChangeKind, Snapshot
from device.table.table import Table
from vision.frame import Frame
from vision.watch.detection import BLIND_S, Observation

log = logging.getLogger(__name__)

STUMBLED = "The tray lost track of the dice. If a throw is missing, throw it again or tap it in."
UNSAVED = "The game cannot be saved. Press Stand to play on unsaved."
RESTLESS = "Something keeps moving in the picture. Take it away, or set the tray's outline on the Tray screen."
LATE = "The camera's pictures are late. The tray will catch up if they come in a moment."
_RESTLESS_S = 12.0  # with no pause and no throw: no die spins for so long
_WARNING_S = 15.0


class PipelineDriver:
    """Call it from one thread at a time. It is the pipeline's `Listener`."""

    def __init__(
        self,
        table: Table,
        source: Source,
        preview: Preview,
        panel: Panel,
        recorder: Recorder | None,
        clock: Callable[[], float],
        may_lag: bool = False,
    ) -> None:
        """With `may_lag`, frames can come long after they were taken, and after presses that followed them."""
        self._table, self._preview, self._panel, self._recorder = table, preview, panel, recorder
        self._recording, self._clock = Recording(recorder, preview, table.snapshot) if recorder else None, clock
        self._warning = ("", -math.inf)
        self._calm_at = self._changed_at = -math.inf
        self._may_lag = may_lag
        table.subscribe(self._note_change)
        self.setup = GameSetup(table, clock)
        self.pipeline = Pipeline(table, source=source, listener=self)
        if self._recording:
            table.subscribe(self._recording.changed)

    @property
    def status(self) -> TrayStatus:
        warning = self._warning[0] if self._clock() < self._warning[1] else None
        unsaved = UNSAVED if self._table.snapshot.storage.is_refusing and self._panel.has_button("stand") else None
        status = self.pipeline.status
        late = LATE if self._may_lag and (frame := self._preview.frame) and self._clock() - frame.t > BLIND_S else None
        faults = (late or self._preview.fault or next(iter(status.faults), None), self._panel.fault, unsaved, warning)
        return replace(status, faults=tuple(fault for fault in faults if fault))

    def feed(self, item: Item | None) -> None:
        try:
            if isinstance(item, Frame):
                self._see(item)
                return
            if isinstance(item, CameraError):
                self._preview.go_blind(str(item))
            if self._preview.frame is None:
                self.pipeline.go_blind(self._clock())
            if isinstance(item, Press):
                self._press(item)
        except Exception:
            log.exception("Following the tray failed, and starts afresh")
            self.pipeline.start_afresh()
            self._warn(STUMBLED)

    def observed(self, observation: Observation, frame: Frame | None) -> None:
        if observation.detections is not None:
            self._preview.detections = observation.detections
        if self._recording:
            self._recording.observed(observation, frame, self.pipeline.referee)

    def counted(self, snapshot: Snapshot) -> None:
        self._calm_at = self.pipeline.referee.t
        if self._recording:
            self._recording.counted(snapshot, self._preview.frame)

    def refused(self) -> None:
        self._panel.refuse()

    def expect_frames(self) -> None:
        """Makes a Stand wait for the frames that were taken before it."""
        if self._may_lag and self._preview.frame:
            self.pipeline.referee.dice_due_at = self._clock()

    def _note_change(self, snapshot: Snapshot) -> None:
        if self._may_lag and snapshot.change.source is Source.TABLET and snapshot.change.kind is not ChangeKind.OTHER:
            self._changed_at = self._clock()

    def _see(self, frame: Frame) -> None:
        if frame.t < self._changed_at - BLIND_S:  # a person has dealt with whatever it shows
            return
        state = self.pipeline.status.state
        if self._recorder:
            self._recorder.see(frame)
        if state not in (TrayState.ROLLING, TrayState.HAND):
            self._calm_at = frame.t
        elif frame.t - self._calm_at > _RESTLESS_S:
            self._warn(RESTLESS, 1)
        self._preview.see(frame, state)
        self.pipeline.set_outline(self._preview.outline)
        self.pipeline.see(frame)

    def _press(self, press: Press) -> None:
        if press is Press.BOTH_HELD:
            try:
                power_off()
            except PowerError as error:
                self._warn(str(error))
                self.refused()
        elif press is Press.STAND and self._table.snapshot.storage.is_refusing:
            self._table.committer.play_unsaved()
        elif self.pipeline.status.question or not self._starts_a_game(press):
            self.expect_frames()
            self.pipeline.press(press)

    def _starts_a_game(self, press: Press) -> bool:
        try:
            return self.setup.take(press)
        except (IllegalMove, StorageError):
            self.refused()
            return True

    def _warn(self, text: str, seconds: float = _WARNING_S) -> None:
        self._warning = text, self._clock() + seconds
