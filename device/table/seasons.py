"""Starting, ending and renaming a season. A game belongs to the one that is running when it first finishes."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from device.rules.errors import IllegalMove
from device.rules.names import clean_name, name_key
from device.storage.failures import NotFound
from device.storage.journal import Journal, Season
from device.table.committer import Committer


class Seasons:
    def __init__(self, journal: Journal, committer: Committer) -> None:
        self._journal, self._committer = journal, committer

    def start(self, name: str) -> None:
        name = clean_name(name)
        with self._editing() as seasons:
            if seasons and seasons[0].current and name_key(seasons[0].name) == name_key(name):
                raise IllegalMove(f"{seasons[0].name} is already running.")
            seasons[:] = [Season(len(seasons) + 1, name, True), *(replace(each, current=False) for each in seasons)]

    def end(self) -> None:
        with self._editing() as seasons:
            if not (seasons and seasons[0].current):
                raise IllegalMove("No season is running.")
            seasons[0] = replace(seasons[0], current=False)

    def rename(self, season: int, name: str) -> None:
        with self._editing() as seasons:
            if not any(each.id == season for each in seasons):
                raise NotFound("There is no such season.")
            seasons[:] = [replace(each, name=clean_name(name)) if each.id == season else each for each in seasons]

    @contextmanager
    def _editing(self) -> Iterator[list[Season]]:
        with self._committer.command():
            self._committer.require_saved()
            yield (seasons := self._journal.seasons())
            self._journal.store_seasons(seasons)
            self._committer.season = next((each.id for each in seasons if each.current), None)
            now = self._committer.unchanged()
            self._committer.commit(replace(now, logbook_edits=now.logbook_edits + 1), {})
