"""The outline, the button test and the house rules, as the page sends them."""

import pytest

from device.rules.house import HouseRules

SQUARE = [[0.1, 0.1], [0.9, 0.1], [0.9, 0.9], [0.1, 0.9]]
SIMPLE = [
    SQUARE,
    SQUARE[::-1],
    [*SQUARE, SQUARE[0]],
    [SQUARE[0], *SQUARE],
    [*SQUARE, [0.5, 0.5]],
    [[0, 0], [0.3, 0], [0.6, 0], [1, 0], [1, 1]],
    [[0.1, 0.1], [0.2, 0.2], [0.3, 0.3], [0.7, 0.7], [0.1, 0.9]],
]
CROSSED = [
    [[0, 0], [1, 0], [0.4, 0.6], [0.6, 0.6]],
    [[0, 0], [1, 1], [1, 0], [0, 1]],
    [[0, 0], [0.5, 0.5], [1, 1], [1, 0], [0, 1]],
    [[0.5, 0], [0.8, 1], [0, 0.4], [1, 0.4], [0.2, 1]],
]


@pytest.mark.parametrize("corners", SIMPLE)
def test_an_outline_that_goes_round_once_is_taken(tablet, corners):
    assert tablet.post("tray/outline", corners=corners)["tray"]["outline"] == corners


@pytest.mark.parametrize("corners", CROSSED)
def test_an_outline_whose_sides_cross_is_refused(site, tablet, corners):
    status, _, sentence = tablet.refused("tray/outline", corners=corners)
    assert (status, "cross" in sentence, site.tray.outline) == (400, True, None)


def test_stand_is_a_move_again_once_the_button_test_is_stopped(site, tablet):
    tablet.start()
    tablet.throw(6, 5, 4, 3, 3)
    tablet.post("tray/test-buttons")
    site.tray.press("stand")
    assert tablet.post("tray/test-buttons", on=False)["turn"]["player"] == "Red"
    site.tray.press("stand")
    assert tablet.get("state")["turn"]["player"] == "Blue"


@pytest.mark.parametrize("key", HouseRules().to_json())
def test_a_bad_rule_is_named_in_plain_words(tablet, key):
    refusal = tablet.client.post("/api/game", json={"players": ["Red"], "rules": {key: -1}}).json
    name, _, allowed = refusal["error"].partition(" must be ")
    assert (refusal["rule"], name.replace(" ", "").isalpha(), allowed.endswith("not -1.")) == (key, True, True)
