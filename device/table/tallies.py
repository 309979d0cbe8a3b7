"""Each game's sums for the logbook, kept beside it so that the statistics of all games cost one query.

They are only a cache: a game is marked untallied whenever it is written, and all are when the sums' form changes.
"""

import logging
import sqlite3
from collections.abc import Callable
from dataclasses import astuple, fields

from device.logbook import SUMMARY_VERSION, Tally, summarise
from device.rules import IllegalMove, name_key
from device.table.errors import DamageError
from device.table.journal import Journal
from device.table.record import GameRecord, Source

log = logging.getLogger(__name__)

_SUMS = [field.name for field in fields(Tally)][1:]
_TABLE = (
    f"CREATE TABLE tallies (game /* sums {SUMMARY_VERSION} */, key, name, {', '.join(_SUMS)}, "
    "PRIMARY KEY (key, game)) WITHOUT ROWID"
)
_REBUILD = (
    "UPDATE games SET tallied = 0",
    "DROP TRIGGER IF EXISTS unseat",
    "DROP TABLE IF EXISTS tallies",
    _TABLE,
    "CREATE TRIGGER unseat AFTER DELETE ON seats "
    "BEGIN DELETE FROM tallies WHERE key = old.key AND game = old.game; END",
)
# With one max() in a query, SQLite takes plain columns from the row that holds it: here the name as last spelt.
_TOTALS = f"SELECT max(game), name, {', '.join(f'sum({column})' for column in _SUMS)} FROM tallies GROUP BY key"
_UNTALLIED = (
    "SELECT id, version FROM games WHERE NOT tallied AND (? OR id IS NOT (SELECT game FROM head)) "
    "ORDER BY id DESC LIMIT ?"
)
_GAMES_AT_ONCE = 8  # in one transaction


class Tallies:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal

    def totals(self) -> list[Tally]:
        """One for each player, over every game tallied so far."""
        with self._journal.transaction() as database:
            return [Tally(*row[1:]) for row in database.execute(_TOTALS)] if _is_built(database) else []

    def behind(self) -> int:
        """How many games `totals` does not yet reflect."""
        with self._journal.transaction() as database:
            return int(database.execute("SELECT count(*) FROM games WHERE NOT tallied").fetchone()[0])

    def catch_up(self, *, in_play: bool, give_up: Callable[[], bool]) -> None:
        """Tallies the games that need it, latest first. The one on the table is left out unless `in_play`."""
        while stale := self._untallied(in_play):
            done = []
            for game_id, version in stale:
                done.append((game_id, version, self._tally(game_id)))
                if give_up():
                    break
            with self._journal.transaction() as database:
                for each in done:
                    _store(database, *each)
            if give_up():
                return

    def _untallied(self, in_play: bool) -> list[tuple[int, int]]:
        with self._journal.transaction() as database:
            if not _is_built(database):
                for statement in _REBUILD:
                    database.execute(statement)
            return database.execute(_UNTALLIED, (in_play, _GAMES_AT_ONCE)).fetchall()

    def _tally(self, game_id: int) -> list[Tally]:
        try:
            return tally(self._journal.record(game_id))
        except (DamageError, IllegalMove) as error:
            log.warning("Game %d is left out of the statistics. %s", game_id, error)
            return []


def tally(record: GameRecord) -> list[Tally]:
    moves = [
        (each.move, each.source is Source.CAMERA and not each.corrected and not each.unconfirmed)
        for each in record.played
    ]
    return [each for each in summarise(record.names, record.rules, moves) if each.name not in record.former]


def _is_built(database: sqlite3.Connection) -> bool:
    return database.execute("SELECT 1 FROM sqlite_master WHERE sql = ?", (_TABLE,)).fetchone() is not None


def _store(database: sqlite3.Connection, game_id: int, version: int, tallies: list[Tally]) -> None:
    """Does nothing if the game has changed meanwhile."""
    if database.execute("UPDATE games SET tallied = 1 WHERE id = ? AND version = ?", (game_id, version)).rowcount:
        seated = {key for (key,) in database.execute("SELECT key FROM seats WHERE game = ?", (game_id,))}
        database.executemany("DELETE FROM tallies WHERE key = ? AND game = ?", [(key, game_id) for key in seated])
        database.executemany(
            f"INSERT INTO tallies VALUES (?, ?, ?{', ?' * len(_SUMS)})",
            [(game_id, name_key(each.name), *astuple(each)) for each in tallies if name_key(each.name) in seated],
        )
