"""Joins the table, the tray and the advice into one feed of states."""

import threading
from collections.abc import Callable
from functools import cache, lru_cache, partial

from device.scoreboard.advisor import Advisor
from device.scoreboard.state import game_state, tray_state
from device.scoreboard.tray_interface import Tray
from device.table import Snapshot, Table
from web.api import Json
from web.feed import Feed
from web.proof import Level, Proofs

# How long an answer waits to carry the advice. A move is on the lights and on every page before its answer waits.
_WRITE_WAITS_SECONDS = 0.025
_READ_WAITS_SECONDS = 0.5


class Publisher:
    def __init__(self, table: Table, tray: Tray, proofs: Proofs) -> None:
        self._table, self._tray, self._proofs = table, tray, proofs
        self._in_order = threading.Lock()
        self._advisor = Advisor(self._publish)
        self._shown = table.snapshot
        self._flags = lru_cache(1)(lambda names, _occasion: table.flags(names))  # so that a move reads no disk
        self._game_state = cache(partial(game_state, self._shown))
        self.feed = Feed(partial(self._describe, self._shown, self._game_state))
        table.subscribe(lambda _: self._on_table())
        tray.subscribe(self._publish)
        proofs.on_change = self._publish
        self._on_table()

    def close(self) -> None:
        self.feed.close()
        self._advisor.close()
        self._proofs.close()

    def state(self, *, after_write: bool) -> bytes:
        self._advisor.wait(_WRITE_WAITS_SECONDS if after_write else _READ_WAITS_SECONDS)
        return self.feed.latest()[1]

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
        names = tuple(player.name for player in snapshot.game.players) if snapshot.game else ()
        return {
            **of_game(),
            "flags": self._flags(names, (snapshot.record and snapshot.record.id, snapshot.logbook_edits)),
            "logbook_edits": snapshot.logbook_edits,
            "advice": self._advisor.advice(snapshot.game),
            "tray": tray_state(self._tray),
            "proof_asked": self._proofs.asked is Level.PLAYER,
            "host_asked": self._proofs.asked is Level.HOST,
        }
