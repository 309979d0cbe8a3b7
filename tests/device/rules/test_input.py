import json

import pytest

from device.rules.errors import BadInput
from device.rules.house import HouseRules
from device.rules.moves import (
    ChooseStarter,
    EndEarly,
    HandTurn,
    Join,
    Leave,
    Skip,
    Stand,
    Throw,
    move_from_json,
    move_to_json,
)
from device.rules.names import clean_name
from device.rules.seating import new_game
from tests.device.rules.playing import NAMES, start


@pytest.mark.parametrize(
    ("rules", "why"),
    [
        ({"mates": True}, 'no house rule "mates".*shifting_cargo'),
        ({"mate": 1}, '"mate" must be true or false'),
        ({"mate": None}, '"mate" must be true or false'),
        ({"target": True}, '"target" must be a whole number from 1 to 1000'),
        ({"target": 0}, "1 to 1000"),
        ({"target": 1001}, "1 to 1000"),
        ({"target": 10**5000}, "1 to 1000"),
        ({"target": 50.5}, "1 to 1000"),
        ({"target": "50"}, "1 to 1000"),
        ({"chips": 101}, '"chips" must be a whole number from 1 to 100,'),
        ({"ties": "Split"}, '"ties" must be one of roll_off, split, carry'),
        ({"scoring": ["chips"]}, '"scoring" must be one of'),
        ({"\ud800": 1}, "no house rule"),
        ([], "must be an object"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_house_rule_is_refused_by_name_with_what_is_allowed(rules, why):
    with pytest.raises(BadInput, match=why) as refusal:
        HouseRules.parse(rules)
    assert str(refusal.value).isprintable()


@pytest.mark.parametrize(
    ("scoring", "goal"), [("target", 100), ("rounds", 3), ("points", 10), ("chips", None), ("single_round", None)]
)
def test_each_scoring_has_its_usual_target(scoring, goal):
    rules = HouseRules.parse({"scoring": scoring})
    assert rules.goal == goal
    assert HouseRules.parse(json.loads(json.dumps(rules.to_json()))) == rules


@pytest.mark.parametrize("name", ["x" * 24, "李雷", "👩‍👩‍👧", "<b>Al</b>", "=1+1", "می‌نا", "e\u0301" * 24])
def test_a_name_in_any_script_is_kept_as_typed(name):
    assert clean_name(f" {name}\u3000") == name


@pytest.mark.parametrize("name", ["", "   ", "x" * 25, "a\nb", "a\x00", "a\u2028b", "\ud83d", "\u200b", 7, None, ["A"]])
def test_what_cannot_be_a_name_is_refused(name):
    with pytest.raises(BadInput):
        clean_name(name)


@pytest.mark.parametrize("names", [["Red", " rED "], ["Straße", "STRASSE"], ["Zoë", "ZOE\u0308"]])
def test_names_that_differ_only_in_case_or_encoding_are_one_player(names):
    with pytest.raises(BadInput, match="both called"):
        new_game(names, HouseRules())


@pytest.mark.parametrize("names", [[], [*NAMES, "Ivy"], "AB", None, {"A": 1}])
def test_a_table_is_a_list_of_one_to_eight(names):
    with pytest.raises(BadInput):
        new_game(names, HouseRules())


@pytest.mark.parametrize("scoring", ["single_round", "rounds", "points", "chips"])
def test_practising_alone_needs_target_scoring(scoring):
    with pytest.raises(BadInput, match="alone"):
        start(1, scoring=scoring)


@pytest.mark.parametrize(
    "move",
    [
        Throw((6, 5)),
        Throw((5,), 4),
        Stand(),
        Skip(),
        EndEarly(),
        ChooseStarter("A"),
        HandTurn("A"),
        Join("A"),
        Leave("A"),
    ],
)
def test_a_move_survives_json(move):
    assert move_from_json(json.loads(json.dumps(move_to_json(move)))) == move


@pytest.mark.parametrize(
    "data",
    [
        *({"move": "throw", "faces": faces} for faces in ([], [0], [7], [True], [1.0], ["1"], "654", None, [[1]])),
        *({"move": "throw", "faces": [1], "keep": keep} for keep in (0, True, "4")),
        *({"move": "throw"}, {"move": "join", "name": 3}, {"move": "dance"}, {"move": []}, []),
    ],
)
def test_a_malformed_move_cannot_be_made(data):
    with pytest.raises(BadInput):
        move_from_json(data)
