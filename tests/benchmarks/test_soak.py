"""The soak itself in short, and proof that it notices each kind of fault."""

from dataclasses import replace
from functools import partial

import pytest
from click.testing import CliRunner

from benchmarks.soak import __main__ as command
from benchmarks.soak import sitting
from benchmarks.soak.evidence import Wishes
from benchmarks.soak.habits import HABITS
from benchmarks.soak.players import play_game
from benchmarks.soak.tally import Fault, Tally
from device.cameras.video import VideoFile
from device.pipeline import Pipeline
from device.rules import Throw
from device.table import Source
from vision.reader import read
from vision.reading import Reading, Reason

SLOW_CAMERA = 12


@pytest.mark.parametrize("seed", [3, 5, 1009], ids=["octagon at 7 fps", "flicker at 15 fps", "dark at 20 fps"])
def test_a_short_soak_has_no_fault(seed):
    tally = play_game(seed, throws=8)
    assert [str(failure) for failure in tally.failures] == []
    assert tally.throws >= 5


def faults_with(monkeypatch, pipeline, throws=1, **options):
    monkeypatch.setattr(sitting, "Pipeline", pipeline)
    tally = play_game(SLOW_CAMERA, throws=throws, habits=["plain"], **options)
    assert not tally.passed
    return [failure.fault for failure in tally.failures]


def reading_each_die_as(change):
    def misread(picture, **options):
        return Reading(tuple(map(change, read(picture, **{**options, "known": ()}).dice)))

    return partial(Pipeline, read=misread)


def test_a_misread_die_is_silently_wrong_and_leaves_its_evidence(monkeypatch, tmp_path):
    pipeline = reading_each_die_as(lambda die: replace(die, value=7 - die.value))
    assert faults_with(monkeypatch, pipeline, wishes=Wishes(tmp_path, tmp_path)) == [Fault.WRONG]
    assert len(list(tmp_path.glob("seed-*-at-*.png"))) == 1
    assert len(list(VideoFile(tmp_path / f"seed-{SLOW_CAMERA}.mkv").frames())) > 10


def test_a_doubt_about_flat_dice_is_a_question(monkeypatch):
    pipeline = reading_each_die_as(lambda die: replace(die, doubt=Reason.UNCLEAR))
    assert faults_with(monkeypatch, pipeline) == [Fault.QUESTION]


def test_a_tray_that_sees_nothing_misses_throws_and_then_is_stuck(monkeypatch):
    class Blind(Pipeline):
        def see(self, frame):
            pass

    assert faults_with(monkeypatch, Blind, throws=9) == [Fault.MISSED] * 3 + [Fault.STUCK]


def test_a_throw_counted_twice_is_false(monkeypatch):
    class Stammering(Pipeline):
        def see(self, frame):
            version = self._table.snapshot.version
            super().see(frame)
            if self._table.snapshot.version != version:
                self._table.play([Throw((1,) * self._table.snapshot.game.turn.to_throw)], Source.VIRTUAL)

    assert faults_with(monkeypatch, Stammering) == [Fault.FALSE]


def test_the_players_can_act_out_every_habit_under_any_rules(monkeypatch):
    monkeypatch.setattr(sitting.Sitting, "film", lambda *_: None)
    monkeypatch.setattr(sitting.Sitting, "finish", lambda *_: None)
    monkeypatch.setattr(sitting, "STUCK_MISSES", None)
    total = Tally()
    for seed in range(40):
        total.add(play_game(seed))
    assert [str(failure) for failure in total.failures if failure.fault is Fault.STUCK] == []
    assert set(total.habits) == set(HABITS)


def test_the_command_plays_until_it_has_its_throws_and_fails_on_too_many_questions(monkeypatch):
    def game(seed, **_):
        tally = Tally(games=1)
        tally.habits["plain"] = 40
        tally.failures += [sitting.Failure(seed, 1, Fault.QUESTION, "plain", "throw", "asked")] * (seed == 7)
        return tally

    monkeypatch.setattr(command, "play_game", game)
    monkeypatch.setattr(command.cv2, "setNumThreads", lambda _: None)
    enough, too_few = (CliRunner().invoke(command.main, ["--seed", "7", "--throws", n]) for n in ("100", "80"))
    assert (enough.exit_code, too_few.exit_code) == (0, 1)
    assert "seed 7 at 1.0 s, question" in enough.output
    assert "120 throws in 3 games" in enough.output
