"""Several devices, lost Wi-Fi, sleep and a restart."""

import pytest
from playwright.sync_api import expect

from device.live.live_tray import _LONGEST_LANDING_S
from tests.page.browser import PHONE, stop_the_clock

pytestmark = pytest.mark.browser

OUT_OF_DATE = "Out of date. Trying to reach the tray…"
KEEP_THE_STREAM = """
window.EventSource = class extends EventSource {
  constructor(address) { super(address); window.stream = this; }
};
"""


def test_a_tablet_and_a_phone_follow_each_other(rig, tablet, open_tablet):
    phone = open_tablet(PHONE)
    tablet.start_game("Ann", "Ben")
    phone.expect_turn("Ann")
    phone.type_throw(6, 5, 4, 3, 3)
    tablet.expect_turn("Ann", "Stand on 6, or throw again")
    tablet.stand()
    phone.expect_totals(6, 0)
    rig.tray.asks(6, 5, 4, 1, 1)
    expect(tablet(".dialog")).to_be_visible()
    phone.tap("Yes, that\u2019s right")
    expect(tablet(".dialog")).to_have_count(0)
    tablet.expect_turn("Ben", "Stand on 2, or throw again")


def test_two_taps_on_stand_count_once_even_if_one_arrives_after_the_next_throw(rig, playing, open_tablet):
    rig.play("65433")
    phone = open_tablet(PHONE, prepare=stop_the_clock)
    delayed = []
    phone.page.route("**/api/stand", lambda route: delayed.append(route))
    with phone.page.expect_request("**/api/stand"):
        phone.tap("Stand")
    playing.stand()
    rig.play("65411")
    phone.expect_turn("Blue", "Stand on 2, or throw again")
    with phone.page.expect_response("**/api/stand") as answer:
        delayed[0].continue_()
    assert answer.value.json()["code"] == "stale"
    assert rig.game.turn.player == "Blue"
    phone.expect_totals(6, 0)
    expect(phone(".toast")).to_have_count(0)


def test_a_stand_that_waits_for_dice_is_not_given_up_as_unanswered(rig, open_tablet):
    rig.new_game()
    rig.play("65433")
    tablet = open_tablet(prepare=stop_the_clock)
    delayed = []
    tablet.page.route("**/api/stand", lambda route: delayed.append(route))
    with tablet.page.expect_request("**/api/stand"):
        tablet.tap("Stand")
    tablet.page.clock.run_for(round(1000 * _LONGEST_LANDING_S))
    delayed[0].fulfill(status=409, json={"code": "illegal", "error": "The tray has a question."})
    expect(tablet(".toast")).to_contain_text("The tray has a question.")


def test_an_open_page_sits_out_a_restart_of_the_server_and_plays_on(rig, playing):
    rig.play("65433 stand 61111")
    playing.wait_for_version(rig.version)
    rig.stop()
    playing.expect_text(".notice", OUT_OF_DATE)
    rig.start()
    expect(playing(".notice")).to_have_count(0)
    playing.expect_turn("Blue", "Throw four dice")
    playing.type_throw(5, 4, 6, 6)
    playing.stand()
    playing.expect_totals(6, 12)


def test_a_tablet_that_lost_the_wifi_says_so_and_catches_up(rig, playing):
    playing.context.set_offline(True)
    playing.expect_text(".notice", OUT_OF_DATE)
    rig.play("65433 stand")
    playing.tap("Type a throw")
    playing.page.keyboard.type("11111")
    expect(playing(".toast")).to_contain_text("The tray did not answer, but that may have counted.")
    playing.context.set_offline(False)
    playing.expect_totals(6, 0)
    expect(playing(".notice")).to_have_count(0)


def test_a_tablet_that_wakes_with_a_dead_stream_and_no_error_catches_up(rig, open_tablet):
    rig.new_game()
    tablet = open_tablet(prepare=lambda page: (page.add_init_script(KEEP_THE_STREAM), page.clock.install()))
    tablet.page.evaluate("stream.close()")
    rig.play("65433 stand")
    tablet.page.clock.fast_forward("10:00")
    tablet.expect_totals(6, 0)


def test_a_page_that_is_refused_a_stream_keeps_up_by_asking(rig, open_tablet):
    rig.new_game()
    tablet = open_tablet(prepare=lambda page: page.route("**/api/events", lambda route: route.abort()))
    rig.play("65433 stand")
    tablet.expect_totals(6, 0)
    expect(tablet(".notice")).to_have_count(0)
