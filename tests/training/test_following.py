"""The simulator of detections, and the examples that are made from it."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.following import simulated
from benchmarks.soak.judge import judge
from device.pipeline import Pipeline
from device.rules.correction import replay
from device.rules.seating import new_game
from tests.device.referee.simulated import ROOM
from training.__main__ import folder_of_run, still_to_train
from training.following.detector import Detector
from training.following.game import EVERYTHING, play_game
from training.following.labels import examples, moments
from training.following.world import Die, World
from training.randomness import RandomGenerator
from vision.watch.follower import BUSY, NOTHING, THROWS, chances_of
from vision.watch.inputs import DICE


def unwatched(seed, **options):
    return play_game(seed, lambda _: lambda *_: None, **options)


def done(players):
    return {words.split()[0] for _, words in players.story}


def test_the_seed_decides_the_game():
    assert simulated(3) == simulated(3) != simulated(4)


@pytest.mark.parametrize("habit", EVERYTHING)
def test_every_habit_comes_up_in_a_game_whose_truth_is_legal(habit):
    games = (unwatched(f"test {habit} {number}", favouring=[habit]) for number in range(60))
    players = next(players for players in games if habit in done(players))
    made = [(each.rested, each.moves) for each in players.attempts] + [(cue.t, cue.moves) for cue in players.cues]
    moves = [move for _, some in sorted(made, key=lambda each: each[0]) for move in some]
    assert replay(new_game(list(players.people), players.game.rules), moves) == players.game


def test_a_habit_that_is_left_out_never_comes_up():
    common = {"snatch", "nudge", "slam"}
    assert common <= set().union(*(done(unwatched(f"test {number}")) for number in range(10)))
    assert not common & set().union(*(done(unwatched(f"test {number}", without=common)) for number in range(10)))


def test_an_example_has_as_many_members_as_its_outcome_has_dice():
    seen = Counter()
    for group in examples([f"test {number}" for number in range(6)]):
        assert np.isfinite(group.tracks).all()
        assert np.isfinite(group.scenes).all()
        sizes = np.where(group.outcomes >= THROWS, (group.outcomes - THROWS) % DICE + 1, 0)
        assert (group.members.sum(1) == sizes).all()
        seen.update(group.outcomes.tolist())
    assert {NOTHING, BUSY, THROWS + DICE - 1} <= seen.keys()


def test_the_model_fits_the_inputs_and_the_order_of_tracks_means_nothing():
    found = moments("test 0")
    named = [np.argmax(chances_of(scene, rows)[0]) == outcome for scene, rows, outcome, *_ in found]
    assert np.mean(named) > 0.8
    scene, rows, *_ = found[-1]
    assert chances_of(scene, rows[::-1])[0] == pytest.approx(chances_of(scene, rows)[0], abs=1e-4)


def test_dice_keep_their_colours_from_throw_to_throw():
    games = (unwatched(f"test {number}") for number in range(100))
    mixed = [each for each in games if not each.own_dice and len({*each.hands.person.colours}) == DICE]
    throws = [attempt.dice for each in mixed for attempt in each.attempts if attempt.habit == "plain"]
    assert len(throws) > 5
    assert all(len({die.colour for die in dice}) == len(dice) for dice in throws)


def test_nearly_all_simulated_throws_are_followed():
    tallies = [judge(*simulated(seed), Pipeline.observe) for seed in range(6)]
    assert sum(each.throws for each in tallies) > 50
    assert sum(each.silent for each in tallies) < 0.08 * sum(each.throws for each in tallies)


def test_dice_that_lie_there_from_the_start_are_in_the_first_frame():
    world, seen = World(replace(ROOM, at_first=0, echoes=1), RandomGenerator("first frame")), []
    world.dice = [Die(face, 1, 3 * face, 5) for face in range(1, 6)]
    world.film = Detector(world, lambda observation, _: seen.append(observation)).film
    world.wait(0.01)
    assert [each.value for each in seen[0].detections] == [1, 2, 3, 4, 5]


def test_a_flying_die_passes_over_other_dice_and_the_rim():
    world = World(ROOM, RandomGenerator("flying"))
    flier, other = world.dice[:] = Die(3, 1, 10, 5), Die(6, 1, 15, 5)
    places = []
    world.film = lambda: places.append(flier.x) or 0.05
    world.fly(flier, 25, 5, speed=20)
    assert places == pytest.approx(list(range(10, 10 + len(places))))
    assert len(places) >= 15
    assert (flier.x, flier.face, flier.moving, other.x, other.moving) == (25, 3, False, 15, False)


def test_the_exam_has_a_frame_as_often_as_a_camera_would():
    seen = next(seen for truth, seen in map(simulated, range(10)) if not truth.blind)
    assert max(np.diff([each.t for each in seen])) < 0.35


@pytest.mark.parametrize(
    ("begun", "wanted"),
    [([], ("linker", "follower", "reader")), (["follower"], ("follower", "reader")), (["reader"], ("reader",))],
)
def test_training_everything_goes_on_from_the_model_that_was_interrupted(tmp_path, begun, wanted):
    for name in begun:
        (tmp_path / f"{name}.pt").touch()
    assert still_to_train(tmp_path) == wanted


def test_a_trial_run_does_not_see_the_checkpoints_of_a_real_one(tmp_path):
    real, again, trial = (folder_of_run(tmp_path, "training", effort, None) for effort in (1.0, 1.0, 0.02))
    real.mkdir()
    (real / "reader.pt").touch()
    assert (still_to_train(again), still_to_train(trial)) == (("reader",), ("linker", "follower", "reader"))


def test_an_error_in_size_lasts_while_a_die_lies_and_not_after_it_has_turned_over():
    world, sizes = World(replace(ROOM, size_error=0.1), RandomGenerator("sizes")), []
    world.film = Detector(world, lambda seen, _: sizes.extend(each.size for each in seen.detections or ())).film
    world.dice.append(die := Die(1, x=5, y=5))
    steps = {"shaken": [], "turned": []}
    world.wait(1)
    for number in range(60):
        before, turned = sizes[-1], number % 2
        die.x, die.face = 10.05 - die.x, (die.face + turned - 1) % 6 + 1
        world.wait(1)
        steps["turned" if turned else "shaken"].append(np.log(sizes[-1] / before))
    assert 0 < np.std(steps["shaken"]) < 0.04
    assert np.std(steps["turned"]) > 0.1
