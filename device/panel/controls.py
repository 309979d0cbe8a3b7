"""What the panel means for the game: which presses are moves, and what it shows and plays."""

import math
import threading
from collections import Counter
from collections.abc import Callable

from device.panel import Cue, Press
from device.table import ChangeKind, Snapshot

BUTTON_TEST_S = 20.0
LATE_HOLD_S = 10.0
"""Both buttons, held this soon after they were asked for, were meant as proof and do not shut down."""

_BUTTONS = {Press.STAND: "stand", Press.STAND_HELD: "stand", Press.UNDO: "undo", Press.UNDO_HELD: "undo"}


class PressFilter:
    """Counts presses, and keeps from the game those that test a button or prove that someone is at the table."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._counts = Counter(stand=0, undo=0)
        self._testing_until = self._claimed_until = -math.inf
        self._claimant: Callable[[], None] | None = None
        self._claims_both = False

    @property
    def counts(self) -> dict[str, int]:
        return dict(self._counts)

    def test(self) -> None:
        self._testing_until = self._clock() + BUTTON_TEST_S

    def stop_test(self) -> None:
        self._testing_until = -math.inf

    def claim_next_press(self, on_press: Callable[[], None], seconds: float, *, both: bool) -> None:
        with self._lock:
            self._claimant, self._claims_both = on_press, both
            self._claimed_until = self._clock() + seconds + LATE_HOLD_S * both

    def is_move(self, press: Press) -> bool:
        button, claimant = _BUTTONS.get(press), None
        with self._lock:
            self._counts.update([button] if button else [])
            claimed = press is Press.BOTH_HELD if self._claims_both else button == "stand"
            if claimed and self._clock() < self._claimed_until:
                claimant, self._claimant = self._claimant, None
        if claimant:
            claimant()
        return claimant is None and self._clock() >= self._testing_until


def cue_for(snapshot: Snapshot) -> Cue | None:
    game, change = snapshot.game, snapshot.change
    if change.kind is not ChangeKind.MOVE or game is None or change.before is None:
        return None
    if game.turn is None:
        return Cue.WIN
    return Cue.THROW if game.last_turn == change.before.last_turn else Cue.TURN
