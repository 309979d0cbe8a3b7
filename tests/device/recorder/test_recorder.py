import json
import shutil
import threading
from collections import namedtuple

import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from benchmarks.scripted.tray import ScriptedTray
from benchmarks.scripted.variety import random_appearance
from device.cameras.video import VideoFile
from device.cli import cargotray
from device.recorder import Recorder, files, frame_buffer
from vision.frame import Frame

WHOLE = {"shown": [[0, 0], [9999, 0], [9999, 9999], [0, 9999]]}


def is_halved(stored):
    return cv2.imdecode(np.frombuffer(stored.jpeg, np.uint8), 1).shape[1] < stored.size[0]


@pytest.fixture
def recorder(tmp_path):
    recorder = Recorder(tmp_path)
    yield recorder
    recorder.close()


def film(recorder, frames):
    frames = list(frames)
    for frame in frames:
        recorder.see(frame)
        recorder.flush()
    return frames


def a_square_moves(start, count=4):
    for index in range(count):
        picture = np.zeros((90, 120, 3), np.uint8)
        picture[20:40, index * 10 : index * 10 + 20] = 255
        yield Frame(start + index / 10, picture)


def throw_and_save(recorder, step):
    film(recorder, a_square_moves(step * 10))
    recorder.mark(step, WHOLE)
    recorder.save(step)
    recorder.flush()


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_an_undone_throw_is_saved_with_its_true_times_and_its_context(recorder, tmp_path):
    tray = ScriptedTray(drops=0.2)
    tray.wait(3)
    tray.throw(6, 5, 2, 2)
    tray.wait(4)
    tray.throw(1)
    tray.wait(0.3)
    seen = film(recorder, tray.frames())
    recorder.mark(7, {"players": ["Red", "Blue"], **WHOLE})
    recorder.save(7)
    recorder.flush()

    note = json.loads((tmp_path / "throw-00001.json").read_text())
    assert (note["format"], note["step"], note["context"]) == (1, 7, {"players": ["Red", "Blue"], **WHOLE})
    video = VideoFile(tmp_path / "throw-00001.mkv")
    saved = list(video.frames())
    start = seen[-1].t - note["played_at"]
    assert 1 <= max(np.diff([frame.t for frame in saved])) < 1.5
    for frame in saved:
        [original] = [other for other in seen if abs(other.t - start - frame.t) < 0.002]
        assert cv2.PSNR(frame.picture, original.picture) > 30


def test_a_recording_begins_with_the_dice_of_the_throw_before(recorder, tmp_path):
    tray = ScriptedTray()
    for step in (1, 2):
        tray.pick_up()
        tray.throw(count=2)
        tray.wait(0.3)
        film(recorder, tray.frames())
        recorder.mark(step, WHOLE)
        if step == 1:
            lying = tray.picture()
    recorder.save(2)
    recorder.flush()
    first = next(VideoFile(tmp_path / "throw-00001.mkv").frames())
    assert cv2.absdiff(first.picture, lying).max() < 100


def test_watch_and_replay_see_the_throw_again_in_its_recording(recorder, tmp_path):
    tray = ScriptedTray()
    for step, faces in enumerate([(1, 1, 2, 2, 3), (6, 5, 2, 2, 1)]):
        tray.pick_up()
        tray.throw(*faces)
        tray.wait(0.3)
        film(recorder, tray.frames())
        recorder.mark(step, WHOLE)
        tray.wait(1.5)
    film(recorder, tray.frames())
    recorder.save(1)
    recorder.flush()
    video = str(tmp_path / "throw-00001.mkv")
    played_at = json.loads((tmp_path / "throw-00001.json").read_text())["played_at"]

    rests = CliRunner().invoke(cargotray, ["watch", video, "--json"]).stdout.splitlines()
    assert [json.loads(rest)["faces"] for rest in rests][-1] == [1, 2, 2, 5, 6]
    replayed = CliRunner().invoke(cargotray, ["replay", video, "--players", "A,B", "--json"]).stdout.splitlines()
    [throw] = json.loads(replayed[-1])["throws"]
    assert sorted(throw["faces"]) == [1, 2, 2, 5, 6]
    assert throw["t"] == pytest.approx(played_at, abs=0.3)


def test_ten_busy_throws_fit_in_memory_and_the_first_still_ends_sharp():
    tray, film_reel, at_rest = ScriptedTray(1, random_appearance(1), fps=10), frame_buffer.FrameBuffer(), None
    for step in range(10):
        tray.pick_up()
        tray.throw(count=5)
        tray.wait(0.3)
        for frame in tray.frames():
            film_reel.see(frame)
            assert film_reel.size + frame_buffer.RAW_FRAMES * frame.picture.nbytes <= 20_000_000
        film_reel.mark(step, frame.t, {})
        at_rest = at_rest or frame
    frames = film_reel.cut(0).frames
    assert any(is_halved(stored) for stored in frames)
    assert not is_halved(next(stored for stored in frames if stored.t == at_rest.t))
    assert {cv2.imdecode(np.frombuffer(stored.to_save(WHOLE["shown"]), np.uint8), 1).shape for stored in frames} == {
        (720, 960, 3)
    }


def test_a_picture_that_never_stops_changing_stays_in_bounds(monkeypatch):
    monkeypatch.setattr(frame_buffer, "MEMORY_BYTES", 0)
    monkeypatch.setattr(frame_buffer, "LEAST_BYTES", 60_000)
    film_reel, rng = frame_buffer.FrameBuffer(), np.random.default_rng(0)
    for index in range(300):
        film_reel.see(Frame(index / 10, rng.integers(0, 255, (90, 120, 3), np.uint8)))
    assert 30_000 < film_reel.size <= 60_000


@pytest.mark.parametrize("seed", [0, 2, 5])
def test_a_still_tray_adds_one_frame_a_second_though_the_lamp_flickers(seed):
    tray, film_reel = ScriptedTray(seed, random_appearance(seed)), frame_buffer.FrameBuffer()
    for frame in tray.frames(until=1):
        film_reel.see(frame)
    for frame in tray.frames(until=4):
        film_reel.see(frame)
    film_reel.mark(1, 4, {})
    assert [stored.waiting for stored in film_reel.cut(1).frames if stored.t > 1] == [True] * 3


def test_a_long_wait_does_not_push_out_the_throw_before_it():
    film_reel, frames = frame_buffer.FrameBuffer(), list(a_square_moves(0))
    for frame in [*frames, *(Frame(t, frames[-1].picture) for t in range(1, 500))]:
        film_reel.see(frame)
    film_reel.mark(1, 500, {})
    assert [stored.t for stored in film_reel.cut(1).frames] == [0, 0.1, 0.2, 0.3, *range(470, 500)]


def test_a_frame_that_was_read_is_kept_at_full_size_though_it_came_too_soon_and_moves(monkeypatch):
    monkeypatch.setattr(frame_buffer, "MEMORY_BYTES", 0)
    monkeypatch.setattr(frame_buffer, "LEAST_BYTES", 300_000)
    film_reel, rng = frame_buffer.FrameBuffer(), np.random.default_rng(0)
    still = rng.integers(0, 255, (60, 120, 3), np.uint8)
    for index in range(120):
        frame = Frame(index / 30, np.vstack([still, rng.integers(0, 255, (30, 120, 3), np.uint8)]))
        film_reel.see(frame)
        if index == 31:
            film_reel.keep_read(frame)
    film_reel.mark(1, 4, {})
    halved = {round(stored.t * 30): is_halved(stored) for stored in film_reel.cut(1).frames}
    assert (halved[10], halved[31], halved[41]) == (True, False, True)


def test_only_the_last_ten_throws_can_be_saved_and_each_only_once(recorder, tmp_path):
    for step in range(11):
        film(recorder, a_square_moves(step * 10))
        recorder.mark(step, WHOLE)
    for step in (0, 1, 1, 99):
        recorder.save(step)
    recorder.flush()
    assert names(tmp_path) == ["throw-00001.json", "throw-00001.mkv"]
    assert json.loads((tmp_path / "throw-00001.json").read_text())["step"] == 1


@pytest.mark.parametrize(("bound", "value", "left"), [("MOST_RECORDINGS", 2, [3, 4]), ("MOST_BYTES", 1, [4])])
def test_the_oldest_recordings_make_way_and_other_files_stay(recorder, tmp_path, monkeypatch, bound, value, left):
    monkeypatch.setattr(files, bound, value)
    (tmp_path / "a keeper.mkv").touch()
    for step in range(4):
        throw_and_save(recorder, step)
    assert names(tmp_path) == ["a keeper.mkv", *(f"throw-{n:05}.{kind}" for n in left for kind in ("json", "mkv"))]


def test_a_nearly_full_disk_is_left_to_the_games(recorder, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: namedtuple("Usage", "free")(5_000_000))
    throw_and_save(recorder, 1)
    assert names(tmp_path) == []
    assert "nearly full" in caplog.text


def test_a_disk_that_fills_midway_leaves_no_scraps_and_the_next_save_works(recorder, tmp_path, monkeypatch, caplog):
    def fail(path, *_):
        path.write_bytes(b"half")
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(files, "write_video", fail)
        throw_and_save(recorder, 1)
    assert names(tmp_path) == []
    assert "No space left" in caplog.text
    throw_and_save(recorder, 2)
    assert names(tmp_path) == ["throw-00001.json", "throw-00001.mkv"]


def test_a_slow_disk_costs_the_recorder_frames_and_the_caller_nothing(recorder, monkeypatch):
    writing, let_go, looked_at = threading.Event(), threading.Event(), []
    monkeypatch.setattr(files, "write_video", lambda *_, **__: (writing.set(), let_go.wait(30)))
    film(recorder, a_square_moves(0))
    recorder.mark(1, WHOLE)
    recorder.save(1)
    assert writing.wait(30)
    monkeypatch.setattr(frame_buffer.FrameBuffer, "see", lambda _, frame: looked_at.append(frame.t))
    for frame in a_square_moves(10):
        recorder.see(frame)
    let_go.set()
    recorder.flush()
    assert looked_at == [10]
