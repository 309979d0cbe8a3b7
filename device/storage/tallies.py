"""Each game's sums for the logbook, kept so that statistics need no replay.

They are only a cache: a game's sums are dropped whenever it is written, and all are when their form changes.
"""

import json
import logging
import threading
from collections.abc import Callable
from dataclasses import astuple
from datetime import datetime

from device.logbook.tally import SUMMARY_VERSION, Tally, summarise
from device.rules.errors import IllegalMove
from device.rules.names import name_key
from device.storage.failures import DamageError
from device.storage.journal import DATE, Journal
from device.storage.record import GameRecord, Source, stamp_of

log = logging.getLogger(__name__)

_GAMES_AT_ONCE = 8  # in one transaction
_BLOCK = 256  # games whose sums are added up together, and remembered until one of them changes


class Tallies:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._form_checked = False
        self._blocks: dict[int, tuple[object, list[Tally]]] = {}
        self._lock = threading.Lock()

    def totals(self, since: datetime | None = None) -> list[Tally]:
        """One for each player, over every game tallied so far, or over those dated `since` or later."""
        if since:
            query = f"SELECT sums FROM games JOIN tallies ON game = id WHERE {DATE} >= :at AND form = :form ORDER BY id"
            return _add_up(_unpack(self._journal.rows(query, at=stamp_of(since), form=SUMMARY_VERSION)))
        query = "SELECT game / :size, count(*), sum(checksum) FROM tallies GROUP BY 1 ORDER BY 1"
        with self._lock:
            blocks = self._journal.rows(query, size=_BLOCK)
            return _add_up([each for block, *contents in blocks for each in self._block(block, contents)])

    def behind(self) -> int:
        """How many games `totals` does not yet reflect."""
        return int(self._journal.rows("SELECT count(*) FROM games WHERE NOT tallied")[0][0])

    def catch_up(self, *, in_play: bool, give_up: Callable[[], bool]) -> None:
        """Tallies the games that need it, latest first. The one on the table is left out unless `in_play`."""
        self._drop_other_forms()
        while stale := self._journal.rows(
            """SELECT id, version FROM games WHERE NOT tallied AND (:all OR id IS NOT (SELECT game FROM head))
            ORDER BY id DESC LIMIT :limit""",
            all=in_play,
            limit=_GAMES_AT_ONCE,
        ):
            done = []
            for game_id, version in stale:
                sums = json.dumps([astuple(each) for each in self._tally(game_id)], separators=(",", ":"))
                done.append({"id": game_id, "version": version, "form": SUMMARY_VERSION, "sums": sums})
                if give_up():
                    break
            with self._journal.transaction() as database:
                for row in done:  # one that has changed meanwhile is left for next time
                    if database.execute(
                        "UPDATE games SET tallied = 1 WHERE id = :id AND version = :version", row
                    ).rowcount:
                        database.execute("REPLACE INTO tallies VALUES (:id, :form, :sums, crc(:id, :form, :sums))", row)
            if give_up():
                return

    def _block(self, block: int, contents: object) -> list[Tally]:
        if block not in self._blocks or self._blocks[block][0] != contents:
            query = "SELECT sums FROM tallies WHERE game >= :first AND game < :end AND form = :form ORDER BY game"
            rows = self._journal.rows(query, first=block * _BLOCK, end=(block + 1) * _BLOCK, form=SUMMARY_VERSION)
            self._blocks[block] = contents, _add_up(_unpack(rows))
        return self._blocks[block][1]

    def _drop_other_forms(self) -> None:
        if not self._form_checked:
            with self._journal.transaction() as database:
                form = (SUMMARY_VERSION,)
                database.execute(
                    "UPDATE games SET tallied = 0 WHERE id IN (SELECT game FROM tallies WHERE form != ?)", form
                )
                database.execute("DELETE FROM tallies WHERE form != ?", form)
            self._form_checked = True

    def _tally(self, game_id: int) -> list[Tally]:
        try:
            return tally(self._journal.record(game_id))
        except (DamageError, IllegalMove) as error:
            log.warning("Game %d is left out of the statistics. %s", game_id, error)
            return []


def tally(record: GameRecord) -> list[Tally]:
    if record.is_practice or not record.log:
        return []
    moves = [
        (each.move, each.source is Source.CAMERA and not each.corrected and not each.unconfirmed)
        for each in record.played
    ]
    return [each for each in summarise(record.names, record.rules, moves) if each.name not in record.former]


def _unpack(rows: list[tuple[str]]) -> list[Tally]:
    return [Tally(*each) for (sums,) in rows for each in json.loads(sums)]


def _add_up(tallies: list[Tally]) -> list[Tally]:
    """One for each player, spelt as they last were."""
    by_player: dict[str, list[Tally]] = {}
    for each in tallies:
        by_player.setdefault(name_key(each.name), []).append(each)
    totals = []
    for _, theirs in sorted(by_player.items()):
        names, *columns = zip(*(vars(each).values() for each in theirs), strict=True)
        totals.append(Tally(names[-1], *map(sum, columns)))
    return totals
