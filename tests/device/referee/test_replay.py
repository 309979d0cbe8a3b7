"""The note of a saved throw, played again, gives what the tray decided."""

import json
from unittest.mock import Mock

import pytest

from device.commands._playback import Note, play_film, read_note
from device.live.recording import Recording
from device.recorder.files import FORMAT
from device.rules.moves import Join
from tests.device.referee.simulated import Simulated


def recorded(game):
    recorder = Mock()
    recording = Recording(recorder, Mock(outline=None, tray=lambda _: None), game.table.snapshot)
    game.observed = lambda observation, _: recording.observed(observation, None, game.pipeline.referee)
    game.counted = lambda snapshot: recording.counted(snapshot, None)
    return recorder


def last_note_played(recorder, folder):
    path = folder / "throw.json"
    path.write_text(json.dumps({"format": FORMAT, "context": recorder.mark.call_args.args[1], "began": 0}))
    note = read_note(path)
    return play_film(note.detections, note)


@pytest.mark.parametrize(
    ("meanwhile", "replayed"),
    [([], [("Red", [1, 2, 3, 3, 6]), ("Red", [1, 1, 4, 5])]), ([Join("Ann")], [("Red", [1, 1, 4, 5])])],
    ids=["asked within the note", "asked before it begins"],
)
def test_a_guess_that_the_next_throw_confirmed_is_counted_once(tmp_path, meanwhile, replayed):
    game = Simulated()
    recorder = recorded(game)
    game.throw(6, 3, 3, 2, 1, unclear={2})
    for move in meanwhile:
        game.tap(move)
    game.rethrow([3, 3, 2, 1], 5, 4, 1, 1)
    assert game.sheet[-2:] == ["Red 63321?", "Red 5411"]
    assert [(throw.player, throw.faces) for throw in last_note_played(recorder, tmp_path).throws] == replayed


@pytest.mark.parametrize("seed", range(3))
def test_a_stack_that_was_thrown_again_is_not_counted(tmp_path, seed):
    game = Simulated(seed=seed)
    recorder = recorded(game)
    game.throw(6, 5, 4, 2, 1)
    game.pick_up(2, 1)
    game.throw_a_stack(3, 5)
    game.rethrow([3, 5], 6, 2)
    assert [line.rstrip("?") for line in game.sheet] == ["Red 65421", "Red 62"]
    assert [throw.faces for throw in last_note_played(recorder, tmp_path).throws] == [[2, 6]]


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
