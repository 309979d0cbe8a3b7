"""Whatever a player is called, it stays text."""

import csv

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

NAMES = (
    "<img src=x onerror=f()>",
    "=1+1",
    "</bdi><b>&amp;",
    "👨‍👩‍👧 🦜",
    "美咲",
    "שרה 2",
    "__proto__",
    "${name} \"'\\",
)


def test_odd_names_stay_text_on_every_screen_and_in_a_spreadsheet(rig, tablet):
    tablet.start_game(*NAMES, preset="One round")
    tablet.expect_text(".standing bdi", list(NAMES))
    for name in NAMES:
        tablet.expect_turn(name)
        rig.play("65466 stand" if name == NAMES[0] else "65411 stand")
    tablet.expect_winner(NAMES[0])
    tablet.open("Sheet")
    tablet.expect_text(".turn bdi", list(NAMES))
    tablet.open("Logbook")
    tablet.expect_text(".games strong", f"{NAMES[0]} wins")
    expect(tablet(".players bdi")).to_have_count(len(NAMES))
    assert set(tablet(".players bdi").all_text_contents()) == set(NAMES)
    expect(tablet("#app img, #app b")).to_have_count(0)
    with tablet.page.expect_download() as download:
        tablet.tap("Export CSV")
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        assert [row["player"] for row in csv.DictReader(file)] == [NAMES[0], "'=1+1", *NAMES[2:]]


def test_names_that_differ_in_case_or_outer_spaces_are_one_player(rig, open_tablet):
    rig.new_game("Zoë", "Ben", scoring="single_round")
    rig.play("65466 stand 65411 stand")
    tablet = open_tablet()
    tablet.open("New game")
    tablet.seat(" ZOË ", "zoë")
    tablet.tap("Start the game")
    expect(tablet(".toast")).to_contain_text("zoë", ignore_case=True)
    tablet.start_game(" ZOË ", "ben")
    rig.play("65466 stand 65411 stand")
    tablet.open("Logbook")
    tablet.expect_text(".players tbody td:first-of-type", ["2 of 2", "0 of 2"])
