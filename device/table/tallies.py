"""Each game's sums for the logbook, and each player's running totals of them, so that opening it adds nothing up.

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
_COLUMNS = ", ".join(_SUMS)
# SQLite keeps the text of a definition, comment and all, so this one also tells which form of sums is stored.
_TOTALS_TABLE = f"CREATE TABLE totals (key PRIMARY KEY /* sums {SUMMARY_VERSION} */, {_COLUMNS})"
_REBUILD = (
    "UPDATE games SET tallied = 0",
    "DROP TRIGGER IF EXISTS unseat",
    "DROP TABLE IF EXISTS tallies",
    "DROP TABLE IF EXISTS totals",
    f"CREATE TABLE tallies (game, key, name, {_COLUMNS}, PRIMARY KEY (key, game)) WITHOUT ROWID",
    _TOTALS_TABLE,
    """CREATE TRIGGER unseat AFTER DELETE ON seats BEGIN
        DELETE FROM tallies WHERE key = old.key AND game = old.game;
    END""",
    f"""CREATE TRIGGER add_up AFTER INSERT ON tallies BEGIN
        INSERT OR IGNORE INTO totals VALUES (new.key{", 0" * len(_SUMS)});
        UPDATE totals SET {", ".join(f"{each} = {each} + new.{each}" for each in _SUMS)} WHERE key = new.key;
    END""",
    f"""CREATE TRIGGER take_away AFTER DELETE ON tallies BEGIN
        UPDATE totals SET {", ".join(f"{each} = {each} - old.{each}" for each in _SUMS)} WHERE key = old.key;
        DELETE FROM totals WHERE key = old.key AND games = 0;
    END""",
)
_LATEST_SPELLING = "SELECT name FROM tallies WHERE key = totals.key ORDER BY game DESC LIMIT 1"
_TOTALS = f"SELECT ({_LATEST_SPELLING}), {_COLUMNS} FROM totals ORDER BY key"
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
            return [Tally(*row) for row in database.execute(_TOTALS)] if _is_built(database) else []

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
    return database.execute("SELECT 1 FROM sqlite_master WHERE sql = ?", (_TOTALS_TABLE,)).fetchone() is not None


def _store(database: sqlite3.Connection, game_id: int, version: int, tallies: list[Tally]) -> None:
    """Does nothing if the game has changed meanwhile."""
    if database.execute("UPDATE games SET tallied = 1 WHERE id = ? AND version = ?", (game_id, version)).rowcount:
        seated = {key for (key,) in database.execute("SELECT key FROM seats WHERE game = ?", (game_id,))}
        database.executemany("DELETE FROM tallies WHERE key = ? AND game = ?", [(key, game_id) for key in seated])
        database.executemany(
            f"INSERT INTO tallies VALUES (?, ?, ?{', ?' * len(_SUMS)})",
            [(game_id, name_key(each.name), *astuple(each)) for each in tallies if name_key(each.name) in seated],
        )
