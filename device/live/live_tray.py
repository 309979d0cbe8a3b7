"""The running tray, as the scoreboard and the care screen use it."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Literal

from device.live.backlog import Backlog, Item
from device.live.pipeline_driver import PipelineDriver
from device.live.preview import Preview
from device.live.tray_outline import Corners, TrayOutline, as_corners
from device.panel.buttons import PressFilter
from device.panel.lights import lights_for, lights_for_count
from device.panel.pages import Screen, screen_for
from device.panel.panel import Panel
from device.panel.sounds import Cue, cue_for
from device.recorder import Recorder
from device.referee.stand import HELD_LONGEST_S, check_not_overtaken, dice_may_be_coming
from device.referee.wanted import turn_key, wanted_by
from device.rules.errors import IllegalMove
from device.status import Press, TrayState, TrayStatus
from device.storage.record import Source
from device.table.snapshot import Snapshot
from device.table.table import Table
from device.virtual.camera import VirtualCamera
from vision.frame import Image, Outline
from vision.outline import propose_outline

_LONGEST_LANDING_S = HELD_LONGEST_S + 3  # in real time, should frames stop. The page's own patience must be longer


class LiveTray:
    """One thread calls `work` over and over. Any thread may call the rest, which refuse as the table does."""

    def __init__(
        self,
        table: Table,
        open_panel: Callable[[Callable[[Press], None], Callable[[], None]], Panel],
        tray_outline: TrayOutline,
        *,
        camera: str,
        virtual: VirtualCamera | None = None,
        recorder: Recorder | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.camera = camera
        self.backlog = Backlog()
        self.status = TrayStatus()
        self._table, self._tray_outline, self._virtual = table, tray_outline, virtual
        self._lock = threading.Condition()
        self._subscribers: list[Callable[[], None]] = []
        self._published: object = None
        self._stands_waiting: set[object] = set()
        self._preview = Preview(tray_outline, shows_room=virtual is not None)
        self._presses, self.screen = PressFilter(clock), Screen(())
        self._on_screen: object = None
        self.panel = open_panel(self._on_press, self.backlog.wake)
        self.has_stand_button, self.has_undo_button = map(self.panel.has_button, ("stand", "undo"))
        table.subscribe(self._on_change)
        source = Source.VIRTUAL if virtual else Source.CAMERA
        self._driver = PipelineDriver(table, source, self._preview, self.panel, recorder, clock, camera == "browser")
        self._publish()

    def work(self, item: Item | None) -> None:
        """Deals with an item from the backlog, and brings the lights and the status up to date."""
        with self._changing():
            if item is Press.UNDO and self._stands_waiting:
                self._stands_waiting.clear()
            else:
                self._driver.feed(item)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self._lock:
            yield
            self._publish()
            self._lock.notify_all()

    def _publish(self) -> None:
        status, was = self._driver.status, self.status.question
        self.status = replace(status, stand_waits=True) if self._stands_waiting else status
        if status.question and not (was and was.id == status.question.id):
            self.panel.sound(Cue.QUESTION)
            # A Stand pressed while the dice were being read is no answer to a question that nobody had seen.
            if self.backlog.withdraw(Press.STAND):
                self.panel.refuse()
        snapshot, offer = self._table.snapshot, self._driver.setup.offer
        self.panel.show(lights_for_count(len(offer.names)) if offer else lights_for(snapshot, self.status))
        if (on_screen := (snapshot.version, self.status, offer)) != self._on_screen:
            self._on_screen, self.screen = on_screen, screen_for(snapshot, self.status, offer)
        if (shown := (self.status, self.lights, self.presses, self.outline, self.screen)) != self._published:
            self._published = shown
            for subscriber in self._subscribers:
                subscriber()

    def _on_press(self, press: Press) -> None:
        if self._presses.is_move(press):
            self.backlog.put(press)
        self.backlog.wake()

    def _on_change(self, snapshot: Snapshot) -> None:
        if cue := cue_for(snapshot):
            self.panel.sound(cue)
        self.backlog.wake()

    @property
    def outline(self) -> Corners | None:
        return self._tray_outline.corners

    @property
    def view(self) -> tuple[Image, Outline | None] | None:
        """The latest picture, and the tray's outline in it."""
        frame = self._preview.frame
        return (frame.picture, self._tray_outline.outline(frame.picture)) if frame else None

    @property
    def lights(self) -> dict[str, str]:
        return self.panel.lights

    @property
    def presses(self) -> dict[str, int]:
        return self._presses.counts

    def subscribe(self, callback: Callable[[], None]) -> None:
        """It is called when the status, the lights, the presses, the outline or the display have changed."""
        self._subscribers.append(callback)

    def picture(self, *, whole: bool, annotated: bool) -> bytes | None:
        """A JPEG of the full frame. Unless `whole`, everything outside the tray is blanked."""
        return self._preview.jpeg(self.status.state, whole=whole, annotated=annotated)

    def aim(self) -> dict[str, Any]:
        """For the page that films: the rim and the dice as they are seen, and what would help."""
        return self._preview.aim(self._driver.pipeline.outline, self.status.state)

    def question_picture(self) -> bytes | None:
        return (
            self._driver.pipeline.scorer.picture if self.status.question and not self._tray_outline.has_moved else None
        )

    def answer(self, question_id: int, faces: Sequence[int] | None) -> None:
        with self._changing():
            self._driver.pipeline.answer(question_id, faces)

    def wait_for_dice(self) -> None:
        """Returns once no throw is landing. The Undo button cancels the wait."""
        pipeline, question = self._driver.pipeline, self.status.question
        pressed_at, turn = pipeline.referee.t, turn_key(self._table.snapshot.game)
        self._driver.expect_frames()

        def have_landed() -> bool:
            return self.status.question != question or not dice_may_be_coming(pipeline.referee, pressed_at)

        if have_landed():  # or every Stand would wait for the frame in hand
            return
        with self._changing():
            self._stands_waiting.add(stand := object())
            self._publish()
            self._lock.wait_for(lambda: stand not in self._stands_waiting or have_landed(), _LONGEST_LANDING_S)
            if stand not in self._stands_waiting:
                raise IllegalMove("The Undo button cancelled that Stand.")
            self._stands_waiting.remove(stand)
        check_not_overtaken(pipeline.referee, pressed_at, turn)

    def reread(self) -> None:
        with self._changing():
            self._driver.pipeline.reread()

    def propose_outline(self) -> Corners | None:
        frame = self._preview.frame
        outline = propose_outline(frame.picture) if frame else None
        return as_corners(outline, frame.picture) if frame and outline else None

    def set_outline(self, corners: Corners | None) -> None:
        with self._changing():
            self._tray_outline.set(corners, frame.picture if (frame := self._preview.frame) else None)

    def test_light(self, name: str) -> None:
        self.panel.test_light(name)

    def test_buttons(self, on: bool = True) -> None:
        self._presses.test(on)

    def claim_next_press(self, on_press: Callable[[], None], seconds: float, *, both: bool) -> None:
        self._presses.claim_next_press(on_press, seconds, both=both)

    def virtual_throw(self, keep: int | None = None) -> None:
        """With `keep`, that cargo die stays and the other is thrown."""
        snapshot = self._table.snapshot
        wanted = wanted_by(None if snapshot.paused else snapshot.game)
        if self._virtual is None:
            raise IllegalMove("Only the virtual tray can throw its own dice.")
        if not wanted.sizes:
            raise IllegalMove("The game is paused." if snapshot.paused else "Start a game first.")
        if keep is not None and not (1 in wanted.sizes[1:] and keep in wanted.cargo):
            raise IllegalMove("A die is kept only under Shifting Cargo, and must be one of the cargo.")
        count, kept = (wanted.sizes[0], wanted.crew) if keep is None else (1, (*wanted.crew, keep))
        if self.status.question:
            raise IllegalMove("The tray has a question about the last throw. Answer it first.")
        referee = self._driver.pipeline.referee
        if self.status.state is TrayState.ROLLING or referee.pending.is_waiting or not self._virtual.throw(count, kept):
            raise IllegalMove("The dice are still rolling.")
        referee.dice_due_at = self._virtual.rests_at

    def virtual_press(self, button: Literal["stand", "undo"], long: bool) -> None:
        self.panel.push(button, long)
