"""What the live tray records, and that `replay` makes the same of it."""

import json
from dataclasses import replace

import pytest
from click.testing import CliRunner

from device.cameras import CameraError
from device.cameras.virtual import VirtualTray
from device.cli import cargotray
from device.live.framing import Framing
from device.live.live_tray import LiveTray
from device.panel import Panel, Press
from device.panel.pins import mock_pins
from device.recorder import Recorder, reel
from device.rules import HouseRules, Throw
from device.settings import Pins
from device.table import Table
from vision import reader
from vision.reading import Reason


class Rig:
    def __init__(self, folder):
        self.scene, self.table, self.folder = VirtualTray(seed=1, fps=8), Table.in_memory(), folder / "recordings"
        self.table.new_game(["Red", "Blue"], HouseRules.parse({}))
        self.recorder, clock = Recorder(self.folder), lambda: self.scene.now
        self.live = LiveTray(
            self.table,
            lambda on_press, on_change: Panel(Pins(), mock_pins(), on_press, on_change, clock=clock),
            Framing(folder / "outline.json"),
            camera="pi",
            recorder=self.recorder,
            clock=clock,
        )
        self.wait()

    def wait(self, seconds=0.6):
        self.scene.wait(seconds)
        for frame in self.scene.frames():
            self.live.work(frame)
            self.recorder.flush()

    def throw(self, *faces):
        self.scene.throw(*faces)
        self.wait()

    def saved(self):
        """Why each recording was saved, and its faces."""
        self.recorder.flush()
        notes = [json.loads(path.read_text())["context"] for path in sorted(self.folder.glob("*.json"))]
        return [(note["why"], sorted(note["faces"])) for note in notes]

    def replay(self, *options):
        self.recorder.flush()
        result = CliRunner().invoke(cargotray, ["replay", str(max(self.folder.glob("*.mkv"))), *options])
        assert result.exit_code == 0, result.output
        return result.stdout

    def replay_json(self):
        return json.loads(self.replay("--json").splitlines()[-1])  # Debian 12's click mixes in stderr

    def replayed(self):
        return [(throw["player"], throw["faces"]) for throw in self.replay_json()["throws"]]


@pytest.fixture
def rig(tmp_path):
    rig = Rig(tmp_path)
    yield rig
    rig.recorder.close()
    rig.live.panel.close()


@pytest.fixture
def asking(rig, monkeypatch):
    def doubt_the_two(*args, **kwargs):
        reading = reader.read(*args, **kwargs)
        dice = tuple(replace(die, doubt=Reason.UNCLEAR) if die.value == 2 else die for die in reading.dice)
        return replace(reading, dice=dice)

    monkeypatch.setattr(rig.live._feeder.pipeline._watcher, "_read", doubt_the_two)
    rig.throw(6, 5, 4, 2, 1)
    rig.wait()
    assert rig.live.status.question
    return rig


@pytest.mark.parametrize("still_frames", [True, False], ids=["today's", "with the gaps of released recordings"])
def test_the_second_throw_of_a_turn_replays_to_the_same_throw(rig, monkeypatch, still_frames):
    if not still_frames:
        monkeypatch.setattr(reel, "WAITING_INTERVAL_S", 1000)
    rig.throw(6, 5, 2, 2, 1)
    rig.wait(3)
    rig.scene.pick_up(2, 2, 1)
    rig.wait(2.5)
    rig.throw(4, 3, 3)
    turn = rig.table.snapshot.game.turn
    rig.table.undo()

    result = rig.replay_json()
    assert [(throw["player"], throw["faces"]) for throw in result["throws"]] == [("Red", [3, 3, 4])]
    assert (turn.crew, result["questions"], result["withdrawn"]) == ((6, 5, 4), 0, 0)
    best, *others = stories = result["rests"][-1]["stories"]
    assert (best["outcome"], best["faces"], len(others)) == ("throw", [3, 3, 4], 2)
    assert [story["score"] for story in stories] == sorted((story["score"] for story in stories), reverse=True)
    for story in stories:
        assert story["score"] == pytest.approx(sum(story["terms"].values()), abs=0.01)
    if still_frames:
        text = rig.replay()
        assert f"{best['score']:+.2f}  throw 3 3 4" in text
        assert all(name in text for name in others[0]["terms"])


def test_a_missed_throw_is_saved_when_it_is_typed_in(rig):
    rig.throw(6, 5, 4, 2)
    rig.table.play([Throw((6, 5, 4, 2, 1))])
    assert rig.saved() == [("typed in", [1, 2, 4, 5, 6])]
    result = rig.replay_json()
    best = result["rests"][-1]["stories"][0]
    assert (result["throws"], best["outcome"], best["faces"]) == ([], "part of a throw", [2, 4, 5, 6])
    rig.table.undo()
    rig.table.redo()
    assert len(rig.saved()) == 1


def test_a_throw_typed_in_with_no_camera_is_not_saved(rig):
    rig.live.work(CameraError("The camera is unplugged."))
    rig.table.play([Throw((6, 5, 4, 2, 1))])
    assert rig.saved() == []


def test_dice_that_are_read_again_are_saved_with_the_film_of_their_throw(rig):
    rig.throw(6, 5, 4, 2, 1)
    rig.live.work(Press.UNDO)
    rig.live.reread()
    rig.wait()
    assert [why for why, _ in rig.saved()] == ["corrected", "read again"]
    assert rig.replayed() == [("Red", [1, 2, 4, 5, 6])]


def test_a_throw_made_after_an_undo_is_saved_without_the_undone_one(rig):
    for faces in [(6, 5, 4, 2, 1), (3, 3, 2, 2, 1)]:
        rig.scene.pick_up()
        rig.throw(*faces)
        rig.live.work(Press.UNDO)
    assert rig.replayed() == [("Red", [1, 2, 2, 3, 3])]


@pytest.mark.parametrize(
    ("answer", "saved"),
    [
        (lambda live, asked: live.answer(asked.id, (6, 5, 4, 3, 1)), [("typed in", [1, 3, 4, 5, 6])]),
        (lambda live, asked: live.dismiss(asked.id), [("no throw", [1, 2, 4, 5, 6])]),
        (lambda live, _: live.work(Press.UNDO), [("no throw", [1, 2, 4, 5, 6])]),
        (lambda live, asked: live.answer(asked.id, asked.faces), []),
    ],
    ids=["other faces", "dismissed", "undo button", "agreed"],
)
def test_a_guess_is_saved_only_if_it_is_overruled(asking, answer, saved):
    answer(asking.live, asking.live.status.question)
    asking.wait(0.3)
    assert asking.saved() == saved
