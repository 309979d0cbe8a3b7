"""The two buttons: short and long presses, and which of them are moves."""

import math
import threading
from collections import Counter
from collections.abc import Callable

from device.status import Press

HOLD_SECONDS = 1.5
BOTH_HOLD_SECONDS = 3.0
"""Long enough that leaning on the panel for a moment does not switch the tray off."""

SHORT = {"stand": Press.STAND, "undo": Press.UNDO}
LONG = {"stand": Press.STAND_HELD, "undo": Press.UNDO_HELD}
BUTTON_TEST_S = 20.0
LATE_HOLD_S = 10.0
"""Both buttons, held this soon after they were asked for, were meant as proof and do not shut down."""

_BUTTONS = {Press.STAND: "stand", Press.STAND_HELD: "stand", Press.UNDO: "undo", Press.UNDO_HELD: "undo"}


class PressReader:
    """Gives at most one press from when the first button goes down until all are up again."""

    def __init__(self) -> None:
        self._down_since: dict[str, float] = {}
        self._were_both_down = False
        self._has_fired = False

    def change(self, button: str, is_down: bool, t: float) -> Press | None:
        """A short press is known only on release."""
        held = self.wait(t)
        if is_down:
            if not self._down_since:
                self._were_both_down = self._has_fired = False
            self._down_since.setdefault(button, t)
            self._were_both_down |= len(self._down_since) > 1
            return held
        was_down = self._down_since.pop(button, None) is not None
        return SHORT[button] if was_down and not (self._has_fired or self._were_both_down) else held

    def wait(self, t: float) -> Press | None:
        """A long press is known as soon as it has lasted, so that the player can tell when to let go."""
        if self._has_fired or not self._down_since:
            return None
        lasted = t - max(self._down_since.values())
        press = None
        if len(self._down_since) > 1 and lasted >= BOTH_HOLD_SECONDS:
            press = Press.BOTH_HELD
        elif not self._were_both_down and lasted >= HOLD_SECONDS:
            press = LONG[next(iter(self._down_since))]
        self._has_fired = press is not None
        return press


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

    def test(self, on: bool = True) -> None:
        self._testing_until = self._clock() + BUTTON_TEST_S if on else -math.inf

    def claim_next_press(self, on_press: Callable[[], None], seconds: float, *, both: bool) -> None:
        """If Stand is pressed in time, or `both` buttons held, that only calls back. It replaces any earlier claim."""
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
