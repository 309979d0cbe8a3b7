"""Works out advice on a thread of its own, so that no throw waits for it."""

import logging
import threading
from collections.abc import Callable

from device.rules import Game, Phase, advise
from web.api import Json

log = logging.getLogger(__name__)


class Advisor:
    """Only ever works on the latest game that it was shown."""

    def __init__(self, on_advice: Callable[[], None]) -> None:
        self._on_advice = on_advice
        self._changed = threading.Condition()
        self._wanted: Game | None = None
        self._found: tuple[Game | None, Json | None] = (None, None)
        self._announced: Game | None = None
        self._closed = False
        threading.Thread(target=self._run, name="advisor", daemon=True).start()

    def consider(self, game: Game | None) -> None:
        with self._changed:
            self._wanted = game if game and game.phase is Phase.PLAYING else None
            self._changed.notify_all()

    def advice(self, game: Game | None) -> Json | None:
        """None unless it is ready, and is for this very game."""
        advised, advice = self._found
        return advice if advised is game else None

    def wait(self, seconds: float) -> None:
        """Returns when the latest game's advice has been announced, or the time is up."""
        with self._changed:
            self._changed.wait_for(lambda: not self._has_work(), seconds)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def _has_work(self) -> bool:
        return self._wanted is not None and self._wanted is not self._announced

    def _run(self) -> None:
        while game := self._next():
            try:
                advice = advise(game)
                self._found = (game, advice.to_json() if advice else None)
                if game is self._wanted:
                    self._on_advice()
            except Exception:
                log.exception("No advice could be worked out")
            with self._changed:
                self._announced = game
                self._changed.notify_all()

    def _next(self) -> Game | None:
        with self._changed:
            self._changed.wait_for(lambda: self._closed or self._has_work())
            return None if self._closed else self._wanted
