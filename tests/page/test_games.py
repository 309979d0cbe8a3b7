"""Whole games, from the new-game screen to a winner, and what the playing screen says on the way."""

import re

import pytest
from playwright.sync_api import expect

from device.status import TrayState
from tests.device.table.playing import Disk
from tests.page.browser import PHONE, stop_the_clock

pytestmark = pytest.mark.browser


def test_a_race_to_50_is_followed_by_camera_to_its_winner_and_a_rematch(rig, tablet):
    tablet.start_game("Ann", "Ben", preset="Quick")
    tablet.expect_turn("Ann", "Throw all five dice")
    rig.tray.sees(6, 2, 5, 1, 3)
    tablet.expect_turn("Ann", "Throw three dice")
    tablet.expect_text(".berth.filled .label", ["Ship", "Captain"])
    expect(tablet(".arriving .captain")).to_be_visible()
    expect(tablet(".arriving .crew")).to_have_count(0)
    expect(tablet.button("Stand")).to_be_disabled()
    rig.tray.sees(4, 6, 5)
    tablet.expect_turn("Ann", "Stand on 11, or throw again")
    tablet.expect_text(".hold .label", "Cargo 11")
    tablet.expect_text(".throws-left", "1 throw left")
    tablet.stand()
    tablet.expect_turn("Ben")
    tablet.expect_text(".last-turn .outcome", "Scored 11")
    expect(tablet(".to-beat")).to_have_count(0)
    rig.play("61111 1111 1111")
    tablet.expect_text(".last-turn .outcome", "No captain")
    rig.play("65466 stand 65411 stand " * 3 + "65412")
    tablet.expect_totals(47, 6)
    tablet.expect_turn("Ann", "Stand to win!")
    tablet.stand()
    tablet.expect_winner("Ann")
    expect(tablet.page.get_by_role("img", name="The race over 5 rounds: Ann 50 points, Ben 6 points")).to_be_visible()
    tablet.expect_text(".score-table tbody tr >> nth=-1 >> td", ["11, best", "0"])
    tablet.move(lambda: tablet.tap("Rematch"))
    tablet.expect_totals(0, 0)
    tablet.expect_text(".standings header p", "First to 50 points")


def test_one_round_is_tapped_in_on_a_phone_with_no_camera_and_a_tie_is_rolled_off(rig, open_tablet):
    rig.tray.show(state=TrayState.NO_CAMERA)
    phone = open_tablet(PHONE, has_touch=True)

    def tap_in(*faces):
        phone.move(lambda: [phone.button(str(face)).tap() for face in faces])

    phone.start_game(preset="One round")
    phone.tap("1")
    phone.tap("Erase the last die")
    tap_in(6, 5, 4, 3, 4)
    phone.stand()
    phone.expect_text(".to-beat", "7 to beat Red")
    tap_in(4, 5, 6, 6, 1)
    phone.stand()
    phone.expect_turn("Red", "Roll-off! Throw two dice")
    tap_in(2, 3)
    tap_in(6, 1)
    phone.expect_winner("Blue")
    expect(phone(".reason")).to_contain_text("Settled by a roll-off: 7 against 5.")


def test_a_game_for_chips_is_typed_in_until_one_player_has_them_all(tablet):
    tablet.tap(re.compile("^House rules"))
    tablet.choose("Scoring", "Chips")
    tablet.page.get_by_role("textbox", name="Chips each").fill("2")
    tablet.start_game()
    for red_holds in (1, 2):
        tablet.expect_text(".pot", "Pot: 2")
        expect(tablet(".standing").first.locator(".chip")).to_have_count(red_holds)
        tablet.type_throw(6, 5, 4, 4, 4)
        tablet.stand()
        tablet.type_throw(6, 5, 4, 1, 1)
        tablet.stand()
    tablet.expect_winner("Red")
    tablet.expect_totals(4, 0)


def test_tokens_are_won_with_a_high_die_start_shifting_cargo_and_admirals_choice(rig, tablet):
    tablet.tap(re.compile("^House rules"))
    tablet.choose("Scoring", "Tokens")
    tablet.tap("Target: one less")
    tablet.switch("Shifting Cargo")
    tablet.choose("Who starts", "High die")
    tablet.choose("Who opens the next round", "Admiral\u2019s Choice")
    tablet.start_game()
    tablet.expect_turn("Red", "Throw one die")
    rig.play("2 5")
    tablet.expect_turn("Blue", "Throw all five dice")
    tablet.type_throw(6, 5, 4, 6, 1)
    tablet.page.keyboard.type("5")
    tablet.move(lambda: tablet.tap("Keep 6"))
    tablet.expect_text(".hold .label", "Cargo 11")
    rig.play("stand 65411 stand")
    tablet.expect_turn("Blue", "Choose who starts")
    expect(tablet(".standing").last.locator(".token.held")).to_have_count(1)
    tablet.move(lambda: tablet.tap("Red"))
    tablet.expect_turn("Red")
    rig.play("65411 stand 65422 stand")
    tablet.expect_winner("Blue")
    tablet.expect_totals(2, 0)


def test_a_second_tap_on_the_winning_stand_does_not_start_the_rematch(rig, open_tablet):
    rig.new_game(target=5)
    rig.play("65433")
    tablet = open_tablet(prepare=stop_the_clock)
    tablet.stand()
    tablet.expect_winner("Red")
    expect(tablet.button("Rematch")).to_have_count(0)
    tablet.page.clock.run_for(1000)
    expect(tablet.button("Rematch")).to_be_enabled()


def test_a_quick_typist_loses_no_die(playing):
    playing.page.keyboard.type("61111" + "5111" + "466" + "65412")
    playing.expect_turn("Blue", "Stand on 3, or throw again")
    playing.expect_totals(12, 0)


def test_the_state_of_the_tray_and_its_hints_are_put_in_words(rig, playing):
    for state, words in [
        (TrayState.ROLLING, "Dice rolling"),
        (TrayState.HAND, "Hand in the tray"),
        (TrayState.NO_CAMERA, "No camera"),
        (TrayState.READY, "Tray ready"),
    ]:
        rig.tray.show(state=state)
        playing.expect_text(".tray-state", words)
    rig.tray.show(hint="Throw all five.", faults=("The picture is too dark.",))
    playing.expect_text(".callout", "Throw all five.")
    playing.expect_text(".notice", "The picture is too dark.")


def test_the_coach_is_silent_until_asked_and_then_gives_the_exact_odds(rig, playing):
    expect(playing(".coach")).to_have_count(0)
    playing.tap("Menu")
    playing.switch("Coach")
    playing.tap("Close")
    expect(playing(".coach")).to_contain_text("54.0%Full crew")
    rig.play("65466")
    expect(playing(".coach .best")).to_contain_text("Stand12.00")
    playing.menu("New game")
    expect(playing.page.get_by_role("switch", name="Coach")).not_to_be_checked()


def test_when_rounds_are_played_for_the_coach_gives_the_chance_of_the_round(rig, open_tablet):
    rig.new_game(scoring="single_round", coach=True)
    rig.play("65466 stand 65411")
    tablet = open_tablet()
    expect(tablet(".coach")).to_contain_text("To win the round")
    expect(tablet(".coach li").first).to_have_text("Stand2.00 · 0%")
    expect(tablet(".coach .best")).to_contain_text("Throw")


def test_the_virtual_tray_has_a_picture_a_throw_button_and_the_panel(rig, open_tablet):
    rig.tray.camera = "virtual"
    rig.new_game()
    rig.tray.test_light("ship")
    tablet = open_tablet()
    expect(tablet(".virtual-tray canvas[data-painted]")).to_be_visible()
    expect(tablet.page.get_by_role("img", name="Ship light: on")).to_be_visible()
    tablet.move(lambda: tablet.tap("Throw"))
    assert rig.game.turn.rolls_used == 1
    rig.tray.show(state=TrayState.ROLLING)
    expect(tablet.button("Throw")).to_be_disabled()
    tablet(".push.undo").hover()
    tablet.move(tablet.page.mouse.down)
    tablet.page.mouse.up()
    tablet.expect_turn("Red", "Paused")


def test_a_full_disk_is_explained_and_play_can_go_on_unsaved(rig, playing, monkeypatch):
    Disk(rig.table, monkeypatch, lambda: True)
    playing.page.keyboard.type("65433")
    expect(playing(".notice")).to_contain_text("The disk is full. The last move was not played.")
    expect(playing(".toast")).to_contain_text("The disk is full")  # keys that come before the refusal are dropped
    playing.tap("Play on unsaved")
    expect(playing(".notice")).to_contain_text("Playing unsaved")
    playing.type_throw(6, 5, 4, 3, 3)
    playing.expect_turn("Red", "Stand on 6, or throw again")


def test_the_anchors_points_are_told_apart_from_the_cargo(rig, open_tablet):
    rig.new_game(dropping_anchor=True)
    rig.play("65461")
    tablet = open_tablet()
    tablet.expect_turn("Red", "Stand on 9, or throw again")
    tablet.expect_text(".reason", "That is 7, and 2 for dropping anchor.")


def test_a_game_ended_early_does_not_count_the_round_that_was_struck_out(rig, playing):
    rig.play("65433 stand 65411 stand 65466 stand")
    playing.wait_for_version(rig.version)
    playing.menu("End the game now")
    playing.tap("End the game")
    playing.expect_winner("Red")
    playing.expect_text(".reason", "6 points. The game was ended early.")


def test_a_twenty_first_player_is_told_that_the_table_is_full(rig, open_tablet):
    rig.new_game(*"ABCDEFGHIJKLMNOPQRST")
    tablet = open_tablet()
    tablet.menu("Join or leave")
    expect(tablet(".dialog")).to_contain_text("The table is full.")
    tablet.tap("Leave: H")
    expect(tablet(".dialog .remark")).to_have_count(0)


@pytest.mark.parametrize("size", [(667, 375), (844, 390)])
def test_on_a_phone_on_its_side_the_dice_keys_leave_room_for_the_game(rig, open_tablet, size):
    rig.new_game()
    phone = open_tablet(size)
    phone.tap("Type a throw")
    expect(phone.button("Stand")).to_be_in_viewport(ratio=1)
    assert phone(".actions").bounding_box()["height"] < size[1] / 4
