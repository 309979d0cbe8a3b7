"""The stored format, and all the SQL that reads and writes games. One connection, behind one lock."""

import json
import sqlite3
import threading
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from device.rules import Game, Phase, name_key
from device.table.errors import DamageError, NoSuchThing, StorageError
from device.table.record import GameRecord

FORMAT = 1
APPLICATION_ID = int.from_bytes(b"CgTy")

SCHEMA = f"""
BEGIN;
CREATE TABLE head (version INTEGER NOT NULL, game INTEGER, paused INTEGER NOT NULL, last_id INTEGER NOT NULL);
INSERT INTO head VALUES (0, NULL, 0, 0);
CREATE TABLE records (game INTEGER PRIMARY KEY, packed BLOB NOT NULL, checksum INTEGER NOT NULL);
-- The rest follows from the records, and is kept so that the logbook need not replay them.
CREATE TABLE games (id INTEGER PRIMARY KEY, version INTEGER NOT NULL, tallied INTEGER NOT NULL, result TEXT NOT NULL);
CREATE INDEX untallied ON games (id) WHERE NOT tallied;
CREATE TABLE seats (game INTEGER, key TEXT, name TEXT NOT NULL, PRIMARY KEY (game, key)) WITHOUT ROWID;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};
COMMIT;
"""

_DAMAGE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)  # the last: a table is missing
_NOT_TEXT = "Could not decode"  # raised by Python, so it has no code
_EVERY_GAME = "SELECT id, packed, result, checksum FROM games LEFT JOIN records ON game = id"

Writes = Mapping[int, tuple[GameRecord, Game] | None]
"""Games to store by id; None deletes one."""


@dataclass(frozen=True)
class Head:
    version: int
    game: int | None
    paused: bool
    last_id: int
    """Ids are never used twice, even after a deletion."""


def explain(error: sqlite3.Error) -> StorageError:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF  # the low byte is the kind, the rest is detail
    if code in _DAMAGE_CODES or str(error).startswith(_NOT_TEXT):
        return DamageError(f"The stored games are damaged ({error}). Restart the tray to go back to its backup.")
    if code == sqlite3.SQLITE_FULL:
        return StorageError("The disk is full.")
    return StorageError(f"The disk cannot be used ({error}).")


def result(record: GameRecord, game: Game) -> dict[str, Any]:
    """A game's line in the logbook."""
    return {
        "started": record.started,
        "finished": game.phase is Phase.OVER,
        "scoring": record.rules.scoring.value,
        "rounds": game.round,
        "players": [{"name": player.name, "total": player.total} for player in game.players],
        "winners": list(game.winners),
    }


class Journal:
    """Every method raises StorageError if the disk lets it down, and then has changed nothing."""

    def __init__(self, connection: sqlite3.Connection, make_room: Callable[[], bool] = lambda: False) -> None:
        """`make_room` is called when a write fails, and says whether it is worth trying again."""
        self._connection = connection
        self._make_room = make_room
        self.lock = threading.RLock()
        self.writes = 0

    @classmethod
    def in_memory(cls) -> "Journal":
        connection = sqlite3.connect(":memory:", check_same_thread=False)
        connection.executescript(SCHEMA)
        return cls(connection)

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """What is written inside is on the disk once it ends, or else none of it is."""
        try:
            with self.lock, self._connection:
                yield self._connection
        except sqlite3.Error as error:
            raise explain(error) from error

    def close(self) -> None:
        with self.lock:
            self._connection.close()

    def write(self, head: Head, games: Writes) -> None:
        try:
            self._write(head, games)
        except StorageError:
            if not self._make_room():
                raise
            self._write(head, games)

    def head(self) -> Head:
        rows = self._rows("SELECT version, game, paused, last_id FROM head")
        if len(rows) != 1 or not all(isinstance(value, int) for value in (rows[0][0], rows[0][3])):
            raise DamageError("The stored games are damaged: the table's own state is missing.")
        version, game, paused, last_id = rows[0]
        return Head(version, game, bool(paused), last_id)

    def record(self, game_id: int) -> GameRecord:
        for (packed,) in self._rows("SELECT packed FROM records WHERE game = ?", game_id):
            return GameRecord.unpack(game_id, packed)
        raise NoSuchThing("That game is not in the logbook.")

    def games(self, on_damage: Callable[[DamageError], None]) -> Iterator[tuple[GameRecord, Game]]:
        """Oldest first, one at a time, so that neither memory nor the lock is held for long. Skips a damaged one."""
        game_id = 0
        while rows := self._rows("SELECT game, packed FROM records WHERE game > ? ORDER BY game LIMIT 1", game_id):
            game_id, packed = rows[0]
            try:
                record = GameRecord.unpack(game_id, packed)
                game = record.replay()
            except DamageError as error:
                on_damage(error)
            else:
                yield record, game

    def verify(self) -> None:
        """Raises DamageError unless SQLite's pages, every game's checksum and the game on the table are all sound."""
        with self.transaction() as database:
            if (verdict := database.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                raise DamageError(f"The stored games are damaged ({verdict}).")
            # quick_check looks only at the structure, and most of the file is what the rows hold.
            for game_id, packed, line, checksum in database.execute(_EVERY_GAME):
                if not (isinstance(packed, bytes) and isinstance(line, str) and checksum == _checksum(packed, line)):
                    raise DamageError(f"Game {game_id} in the logbook is damaged.")
        self.names()
        if (current := self.head().game) is not None:
            self.record(current).replay()

    def count(self) -> int:
        return int(self._rows("SELECT count(*) FROM games")[0][0])

    def results(self, before: int | None, limit: int) -> list[dict[str, Any]]:
        """Newest first."""
        rows = self._rows(
            "SELECT id, result FROM games WHERE id < coalesce(?, 1 << 62) ORDER BY id DESC LIMIT ?", before, limit
        )
        return [{"id": game_id, **json.loads(text)} for game_id, text in rows]

    def names(self) -> list[str]:
        """Everyone who has played, latest first, spelt as they last were."""
        return [name for name, _ in self._rows("SELECT name, max(game) FROM seats GROUP BY key ORDER BY 2 DESC, key")]

    def games_of(self, name: str) -> list[int]:
        return [game_id for (game_id,) in self._rows("SELECT game FROM seats WHERE key = ?", name_key(name))]

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self.transaction() as database:
            return database.execute(query, values).fetchall()

    def _write(self, head: Head, games: Writes) -> None:
        with self.transaction() as database:
            database.execute(
                "UPDATE head SET version = ?, game = ?, paused = ?, last_id = ?",
                (head.version, head.game, head.paused, head.last_id),
            )
            for game_id, stored in games.items():
                if stored:
                    _store(database, head.version, *stored)
                else:
                    _delete(database, game_id)
            self.writes += 1


def _checksum(packed: bytes, line: str) -> int:
    """Far quicker to check than unpacking, so that a long logbook does not slow the start."""
    return zlib.crc32(packed + line.encode())


def _store(database: sqlite3.Connection, version: int, record: GameRecord, game: Game) -> None:
    packed, line = record.pack(), json.dumps(result(record, game))
    database.execute("REPLACE INTO records VALUES (?, ?, ?)", (record.id, packed, _checksum(packed, line)))
    database.execute("REPLACE INTO games VALUES (?, ?, 0, ?)", (record.id, version, line))
    seats = {name_key(name): name for name in record.everyone}
    stored = {key for (key,) in database.execute("SELECT key FROM seats WHERE game = ?", (record.id,))}
    database.executemany("DELETE FROM seats WHERE game = ? AND key = ?", [(record.id, k) for k in stored - set(seats)])
    database.executemany("INSERT OR IGNORE INTO seats VALUES (?, ?, ?)", [(record.id, *seat) for seat in seats.items()])


def _delete(database: sqlite3.Connection, game_id: int) -> None:
    database.execute("DELETE FROM records WHERE game = ?", (game_id,))
    database.execute("DELETE FROM games WHERE id = ?", (game_id,))
    database.execute("DELETE FROM seats WHERE game = ?", (game_id,))
