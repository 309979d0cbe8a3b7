"""Tells short presses from long ones, and one button from both. It is given the time, and keeps no clock."""

from device.press import Press

HOLD_SECONDS = 1.5
BOTH_HOLD_SECONDS = 3.0
"""Long enough that leaning on the panel for a moment does not switch the tray off."""

SHORT = {"stand": Press.STAND, "undo": Press.UNDO}
LONG = {"stand": Press.STAND_HELD, "undo": Press.UNDO_HELD}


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
