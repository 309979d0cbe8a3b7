"""The new-game screen, and players who come and go."""

import re
from dataclasses import fields

import pytest
from playwright.sync_api import expect

from device.rules.house import HouseRules
from tests.page.browser import PHONE

pytestmark = pytest.mark.browser


def expect_seats(tablet, *names):
    expect(tablet(".roster input")).to_have_count(len(names))
    for seat, name in zip(tablet(".roster input").all(), names, strict=True):
        expect(seat).to_have_value(name)


def test_the_last_players_and_rules_are_offered_and_can_be_rearranged(rig, open_tablet):
    rig.new_game("Ann", "Ben", "Cy", target=50, round_limit=5, mate=True)
    tablet = open_tablet()
    tablet.menu("New game")
    expect_seats(tablet, "Ann", "Ben", "Cy")
    expect(tablet(".preset[aria-pressed=true]")).to_contain_text("Quick")
    tablet.tap("Remove Ann")
    tablet.tap("Move Cy up")
    tablet.tap("Add Ann")
    expect_seats(tablet, "Cy", "Ben", "Ann")
    tablet.tap("Start the game")
    expect(tablet(".dialog")).to_contain_text("has not begun, and will not be kept")
    tablet.tap("Start the new game")
    tablet.expect_text(".standing bdi", ["Cy", "Ben", "Ann"])
    assert rig.game.rules == HouseRules.parse({"target": 50, "round_limit": 5, "mate": True})


def test_every_house_rule_is_offered_with_a_line_that_explains_it(tablet):
    offered = tablet.page.evaluate("import('/static/js/words/house-rules.js').then((words) => words.HOUSE_RULES)")
    assert {rule["key"] for rule in offered} == {field.name for field in fields(HouseRules)}
    for rule in offered:
        assert all(each["line"] for each in rule.get("choices", [rule]))
        for value in rule.get("range") or [choice["value"] for choice in rule.get("choices", [{"value": True}])]:
            assert getattr(HouseRules.parse({rule["key"]: value}), rule["key"]) == value


def test_a_target_out_of_range_is_refused_by_name_and_the_form_is_kept(rig, tablet):
    tablet.seat("Ann")
    tablet.tap(re.compile("^House rules"))
    tablet.page.get_by_role("textbox", name="Target").fill("5000")
    tablet.tap("Start the game")
    expect(tablet(".toast")).to_contain_text(re.compile("target.*1000"))
    expect_seats(tablet, "Ann")
    assert rig.game is None


def test_on_a_phone_the_game_opens_at_its_top_however_far_the_form_was_scrolled(open_tablet):
    phone = open_tablet(PHONE)
    phone.open("Game")
    phone.tap(re.compile("^House rules"))
    phone.choose("Who opens the next round", "Winner")
    phone.start_game()
    assert phone.page.evaluate("scrollY") == 0


def test_players_join_and_leave_in_the_middle_of_a_round(rig, playing):
    rig.play("65433 stand")
    playing.wait_for_version(rig.version)
    playing.menu("Join or leave")
    playing.page.get_by_label("New player").fill("Green")
    playing.tap("Join")
    playing.expect_text(".seats bdi", ["Red", "Blue", "Green"])
    playing.tap("Leave: Red")
    expect(playing(".dialog")).to_contain_text("gives up a total of 6")
    playing.move(lambda: playing.tap("Leave the game"))
    playing.tap("Close")
    playing.expect_turn("Blue")
    playing.expect_text(".standing.gone .name", "Redleft")
