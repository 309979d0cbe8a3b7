"""Joins the table, the tray and the advice into one feed of states."""

import threading
from collections.abc import Callable
from functools import cache, partial

from device.scoreboard.advisor import Advisor
from device.scoreboard.code import Codes
from device.scoreboard.commands import commands
from device.scoreboard.refusals import refusals
from device.scoreboard.sheet import throw_position
from device.scoreboard.state import game_state, tray_state
from device.scoreboard.tray import Tray
from device.table import Snapshot, Table
from web.board import Json
from web.feed import Feed

# How long an answer waits to carry the advice. A move is on the lights and on every page before its answer waits.
_WRITE_WAITS_SECONDS = 0.025
_READ_WAITS_SECONDS = 0.5


class Scoreboard:
    """The web layer's Board and Witness."""

    def __init__(self, table: Table, tray: Tray, codes: Codes) -> None:
        self._table = table
        self._tray = tray
        self._codes = codes
        self._press_timer: threading.Timer | None = None
        self._in_order = threading.Lock()
        self._advisor = Advisor(self._publish)
        self.commands = commands(table, tray, self._awaits_proof)
        self._shown = table.snapshot
        self._game_state = cache(partial(game_state, self._shown))
        self.feed = Feed(partial(self._describe, self._shown, self._game_state))
        table.subscribe(lambda _: self._on_table())
        tray.subscribe(self._publish)
        self._on_table()

    def close(self) -> None:
        self.feed.close()
        self._advisor.close()
        self._stop_awaiting()

    def state(self, *, after_write: bool) -> bytes:
        self._advisor.wait(_WRITE_WAITS_SECONDS if after_write else _READ_WAITS_SECONDS)
        return self.feed.latest()[1]

    def picture(self, *, whole: bool, annotated: bool) -> bytes | None:
        return self._tray.picture(whole=whole, annotated=annotated)

    def question_picture(self) -> bytes | None:
        return self._tray.question_picture()

    def throw_picture(self, throw: int) -> bytes | None:
        record, position = self._table.snapshot.record, throw_position(throw)
        if record is None or not 0 <= position < len(record.played):
            return None
        return self._table.picture(record.played[position].step)

    @refusals()
    def proposal(self) -> Json:
        return {"corners": self._tray.propose_outline()}

    @property
    def has_button(self) -> bool:
        return self._tray.has_stand_button

    def await_press(self, on_press: Callable[[], None], seconds: float) -> None:
        def pressed() -> None:
            on_press()
            self._stop_awaiting()

        self._stop_awaiting()
        self._press_timer = timer = threading.Timer(seconds, self._stop_awaiting)
        timer.daemon = True
        timer.start()
        self._tray.claim_next_stand(pressed, seconds)
        self._publish()

    def redeem(self, code: str) -> bool:
        return self._codes.redeem(code)

    def _awaits_proof(self) -> bool:
        return self._press_timer is not None

    def _stop_awaiting(self) -> None:
        timer, self._press_timer = self._press_timer, None
        if timer:
            timer.cancel()
            self._publish()

    def _on_table(self) -> None:
        self._publish()
        self._advisor.consider(self._table.snapshot.game)

    def _publish(self) -> None:
        with self._in_order:
            snapshot = self._table.snapshot
            is_same = snapshot is self._shown
            if not is_same:
                self._shown, self._game_state = snapshot, cache(partial(game_state, snapshot))
            self.feed.publish(partial(self._describe, snapshot, self._game_state), supersede=is_same)

    def _describe(self, snapshot: Snapshot, of_game: Callable[[], Json]) -> Json:
        return {
            **of_game(),
            "advice": self._advisor.advice(snapshot.game),
            "tray": tray_state(self._tray),
            "proof_asked": self._awaits_proof(),
        }
