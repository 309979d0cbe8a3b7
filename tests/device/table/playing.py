"""Short ways to play at a table, and a disk that can be filled."""

import shutil
from types import SimpleNamespace

from device.rules.house import HouseRules
from device.rules.moves import Stand, Throw
from device.storage.record import Source


def start(table, *names, **rules):
    return table.new_game(names or ("Red", "Blue"), HouseRules.parse(rules))


def throw(table, *faces, source=Source.TABLET, keep=None, **options):
    return table.play([Throw(faces, keep)], source, **options)


def stand(table):
    return table.play([Stand()], Source.BUTTON)


def score(table, *cargo, source=Source.TABLET):
    """A full crew at the first throw, and a stand."""
    throw(table, 6, 5, 4, *cargo, source=source)
    return stand(table)


def finish_a_game(table, winner="Red", loser="Blue", source=Source.TABLET):
    start(table, winner, loser, scoring="single_round")
    score(table, 6, 6, source=source)
    return score(table, 1, 1, source=source)


def totals(table):
    return {player.name: player.total for player in table.snapshot.game.players}


class Disk:
    """While `is_full()`, every write needs more pages than SQLite may take, so that SQLite itself says "full"."""

    def __init__(self, table, monkeypatch, is_full):
        with table.journal.transaction() as database:
            database.create_function("demand", 0, lambda: 50_000_000 if is_full() else 0)
            database.executescript(
                """CREATE TABLE ballast (weight);
                CREATE TEMP TRIGGER fill AFTER INSERT ON head
                    BEGIN INSERT INTO ballast VALUES (zeroblob(demand())); END;
                PRAGMA max_page_count = 100;"""
            )
        monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0 if is_full() else 1 << 40))
