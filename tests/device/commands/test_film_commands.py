"""`watch` and `replay`, on a rendered film and on the shared clips and films."""

import csv
import json
from dataclasses import replace
from itertools import islice
from pathlib import Path

import cv2
import pytest

from benchmarks.scripted.tray import ScriptedTray
from device.cameras.video import VideoFile
from device.cli import main
from device.commands._playback import Note, play_film
from device.commands.watch import sightings
from device.rules.house import HouseRules

SHARED = Path(__file__).parents[4] / "shared"


@pytest.fixture
def run(monkeypatch, capsys):
    """The command's exit status, its output, and the lines of its errors."""

    def run(*words):
        monkeypatch.setattr("sys.argv", ["cargotray", *map(str, words)])
        with pytest.raises(SystemExit) as ending:
            main()
        out, err = capsys.readouterr()
        return ending.value.code or 0, out, err.splitlines()

    return run


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    """Its path, and when each of its three throws came to rest."""
    tray, rests = ScriptedTray(seed=4, fps=10), []
    tray.wait(0.5)
    for picked_up, faces in (((), (6, 5, 4, 2, 1)), ((2, 1), (3, 3)), ((), (6, 2, 2, 1, 1))):
        tray.pick_up(*picked_up)
        tray.throw(*faces)
        rests.append(tray.rested_at)
        tray.wait(1)
    path = tmp_path_factory.mktemp("film") / "an evening.avi"
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 10, (960, 720))
    for frame in tray.frames():
        writer.write(frame.picture)
    writer.release()
    return path, rests


def test_watch_lists_every_die_in_view_at_each_rest(run, film):
    path, rests = film
    seen = [json.loads(line) for line in run("watch", path, "--json")[1].splitlines()]
    for rest, faces in zip(rests, ([1, 2, 4, 5, 6], [3, 3, 4, 5, 6], [1, 1, 2, 2, 6]), strict=True):
        assert [(each["faces"], each["sure"]) for each in seen if abs(each["t"] - rest) < 0.45] == [(faces, True)]


def test_a_video_that_changes_size_is_followed_to_its_end(film):
    path, rests = film
    frames = [
        replace(frame, picture=frame.picture[:700]) if frame.t > rests[1] + 0.7 else frame
        for frame in VideoFile(path).frames()
    ]
    assert [each.faces for each in sightings(frames) if each.sure][-1] == [1, 1, 2, 2, 6]
    game = play_film(frames, Note(["Red", "Blue"], HouseRules()))
    assert game.throws[-1].faces == game.rests[-1]["faces"] == [1, 1, 2, 2, 6]


def test_replay_scores_the_game(run, film):
    path, rests = film
    result = json.loads(run("replay", path, "--players", "Red,Blue", "--stand-at", rests[1] + 0.8, "--json")[1])
    throws = [(throw["player"], throw["faces"]) for throw in result["throws"]]
    assert throws == [("Red", [1, 2, 4, 5, 6]), ("Red", [3, 3]), ("Blue", [1, 1, 2, 2, 6])]
    assert [throw["t"] for throw in result["throws"]] == pytest.approx(rests, abs=0.4)
    assert (result["questions"], result["state"]["players"][0]["total"]) == (0, 6)


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--players", "Red,red"], "both called Red"),
        (["--players", "A,B", "--tray", "1,2,3"], "three or more corners"),
        (["--players", "A,B", "--stand-at", "soon"], "not a list of numbers"),
        (["--players", "A,B", "--rules", '{"mait": true}'], "mait"),
    ],
)
def test_a_bad_option_is_named_in_one_line(run, film, options, complaint):
    status, out, [line] = run("replay", film[0], *options)
    assert (bool(status), out) == (True, "")
    assert complaint in line


@pytest.mark.parametrize("command", [["watch"], ["replay", "--players", "A,B"]])
def test_an_empty_video_is_named_in_one_line(run, tmp_path, command):
    (tmp_path / "empty.mp4").touch()
    status, out, [line] = run(*command, tmp_path / "empty.mp4")
    assert (status, out) == (1, "")
    assert "empty.mp4" in line


@pytest.mark.shared_data
@pytest.mark.skipif(not (SHARED / "clips").is_dir(), reason="needs the shared clips")
def test_each_rest_of_the_real_clips_is_seen_and_nothing_else_is_sure():
    with (SHARED / "clips" / "labels.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    for name in sorted({row["file"] for row in rows}):
        wanted = {tuple(map(int, row["faces"].split())) for row in rows if row["file"] == name}
        seen = list(sightings(VideoFile(SHARED / "clips" / name).frames()))
        assert {tuple(each.faces) for each in seen if each.sure} <= wanted <= {tuple(each.faces) for each in seen}


def shared_film(name, every=1):
    """What the tray made of it, having checked that against the truth."""
    path = SHARED / "films" / f"{name}.json"
    if not path.exists():
        pytest.skip("needs the shared films")
    truth = json.loads(path.read_text())
    frames = islice(VideoFile(path.with_suffix(".mp4")).frames(), 0, None, every)
    rules, outline = HouseRules.parse(truth["rules"]), tuple(map(tuple, truth["tray"]))
    game = play_film(frames, Note(truth["players"], rules, outline=outline), truth["stand_at"])
    assert [(each.player, each.faces) for each in game.throws] == [(t["player"], t["faces"]) for t in truth["throws"]]
    return game


PLAIN_FILMS = "clumsy everything fidgety hasty kept-in-corner kept-in-place kept-out shifting-cargo"


@pytest.mark.shared_data
@pytest.mark.parametrize("every", [1, 2], ids=["every frame", "half the frames"])
@pytest.mark.parametrize("name", PLAIN_FILMS.split())
def test_the_shared_films_are_scored_without_a_fault_or_a_question(name, every):
    assert shared_film(name, every).questions == 0


@pytest.mark.shared_data
@pytest.mark.parametrize("name", ["pub-301", "family-302", "slam-303", "palm-304", "drop-305"])
def test_throws_from_cups_and_palms_and_under_hands_are_scored_rightly(name):
    assert shared_film(name).withdrawn == 0
