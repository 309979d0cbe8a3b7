"""The soak itself in short, and proof that it notices each kind of fault."""

import pickle
from dataclasses import replace
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
from click.testing import CliRunner

from benchmarks.soak import __main__ as command
from benchmarks.soak.contact_sheets import save_film, save_sheet
from benchmarks.soak.counts import Failure, Fault, Tally
from benchmarks.soak.fidgets import FIDGETS
from benchmarks.soak.habits import HABITS
from benchmarks.soak.judge import judge
from benchmarks.soak.players import EVERYTHING, film
from device.cameras.video import VideoFile
from device.referee import hints
from device.rules.correction import replay
from device.rules.moves import Throw
from device.rules.seating import new_game
from device.status import Question, TrayState, TrayStatus
from device.storage.record import Source

# These often leave the tray unsure, and it may then ask.
AWKWARD = {"same_from_cup", "pour", "palm", "drop", "fingertip", "shake", "snatch", "bounce", "unseen", "late_die"}
AWKWARD |= {"handback", "point", "fiddle", "clutter", "shove", "blind", "lean"}


@pytest.mark.parametrize("seed", [3, 5, 1009])
def test_a_short_soak_with_every_habit_has_no_silent_fault(seed):
    filmed = film(seed, throws=8)
    tally = judge(filmed.truth, filmed.frames())
    assert (tally.silent, tally.count(Fault.STUCK)) == (0, 0)
    assert tally.throws >= 8


@pytest.mark.parametrize("seed", [3, 5, 1009])
def test_a_short_soak_has_no_fault(seed):
    filmed = film(seed, throws=8, habits=set(EVERYTHING) - AWKWARD)
    tally = judge(filmed.truth, filmed.frames())
    assert [str(failure) for failure in tally.failures] == []
    assert tally.throws >= 8


def test_the_players_can_act_out_every_habit_under_any_rules():
    truths = [film(seed).truth for seed in range(60)]
    for truth in truths:
        replay(new_game(truth.players, truth.rules), [each.move for each in truth.moves])
        times = [t for throw in truth.throws for t in (throw.began, throw.rested, throw.settled)]
        assert times == sorted(times)
    assert {throw.habits[0] for truth in truths for throw in truth.throws} == set(HABITS)
    assert {event.name for truth in truths for event in truth.events} >= {fidget.__name__ for fidget in FIDGETS}


def test_a_seed_decides_the_truth_and_the_frames():
    first, second = film(12, throws=1), film(12, throws=1)
    assert pickle.loads(pickle.dumps(first.truth)) == second.truth
    assert all(np.array_equal(a.picture, b.picture) for a, b in zip(first.frames(), second.frames(), strict=True))


def test_a_game_can_be_saved_as_a_film_and_a_failure_as_a_sheet(tmp_path):
    filmed = film(12, throws=1, habits=["plain"])
    save_film(filmed, tmp_path)
    save_sheet(filmed, Failure(12, 2, Fault.WRONG, "plain", "", ""), tmp_path)
    assert (tmp_path / "seed-12-at-2.png").exists()
    assert len(list(VideoFile(tmp_path / "seed-12.mkv").frames())) > 10


class Puppet:
    """Stands in for the pipeline, and does as the test says when a throw comes to rest."""

    def __init__(self, table, **_):
        self.table, self.status = table, TrayStatus(TrayState.READY)

    def play(self, faces, **options):
        self.table.play([Throw(faces)], Source.VIRTUAL, **options)

    def ask(self, faces):
        self.status = TrayStatus(TrayState.QUESTION, question=Question(sum(faces), "Is it?", "Red", faces, ()))

    def hint(self, _):
        self.status = replace(self.status, hint="Throw all five.")

    def answer(self, _, faces):
        self.status = TrayStatus(TrayState.READY)
        self.table.play([Throw(faces)])


def judged(respond, throws=1, habit="plain"):
    truth = film(12, throws=throws, habits=[habit]).truth
    items = [
        SimpleNamespace(t=throw.rested + delay, faces=None if delay > 0.1 else throw.faces)
        for throw in truth.throws
        for delay in (0.1, 0.44)
    ]
    return judge(truth, items, lambda puppet, item: item.faces and respond(puppet, item.faces), make_pipeline=Puppet)


def misread(puppet, faces, **options):
    puppet.play((faces[0] % 6 + 1, *faces[1:]), **options)


def twice(puppet, faces):
    puppet.play(faces)
    puppet.play((1,) * puppet.table.snapshot.game.turn.to_throw)


def amended(puppet, faces):
    misread(puppet, faces)
    puppet.play(faces, amend=True)


@pytest.mark.parametrize(
    ("respond", "faults", "silent"),
    [
        (Puppet.play, [], 0),
        (amended, [], 0),
        (misread, [Fault.WRONG], 1),
        (partial(misread, unconfirmed=True), [Fault.MARKED], 0),
        (twice, [Fault.FALSE], 1),
        (lambda *_: None, [Fault.MISSED], 1),
        (Puppet.hint, [Fault.MISSED_WITH_HINT], 0),
        (Puppet.ask, [Fault.QUESTION], 0),
    ],
)
def test_the_judge_names_each_fault(respond, faults, silent):
    tally = judged(respond)
    assert [failure.fault for failure in tally.failures] == faults
    assert (tally.silent, tally.withdrawn) == (silent, respond is amended)


@pytest.mark.parametrize(("counts", "needless"), [(True, 1), (False, 0)])
def test_a_hint_that_the_sheet_may_be_wrong_was_needless_if_it_is_right(counts, needless):
    def respond(puppet, faces):
        puppet.status = replace(puppet.status, hint=hints.NOT_THROWN)
        if counts:
            puppet.play(faces)

    assert judged(respond).needless_hints == needless
    assert judged(Puppet.play).needless_hints == 0


def test_the_players_deny_that_a_throw_was_missed_and_have_their_dice_read_again():
    answers = []

    def respond(puppet, faces):
        def answer(_, given):
            answers.append(given)
            puppet.status = TrayStatus(TrayState.READY, can_reread=True)

        puppet.status = TrayStatus(TrayState.QUESTION, question=Question(1, "Did I miss a throw?", "Blue", faces, ()))
        puppet.answer, puppet.reread = answer, partial(puppet.play, faces)

    assert [failure.fault for failure in judged(respond).failures] == [Fault.QUESTION]
    assert answers == [None]


def test_one_fault_is_counted_once():
    responses = iter([misread, Puppet.play])
    tally = judged(lambda *given: next(responses)(*given), throws=2)
    assert [failure.fault for failure in tally.failures] == [Fault.WRONG]
    assert tally.delays == pytest.approx([0.1])


def test_a_cocked_die_may_be_asked_about_but_not_misread():
    asked = judged(Puppet.ask, habit="cocked")
    assert (asked.failures, asked.not_flat_asked) == ([], 1)
    assert judged(misread, habit="cocked").silent == 1


def test_a_tray_that_misses_three_throws_running_is_stuck():
    assert [failure.fault for failure in judged(lambda *_: None, 3).failures] == [Fault.MISSED] * 3 + [Fault.STUCK]


def test_the_command_plays_until_it_has_its_throws_and_fails_on_too_many_questions(monkeypatch):
    def game(seed, **_):
        tally = Tally(games=1)
        tally.habits["plain"] = 40
        tally.failures += [Failure(seed, 1, Fault.QUESTION, "plain", "throw", "asked")] * (seed == 7)
        return tally

    monkeypatch.setattr(command, "play_game", game)
    monkeypatch.setattr(command.cv2, "setNumThreads", lambda _: None)
    enough, too_few = (CliRunner().invoke(command.main, ["--seed", "7", "--throws", n]) for n in ("100", "80"))
    assert (enough.exit_code, too_few.exit_code) == (0, 1)
    assert "seed 7 at 1.0 s, question" in enough.output
    assert "120 throws in 3 games" in enough.output


def test_worker_processes_can_import_the_game_that_they_are_to_play():
    assert command.play_game.__module__ != command.__name__


@pytest.mark.parametrize("seed", [40022, 40042])
def test_a_player_whose_side_of_the_tray_is_blocked_still_throws(seed):
    assert len(film(seed).truth.throws) > 5
