"""Which dice make a throw, however people handle them."""

from collections import Counter
from itertools import product

import cv2
import numpy as np
import pytest

from benchmarks.scripted.tray import ScriptedTray
from benchmarks.scripted.variety import random_appearance
from device.referee import hints
from device.status import Press
from tests.device.referee.evening import Evening
from tests.device.referee.followed import MARKED
from tests.device.referee.simulated import Simulated
from vision.frame import Frame
from vision.watch.follower import Verdict


@pytest.mark.parametrize("first", ["out", "corner", "leave"])
@pytest.mark.parametrize("second", ["out", "corner", "leave"])
def test_kept_dice_go_anywhere_and_the_ways_mix(first, second):
    evening = Evening()
    evening.throw(6, 3, 3, 2, 1)
    if first != "leave":
        evening.tray.set_aside(6, where=first)
    evening.rethrow([3, 3, 2, 1], 5, 4, 2, 1)
    if second != "leave":
        evening.tray.set_aside(5, 4, where=second)
    evening.rethrow([2, 1], 6, 3)
    assert evening.sheet == ["Red 63321", "Red 5421", "Red 63"]
    assert evening.game.players[0].total == 9


@pytest.mark.parametrize("over_to", [None, 2])
def test_a_kept_die_that_is_knocked_stays_kept_at_its_old_value(over_to):
    evening = Evening()
    evening.throw(6, 3, 3, 2, 1)
    evening.rethrow([3, 3, 2, 1], 5, 3, 1, 1, knocks=6, over_to=over_to)
    evening.rethrow([3, 1, 1], 4, 3, 3)
    assert evening.sheet == ["Red 63321", "Red 5311", "Red 433"]


FIDGETS = {
    "a waving hand": lambda tray: tray.hover(1.5),
    "a resting hand": lambda tray: tray.hover(2.5, still=True, over=2),
    "a lamp switched off": lambda tray: tray.change_light(0.5, warmth=0.8),
    "a bumped camera": lambda tray: tray.bump_camera(6, -5),
    "a passing shadow": lambda tray: tray.pass_shadow(1.5),
    "blinking lights": lambda tray: tray.blink_leds(6),
    "both cargo dice slid": lambda tray: (tray.nudge(2), tray.nudge(1)),
    "cargo put back as it lay": lambda tray: (tray.pick_up(2, 1), tray.wait(0.6), tray.put_back(2, 1)),
}


ASKS = {"cargo put back as it lay": pytest.mark.xfail(reason="the model is unsure of it, so the tray asks")}


@pytest.mark.parametrize("fidget", [pytest.param(name, marks=ASKS.get(name, ())) for name in FIDGETS])
def test_fidgeting_is_no_move_and_the_next_throw_counts(fidget):
    evening = Evening()
    evening.throw(6, 5, 4, 2, 1)
    FIDGETS[fidget](evening.tray)
    evening.wait(1.6)
    assert (evening.sheet, evening.hint, evening.question) == (["Red 65421"], None, None)
    evening.rethrow([2, 1], 3, 3)
    assert evening.sheet == ["Red 65421", "Red 33"]


def test_dice_put_back_a_few_at_a_time_between_turns_are_no_throw():
    evening = Evening()
    evening.throw(6, 5, 4, 2, 1)
    evening.press()
    evening.tray.pick_up()
    for faces in ([3, 3], [1, 5], [2]):
        evening.wait()
        evening.tray.put_back(*faces)
    evening.wait()
    evening.rethrow([], 6, 6, 2, 2, 1)
    assert evening.sheet == ["Red 65421", "Red stands", "Blue 66221"]


def test_cargo_thrown_again_counts_though_it_shows_the_same_faces():
    evening = Evening()
    evening.throw(6, 5, 4, 2, 1)
    evening.rethrow([2, 1], 2, 1)
    assert evening.sheet == ["Red 65421", "Red 21"]


def test_dice_from_a_cup_count_though_never_seen_to_roll():
    evening = Evening()
    evening.tray.throw_from_cup(6, 5, 3, 2, 1)
    evening.wait()
    evening.tray.set_aside(6, 5)
    evening.tray.pick_up(3, 2, 1)
    evening.tray.throw_from_cup(4, 4, 2)
    evening.wait()
    assert evening.sheet == ["Red 65321", "Red 442"]


def test_another_players_dice_may_lie_in_the_tray():
    evening = Evening()
    evening.throw(6, 5, 4, 2, 1)
    evening.press()
    evening.tray.pass_to(1, own_dice=True)
    evening.throw(6, 3, 3, 2, 2)
    evening.rethrow([3, 3, 2, 2], 5, 4, 4, 1)
    assert evening.sheet == ["Red 65421", "Red stands", "Blue 63322", "Blue 5441"]


def test_dice_that_are_knocked_over_are_told_from_the_thrown_ones_by_their_colour():
    right = Counter()
    for seed, (name, colour) in product(range(12), {"like": (0, 0, 0), "unlike": (-0.3, 1.2, 0)}.items()):
        game = Simulated(seed=seed)
        game.throw(6, 5, 4, 2, 1)
        game.press()
        dice = game.let_go(3, 3, 2, 2, 1)
        for die in dice:
            die.colour = colour
        game.wait(0.15)
        for die in game.dice[:2]:
            game.world.roll(die, game.world.rng.angle(), 20, game.world.beside(die.face))
        game.settle()
        right[name] += game.sheet[-1] == "Blue 33221"
    assert right["like"] < right["unlike"] >= 11


def test_a_die_that_spins_for_seconds_is_waited_for():
    evening = Evening()
    evening.tray.throw(6, 3, 3, 2, 1, spins=3)
    evening.film(evening.tray.rested_at - 0.5)
    assert evening.sheet == []
    evening.wait()
    assert evening.sheet == ["Red 63321"]


@pytest.mark.parametrize(("fps", "spoilt"), [(7, 0), (15, 0.1), (30, 0.15)])
def test_dice_scooped_up_at_once_are_read_at_any_frame_rate(fps, spoilt):
    evening = Evening(ScriptedTray(seed=2, fps=fps, repeats=spoilt, drops=spoilt))
    evening.tray.throw(6, 3, 3, 2, 1, quick=True)
    evening.tray.scoop(3, 3, 2, 1, after=0.4)
    evening.throw(5, 2, 2, 1, quick=True)
    assert evening.sheet == ["Red 63321", "Red 5221"]


def test_a_die_fetched_from_the_floor_completes_the_throw():
    evening = Evening()
    evening.throw(6, 3, 3, 2, lost=1)
    evening.wait(3)
    assert (evening.sheet, evening.hint) == ([], "Waiting for one more die.")
    evening.throw(1)
    assert (evening.sheet, evening.hint) == (["Red 63321"], None)


def test_a_die_kept_out_of_order_is_explained():
    evening = Evening()
    evening.throw(5, 3, 3, 2, 1)
    evening.rethrow([3, 3, 2, 1], 6, 2, 2, 1)
    assert evening.hint == "The 5 needs a ship first: throw it too."
    evening.rethrow([5], 4)
    assert evening.sheet == ["Red 53321", "Red 64221"]


def test_part_of_a_throw_that_is_picked_up_again_is_forgotten():
    evening = Evening()
    evening.throw(6, 6, 6)
    evening.rethrow([], 5, 3, 3, 2, 1)
    assert evening.sheet == ["Red 53321"]


def test_both_cargo_dice_go_together():
    evening = Evening()
    evening.throw(6, 5, 4, 3, 1)
    evening.rethrow([1], 2)
    assert evening.hint == "Both cargo dice go together: throw the other one too."
    evening.rethrow([3], 6)
    assert evening.sheet == ["Red 65431", "Red 62"]


def test_shifting_cargo_keeps_the_die_that_was_not_picked_up():
    evening = Evening(shifting_cargo=True)
    evening.throw(6, 5, 4, 3, 1)
    evening.rethrow([3], 2)
    assert sorted(evening.game.turn.cargo) == [1, 2]


def test_shifting_cargo_tells_the_kept_die_from_another_players():
    evening = Evening(shifting_cargo=True)
    evening.throw(6, 5, 4, 3, 3)
    evening.press()
    evening.tray.pass_to(1, own_dice=True)
    three = evening.throw(6, 5, 4, 3, 1)[3]
    evening.rethrow([three], 2)
    assert (sorted(evening.game.turn.cargo), evening.sheet[-1]) == ([1, 2], "Blue 2")


@pytest.mark.parametrize(("cargo", "marked"), [("61", "?"), ("33", "")])
@pytest.mark.parametrize("unclear", [(), (2,)])
def test_a_lone_cargo_die_is_marked_if_the_kept_one_is_a_guess(cargo, marked, unclear, request):
    told = Simulated(shifting_cargo=True)
    told.type_in(f"654{cargo}")
    told.throw(2, unclear=unclear)
    if unclear:
        told.press()
    assert told.unmarked[1:] == ["Red 2"]
    if not (marked or unclear):
        request.applymarker(MARKED)
    assert told.sheet[1:] == [f"Red 2{marked}"]


def test_a_second_cargo_die_soon_after_the_first_joins_its_throw():
    evening = Evening(shifting_cargo=True)
    evening.throw(6, 5, 4, 3, 1)
    evening.rethrow([3, 1], 2)
    evening.wait()
    assert evening.sheet == ["Red 65431", "Red 2?"]  # both were picked up, so neither is known to be kept
    evening.throw(6)
    assert evening.sheet == ["Red 65431", "Red 62"]


def test_five_new_dice_mean_that_the_player_stood_and_one_undo_takes_back_both(request):
    evening = Evening()
    evening.throw(6, 5, 4, 3, 3)
    evening.rethrow([], 2, 2, 1)
    assert evening.hint.startswith("Waiting for two more dice to start the next turn.")
    evening.throw(6, 1)
    assert evening.unmarked == ["Red 65433", "Red stands", "Blue 62211"]
    last = evening.sheet[-1]
    evening.table.undo()
    assert evening.sheet == ["Red 65433"]
    request.applymarker(MARKED)
    assert last == "Blue 62211"


def test_five_new_dice_that_end_the_game_count_only_as_the_stand():
    evening = Evening(scoring="single_round")
    evening.type_in("65411 stand")
    evening.throw(6, 5, 4, 3, 3)
    evening.rethrow([], 2, 2, 1, 1, 1)
    assert evening.sheet[2:] == ["Blue 65433", "Blue stands"]
    assert evening.game.winners == ("Blue",)


def test_all_five_thrown_with_a_ship_aboard_do_not_count():
    evening = Evening()
    evening.throw(6, 3, 3, 2, 1)
    evening.rethrow([], 6, 5, 4, 6, 6)
    assert evening.question.text.startswith("Did I miss a throw?")
    evening.press(Press.UNDO)
    assert evening.hint == "That was too many dice. Keep your 6 and throw four."
    evening.rethrow([], 5, 2, 2, 1)
    assert evening.sheet == ["Red 63321", "Red 5221"]


@pytest.mark.parametrize("crew_left_in", [True, False])
def test_a_fourth_throw_does_not_count_and_dice_added_to_it_make_a_question(crew_left_in):
    evening = Evening()
    evening.throw(6, 5, 4, 2, 1)
    if not crew_left_in:
        evening.tray.set_aside(6, 5, 4, where="out")
    evening.rethrow([2, 1], 1, 1)
    evening.rethrow([1, 1], 2, 2)
    evening.rethrow([2, 2], 3, 3)
    assert evening.hint == "Red's turn is over. Blue throws all five."
    if crew_left_in:
        evening.rethrow([6, 5, 4], 1, 1, 2)
    else:
        evening.throw(1, 1, 2)
    evening.wait()
    assert evening.question.text == "Is this Blue's throw?"
    assert len(evening.sheet) == 3


def test_a_first_handful_as_large_as_the_last_players_cargo_is_no_fourth_throw():
    evening = Evening()
    evening.throw(6, 5, 4, 2, 1)
    evening.rethrow([2, 1], 1, 1)
    evening.rethrow([1, 1], 2, 2)
    evening.rethrow([6, 5, 4, 2, 2], 3, 3)
    evening.throw(1, 1, 6)
    evening.wait()
    assert (evening.sheet[3:], evening.question) == (["Blue 63311"], None)


def test_the_high_die_throw_is_read():
    evening = Evening(starter="high_die")
    evening.throw(2)
    evening.rethrow([], 5)
    evening.rethrow([], 6, 3, 3, 2, 1)
    assert evening.sheet == ["Red 2", "Blue 5", "Blue 63321"]


def test_a_roll_off_is_read():
    evening = Evening(scoring="single_round", ties="roll_off")
    evening.type_in("65433 stand 65433 stand")
    count = evening.game.turn.to_throw
    evening.throw(*[2] * count)
    evening.rethrow([], *[5] * count)
    assert evening.game.winners == ("Blue",)


def test_a_die_beside_the_tray_is_not_in_it():
    evening = Evening(start=False)
    evening.tray.put_back(4)
    evening.tray.set_aside(4, where="out")
    seen = []
    evening.observed = lambda observation, _: seen.append([each.value for each in observation.detections or ()])
    evening.throw(3)
    assert seen[-1] == [3]


def test_a_fourth_throw_for_a_missing_crew_is_explained_too():
    evening = Evening()
    evening.throw(6, 5, 3, 2, 1)
    evening.rethrow([3, 2, 1], 1, 1, 1)
    evening.rethrow([1, 1, 1], 2, 2, 2)
    evening.rethrow([2, 2, 2], 4, 3, 3)
    assert evening.hint == "Red's turn is over. Blue throws all five."


@pytest.mark.xfail(reason="five new faces that are laid down quickly look thrown to the model")
@pytest.mark.parametrize("seed", [71, 74], ids=["pale wood", "dark wood"])
def test_dice_laid_down_by_a_hand_the_colour_of_the_tray_are_no_throw(seed):
    evening = Evening(ScriptedTray(seed, random_appearance(seed), fps=15))
    evening.tray.pass_to(1)
    evening.tray.put_back(1, 2, 3, 5, 2)
    evening.wait()
    assert (evening.sheet, evening.question) == ([], None)


def test_a_trembling_camera_does_not_put_off_the_reading():
    evening = Evening(ScriptedTray(seed=1, fps=30))
    evening.tray.throw(6, 3, 3, 2, 1)
    evening.tray.wait(0.4)
    for number, frame in enumerate(evening.tray.frames()):
        shift = np.float32([[1, 0, number % 2], [0, 1, number // 2 % 2]])
        picture = cv2.warpAffine(frame.picture, shift, (960, 720), borderMode=cv2.BORDER_REPLICATE)
        evening.pipeline.see(Frame(frame.t, picture))
    assert evening.sheet == ["Red 63321"]


def test_dice_thrown_in_a_passing_shadow_count():
    evening = Evening()
    evening.tray.pass_shadow(3)
    evening.throw(6, 3, 3, 2, 1)
    assert evening.sheet == ["Red 63321"]


def test_dice_that_are_all_snatched_up_count_without_a_wait_for_more():
    told = Simulated()
    told.throw(6, 5, 4, 2, 1)
    told.pick_up(2, 1)
    follower = told.pipeline.referee.follower
    judged = follower.verdict

    def expecting_more(wanted):
        verdict = judged(wanted)
        return Verdict([each._replace(chance=each.chance * 0.6) for each in verdict.candidates], max(verdict.busy, 0.4))

    follower.verdict = expecting_more
    dice = told.let_go(3, 3)
    told.world.settle()
    told.wait(0.3)
    assert told.sheet == ["Red 65421"]
    told.world.dice = [die for die in told.dice if die not in dice]
    told.wait(0.3)
    assert told.sheet == ["Red 65421", "Red 33?"]


def test_too_few_dice_during_the_admirals_choice_wait_for_the_rest():
    game = Simulated(next_starter="admirals_choice")
    game.type_in("65466 stand 65411 stand")
    game.throw(3, 2, 2)
    assert game.hint == "Waiting for two more dice to start the next turn."


@pytest.mark.parametrize(
    ("rules", "cargo"), [({"next_starter": "admirals_choice"}, (2, 1)), ({"scoring": "rounds"}, (3, 3))]
)
def test_five_dice_that_lead_to_a_choice_or_a_roll_off_are_said_not_to_count(rules, cargo):
    game = Simulated(**rules)
    game.type_in("65433 stand")
    game.throw(6, 5, 4, *cargo)
    game.rethrow([], 5, 3, 3, 2, 1)
    assert (game.sheet[-1], game.hint) == ("Blue stands", hints.ONLY_STAND)


def test_a_question_does_not_promise_dice_to_the_admiral():
    game = Simulated(next_starter="admirals_choice")
    game.type_in("65433 stand")
    game.throw(6, 3, 3, 2, 1)
    game.rethrow([], 5, 3, 3, 2, 1)
    assert game.question.text.endswith("These dice do not count.")
