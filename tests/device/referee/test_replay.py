"""The note of a saved throw, played again, gives what the tray decided."""

import json
from unittest.mock import Mock

import pytest

from device.commands._playback import Note, play_film, read_note
from device.live.recording import Recording
from device.recorder.files import FORMAT
from device.rules.moves import Join
from tests.device.referee.simulated import Simulated


@pytest.mark.parametrize(
    ("meanwhile", "replayed"),
    [([], [("Red", [1, 2, 3, 3, 6]), ("Red", [1, 1, 4, 5])]), ([Join("Ann")], [("Red", [1, 1, 4, 5])])],
    ids=["asked within the note", "asked before it begins"],
)
def test_a_guess_that_the_next_throw_confirmed_is_counted_once(tmp_path, meanwhile, replayed):
    game, recorder = Simulated(), Mock()
    recording = Recording(recorder, Mock(outline=None, tray=lambda _: None), game.table.snapshot)
    game.observed = lambda observation, _: recording.observed(observation, None, game.pipeline.referee)
    game.counted = lambda snapshot: recording.counted(snapshot, None)
    game.throw(6, 3, 3, 2, 1, unclear={2})
    for move in meanwhile:
        game.tap(move)
    game.rethrow([3, 3, 2, 1], 5, 4, 1, 1)
    assert game.sheet[-2:] == ["Red 63321?", "Red 5411"]

    path = tmp_path / "throw.json"
    path.write_text(json.dumps({"format": FORMAT, "context": recorder.mark.call_args.args[1], "began": 0}))
    note = read_note(path)
    assert [(throw.player, throw.faces) for throw in play_film(note.detections, note).throws] == replayed


def test_a_throw_that_a_late_die_changes_is_withdrawn():
    game = Simulated(shifting_cargo=True)
    game.throw(6, 5, 4, 2, 1)
    game.pick_up(2, 1)
    game.let_go(3)
    game.world.settle()
    game.wait()
    game.throw(6)
    replayed = play_film(game.seen, Note(["Red", "Blue"], game.game.rules))
    assert (replayed.throws[-1].faces, replayed.withdrawn) == ([3, 6], 1)
