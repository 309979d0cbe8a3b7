"""What the live tray records, and that `replay` makes the same of it."""

import json

import pytest
from click.testing import CliRunner

from benchmarks.scripted.tray import ScriptedTray
from device.cameras import CameraError
from device.cameras.video import VideoFile
from device.cli import cargotray
from device.live.live_tray import LiveTray
from device.live.tray_outline import TrayOutline, as_corners
from device.panel.gpio import mock_pins
from device.panel.panel import Panel
from device.recorder import Recorder, frame_buffer
from device.recorder.detections import follower_from_json, observations_from_json
from device.referee.scorer import Scorer
from device.rules.house import HouseRules
from device.rules.moves import EndEarly, Throw
from device.settings.values import Pins
from device.status import Press
from device.table.past_games import PastGames
from device.table.table import Table
from tests.device.referee.followed import doubting
from vision.reader import read
from vision.watch.detection import Detection
from vision.watch.detector import Detector


class Rig:
    def __init__(self, folder):
        self.scene, self.table, self.folder = ScriptedTray(seed=1, fps=8), Table.in_memory(), folder / "recordings"
        self.table.new_game(["Red", "Blue"], HouseRules.parse({}))
        self.recorder, clock = Recorder(self.folder), lambda: self.scene.now
        self.live = LiveTray(
            self.table,
            lambda on_press, on_change: Panel(Pins(), mock_pins(), on_press, on_change, clock=clock),
            TrayOutline(folder / "outline.json"),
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

    def note(self):
        self.recorder.flush()
        return json.loads(max(self.folder.glob("*.json")).read_text())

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
    see = Detector.see
    monkeypatch.setattr(
        Detector, "see", lambda detector, frame: doubting(see(detector, frame), lambda die: die.value == 2)
    )
    rig.throw(6, 5, 4, 2, 1)
    rig.wait()
    assert rig.live.status.question
    return rig


def second_throw(rig):
    rig.throw(6, 5, 2, 2, 1)
    rig.wait(3)
    rig.scene.pick_up(2, 2, 1)
    rig.wait(2.5)
    rig.throw(4, 3, 3)


def test_a_throw_replays_to_the_very_chance_that_the_tray_gave_it(rig, monkeypatch):
    chances, take = [], Scorer.take
    monkeypatch.setattr(Scorer, "take", lambda *both, **how: chances.append(both[1].chance) or take(*both, **how))
    second_throw(rig)
    rig.table.undo()

    result = rig.replay_json()
    assert [(throw["player"], throw["faces"]) for throw in result["throws"]] == [("Red", [3, 3, 4])]
    assert (result["questions"], result["withdrawn"]) == (0, 0)
    _, live, replayed = chances
    assert live == replayed
    best, *_ = stories = result["rests"][-1]["stories"]
    assert (best["outcome"], best["faces"]) == ("throw", [3, 3, 4])
    assert [story["score"] for story in stories] == sorted((story["score"] for story in stories), reverse=True)
    assert "%  throw 3 3 4" in rig.replay()


@pytest.mark.parametrize("still_frames", [True, False], ids=["with still frames", "with gaps"])
def test_a_recording_with_no_detections_is_replayed_from_its_video(rig, monkeypatch, still_frames):
    if not still_frames:
        monkeypatch.setattr(frame_buffer, "WAITING_INTERVAL_S", 1000)
    second_throw(rig)
    rig.table.undo()
    note = rig.note()
    note["context"] = {key: note["context"][key] for key in ("players", "rules", "moves", "outline", "faces")}
    max(rig.folder.glob("*.json")).write_text(json.dumps(note))
    assert rig.replayed() == [("Red", [3, 3, 4])]


@pytest.mark.parametrize("lacking", ["colour", "askew"])
def test_a_recording_whose_detections_lack_the_newer_fields_is_replayed_with_its_tracks(rig, lacking):
    second_throw(rig)
    rig.table.undo()
    note = rig.note()
    rows = [each for _, found, *_ in note["context"]["detections"] if isinstance(found, list) for each in found]
    rows += [track[name] for track in note["context"]["follower"]["tracks"] for name in ("latest", "reading")]
    for row in rows:
        del row[Detection._fields.index(lacking) :]
    for track in note["context"]["follower"]["tracks"]:
        del track["askew"]
    assert follower_from_json(note["context"]["follower"]).tracker.in_view
    max(rig.folder.glob("*.json")).write_text(json.dumps(note))
    assert rig.replayed() == [("Red", [3, 3, 4])]


def test_a_detection_that_is_cut_short_is_refused():
    row = [10, 10, 40, 1, 1, 1, [1, 0, 0, 0, 0, 0], True, True, None, 0]
    assert observations_from_json([[0, [row], False, False]])[0].detections[0].value == 1
    with pytest.raises(ValueError, match="cut short"):
        observations_from_json([[0, [row[:-2]], False, False]])


def test_a_recording_says_what_the_throw_was_corrected_to(rig):
    rig.throw(6, 5, 2, 2, 1)
    rig.table.correct(0, Throw((6, 5, 3, 2, 1)))
    context = rig.note()["context"]
    assert (sorted(context["faces"]), context["corrected_to"]) == ([1, 2, 2, 5, 6], [6, 5, 3, 2, 1])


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
        (lambda live, asked: live.answer(asked.id, None), [("no throw", [1, 2, 4, 5, 6])]),
        (lambda live, _: live.work(Press.UNDO), [("no throw", [1, 2, 4, 5, 6])]),
        (lambda live, asked: live.answer(asked.id, asked.faces), []),
    ],
    ids=["other faces", "dismissed", "undo button", "agreed"],
)
def test_a_guess_is_saved_only_if_it_is_overruled(asking, answer, saved):
    answer(asking.live, asking.live.status.question)
    asking.wait(0.3)
    assert asking.saved() == saved


@pytest.mark.parametrize("has_outline", [True, False])
def test_a_recording_shows_nothing_of_the_room(rig, has_outline):
    if has_outline:
        rig.live.set_outline(as_corners(rig.scene.outline, rig.scene.picture()))
    rig.throw(6, 5, 4, 2, 1)
    rig.table.undo()
    assert rig.note()["context"]["game"] == 1
    pictures = [frame.picture for frame in VideoFile(max(rig.folder.glob("*.mkv"))).frames()]
    assert max(max(picture[:8].max(), picture[:, :8].max()) for picture in pictures) < 8
    assert read(pictures[-1]).faces == [1, 2, 4, 5, 6]


@pytest.fixture
def kept(rig):
    """The logbook knows where the recordings are."""
    rig.table.history = PastGames(rig.table.journal, rig.table.committer, rig.folder)
    return rig


def test_a_recording_goes_with_a_player_who_was_renamed_before_it_was_saved(kept):
    kept.throw(6, 5, 3, 2, 1)
    kept.table.history.rename_player("Red", "Ann")
    kept.table.correct(0, Throw((6, 5, 3, 2, 2)))
    kept.table.play([EndEarly()])
    assert kept.saved()
    kept.table.history.delete_player("Ann")
    assert not kept.saved()


def test_a_recording_goes_with_a_game_that_is_set_up_anew(kept):
    kept.throw(6, 5, 3, 2, 1)
    kept.table.undo()
    assert kept.saved()
    kept.table.new_game(["Ann", "Bob"], HouseRules())
    assert not kept.saved()


def test_a_throw_that_settled_a_question_is_saved_with_its_film(rig, monkeypatch):
    see = Detector.see
    monkeypatch.setattr(Detector, "see", lambda *given: doubting(see(*given), lambda seen: seen.value == 2))
    rig.throw(6, 5, 3, 2, 1)
    rig.wait(1)
    assert rig.live.status.question
    rig.scene.pick_up(3, 2, 1)
    rig.throw(4, 3, 3)
    rig.table.correct(1, Throw((4, 3, 1)))
    assert rig.note()["played_at"] > 1
