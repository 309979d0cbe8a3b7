"""Takes a player's name out of the notes that lie beside recordings."""

import json
import logging
from contextlib import suppress
from pathlib import Path

from device.rules import name_key
from device.storage.disk import put_in_place
from device.storage.record import rename_in_move, stand_in_among

log = logging.getLogger(__name__)


def rename_in_notes(recordings: Path, name: str, to: str | None) -> None:
    """None puts a stand-in for the name. A note that cannot be rewritten is removed, since it may hold the name."""
    for path in recordings.glob("*.json"):
        partial = path.with_suffix(".partial")
        try:
            note = json.loads(path.read_bytes())
            context = note.get("context", {})
            players, moves = context.get("players", []), context.get("moves", [])
            new = to or stand_in_among([*players, *(move["name"] for move in moves if "name" in move)])
            renamed = {
                "players": [new if name_key(each) == name_key(name) else each for each in players],
                "moves": [rename_in_move(move, name, new) for move in moves],
            }
            if renamed != {"players": players, "moves": moves}:
                partial.write_text(json.dumps(note | {"context": context | renamed}) + "\n", encoding="utf-8")
                put_in_place(partial, path)
        except (OSError, ValueError, TypeError, AttributeError) as error:
            log.warning("The note %s could not be rewritten (%s), so it is removed.", path.name, error)
            with suppress(OSError):
                partial.unlink(missing_ok=True)
                path.unlink()
