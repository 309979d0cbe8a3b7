"""The journal's tables, and the checksums that cover every row of them. See docs/storage.md."""

import sqlite3
import zlib
from typing import Any

FORMAT = 3
APPLICATION_ID = int.from_bytes(b"CgTy")

FORMAT_1 = """
CREATE TABLE head (version INTEGER NOT NULL, game INTEGER, paused INTEGER NOT NULL, last_id INTEGER NOT NULL);
INSERT INTO head VALUES (0, NULL, 0, 0);
CREATE TABLE records (game INTEGER PRIMARY KEY, packed BLOB NOT NULL, checksum INTEGER NOT NULL);
CREATE TABLE games (id INTEGER PRIMARY KEY, version INTEGER NOT NULL, tallied INTEGER NOT NULL, result TEXT NOT NULL);
CREATE INDEX untallied ON games (id) WHERE NOT tallied;
CREATE TABLE seats (game INTEGER, key TEXT, name TEXT NOT NULL, PRIMARY KEY (game, key)) WITHOUT ROWID;
PRAGMA application_id = 0x43675479;
"""

TO_FORMAT_2 = """
DROP TRIGGER IF EXISTS unseat;
DROP TABLE IF EXISTS tallies;
DROP TABLE IF EXISTS totals;

ALTER TABLE head ADD COLUMN serial INTEGER;
ALTER TABLE head ADD COLUMN entries INTEGER;
ALTER TABLE head ADD COLUMN checksum INTEGER;
UPDATE head SET serial = version, entries = 0, last_id = max(last_id, (SELECT coalesce(max(id), 0) FROM games));
UPDATE head SET checksum = crc(version, game, paused, last_id, serial, entries);

CREATE TABLE log (position INTEGER PRIMARY KEY, line TEXT NOT NULL, checksum INTEGER NOT NULL);

ALTER TABLE games ADD COLUMN started TEXT;
ALTER TABLE games ADD COLUMN seated INTEGER;
ALTER TABLE games ADD COLUMN checksum INTEGER;
UPDATE games SET tallied = 0, seated = (SELECT count(*) FROM seats WHERE game = id),
    started = CASE WHEN json_valid(result) THEN json_extract(result, '$.started') END;
UPDATE games SET checksum = crc(id, version, started, seated);

ALTER TABLE seats ADD COLUMN checksum INTEGER;
UPDATE seats SET checksum = crc(game, key, name);
CREATE INDEX seats_by_player ON seats (key, game);

CREATE TABLE flags (key TEXT PRIMARY KEY, flag INTEGER NOT NULL, checksum INTEGER) WITHOUT ROWID;
INSERT INTO flags SELECT key, row_number() OVER (ORDER BY min(game), key) - 1, NULL FROM seats GROUP BY key;
UPDATE flags SET checksum = crc(key, flag);

CREATE TABLE tallies (game INTEGER PRIMARY KEY, form INTEGER NOT NULL, sums TEXT NOT NULL, checksum INTEGER NOT NULL);
PRAGMA user_version = 2;
"""

TO_FORMAT_3 = """
CREATE TABLE seasons (id INTEGER PRIMARY KEY, name TEXT NOT NULL, running INTEGER NOT NULL, checksum INTEGER NOT NULL);
PRAGMA user_version = 3;
"""

# Each finds a row only in a damaged journal.
DAMAGE_QUERIES = {
    "the table's state": """
        SELECT 1 FROM head WHERE checksum IS NOT crc(version, game, paused, last_id, serial, entries)
            OR entries != (SELECT count(*) FROM log) OR last_id < (SELECT max(id) FROM games)""",
    "the latest moves": "SELECT 1 FROM log WHERE checksum IS NOT crc(position, line)",
    "a game": """
        SELECT 1 FROM games LEFT JOIN records ON game = id
        WHERE records.checksum IS NOT record_crc(packed, result) OR packed IS NULL
            OR games.checksum IS NOT crc(id, version, started, seated)
            OR seated != (SELECT count(*) FROM seats WHERE seats.game = id)
            OR tallied IS NOT (id IN (SELECT game FROM tallies))""",
    "the list of games": "SELECT 1 FROM records WHERE game NOT IN (SELECT id FROM games)",
    "a name": "SELECT 1 FROM seats WHERE checksum IS NOT crc(game, key, name) OR key NOT IN (SELECT key FROM flags)",
    "a flag": "SELECT 1 FROM flags WHERE checksum IS NOT crc(key, flag)",
    "a season": "SELECT 1 FROM seasons WHERE checksum IS NOT crc(id, name, running)",
    "the statistics": "SELECT 1 FROM tallies WHERE checksum IS NOT crc(game, form, sums)",
}


def add_functions(connection: sqlite3.Connection) -> None:
    connection.create_function("crc", -1, crc)
    connection.create_function("record_crc", 2, _record_crc)


def upgrade(connection: sqlite3.Connection) -> None:
    """Brings an empty or older database to today's format, in one transaction."""
    add_functions(connection)
    (found,) = connection.execute("PRAGMA user_version").fetchone()
    if steps := (FORMAT_1, TO_FORMAT_2, TO_FORMAT_3)[found:]:
        connection.executescript("".join(["BEGIN;", *steps, "COMMIT;"]))


def layout(connection: sqlite3.Connection) -> list[Any]:
    """Every table's and index's columns, as SQLite understands them."""
    return connection.execute(
        """SELECT m.type, m.name, m.tbl_name, c.name, c.type, c."notnull", c.pk, iif(m.type = 'index', m.sql, NULL)
        FROM sqlite_master AS m LEFT JOIN pragma_table_info(m.name) AS c
        WHERE m.tbl_name IN ('head', 'records', 'games', 'seats', 'log', 'flags', 'tallies', 'seasons')
        ORDER BY m.name, c.cid"""
    ).fetchall()


def crc(*values: object) -> int:
    return zlib.crc32(ascii(values).encode())


def _record_crc(packed: object, line: object) -> int | None:
    return zlib.crc32(packed + line.encode()) if isinstance(packed, bytes) and isinstance(line, str) else None
