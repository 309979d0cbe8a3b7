"""Drives the panel: queues its presses, and shows and sounds what happens."""

from collections.abc import Callable

from device.live.backlog import Backlog
from device.panel.buttons import PressFilter
from device.panel.game_setup import Offer
from device.panel.lights import lights_for, lights_for_count
from device.panel.pages import Screen, screen_for
from device.panel.panel import Panel
from device.panel.sounds import Cue, cue_for
from device.status import Press, TrayStatus
from device.table.snapshot import Snapshot
from device.table.table import Table

OpenPanel = Callable[[Callable[[Press], None], Callable[[], None]], Panel]


class PanelDriver:
    def __init__(self, table: Table, open_panel: OpenPanel, backlog: Backlog, clock: Callable[[], float]) -> None:
        self._table, self._backlog = table, backlog
        self._asked: int | None = None
        self._shown: object = None
        self.screen = Screen(())
        self.presses = PressFilter(clock)
        self.panel = open_panel(self._on_press, backlog.wake)
        table.subscribe(self._on_change)

    def show(self, status: TrayStatus, offer: Offer | None) -> None:
        asked, self._asked = self._asked, status.question.id if status.question else None
        if self._asked not in (None, asked):
            self.panel.sound(Cue.QUESTION)
            # A Stand pressed while the dice were being read is no answer to a question that nobody had seen.
            if self._backlog.withdraw(Press.STAND):
                self.panel.refuse()
        snapshot = self._table.snapshot
        self.panel.show(lights_for_count(len(offer.names)) if offer else lights_for(snapshot, status))
        if (shown := (snapshot.version, status, offer)) != self._shown:
            self._shown, self.screen = shown, screen_for(snapshot, status, offer)

    def _on_press(self, press: Press) -> None:
        if self.presses.is_move(press):
            self._backlog.put(press)
        else:
            self._backlog.wake()

    def _on_change(self, snapshot: Snapshot) -> None:
        if cue := cue_for(snapshot):
            self.panel.sound(cue)
        self._backlog.wake()
