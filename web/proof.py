"""Proof of being at the table: who has given it, and who is waiting to."""

import math
import secrets
import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from web.board import Code, RefusalError, Witness

PRESS_SECONDS = 30
PROOF_SECONDS = 12 * 3600  # a long evening
# An open request takes the next press of Stand away from the game, so nobody may keep one open all the time.
UNANSWERED_ASKS = 4
UNANSWERED_SECONDS = 600


@dataclass(frozen=True)
class _Ask:
    token: str
    at: float


class Doorkeeper:
    """Hands out tokens, and remembers until the next restart which of them have been vouched for."""

    def __init__(self, witness: Witness, clock: Callable[[], float] = time.monotonic) -> None:
        self._witness = witness
        self._clock = clock
        self._proved_at: dict[str, float] = {}
        self._unanswered: deque[_Ask] = deque(maxlen=UNANSWERED_ASKS)
        self._lock = threading.RLock()

    @property
    def method(self) -> str:
        return "button" if self._witness.has_button else "code"

    def has_proved(self, token: str) -> bool:
        return self._clock() - self._proved_at.get(token, -math.inf) < PROOF_SECONDS

    def waiting(self, token: str) -> int:
        """The seconds left for this token's press."""
        with self._lock:
            ask = self._open_ask()
            return math.ceil(ask.at + PRESS_SECONDS - self._clock()) if ask and ask.token == token else 0

    def ask_for_press(self, token: str) -> str:
        """Returns the token that the next press of Stand will vouch for."""
        if not self._witness.has_button:
            raise RefusalError(Code.ILLEGAL, "This tray has no Stand button. Run `cargotray code` on it for a code.")
        with self._lock:
            if self.has_proved(token) or self.waiting(token):
                return token
            self._check_free()
            ask = _Ask(secrets.token_urlsafe(), self._clock())
            self._unanswered.append(ask)
        self._witness.await_press(lambda: self._vouch(ask.token), PRESS_SECONDS)
        return ask.token

    def redeem(self, code: str) -> str:
        """Returns a proved token in exchange for the one-time code."""
        if not self._witness.redeem(code):
            raise RefusalError(Code.FORBIDDEN, "That code is wrong or too old. Run `cargotray code` for a new one.")
        token = secrets.token_urlsafe()
        self._vouch(token)
        return token

    def _open_ask(self) -> _Ask | None:
        if self._unanswered and self._clock() - self._unanswered[-1].at < PRESS_SECONDS:
            return self._unanswered[-1]
        return None

    def _check_free(self) -> None:
        if self._open_ask():
            raise RefusalError(Code.BUSY, "Another device is waiting for Stand. Try again in half a minute.")
        if len(self._unanswered) == UNANSWERED_ASKS and self._clock() - self._unanswered[0].at < UNANSWERED_SECONDS:
            raise RefusalError(
                Code.BUSY, "Nobody pressed Stand the last few times. Wait ten minutes, or run `cargotray code`."
            )

    def _vouch(self, token: str) -> None:
        with self._lock:
            self._proved_at = {old: at for old, at in self._proved_at.items() if self.has_proved(old)}
            self._proved_at[token] = self._clock()
            self._unanswered = deque((ask for ask in self._unanswered if ask.token != token), maxlen=UNANSWERED_ASKS)
