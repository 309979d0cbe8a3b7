"""The tray has counted dice, or failed to, and what it sees next casts doubt on that."""

from dataclasses import replace

import pytest

from device.panel.sounds import cue_for
from device.referee import hints
from device.scoreboard.change import describe
from device.status import Press
from tests.device.referee.simulated import Simulated
from tests.device.referee.test_hindsight import landing
from vision.reading import Reason
from vision.watch.detection import Detection
from vision.watch.follower import Candidate, Verdict


def test_a_throw_that_only_hindsight_took_goes_with_the_dice_that_suggested_it():
    game = Simulated()
    scorer = game.pipeline.scorer
    scorer.note(landing("65432", 0.1))
    scorer.take(landing("31"))
    assert game.sheet == ["Red 65432?", "Red 31"]
    scorer.take(landing("33221"), revises=True)
    assert game.sheet == ["Red 33221?"]


def test_hindsight_is_not_moved_by_dice_that_more_may_join():
    game = Simulated()
    game.pipeline.scorer.note(landing("65432", 0.1))
    game.hesitate(0.4, busy=0.6)
    game.throw(3, 1)
    assert (game.sheet, game.hint) == ([], "Waiting for three more dice.")


@pytest.mark.parametrize(
    ("press", "then"), [(Press.UNDO, []), (Press.STAND, ["Red ends unseen", "Blue 32211"])], ids=["no", "yes"]
)
def test_four_dice_that_turn_out_to_be_five_are_a_question(press, then):
    game = Simulated()
    game.throw(6, 3, 3, 2, 1)
    game.rethrow([], 3, 2, 2, 1)
    game.pipeline.scorer.take(landing("32211"), revises=True)
    assert (game.sheet, game.question.text[:19]) == (["Red 63321"], "Did I miss a throw?")
    game.press(press)
    assert game.sheet == ["Red 63321", *then]


def misread(tracks):
    """The same dice, but the first shows another face."""
    first, *others = tracks
    return replace(first, reading=first.reading._replace(chances=(0, 0, 0, 0, 1, 0))), *others


@pytest.mark.parametrize(("chance", "line"), [(0.3, "Red 63321?"), (0.05, "Red 63321?"), (0.01, "Red 63321")])
def test_a_throw_that_may_have_been_another_is_marked_on_the_sheet(chance, line):
    game = Simulated()
    game.pipeline.picture = lambda *_, **__: b"as it was counted"
    game.throw(6, 3, 3, 2, 1)
    follower, version = game.pipeline.referee.follower, game.table.snapshot.version
    game.pipeline.picture = lambda *_, **__: b"later"
    follower.verdict = lambda _: Verdict([Candidate(misread(follower.memory.last), chance, revises=True)])
    follower.look_again()
    game.wait(4)
    assert (game.sheet, game.table.snapshot.version - version) == ([line], line.count("?"))
    assert game.table.picture(game.table.snapshot.record.played[-1].step) == b"as it was counted"


@pytest.mark.parametrize("tapped_in", [False, True])
def test_dice_that_would_replace_a_throw_with_the_same_faces_cast_no_doubt_on_it(tapped_in):
    game = Simulated()
    game.throw(6, 3, 3, 2, 1)
    follower = game.pipeline.referee.follower
    dice = tuple(follower.memory.last)
    if tapped_in:
        game.table.undo()
        game.type_in("63321")
    follower.verdict = lambda _: Verdict([Candidate(dice, 0.3, revises=True)])
    follower.look_again()
    game.wait(4)
    assert (game.sheet, game.hint) == (["Red 63321"], None)
    follower.verdict = lambda _: Verdict([Candidate(misread(dice), 0.3, revises=True)])
    follower.look_again()
    game.wait(4)
    assert game.hint == hints.NOT_AS_TOLD


def test_a_flickering_mark_does_not_put_off_the_hint_about_dice_that_have_gone():
    game = Simulated()
    game.pipeline.referee.follower.verdict = lambda _: Verdict(busy=0.9)
    mark = Detection(60, 60, 40, 0.3, 1, 1, (1, 0, 0, 0, 0, 0), doubt=Reason.UNCLEAR)
    game.let_go(6, 3, 3)
    game.world.settle()
    game.dice.clear()
    game._filter = lambda seen: seen._replace(detections=(mark,) * (int(seen.t * 5) % 2))
    game.wait(0.5)
    assert game.hint is None
    game.wait(1.5)
    assert game.hint == hints.PARTLY_HIDDEN


def test_dice_that_were_probably_not_all_there_are_not_counted_when_the_next_ones_come():
    game = Simulated(starter="high_die")
    follower = game.hesitate(0.35, busy=0.6)
    game.let_go(5)
    game.world.settle()
    game.wait(0.5)
    game.dice.clear()
    game.wait(1)
    follower.verdict = lambda _: Verdict(busy=0.96)
    game.throw(3)
    sure = Verdict([Candidate(tuple(follower.tracker.in_view), 0.999)])
    follower.verdict = lambda _: Verdict() if game.sheet else sure
    follower.look_again()
    game.wait()
    assert game.sheet == ["Red 3"]


@pytest.mark.parametrize(("hand", "sheet"), [(True, []), (False, ["Red 5"])], ids=["being picked up", "left alone"])
def test_a_leaning_die_that_comes_to_look_flat_counts_only_if_it_is_left_alone(hand, sheet):
    game = Simulated(starter="high_die")
    game.reason = Reason.COCKED
    game.throw(5, unclear={5})
    assert game.question
    game._doubted.clear()
    game._filter = lambda seen: seen._replace(moved=hand)
    (track,) = game.pipeline.referee.follower.tracker.in_view
    track.reading = track.reading._replace(doubt=None)
    game.pipeline.referee.follower.look_again()
    game.wait(0.6)
    assert game.sheet == sheet


@pytest.mark.parametrize(("chance", "sheet"), [(0.3, []), (0.9, ["Red 63221?"]), (0.999, ["Red 63221"])])
def test_a_face_that_becomes_clear_does_not_show_that_the_dice_were_thrown(chance, sheet):
    game = Simulated()
    follower = game.hesitate(chance)
    game.throw(6, 3, 2, 2, 1, unclear={3})
    assert game.question.doubtful
    follower.verdict = lambda _: Verdict()
    game.see_clearly()
    assert game.sheet == sheet
    assert (game.question and game.question.text) == (None if sheet else "Is this Red's throw?")


@pytest.mark.parametrize(
    ("unclear", "line", "hint"), [((), "Red 54421?", hints.THROWN_AGAIN), ({3}, "Red 54421", None)]
)
def test_dice_that_take_the_place_of_a_question_are_marked_unless_they_were_asked_for(unclear, line, hint):
    game = Simulated()
    follower = game.hesitate(0.5)
    game.throw(6, 3, 2, 2, 1, unclear=unclear)
    follower.verdict = lambda _: Verdict()
    game.rethrow([], 5, 4, 4, 2, 1)
    in_its_place = Verdict([Candidate(tuple(follower.tracker.in_view), 0.999, revises=True)])
    follower.verdict = lambda _: Verdict() if game.sheet else in_its_place
    follower.look_again()
    game.wait()
    assert (game.sheet, game.hint) == ([line], hint)
    game.read_better(1, 2)
    assert game.sheet == [line.replace("1", "2")]


@pytest.mark.parametrize("seed", range(4))
def test_a_die_that_is_laid_flat_does_not_make_an_unlikely_throw_certain(seed):
    game = Simulated(seed=seed)
    game.reason, follower = Reason.COCKED, game.hesitate(0.3)
    die = game.throw(6, 3, 2, 2, 1, unclear={3})[1]
    del follower.verdict
    game.hands.pick(die)
    game.hands.put_down([die], *game.world.free_spot(die.x, die.y, 1))
    game.hands.leave()
    game.see_clearly()
    assert game.sheet == ([] if game.question else ["Red 63221?"])


def test_a_doubt_that_comes_as_the_dice_are_picked_up_marks_the_throw_and_does_not_call_it_again():
    game = Simulated()
    game.throw(6, 3, 3, 2, 1)
    follower = game.pipeline.referee.follower
    doubt = [Verdict([Candidate(misread(follower.memory.last), 0.3, revises=True)])]
    follower.verdict = lambda _: doubt.pop() if doubt else Verdict()
    follower.look_again()
    news = []
    game.table.subscribe(lambda snapshot: news.append((cue_for(snapshot), describe(snapshot)["events"])))
    game.pick_up(3, 3, 2, 1)
    assert (game.sheet, news) == (["Red 63321?"], [(None, [])])


def test_a_doubt_about_dice_that_only_implied_a_stand_changes_nothing():
    game = Simulated(scoring="single_round")
    game.type_in("65433 stand 65433")
    game.throw(3, 3, 2, 2, 1)
    follower, version = game.pipeline.referee.follower, game.table.snapshot.version
    follower.verdict = lambda _: Verdict([Candidate(misread(follower.memory.last), 0.3, revises=True)])
    follower.look_again()
    game.wait(4)
    assert (game.sheet[-1], game.table.snapshot.version) == ("Blue stands", version)


@pytest.mark.parametrize(("chance", "hint"), [(0.3, "Red's turn is over. Blue throws all five."), (0.05, None)])
def test_dice_that_may_be_a_fourth_throw_get_the_hint_about_one(chance, hint):
    game = Simulated()
    game.type_in("65421 21 21")
    game.hesitate(chance)
    game.throw(3, 2)
    assert game.hint == hint


@pytest.mark.parametrize("restarts", [False, True])
def test_a_lone_cargo_die_in_question_that_turns_out_to_be_a_stack_keeps_no_die(restarts):
    game = Simulated(shifting_cargo=True)
    game.throw(6, 5, 4, 3, 2)
    game.hesitate(0.4)
    game.rethrow([2], 1)
    scorer = game.pipeline.scorer
    assert (scorer.asked.faces, scorer.asked.keep) == ((1,), 3)
    scorer.take(replace(scorer.asked, faces=(1, 1), doubts=(Reason.STACKED,) * 2, keep=None), revises=True)
    if restarts:
        game.restart()
    game.pipeline.answer(game.question.id, (1, 6))
    assert game.game.turn.cargo in ((1, 6), (6, 1))
