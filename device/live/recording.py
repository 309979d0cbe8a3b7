"""Tells the recorder which throws to note, and which to save: those that a person had to put right."""

from collections.abc import Sequence
from typing import Any

from device.live.viewfinder import Viewfinder
from device.recorder import Recorder
from device.referee import Referee, Stage
from device.rules import Move, Throw, move_to_json
from device.table import ChangeKind, Snapshot, Source
from vision.frame import Frame


class Recording:
    """`changed` may be called from any thread, and the rest from the pipeline's."""

    def __init__(self, recorder: Recorder, viewfinder: Viewfinder) -> None:
        self._recorder, self._viewfinder = recorder, viewfinder
        self._read_again = self._put_right = False
        self._last_game: object = None

    def see(self, frame: Frame) -> None:
        self._recorder.see(frame)

    def rested(self, frame: Frame, referee: Referee) -> None:
        self._recorder.keep_read(frame)
        if referee.stage is Stage.REREADING:
            self._note(referee.table, (), (), "read again")
            self._read_again = True

    def counted(self, snapshot: Snapshot) -> None:
        if snapshot.change.source is not Source.TABLET:  # an overruled guess, which `changed` has saved
            self._note(snapshot, snapshot.change.moves, _faces(snapshot.change.moves))

    def changed(self, snapshot: Snapshot) -> None:
        change, record = snapshot.change, snapshot.record
        if change.camera_step is not None:
            self._put_right = True
            self._recorder.save(change.camera_step)
        elif record and change.kind is ChangeKind.MOVE and change.source is Source.TABLET and _faces(change.moves):
            redone = record.played[-1].step != snapshot.version
            if not redone:
                self._note(snapshot, change.moves, _faces(change.moves), "typed in")

    def answered(self, before: Referee, after: Referee) -> None:
        """Saves a guess that a person said was no throw, which leaves no trace in the game."""
        asked, asking = before.question, after.question
        if asked and before.table.version == after.table.version and (asking is None or asking.id != asked.id):
            self._note(before.table, (), asked.faces, "no throw")

    def _note(self, snapshot: Snapshot, made: Sequence[Move], faces: Sequence[int], why: str | None = None) -> None:
        """Notes all that is needed to replay the film from before the moves just `made`. With a reason, saves it."""
        record = snapshot.record
        if record is None or self._viewfinder.frame is None:
            return
        game: dict[str, Any] = {
            "players": record.names,
            "rules": record.rules.to_json(),
            "moves": [move_to_json(move) for move in record.moves[: len(record.moves) - len(made)]],
        }
        # Once a person has put a throw right, the next that the camera counts by itself is a new one.
        same_throw = game == self._last_game and bool(why or self._read_again or not self._put_right)
        self._last_game, self._put_right, self._read_again = game, why is not None, False
        context = {**game, "outline": self._viewfinder.outline, "faces": list(faces), "why": why or "corrected"}
        self._recorder.mark(snapshot.version, context, same_throw=same_throw)
        if why:
            self._recorder.save(snapshot.version)


def _faces(moves: Sequence[Move]) -> list[int]:
    return [face for move in moves if isinstance(move, Throw) for face in move.faces]
