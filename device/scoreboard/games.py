"""The logbook as JSON."""

import logging
import time
from collections.abc import Callable, Iterator, Set
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from device.logbook.seasons import evening_of, league_table
from device.logbook.statistics import period_start, statistics
from device.rules.game import Game
from device.rules.house import HouseRules
from device.scoreboard.sheet import Sheet, throw_position
from device.scoreboard.state import rules_state
from device.storage.data_folder import read_games
from device.storage.failures import DamageError, StorageError
from device.storage.journal import result
from device.storage.record import GameRecord, stamp_of
from device.table.table import Table
from web.api import Json

log = logging.getLogger(__name__)

PAGE = 50
NAMES_OFFERED = 200
_TALLY_SECONDS = 0.05  # spent on the latest games as the logbook opens; a background task does any others


def stored_games(data_dir: Path, on_damage: Callable[[DamageError], None]) -> Iterator[Json]:
    """Every game in a data folder with its whole sheet, oldest first. Works while the tray runs."""
    return (_whole(record, game) for record, game in read_games(data_dir, on_damage))


class Games:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._journal = table.journal

    def overview(self, period: str = "all", player: str | None = None) -> Json:
        since = period_start(period, self._table.clock.now().astimezone())
        tallies, deadline = self._table.tallies, time.monotonic() + _TALLY_SECONDS
        with suppress(StorageError):  # a full disk is no reason to hide the logbook
            tallies.catch_up(in_play=True, give_up=lambda: time.monotonic() > deadline)
        counts = {"count": self._journal.count(), "uncounted": tallies.behind()}
        return {**counts, **self.games(None, player), **statistics(tallies.totals(since))}

    def games(self, before: int | None, player: str | None = None) -> Json:
        lines, current = self._journal.results(before, PAGE + 1, player), self._table.snapshot.record
        games = [{**line, "current": current is not None and line["id"] == current.id} for line in lines[:PAGE]]
        return {"games": games, "more": len(lines) > PAGE}

    def game(self, game_id: int) -> Json:
        now = self._table.snapshot
        if now.record and now.game and now.record.id == game_id:
            whole = {**_whole(now.record, now.game, now.pictured), "current": True}
        else:
            record = self._journal.record(game_id)
            whole = {**_whole(record, record.replay()), "current": False}
        return {**whole, "flags": self._table.flags([player["name"] for player in whole["players"]])}

    def seasons(self) -> Json:
        results = self._journal.finished_in_seasons()
        seasons = [
            {**asdict(season), "table": league_table([each for each in results if each["season"] == season.id])}
            for season in self._journal.seasons()
        ]
        tonight = self._journal.finished_since(stamp_of(evening_of(self._table.clock.now().astimezone())))
        return {"seasons": seasons, "tonight": league_table(tonight)}

    def remembered(self) -> Json:
        names = self._journal.names()[:NAMES_OFFERED]
        known = {"names": names, "flags": self._table.flags(names)}
        if (latest := self._table.latest_game()) is None:
            return {**known, "players": [], "rules": HouseRules().to_json(), "coach": False}
        record, game = latest
        return {**known, "players": list(record.stayers(game)), "rules": record.rules.to_json(), "coach": record.coach}

    def throw_picture(self, throw: int) -> bytes | None:
        record, position = self._table.snapshot.record, throw_position(throw)
        if record is None or not 0 <= position < len(record.played):
            return None
        return self._table.picture(record.played[position].step)

    def every_game(self) -> Iterator[Json]:
        games = self._journal.games(lambda damage: log.warning("%s It is left out of the export.", damage))
        return (_whole(record, game) for record, game in games)


def _whole(record: GameRecord, game: Game, pictured: Set[int] = frozenset()) -> Json:
    sheet = Sheet(record, game, pictured).rounds()
    return {"id": record.id, **result(record, game), **rules_state(game.rules), "pot": game.pot, "sheet": sheet}
