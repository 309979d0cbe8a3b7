import random
from dataclasses import fields

import pytest

from device.logbook.statistics import statistics
from device.logbook.tally import Tally, summarise
from device.rules.engine import play
from device.rules.house import HouseRules
from device.rules.moves import EndEarly, HandTurn, Join, Leave, Throw
from device.rules.seating import new_game
from tests.device.rules.playing import moves, random_game, random_table

PAR = 4.084579617


def tallies(played, names=("Ann", "Bob"), real=True, **rules):
    played = moves(played) if isinstance(played, str) else played
    return summarise(names, HouseRules.parse(rules), [(move, real) for move in played])


def test_a_game_is_summed_for_each_player():
    ann, bob = tallies("65431 stand 11111 11111 11111 65466 stand", target=10)
    assert (ann.games, ann.finished, ann.wins, ann.turns, ann.crews, ann.cargo) == (1, 1, 1, 2, 2, 16)
    assert (bob.games, bob.finished, bob.wins, bob.turns, bob.crews, bob.cargo) == (1, 1, 0, 1, 0, 0)
    assert (ann.faces, bob.faces) == ((1, 0, 1, 2, 2, 4), (15, 0, 0, 0, 0, 0))


def test_only_real_dice_read_by_the_camera_are_counted():
    (ann,) = summarise(["Ann"], HouseRules(), [(Throw((1,) * 5), True), (Throw((2,) * 5), False)])
    assert ann.faces == (5, 0, 0, 0, 0, 0)


def test_high_die_throws_are_dice_too_but_no_turn():
    ann, _ = tallies("3 2", starter="high_die")
    assert (ann.face_3, ann.turns) == (1, 0)


def test_with_best_play_luck_is_all_that_a_score_has_over_par():
    ann, bob = tallies("65411 22 56 11111 11111 11111")
    assert (ann.luck, bob.luck) == (pytest.approx(11 - PAR), pytest.approx(-PAR))
    assert (ann.best_choices, ann.choices, bob.choices) == (2, 2, 0)


def test_a_poor_choice_costs_skill_and_not_luck():
    (timid, _), (bold, _) = tallies("65411 stand"), tallies("65411 66 stand")
    assert (timid.best_choices, timid.choices) == (0, 1)
    assert timid.luck == pytest.approx(287 / 36 - PAR)
    assert bold.luck == pytest.approx(12 - PAR)


def test_skill_is_judged_by_what_the_game_is_played_for():
    script = "65411 stand 65421 stand"
    assert tallies(script, scoring="rounds")[1].best_choices == 1
    assert tallies(script)[1].best_choices == 0


def test_a_choice_that_makes_no_difference_is_not_marked():
    assert tallies("11111 65443 stand")[0].choices == 0


def test_luck_evens_out_even_for_a_bad_player():
    rng, rules = random.Random(1), HouseRules.parse({"target": 1000, "shifting_cargo": True})
    luck = turns = 0
    for _ in range(20):
        game, played = new_game(["Ann"], rules), []
        while game.round <= 100:
            faces = tuple(rng.randint(1, 6) for _ in range(1 if game.turn.cargo else game.turn.to_throw))
            played.append((Throw(faces, min(game.turn.cargo, default=None)), True))
            game = play(game, played[-1][0])
        (ann,) = summarise(["Ann"], rules, played)
        luck, turns = luck + ann.luck, turns + ann.turns
    assert abs(luck / turns) < 0.35  # about 3.5 standard errors


def test_a_turn_handed_over_counts_for_who_really_threw_it():
    ann, bob = tallies([*moves("65466 stand"), HandTurn("Bob")])
    assert ann == Tally("Ann", games=1)
    assert (bob.turns, bob.cargo, bob.face_6, bob.best_choices) == (1, 12, 3, 1)


def test_a_skipped_turn_is_no_turn():
    assert tallies("skip")[0] == Tally("Ann", games=1)


@pytest.mark.parametrize(
    ("names", "played"),
    [(["Ann"], moves("65466 stand")), (["Ann", "Bob"], [EndEarly()]), (["Ann", "Bob"], [Leave("Bob")])],
)
def test_practice_and_games_given_up_at_once_are_not_wins(names, played):
    assert {(each.finished, each.wins) for each in tallies(played, names, target=10)} == {(0, 0)}


def test_those_who_came_and_went_have_their_part():
    played = [*moves("65466 stand 65411 stand"), Join("Cy"), Leave("Ann"), EndEarly()]
    assert [(each.name, each.wins, each.turns) for each in tallies(played)] == [
        ("Ann", 0, 1),
        ("Bob", 1, 1),
        ("Cy", 0, 0),
    ]


@pytest.mark.parametrize("seed", range(10))
def test_any_game_can_be_summarised_and_every_die_is_counted_once(seed):
    rng = random.Random(seed)
    names, rules = random_table(rng)
    played = [move for _, move, _ in random_game(rng, new_game(names[:3], rules))]
    summary = summarise(names[:3], rules, [(move, True) for move in played])
    assert sum(sum(each.faces) for each in summary) == sum(len(m.faces) for m in played if isinstance(m, Throw))
    assert all(type(getattr(each, field.name)) in (int, float) for each in summary for field in fields(Tally)[1:])


def test_statistics_put_most_points_first_and_leave_a_mean_of_nothing_empty():
    played = Tally("Bob", 3, 2, 2, turns=10, crews=4, cargo=30, luck=-5, choices=4, best_choices=3, points=2)
    bob, ann = statistics([Tally("Ann", games=5), played])["players"]
    assert (bob["name"], bob["crew_rate"], bob["mean_cargo"], bob["luck"], bob["skill"]) == (
        "Bob",
        0.4,
        7.5,
        -0.5,
        0.75,
    )
    assert (ann["mean_cargo"], ann["luck"], ann["skill"]) == (None, None, None)
