"""Joins the table, the tray and the advice into one feed of states."""

import logging
import queue
import threading
from collections.abc import Callable
from dataclasses import asdict
from functools import cache, lru_cache, partial

from device.live.live_tray import LiveTray
from device.rules.advice import advise
from device.rules.game import Game
from device.scoreboard.state import game_state
from device.table.snapshot import Snapshot
from device.table.table import Table
from web.api import Json
from web.feed import Feed
from web.proof import Level, Proofs

log = logging.getLogger(__name__)
# How long an answer waits to carry the advice. A move is on the lights and on every page before its answer waits.
_WRITE_WAITS_SECONDS = 0.025
_READ_WAITS_SECONDS = 0.5


class Advisor:
    """Only ever works on the latest game that it was shown."""

    def __init__(self, on_advice: Callable[[], None]) -> None:
        self._on_advice = on_advice
        self._jobs = queue.SimpleQueue[tuple[Game, threading.Event] | None]()
        self._latest: tuple[Game, threading.Event] | None = None
        self._found: tuple[Game | None, Json | None] = (None, None)
        threading.Thread(target=self._run, name="advisor", daemon=True).start()

    def consider(self, game: Game | None) -> None:
        if game and not (self._latest and self._latest[0] is game):
            self._latest = game, threading.Event()
            self._jobs.put(self._latest)

    def advice(self, game: Game | None) -> Json | None:
        """None unless it is ready, and is for this very game."""
        advised, advice = self._found
        return advice if advised is game else None

    def wait(self, seconds: float) -> None:
        """Returns when the latest game's advice has been announced, or the time is up."""
        if self._latest:
            self._latest[1].wait(seconds)

    def close(self) -> None:
        self._jobs.put(None)

    def _run(self) -> None:
        while job := self._jobs.get():
            game, done = job
            try:
                if job is self._latest and (advice := advise(game)):
                    self._found = game, asdict(advice)
                    self._on_advice()
            except Exception:
                log.exception("No advice could be worked out")
            done.set()


class Publisher:
    def __init__(self, table: Table, tray: LiveTray, proofs: Proofs, *, is_camera_unchosen: bool = False) -> None:
        self._table, self._tray, self._proofs, self._is_camera_unchosen = table, tray, proofs, is_camera_unchosen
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
            "tray": _tray_state(self._tray),
            "camera_unchosen": self._is_camera_unchosen,
            "proof_asked": self._proofs.asked is Level.PLAYER,
            "host_asked": self._proofs.asked is Level.HOST,
        }


def _tray_state(tray: LiveTray) -> Json:
    return {
        "camera": tray.camera,
        **asdict(tray.status),
        "outline": tray.outline,
        "lights": [{"name": name, "state": state} for name, state in tray.lights.items()],
        "display": tray.screen.pages if tray.camera == "virtual" else [],
        "presses": dict(tray.presses),
        "has_stand_button": tray.has_stand_button,
    }
