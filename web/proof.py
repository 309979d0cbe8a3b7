"""Proof of being at the table: who has given it, and who is waiting to."""

import math
import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import Protocol

from web.api import Code, Json, RefusalError

PRESS_SECONDS = 30
PROOF_SECONDS = 12 * 3600  # a long evening
# An open request takes the next press away from the game, so nobody may keep one open all the time.
UNANSWERED_ASKS = 4
UNANSWERED_SECONDS = 600


class Level(IntEnum):
    """Each may do all that those below it may."""

    VISITOR = 0
    PLAYER = 1
    HOST = 2


_EXPIRED = {
    Level.PLAYER: f"Nobody pressed Stand within {PRESS_SECONDS} seconds. Ask again, then press Stand on the tray.",
    Level.HOST: f"Nobody held both buttons within {PRESS_SECONDS} seconds. Ask again, then hold them on the tray.",
}


class Buttons(Protocol):
    has_stand_button: bool
    has_undo_button: bool

    def claim_next_press(self, on_press: Callable[[], None], seconds: float, *, both: bool) -> None: ...


@dataclass
class _Ask:
    token: str
    level: Level
    opened: float
    closes: float
    cancelled: bool = False


class Proofs:
    """Hands out tokens, and remembers until the next restart which of them are proved."""

    def __init__(
        self, buttons: Buttons, redeem_code: Callable[[str], bool], clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._buttons, self._redeem_code, self._clock = buttons, redeem_code, clock
        self._proved: dict[str, tuple[Level, float]] = {}
        self._unanswered: list[_Ask] = []
        self._lock = threading.RLock()
        self._timer: threading.Timer | None = None
        self.on_change: Callable[[], None] = lambda: None
        """Called when `asked` may have changed."""

    @property
    def asked(self) -> Level | None:
        """What a device is waiting to prove with a press."""
        return next((ask.level for ask in self._unanswered[-1:] if self._clock() < ask.closes), None)

    def level_of(self, token: str) -> Level:
        level, proved_at = self._proved.get(token, (Level.VISITOR, -math.inf))
        return level if self._clock() - proved_at < PROOF_SECONDS else Level.VISITOR

    def describe(self, token: str) -> Json:
        ask = next((ask for ask in reversed(self._unanswered) if ask.token == token), None)
        waiting = max(0, math.ceil(ask.closes - self._clock())) if ask else 0
        return {
            "waiting": waiting,
            "method": "button" if self._has_buttons_for(Level.PLAYER) else "code",
            "host_method": "button" if self._has_buttons_for(Level.HOST) else "code",
            "reason": _EXPIRED[ask.level] if ask and not waiting and not ask.cancelled else None,
        }

    def ask_for_press(self, token: str, level: Level) -> str:
        """Returns the token that the press will prove: Stand for a player, and both buttons held for a host."""
        if not self._has_buttons_for(level):
            raise RefusalError(Code.ILLEGAL, "This tray lacks the buttons. Run `cargotray code` on it for a code.")
        with self._lock:
            if self._is_waiting(token) and self.asked is level:
                return token
            self.cancel(token)
            if self.asked:
                raise RefusalError(Code.BUSY, "Another device is waiting for a press. Try again in half a minute.")
            now = self._clock()
            self._unanswered = [ask for ask in self._unanswered if now - ask.opened < UNANSWERED_SECONDS]
            if round(sum(ask.closes - ask.opened for ask in self._unanswered)) > (UNANSWERED_ASKS - 1) * PRESS_SECONDS:
                raise RefusalError(
                    Code.BUSY, "Nobody pressed the last few times. Wait ten minutes, or run `cargotray code`."
                )
            new = secrets.token_urlsafe()
            if token in self._proved:  # a player stays one while asking for more
                self._proved[new] = self._proved.pop(token)
            self._unanswered.append(_Ask(new, level, now, now + PRESS_SECONDS))
            self._buttons.claim_next_press(lambda: self._pressed(new), PRESS_SECONDS, both=level is Level.HOST)
            self.close()
            self._timer = threading.Timer(PRESS_SECONDS, self.on_change)
            self._timer.daemon = True
            self._timer.start()
        self.on_change()
        return new

    def cancel(self, token: str) -> None:
        """Gives the buttons back to the game, if it is this token's request that is open."""
        with self._lock:
            if self._is_waiting(token):
                self._unanswered[-1].closes, self._unanswered[-1].cancelled = self._clock(), True
                self._buttons.claim_next_press(lambda: None, 0, both=self._unanswered[-1].level is Level.HOST)
                self.on_change()

    def redeem(self, code: str, token: str) -> str:
        """Returns a host's token in exchange for the one-time code."""
        if not self._redeem_code(code):
            raise RefusalError(Code.FORBIDDEN, "That code is wrong or too old. Run `cargotray code` for a new one.")
        self.cancel(token)
        self._admit(new := secrets.token_urlsafe(), Level.HOST)
        return new

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _has_buttons_for(self, level: Level) -> bool:
        return self._buttons.has_stand_button and (level is Level.PLAYER or self._buttons.has_undo_button)

    def _is_waiting(self, token: str) -> bool:
        return self.asked is not None and self._unanswered[-1].token == token

    def _pressed(self, token: str) -> None:
        with self._lock:
            if self._is_waiting(token):
                self._admit(token, self._unanswered.pop().level)
                self.on_change()

    def _admit(self, token: str, level: Level) -> None:
        with self._lock:
            self._proved = {old: proof for old, proof in self._proved.items() if self.level_of(old)}
            self._proved[token] = level, self._clock()
