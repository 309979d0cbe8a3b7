"""Tells the recorder which throws to note, and which to save: those that a person had to put right."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from device.live.preview import Preview
from device.recorder import Recorder
from device.recorder.detections import follower_to_json, observations_to_json
from device.referee.referee import Referee
from device.rules.moves import Move, Throw, move_to_json
from device.storage.record import Source
from device.table.snapshot import ChangeKind, Snapshot
from vision.frame import Frame
from vision.watch.detection import Observation

_MOST_OBSERVATIONS = 900  # half a minute or more


@dataclass
class _Segment:
    """All that was seen while the game stayed as it was."""

    version: int
    follower: dict[str, Any]
    began_in_question: bool
    observations: list[Observation] = field(default_factory=list)


class Recording:
    """`changed` may be called from any thread, and the rest from the pipeline's."""

    def __init__(self, recorder: Recorder, preview: Preview, snapshot: Snapshot) -> None:
        self._recorder, self._preview, self._before = recorder, preview, snapshot
        self._read_again = self._put_right = False
        self._last_game: object = None
        self._segment: _Segment | None = None
        self._noted: list[_Segment] = []

    def observed(self, observation: Observation, frame: Frame | None, referee: Referee) -> None:
        segment, snapshot = self._segment, referee.scorer.snapshot
        if segment is None or segment.version != snapshot.version or len(segment.observations) > _MOST_OBSERVATIONS:
            follower, in_question = follower_to_json(referee.follower), referee.scorer.asked is not None
            segment = self._segment = _Segment(snapshot.version, follower, in_question)
        segment.observations.append(observation)
        if frame and observation.detections is not None and (referee.pending.is_waiting or referee.rereading):
            self._recorder.keep_read(frame)
        if referee.rereading and observation.detections is not None:
            self._note(snapshot, (), (), "read again")
            self._read_again = True

    def counted(self, snapshot: Snapshot, frame: Frame | None) -> None:
        if frame:
            self._recorder.keep_read(frame)
        if snapshot.change.source is not Source.TABLET:  # an overruled guess, which `changed` has saved
            self._note(snapshot, snapshot.change.moves, _faces(snapshot.change.moves))

    def changed(self, snapshot: Snapshot) -> None:
        before, self._before, change, record = self._before, snapshot, snapshot.change, snapshot.record
        asked = before.record and before.record.question
        if change.camera_step is not None:
            self._put_right = True
            self._recorder.save(change.camera_step, list(change.correction.now.faces) if change.correction else [])
        elif record and change.kind is ChangeKind.MOVE and change.source is Source.TABLET and _faces(change.moves):
            redone = record.played[-1].step != snapshot.version
            if not redone:
                self._note(snapshot, change.moves, _faces(change.moves), "typed in")
        elif asked and record and not record.question and change.kind is ChangeKind.OTHER:
            self._note(snapshot, (), asked.faces, "no throw")

    def _note(self, snapshot: Snapshot, made: Sequence[Move], faces: Sequence[int], why: str | None = None) -> None:
        """Notes all that is needed to replay the throw from before the moves just `made`. With a reason, saves it."""
        record, segment = snapshot.record, self._segment
        if record is None or segment is None or self._preview.frame is None:
            return
        game: dict[str, Any] = {
            "players": record.names,
            "rules": record.rules.to_json(),
            "moves": [move_to_json(move) for move in record.moves[: len(record.moves) - len(made)]],
        }
        # Once a person has put a throw right, the next that the camera counts by itself is a new one.
        same_throw = game == self._last_game and bool(why or self._read_again or not self._put_right)
        self._last_game, self._put_right, self._read_again = game, why is not None, False
        earlier = self._noted[-3:] if same_throw else []
        self._noted = earlier if earlier and earlier[-1] is segment else [*earlier, segment]
        seen = [observation for each in self._noted for observation in each.observations]
        context = {**game, "outline": self._preview.outline, "faces": list(faces), "why": why or "corrected"}
        if not self._noted[0].began_in_question:  # a guess that was taken since then will be taken again in a replay
            context["moves"] = game["moves"][: sum(each.step <= self._noted[0].version for each in record.played)]
        context["game"], context["detections"] = record.id, observations_to_json(seen)
        dice = {each for observation in seen for each in observation.detections or ()}
        context["shown"] = self._preview.tray([each.die for each in dice if each.checked and each.presence > 1 / 2])
        context["follower"], context["logo"] = self._noted[0].follower, record.logo
        self._recorder.mark(snapshot.version, context, same_throw=same_throw)
        if why:
            self._recorder.save(snapshot.version, {"typed in": list(faces), "no throw": []}.get(why))


def _faces(moves: Sequence[Move]) -> list[int]:
    return [face for move in moves if isinstance(move, Throw) for face in move.faces]
