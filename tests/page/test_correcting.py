"""Corrections, questions, undo, and the menu's ways to put a game right."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser


def expect_picture(tablet):
    expect(tablet(".dialog img")).to_have_js_property("naturalWidth", 320)


def test_a_misread_die_is_changed_beside_its_picture_and_the_change_can_be_undone(rig, playing):
    rig.tray.sees(6, 5, 4, 2, 3)
    playing.tap("Cargo: 2. Change")
    expect_picture(playing)
    playing.tap("6")
    playing.tap("Save")
    playing.expect_turn("Red", "Stand on 9, or throw again")
    expect(playing.button("Throw 1: 6 5 4 6 3, corrected. Change")).to_be_visible()
    playing.tap("Undo")
    playing.expect_turn("Red", "Stand on 5, or throw again")


def test_the_die_tapped_in_the_last_turn_is_the_one_changed(rig, playing):
    rig.play("61111 5431 stand")
    playing(".last-turn .die[data-face='3']").click()
    expect(playing.button("Die 3 shows 3")).to_have_attribute("aria-pressed", "true")
    playing.tap("5")
    playing.tap("Save")
    playing.expect_totals(6, 0)


def test_a_correction_on_the_sheet_says_what_it_would_drop_and_asks_first(rig, playing):
    rig.play("65433 stand 65411 stand 65422")
    playing.wait_for_version(rig.version)
    playing.open("Sheet")
    playing.button("Blue, throw 1: 6 5 4 1 1. Change").locator("[data-face='6']").click()
    playing.tap("2")
    playing.tap("Save")
    expect(playing(".dropped")).to_contain_text("Blue stood")
    assert rig.game.round == 2
    playing.tap("Change and drop them")
    expect(playing(".dialog")).to_have_count(0)
    playing.open("Game")
    playing.expect_turn("Blue", "Throw all five dice")
    playing.expect_totals(6, 0)


def test_a_question_shows_the_doubtful_die_and_takes_the_answer(rig, playing):
    rig.tray.asks(6, 5, 4, 2, 2, doubtful=(3,), text="Is the leaning die a 2?")
    playing.expect_text(".dialog h2", "Is the leaning die a 2?")
    expect_picture(playing)
    expect(playing.button("Die 4 shows 2, in doubt")).to_have_attribute("aria-pressed", "true")
    playing.tap("6")
    playing.tap("Use these dice")
    expect(playing(".dialog")).to_have_count(0)
    playing.expect_turn("Red", "Stand on 8, or throw again")


def test_a_question_is_asked_anew_when_the_same_dice_come_to_mean_something_else(rig, playing):
    rig.tray.asks(6, 5, 4, 2, 2, text="Did I miss a throw?")
    playing.expect_text(".dialog h2", "Did I miss a throw?")
    rig.tray.show(question=replace(rig.tray.status.question, text="Is this Red's throw?"))
    playing.expect_text(".dialog h2", "Is this Red's throw?")
    expect_picture(playing)


def test_a_question_put_aside_can_be_taken_up_again_and_turned_down(rig, playing):
    rig.play("65433")
    rig.tray.asks(1, 2)
    playing.tap("Close")
    playing.expect_turn("Red", "Check the dice")
    expect(playing.button("Stand")).to_have_count(0)
    playing.expect_text(".tray-state", "The tray has a question")
    playing.tap("Answer")
    playing.tap("That was not a throw")
    playing.expect_text(".tray-state", "Tray ready")
    playing.expect_turn("Red", "Stand on 6, or throw again")


def test_a_guess_is_marked_on_the_sheet_until_someone_confirms_it(rig, playing):
    rig.tray.sees(6, 5, 4, 2, 2, unconfirmed=True)
    rig.play("stand")
    expect(playing(".score-table")).to_contain_text("unconfirmed")
    playing.tap(re.compile("^Last turn"))
    playing.tap("It is right")
    expect(playing(".score-table")).not_to_contain_text("unconfirmed")
    playing.expect_totals(4, 0)


def test_a_turn_is_handed_over_paused_and_skipped_and_the_game_ended_early(rig, open_tablet):
    rig.new_game("Red", "Blue", "Green")
    rig.play("65433")
    tablet = open_tablet()
    tablet.menu("Someone else threw")
    tablet.tap("Blue")
    tablet.expect_turn("Blue", "Stand on 6, or throw again")
    tablet.menu("Pause")
    tablet.expect_turn("Blue", "Paused")
    tablet.move(lambda: tablet.tap("Carry on"))
    tablet.stand()
    while rig.game.round == 1:
        tablet.move(lambda: tablet.menu("Skip this turn"))
    tablet.expect_text(".last-turn .outcome", "Skipped")
    tablet.menu("End the game now")
    tablet.tap("End the game")
    tablet.expect_winner("Blue")
    tablet.tap("Undo")
    tablet.expect_totals(0, 6, 0)


def test_a_turn_is_played_and_corrected_from_the_keyboard_alone(playing):
    keys = playing.page.keyboard
    playing.type_throw(6, 5, 4, 1, 1)
    keys.press("Tab")
    ship = playing.button("Ship aboard: 6. Change")
    expect(ship).to_be_focused()
    keys.press("Enter")
    for _ in range(20):
        keys.press("Tab")
        expect(playing(".dialog :focus")).to_have_count(1)
    keys.press("Escape")
    expect(ship).to_be_focused()
    keys.press("Enter")
    keys.type("65426")
    playing.move(lambda: keys.press("Enter"))
    expect(playing(".dialog")).to_have_count(0)
    keys.press("s")
    playing.expect_totals(8, 0)
    keys.press("u")
    playing.expect_totals(0, 0)


def test_the_page_says_that_stand_is_waiting(rig, playing):
    rig.play("65421")
    rig.tray.show(stand_waits=True)
    expect(playing.page.get_by_text("Stand is waiting for the dice to land.")).to_be_visible()
    expect(playing.button("Standing…")).to_be_disabled()
