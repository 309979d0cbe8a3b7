"""Past games and their figures."""

import json

import pytest
from playwright.sync_api import expect

from tests.page.browser import PHONE

pytestmark = pytest.mark.browser


@pytest.fixture
def logbook(rig, open_tablet):
    """Ann beat Ben; Cy and Di broke off; Red and Blue are playing."""
    rig.new_game("Ann", "Ben", scoring="single_round")
    rig.play("61123 5466 stand 65411 stand")
    rig.new_game("Cy", "Di")
    rig.play("65433 stand")
    rig.new_game()
    tablet = open_tablet()
    tablet.open("Logbook")
    return tablet


def test_the_logbook_has_the_figures_an_export_and_each_game_throw_by_throw(logbook):
    logbook.expect_text(".games strong", ["Being played", "Unfinished", "Ann wins"])
    expect(logbook(".players tbody tr").first).to_contain_text("Ann1 of 112.0kind by 7.9 a turn")
    logbook.expect_text(".fairness li strong", ["4", "1", "3", "3", "3", "5"])
    expect(logbook(".verdict")).to_contain_text("too few", ignore_case=True)
    with logbook.page.expect_download() as download:
        logbook.tap("Export JSON")
    assert ["Ann"] in [game["winners"] for game in json.loads(download.value.path().read_bytes())["games"]]
    logbook(".games a").last.click()
    logbook.expect_text(".turn .outcome", ["Scored 12", "Scored 2"])
    expect(logbook.page.get_by_role("img", name="Ann, throw 2: 5 4 6 6")).to_be_visible()


def test_an_unfinished_game_is_resumed_where_it_stopped(rig, logbook):
    logbook.tap("Resume")
    logbook.tap("Resume the other")
    rig.hold_both_when_asked(logbook)
    logbook.expect_turn("Di")
    logbook.expect_totals(6, 0)


def test_deleting_a_game_needs_a_press_of_stand_and_then_a_player_does_not(rig, logbook):
    logbook(".games a").filter(has_text="Unfinished").click()
    logbook.tap("Delete")
    logbook.tap("Delete the game")
    rig.hold_both_when_asked(logbook)
    logbook.expect_text(".games strong", ["Being played", "Ann wins"])
    logbook.tap("Delete Ann")
    logbook.tap("Delete the player")
    logbook.expect_text(".games strong", ["Being played", "Former player wins"])
    expect(logbook(".players")).not_to_contain_text("Ann")


def test_games_are_said_to_be_missing_from_the_figures_only_until_they_are_added_up(rig, tablet, monkeypatch):
    monkeypatch.setattr(type(rig.table.tallies), "catch_up", lambda *_, **__: None)
    for names in (("Ann", "Ben"), ("Cy", "Di")):
        rig.new_game(*names, scoring="single_round")
        rig.play("65466 stand 65411 stand")
    tablet.wait_for_version(rig.version)
    tablet.open("Logbook")
    expect(tablet(".heading")).to_contain_text("not in the figures yet")
    monkeypatch.undo()
    tablet.expect_text(".heading .remark", "2 games")
    expect(tablet(".players tbody tr")).to_have_count(4)


def test_coming_back_from_a_game_finds_the_same_place_in_the_list(rig, open_tablet):
    for _ in range(15):
        rig.new_game()
        rig.play("65433")
    phone = open_tablet(PHONE, path="#/logbook", has_touch=True)
    game = phone(".games a").nth(12)
    expect(phone(".games .search")).to_be_visible()
    expect(phone.button("Start a season")).to_be_visible()
    phone.expect_text(".heading .remark", "15 games")
    game.scroll_into_view_if_needed()
    place = phone.page.evaluate("scrollY")
    game.tap()
    phone(".rounds").wait_for()
    assert phone.page.evaluate("scrollY") == 0 < place
    phone.open("Logbook")
    expect(game).to_be_in_viewport()
    assert phone.page.evaluate("scrollY") == place
