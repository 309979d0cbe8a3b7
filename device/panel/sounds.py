"""What the buzzer plays."""

from enum import StrEnum

from device.table.snapshot import ChangeKind, Snapshot


class Cue(StrEnum):
    THROW = "throw"
    """A throw was counted."""
    TURN = "turn"
    """The dice pass to the next player."""
    QUESTION = "question"
    REFUSED = "refused"
    WIN = "win"


NOTE_SECONDS = 0.1

# One pitch in hertz for each tenth of a second; None is a rest. Small piezo discs are faint below about 500 Hz.
TUNES: dict[Cue, tuple[int | None, ...]] = {
    Cue.THROW: (1319,),
    Cue.TURN: (1047, 1568),
    Cue.QUESTION: (880, None, 880, 1175, 1175),
    Cue.REFUSED: (587, 523, 523),
    Cue.WIN: (784, 1047, 1319, 1568, None, 1319, 1568, 1568, 1568),
}


def pitch_at(cue: Cue, elapsed: float) -> int | None:
    """The pitch so many seconds into a cue: None in a rest, and after the end."""
    notes = TUNES[cue]
    index = int(elapsed / NOTE_SECONDS)
    return notes[index] if index < len(notes) else None


def cue_for(snapshot: Snapshot) -> Cue | None:
    game, change = snapshot.game, snapshot.change
    if change.kind is not ChangeKind.MOVE or game is None or change.before is None:
        return None
    if game.turn is None:
        return Cue.WIN
    return Cue.THROW if game.last_turn == change.before.last_turn else Cue.TURN
