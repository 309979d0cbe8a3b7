"""The SQL that reads and writes games."""

import itertools
import json
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from device.logbook.seasons import points
from device.rules.game import Game, Phase, Seat
from device.rules.names import name_key, spelt_as_known
from device.storage import schema
from device.storage.failures import DamageError, NotFound, StorageError
from device.storage.record import GameRecord

_DAMAGE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)  # the last: a table is missing
_NOT_TEXT = "Could not decode"  # raised by Python, so it has no code

DATE = "coalesce(json_extract(result, '$.ended'), started)"
"""SQL for when a game finished, or else for when it began."""

Writes = Mapping[int, tuple[GameRecord, Game] | None]
"""Games to store by id; None deletes one."""


@dataclass(frozen=True)
class Head:
    version: int
    game: int | None
    paused: bool
    last_id: int
    """Ids are never used twice, even after a deletion."""


@dataclass(frozen=True)
class Season:
    id: int
    name: str
    current: bool


@contextmanager
def explained() -> Iterator[None]:
    """Turns SQLite's errors into sentences for a player."""
    try:
        yield
    except sqlite3.Error as error:
        code = (getattr(error, "sqlite_errorcode", 0) or 0) & 0xFF  # the low byte is the kind, the rest is detail
        if code in _DAMAGE_CODES or str(error).startswith(_NOT_TEXT):
            cure = "Restart the tray to go back to its backup."
            raise DamageError(f"The stored games are damaged ({error}). {cure}") from error
        if code == sqlite3.SQLITE_FULL:
            raise StorageError("The disk is full.") from error
        raise StorageError(f"The disk cannot be used ({error}).") from error


def result(record: GameRecord, game: Game) -> dict[str, Any]:
    """A game's line in the logbook."""
    finished, practice = game.phase is Phase.OVER, record.is_practice
    earned = {} if practice else {name: each for name, each in points(game).items() if name not in record.former}
    return {
        "started": record.started,
        "ended": (record.ended or record.started) if finished else None,
        "season": record.season,
        "finished": finished,
        "practice": practice,
        "scoring": record.rules.scoring.value,
        "rounds": game.round,
        "players": [
            {"name": each.name, "total": each.total, "left": each.seat is Seat.LEFT, "points": earned.get(each.name)}
            for each in game.players
        ],
        "winners": list(game.winners),
    }


class Journal:
    """Every method raises StorageError if the disk lets it down, and then has changed nothing."""

    def __init__(
        self,
        connection: sqlite3.Connection,
        make_room: Callable[[], bool] = lambda: False,
        reader: sqlite3.Connection | None = None,
        on_saved: Callable[[int], None] = lambda serial: None,
    ) -> None:
        """`make_room` is called when a write fails, and says whether it is worth trying again.

        With a `reader`, a second connection to the same file, no read waits for a write or holds one up.
        """
        self._connection = connection
        self._make_room = make_room
        self._on_saved = on_saved
        self.lock = threading.RLock()
        self._reader, self._read_lock = (reader, threading.RLock()) if reader else (connection, self.lock)
        self._on_table: GameRecord | None = None  # the game whose entries this object last put in `log`
        self.unsaved: Writes = {}
        """Games played while the disk refused them. `games` gives these in place of what is stored."""
        self.writes = 0
        self.erasures = 0
        """Counts deletions and renamings, after which older backups must go."""

    @classmethod
    def in_memory(cls) -> "Journal":
        connection = sqlite3.connect(":memory:", check_same_thread=False)
        schema.upgrade(connection)
        return cls(connection)

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """What is written inside is on the disk once it ends, or else none of it is."""
        with explained(), self.lock, self._connection:
            yield self._connection

    def close(self) -> None:
        with self._read_lock, self.lock:
            self._reader.close()
            self._connection.close()

    def write(self, head: Head, games: Writes) -> None:
        try:
            self._write(head, games)
        except StorageError:
            if not self._make_room():
                raise
            self._write(head, games)

    def head(self) -> Head:
        rows = self.rows("SELECT version, game, paused, last_id FROM head")
        if len(rows) != 1 or not all(isinstance(value, int) for value in (rows[0][0], rows[0][3])):
            raise DamageError("The stored games are damaged: the table's own state is missing.")
        version, game, paused, last_id = rows[0]
        return Head(version, game, bool(paused), last_id)

    def serial(self) -> int:
        """Rises with every write, so it tells which of two copies is the later."""
        return int(self.rows("SELECT serial FROM head")[0][0])

    def record(self, game_id: int) -> GameRecord:
        # One statement, so that a move made meanwhile is seen whole or not at all.
        rows = self.rows(
            """SELECT -1, packed FROM records WHERE game = :game
            UNION ALL SELECT position, line FROM log WHERE :game = (SELECT game FROM head) ORDER BY 1""",
            game=game_id,
        )
        if not rows:
            raise NotFound("That game is not in the logbook.")
        return GameRecord.unpack(game_id, rows[0][1], [line for _, line in rows[1:]])

    def games(self, on_damage: Callable[[DamageError], None]) -> Iterator[tuple[GameRecord, Game]]:
        """Oldest first, one at a time, so that neither memory nor the lock is held for long. Skips a damaged one."""
        unsaved = self.unsaved
        for game_id in sorted({*unsaved, *(each for (each,) in self.rows("SELECT game FROM records"))}):
            if game_id in unsaved:
                yield from filter(None, [unsaved[game_id]])
                continue
            try:
                record = self.record(game_id)
                game = record.replay()
            except NotFound:  # deleted meanwhile
                continue
            except DamageError as error:
                on_damage(error)
            else:
                yield record, game

    def verify(self) -> None:
        """Raises DamageError unless the pages, the tables, every row and the game on the table are all sound."""
        with self.transaction() as database, closing(Journal.in_memory()) as model:
            if (verdict := database.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
                raise DamageError(f"The stored games are damaged ({verdict}).")
            if schema.layout(database) != schema.layout(model._connection):
                raise DamageError("The stored games are damaged (their tables).")
            for part, query in schema.DAMAGE_QUERIES.items():
                if database.execute(query).fetchone():
                    raise DamageError(f"The stored games are damaged ({part}).")
        if (current := self.head().game) is not None:
            self.record(current).replay()

    def count(self) -> int:
        return int(self.rows("SELECT count(*) FROM games")[0][0])

    def results(self, before: int | None, limit: int, player: str | None = None) -> list[dict[str, Any]]:
        """Newest first. With `player`, only the games that they sat in."""
        rows = self.rows(
            """SELECT id, result FROM games WHERE id < coalesce(:before, 1 << 62)
            AND (:key IS NULL OR id IN (SELECT game FROM seats WHERE key = :key)) ORDER BY id DESC LIMIT :limit""",
            before=before,
            limit=limit,
            key=None if player is None else name_key(self.spelling(player)),
        )
        return [self._line(*row) for row in rows]

    def finished_since(self, stamp: str) -> list[dict[str, Any]]:
        rows = self.rows(f"SELECT id, result FROM games WHERE {DATE} >= :stamp ORDER BY id", stamp=stamp)
        return [line for row in rows if (line := self._line(*row))["finished"]]

    def finished_in_seasons(self) -> list[dict[str, Any]]:
        rows = self.rows("SELECT id, result FROM games WHERE json_extract(result, '$.season') ORDER BY id")
        return [line for row in rows if (line := self._line(*row))["finished"]]

    def _line(self, game_id: int, text: str) -> dict[str, Any]:
        line = json.loads(text)
        if "ended" not in line:  # written in format 1 or 2
            players = [{**each, "left": False, "points": None} for each in line["players"]]
            line |= {"practice": False, "ended": None, "season": None, "players": players}
            with suppress(DamageError, NotFound):
                line = result(record := self.record(game_id), record.replay())
        return {"id": game_id, **line}

    def seasons(self) -> list[Season]:
        """Newest first."""
        rows = self.rows("SELECT id, name, running FROM seasons ORDER BY id DESC")
        return [Season(number, name, bool(running)) for number, name, running in rows]

    def store_seasons(self, seasons: Iterable[Season]) -> None:
        rows = [(each.id, each.name, int(each.current)) for each in seasons]
        with self.transaction() as database:
            database.executemany("REPLACE INTO seasons VALUES (?, ?, ?, ?)", [(*row, schema.crc(*row)) for row in rows])

    def names(self) -> list[str]:
        """Everyone who has played, latest first, spelt as they last were."""
        return [name for name, _ in self.rows("SELECT name, max(game) FROM seats GROUP BY key ORDER BY 2 DESC, key")]

    def spelling(self, name: str) -> str:
        """The name as given, unless that would make a new player who looks the same as a known one."""
        return spelt_as_known(name, self.names())

    def games_of(self, name: str) -> list[int]:
        rows = self.rows("SELECT game FROM seats WHERE key = :key ORDER BY game", key=name_key(name))
        return [game_id for (game_id,) in rows]

    def seated_in(self, game_id: int) -> set[str]:
        """By `name_key`."""
        return {key for (key,) in self.rows("SELECT key FROM seats WHERE game = :game", game=game_id)}

    def flags(self) -> dict[str, int]:
        """Each known player's number, by `name_key`. No two share one, and it stays theirs from game to game."""
        return dict(self.rows("SELECT key, flag FROM flags"))

    def share_flag(self, name: str, to: str) -> None:
        """For a renaming: unless `to` has a flag already, they take this player's."""
        with self.transaction() as database:
            database.execute(
                "INSERT OR IGNORE INTO flags SELECT :to, flag, crc(:to, flag) FROM flags WHERE key = :key",
                {"key": name_key(name), "to": name_key(to)},
            )

    def rows(self, query: str, **values: object) -> list[Any]:
        with explained(), self._read_lock:
            return self._reader.execute(query, values).fetchall()

    def _write(self, head: Head, games: Writes) -> None:
        with self.lock:
            with self.transaction() as database:
                was, serial, entries = database.execute("SELECT game, serial, entries FROM head").fetchone()
                previous, on_table = self._on_table, self._on_table
                if was != head.game:
                    if was not in games and entries:
                        _pack_log(database, was)
                    database.execute("DELETE FROM log")
                    previous, on_table, entries = None, None, 0
                serial, seats_went = max(serial + 1, head.version), False
                for game_id, stored in games.items():
                    if stored is None:
                        _delete(database, game_id)
                        seats_went = True
                        continue
                    record, game = stored
                    if game_id == head.game:
                        _store_log(database, previous, record)
                        on_table, entries, packed = record, len(record.log), record.with_log(()).pack()
                    else:
                        packed = record.pack()
                    seats_went |= _store(database, serial, record, game, packed)
                if seats_went:
                    database.execute("DELETE FROM flags WHERE key NOT IN (SELECT key FROM seats)")
                row = (head.version, head.game, int(head.paused), max([head.last_id, *games]), serial, entries)
                database.execute("DELETE FROM head")
                database.execute("INSERT INTO head VALUES (?, ?, ?, ?, ?, ?, ?)", (*row, schema.crc(*row)))
            self._on_table = on_table
            self.writes += 1
            self._on_saved(serial)


def _store_log(database: sqlite3.Connection, previous: GameRecord | None, record: GameRecord) -> None:
    """Writes only the entries that differ, so that a move costs the same however long the game is."""
    same = record.shared_entries(previous) if previous else 0
    database.execute("DELETE FROM log WHERE position >= ?", (same,))
    database.executemany(
        "INSERT INTO log VALUES (:at, :line, crc(:at, :line))",
        ({"at": at, "line": entry.text} for at, entry in enumerate(record.log[same:], same)),
    )


def _pack_log(database: sqlite3.Connection, game_id: int) -> None:
    """Moves the entries of a game that leaves the table into its record."""
    packed, line = database.execute(
        "SELECT packed, result FROM records JOIN games ON game = id WHERE id = ?", (game_id,)
    ).fetchone()
    # Packing makes a new checksum, which must not vouch for damage.
    if database.execute(schema.DAMAGE_QUERIES["the latest moves"]).fetchone():
        raise DamageError("The stored moves are damaged. Restart the tray to go back to its backup.")
    lines = [text for (text,) in database.execute("SELECT line FROM log ORDER BY position")]
    _store_record(database, game_id, GameRecord.unpack(game_id, packed, lines).pack(), line)


def _store_record(database: sqlite3.Connection, game_id: int, packed: bytes, line: str) -> None:
    database.execute(
        "REPLACE INTO records VALUES (:game, :packed, record_crc(:packed, :line))",
        {"game": game_id, "packed": packed, "line": line},
    )


def _store(database: sqlite3.Connection, serial: int, record: GameRecord, game: Game, packed: bytes) -> bool:
    """Returns whether anybody's seat went."""
    line, on_sheet = json.dumps(result(record, game)), {name_key(player.name) for player in game.players}
    # Somebody who was added by mistake leaves no line on the sheet, and no name in the logbook.
    seats = {key: name for name in record.everyone if (key := name_key(name)) in on_sheet or record.finish}
    _store_record(database, record.id, packed, line)
    database.execute(
        "REPLACE INTO games VALUES (:id, :serial, 0, :line, :started, :seated, crc(:id, :serial, :started, :seated))",
        {"id": record.id, "serial": serial, "line": line, "started": record.started, "seated": len(seats)},
    )
    database.execute("DELETE FROM tallies WHERE game = ?", (record.id,))
    stored = dict(database.execute("SELECT key, name FROM seats WHERE game = ?", (record.id,)))
    if stored != seats:
        database.execute("DELETE FROM seats WHERE game = ?", (record.id,))
        rows = [(record.id, *seat) for seat in seats.items()]
        database.executemany("INSERT INTO seats VALUES (?, ?, ?, ?)", [(*row, schema.crc(*row)) for row in rows])
        flags = dict(database.execute("SELECT key, flag FROM flags"))
        taken = set(flags.values())
        free = (number for number in itertools.count() if number not in taken)
        new = zip((key for key in seats if key not in flags), free, strict=False)
        database.executemany("INSERT INTO flags VALUES (?, ?, ?)", [(*row, schema.crc(*row)) for row in new])
    return bool(stored.keys() - seats.keys())


def _delete(database: sqlite3.Connection, game_id: int) -> None:
    database.execute("DELETE FROM records WHERE game = ?", (game_id,))
    database.execute("DELETE FROM games WHERE id = ?", (game_id,))
    database.execute("DELETE FROM seats WHERE game = ?", (game_id,))
    database.execute("DELETE FROM tallies WHERE game = ?", (game_id,))
