"""Proof of being at the table: who has given it, and who is waiting to."""

import math
import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from web.api import Code, Json, RefusalError

PRESS_SECONDS = 30
PROOF_SECONDS = 12 * 3600  # a long evening
# An open request takes the next press of Stand away from the game, so nobody may keep one open all the time.
UNANSWERED_ASKS = 4
UNANSWERED_SECONDS = 600
EXPIRED = f"Nobody pressed Stand within {PRESS_SECONDS} seconds. Ask again, then press Stand on the tray."


class StandButton(Protocol):
    @property
    def has_stand_button(self) -> bool: ...

    def claim_next_stand(self, on_press: Callable[[], None], seconds: float) -> None: ...


@dataclass
class _Ask:
    token: str
    opened: float
    closes: float
    cancelled: bool = False


class Proofs:
    """Hands out tokens, and remembers until the next restart which of them are proved."""

    def __init__(
        self, button: StandButton, redeem_code: Callable[[str], bool], clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._button, self._redeem_code, self._clock = button, redeem_code, clock
        self._proved_at: dict[str, float] = {}
        self._unanswered: list[_Ask] = []
        self._lock = threading.RLock()
        self._timer: threading.Timer | None = None
        self.on_change: Callable[[], None] = lambda: None
        """Called when `asked` may have changed."""

    @property
    def asked(self) -> bool:
        """Whether any device is waiting for a press."""
        return any(self._clock() < ask.closes for ask in self._unanswered[-1:])

    def has_proved(self, token: str) -> bool:
        return self._clock() - self._proved_at.get(token, -math.inf) < PROOF_SECONDS

    def describe(self, token: str) -> Json:
        ask = next((ask for ask in self._unanswered if ask.token == token and not ask.cancelled), None)
        waiting = max(0, math.ceil(ask.closes - self._clock())) if ask else 0
        method = "button" if self._button.has_stand_button else "code"
        return {"waiting": waiting, "method": method, "reason": EXPIRED if ask and not waiting else None}

    def ask_for_press(self, token: str) -> str:
        """Returns the token that the next press of Stand will prove."""
        if not self._button.has_stand_button:
            raise RefusalError(Code.ILLEGAL, "This tray has no Stand button. Run `cargotray code` on it for a code.")
        with self._lock:
            if self._is_waiting(token):
                return token
            if self.asked:
                raise RefusalError(Code.BUSY, "Another device is waiting for Stand. Try again in half a minute.")
            now = self._clock()
            self._unanswered = [ask for ask in self._unanswered if now - ask.opened < UNANSWERED_SECONDS]
            if round(sum(ask.closes - ask.opened for ask in self._unanswered)) > (UNANSWERED_ASKS - 1) * PRESS_SECONDS:
                raise RefusalError(
                    Code.BUSY, "Nobody pressed Stand the last few times. Wait ten minutes, or run `cargotray code`."
                )
            new = secrets.token_urlsafe()
            self._unanswered.append(_Ask(new, now, now + PRESS_SECONDS))
            self._button.claim_next_stand(lambda: self._pressed(new), PRESS_SECONDS)
            self.close()
            self._timer = threading.Timer(PRESS_SECONDS, self.on_change)
            self._timer.daemon = True
            self._timer.start()
        self.on_change()
        return new

    def cancel(self, token: str) -> None:
        """Gives Stand back to the game, if it is this token's request that is open."""
        with self._lock:
            if self._is_waiting(token):
                self._unanswered[-1].closes, self._unanswered[-1].cancelled = self._clock(), True
                self._button.claim_next_stand(lambda: None, 0)
                self.on_change()

    def redeem(self, code: str, token: str) -> str:
        """Returns a proved token in exchange for the one-time code."""
        if not self._redeem_code(code):
            raise RefusalError(Code.FORBIDDEN, "That code is wrong or too old. Run `cargotray code` for a new one.")
        self.cancel(token)
        self._admit(new := secrets.token_urlsafe())
        return new

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _is_waiting(self, token: str) -> bool:
        return self.asked and self._unanswered[-1].token == token

    def _pressed(self, token: str) -> None:
        with self._lock:
            if self._is_waiting(token):
                self._admit(token)
                self._unanswered.pop()
                self.on_change()

    def _admit(self, token: str) -> None:
        with self._lock:
            self._proved_at = {old: at for old, at in self._proved_at.items() if self.has_proved(old)}
            self._proved_at[token] = self._clock()
