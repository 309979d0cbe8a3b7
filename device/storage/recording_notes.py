"""Keeps the recordings in step with the logbook, by the notes that lie beside them."""

import json
import logging
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from device.host.files import put_in_place
from device.rules.names import name_key
from device.storage.disk import remove
from device.storage.record import rename_in_move

log = logging.getLogger(__name__)

_UNREADABLE = (OSError, ValueError, TypeError, AttributeError)


def delete_recordings(recordings: Path, is_doomed: Callable[[int | None, set[str]], bool]) -> None:
    """`is_doomed` is given a recording's game, which older notes lack, and its players, if the note can be read."""
    for path in recordings.glob("*.json"):
        game, players = None, set[str]()
        with suppress(*_UNREADABLE):
            context = json.loads(path.read_bytes()).get("context", {})
            joined = [move["name"] for move in context.get("moves", []) if "name" in move]
            game, players = context.get("game"), set(map(name_key, [*context.get("players", []), *joined]))
        if is_doomed(game, players):
            _delete(path)


def rename_in_notes(recordings: Path, name: str, to: str) -> None:
    """A recording whose note cannot be rewritten is deleted, since that may hold the name."""
    for path in recordings.glob("*.json"):
        try:
            note = json.loads(path.read_bytes())
            context = note.get("context", {})
            players, moves = context.get("players", []), context.get("moves", [])
            renamed = {
                "players": [to if name_key(each) == name_key(name) else each for each in players],
                "moves": [rename_in_move(move, name, to) for move in moves],
            }
            if renamed != {"players": players, "moves": moves}:
                partial = path.with_suffix(".partial")
                partial.write_text(json.dumps(note | {"context": context | renamed}) + "\n", encoding="utf-8")
                put_in_place(partial, path)
        except _UNREADABLE as error:
            log.warning("The note %s could not be rewritten (%s), so the recording is deleted.", path.name, error)
            _delete(path)


def _delete(note: Path) -> None:
    for suffix in (".mkv", ".partial", ".json"):
        remove(note.with_suffix(suffix))
