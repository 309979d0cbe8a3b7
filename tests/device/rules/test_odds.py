import json
import random
from collections import Counter
from dataclasses import asdict
from fractions import Fraction
from functools import cache, partial
from itertools import product

import pytest
from click.testing import CliRunner

from device.commands.odds import odds
from device.rules.advice import Goal, advise
from device.rules.engine import play
from device.rules.game import Phase
from device.rules.house import HouseRules
from device.rules.legal_moves import legal
from device.rules.moves import Stand, Throw
from device.rules.odds import Plan, Position, TurnRules, _landings, best_scores, plan_to_beat
from device.rules.seating import new_game
from tests.device.rules.playing import random_game, random_table, score, start, throw


def exactly(value):
    return pytest.approx(value, abs=1e-8)


def scores_under(plan, rules, allowed):
    """The chance of each score when a whole turn is played to this plan."""
    scores, reached = Counter(), {Position(): 1.0}
    for left in range(allowed, -1, -1):
        before, reached = reached, Counter()
        for position, chance in before.items():
            choice = max(plan.choices(position, left), key=partial(plan.worth, position, left))
            if choice.stand:
                scores[sum(position.cargo) + left * rules.dropping_anchor] += chance
            else:
                for landed, step in _landings(rules.roles, position.aboard, choice.keep):
                    reached[landed] += chance * step
    return dict(scores)


def advised(game):
    advice = advise(game)
    return advice.goal, advice.options[advice.best].action


@pytest.mark.parametrize(
    ("rules", "qualify", "mean"),
    [
        ({}, 0.539975108, 4.084579617),
        ({"shifting_cargo": True}, 0.539975108, 4.316351145),
        ({"dropping_anchor": True}, 0.539975108, 4.347423724),
        ({"order": "bow_to_stern"}, 0.539975108, 4.386612886),
        ({"mate": True}, 0.285095554, 1.133433848),
        ({"mate": True, "shifting_cargo": True, "scoring": "chips"}, 0.285095554, 1.133433848),
    ],
)
def test_the_command_and_the_coach_give_the_reference_figures(rules, qualify, mean):
    printed = json.loads(CliRunner().invoke(odds, ["--rules", json.dumps(rules), "--json"]).output)
    assert printed == {"qualify": exactly(qualify), "mean": exactly(mean)}
    advice = advise(start(**rules))
    assert (advice.crew_chance, advice.options[0].mean) == (exactly(qualify), exactly(mean))


def test_a_first_throw_shows_a_ship_three_times_in_five():
    game = start()
    ships = sum(bool(play(game, Throw(faces)).turn.crew) for faces in product(range(1, 7), repeat=5))
    assert Fraction(ships, 6**5) == 1 - Fraction(5, 6) ** 5
    assert round(ships / 6**5, 3) == 0.598


def test_with_two_throws_left_stand_on_eight_and_with_one_seven_breaks_even():
    assert advised(throw(start(), "65444")) == (Goal.POINTS, "stand")
    assert advised(throw(start(), "65443")) == (Goal.POINTS, "throw")
    assert [option.mean for option in advise(throw(start(), "11111 65443")).options] == [7, exactly(7)]


def test_a_whole_turn_played_to_beat_nine():
    assert plan_to_beat(TurnRules.of(HouseRules()), 9).value(Position(), 3) == exactly(0.137702300)
    assert advise(score(start(scoring="rounds", ties="carry"), 9)).round_chance == exactly(0.137702300)


def test_the_chance_of_a_crew_from_here():
    assert advise(throw(start(), "11111 65111")).crew_chance == exactly(1 - (5 / 6) ** 3)


def test_shifting_cargo_gives_the_mean_of_each_way_to_throw():
    advice = advise(throw(start(shifting_cargo=True), "11111 65461"))
    assert [(each.dice, each.keep, each.mean) for each in advice.options] == [
        (0, None, 7),
        (2, None, exactly(7)),
        (1, 6, exactly(9.5)),
        (1, 1, exactly(4.5)),
    ]
    assert advice.text == "Keep the 6 and throw one die."


@pytest.mark.parametrize(
    ("rules", "standing", "throwing"),
    [
        ({"scoring": "rounds"}, 1 / 2, (6 + 4 / 2) / 36),
        ({"scoring": "rounds", "ties": "split"}, 1, 10 / 36),
        ({"scoring": "chips", "ties": "split"}, 1 / 2, (6 + 4 / 2) / 36),
        ({"scoring": "rounds", "ties": "carry"}, 0, 6 / 36),
    ],
)
def test_a_tie_is_worth_what_the_house_rules_make_it(rules, standing, throwing):
    advice = advise(throw(score(start(**rules), 9), "11111 65445"))
    assert [option.round_chance for option in advice.options] == [exactly(standing), exactly(throwing)]


def test_the_last_player_stands_on_anything_that_takes_the_round():
    game = throw(score(start(scoring="chips"), 2), "65421")
    assert advised(game) == (Goal.ROUND, "stand")
    assert advise(game).why.startswith("That takes the round every time")


def test_a_good_cargo_is_thrown_again_for_a_round_but_kept_in_a_race():
    assert advised(throw(score(start(scoring="rounds"), 11), "65455")) == (Goal.ROUND, "throw")
    assert advised(throw(score(start(), 11), "65455")) == (Goal.POINTS, "stand")


def test_second_place_is_worth_standing_for_under_points():
    game = throw(score(start(3, scoring="points"), 11, 9), "11111 65455")
    assert advised(game) == (Goal.PLACES, "stand")
    assert [option.points for option in advise(game).options] == [2, exactly((3 + 2 * 2.5 + 3 * 2 + 4 * 1.5 + 26) / 36)]


def test_with_nothing_to_gain_the_higher_score_is_advised():
    assert advised(throw(score(start(scoring="rounds", ties="carry"), 12), "65411")) == (Goal.ROUND, "throw")


def test_the_target_becomes_the_goal_only_when_this_turn_can_reach_it():
    assert advised(throw(start(target=3), "65421")) == (Goal.TARGET, "stand")
    assert advised(throw(start(target=10), "65445")) == (Goal.TARGET, "throw")
    assert advised(throw(start(target=13), "65445")) == (Goal.POINTS, "stand")
    assert advised(throw(start(target=13, dropping_anchor=True), "65445"))[0] is Goal.TARGET


def test_in_the_last_round_of_a_race_the_leader_must_be_passed():
    game = throw(score(start(target=8, finish_round=True), 10), "11111 65445")
    assert advised(game) == (Goal.LEAD, "throw")
    assert advise(game).options[1].chance == exactly((3 + 3 / 2) / 36)


def test_a_first_player_who_sets_the_limit_stands_early_on_a_poor_cargo():
    assert advised(throw(start(4, scoring="rounds"), "65422"))[1] == "throw"
    assert advised(throw(start(4, scoring="rounds", first_sets_limit=True), "65422"))[1] == "stand"


def test_the_round_chance_with_players_to_come_agrees_with_trying_every_throw_on_the_engine():
    """Ann stands on her first throw, so Bob and Cy have one each and no choices."""
    game = throw(start(3, scoring="rounds", first_sets_limit=True), "65443")
    stood = play(game, Stand())
    scores = [play(stood, Throw(faces)).last_turn.score for faces in product(range(1, 7), repeat=5)]
    below, level = sum(each < 7 for each in scores) / 6**5, scores.count(7) / 6**5
    assert advise(game).options[0].round_chance == exactly(below**2 + 2 * below * level / 2 + level**2 / 3)


def test_a_rival_to_come_is_expected_to_play_as_well_as_possible():
    @cache
    def bobs_best(aboard, cargo, left):
        """Against Ann's 8, by plain recursion over every ordered throw."""
        standing = 1.0 if cargo > 8 else 0.5 if cargo == 8 else 0.0
        return max(standing, throwing(aboard, left)) if left else standing

    @cache
    def throwing(aboard, left):
        total = 0.0
        for faces in product(range(1, 7), repeat=5 - aboard):
            dice, have = list(faces), aboard
            while have < 3 and 6 - have in dice:
                dice.remove(6 - have)
                have += 1
            total += bobs_best(have, sum(dice) if have == 3 else 0, left - 1)
        return total / 6 ** (5 - aboard)

    standing = advise(throw(start(scoring="rounds"), "65444")).options[0]
    assert standing.round_chance == exactly(1 - bobs_best(0, 0, 3))


@pytest.mark.parametrize("seed", range(10))
def test_advice_under_any_rules_is_legal_and_its_chances_are_chances(seed):
    rng = random.Random(seed)
    names, rules = random_table(rng)
    for game, _, _ in random_game(rng, new_game(names[:4], rules)):
        advice = advise(game)
        assert (advice is not None) == (game.phase is Phase.PLAYING)
        for option in json.loads(json.dumps(asdict(advice)))["options"] if advice else ():
            assert option["dice"] in legal(game).throw or game.turn.can_stand
            assert all(0 <= (option[key] or 0) <= 1 + 1e-9 for key in ("chance", "round_chance"))


def test_people_get_the_stand_or_throw_table():
    rows = [line.split() for line in CliRunner().invoke(odds, []).output.splitlines()]
    assert ["7", "throw", "7", "/", "7.97", "either", "7", "/", "7.00"] in rows
    assert ["8", "stand", "8", "/", "7.97", "stand", "8", "/", "7.00"] in rows
    assert ["9", "13.77%"] in rows


@pytest.mark.parametrize(
    ("rules", "why"),
    [("{mate}", "must be JSON"), ("[" * 100_000, "must be JSON"), ('{"mate": 1}', "true or false")],
    ids=range(3),
)
def test_bad_rules_get_a_plain_error(rules, why):
    result = CliRunner().invoke(odds, ["--rules", rules])
    assert result.exit_code == 1
    assert why in result.output


@pytest.mark.parametrize("allowed", [1, 2, 3])
@pytest.mark.parametrize("twists", [{}, {"mate": True}, {"shifting_cargo": True, "dropping_anchor": True}])
def test_the_quick_way_to_a_turns_scores_agrees_with_the_plan(twists, allowed):
    rules, worths = TurnRules.of(HouseRules.parse(twists)), random.Random(allowed).sample(range(1000), 15)
    expected = scores_under(Plan(rules, lambda score, left: worths[score]), rules, allowed)
    assert best_scores(rules, worths.__getitem__, allowed) == pytest.approx(expected)
