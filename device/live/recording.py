"""Tells the recorder which throws to note, and which to save."""

from device.recorder import Recorder
from device.rules import Throw, move_to_json
from device.table import Snapshot
from vision.frame import Outline


def note_throw(recorder: Recorder, snapshot: Snapshot, outline: Outline | None) -> None:
    """Notes all that is needed to replay the throw that was just counted."""
    if record := snapshot.record:
        context = {
            "players": record.names,
            "rules": record.rules.to_json(),
            "moves": [move_to_json(move) for move in record.moves[: -len(snapshot.change.moves)]],
            "outline": outline,
            "faces": [face for move in snapshot.change.moves if isinstance(move, Throw) for face in move.faces],
        }
        recorder.mark(snapshot.version, context)


def save_if_misread(recorder: Recorder, snapshot: Snapshot) -> None:
    """Saves the film of a camera throw that was just undone or corrected."""
    if snapshot.change.camera_step is not None:
        recorder.save(snapshot.change.camera_step)
