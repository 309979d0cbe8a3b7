"""What runs an evening: the television, a crowd, big moments, Redo, and the logbook's tools. All by touch."""

import re

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

from device.rules.moves import EndEarly, Skip
from tests.page.browser import LANDSCAPE, PHONE, PORTRAIT, TELEVISIONS, stop_the_clock
from tests.page.test_every_screen import AXE_FAULTS, LANDSCAPE_IN_SAFARI, LAYOUT_FAULTS
from tests.page.tour import TWENTY
from web import proof

pytestmark = pytest.mark.browser

OFF_SCREEN = """(nodes) => nodes.filter((node) => {
  const box = node.getBoundingClientRect();
  return box.bottom > innerHeight || box.right > innerWidth;
}).map((node) => node.outerHTML)"""


@pytest.fixture
def touched(rig, open_tablet):
    rig.new_game()
    return open_tablet(has_touch=True)


def test_the_television_shows_the_turn_and_everybody_and_cannot_change_the_game(rig, open_tablet):
    def on_a_network(page):
        page.add_init_script(AXE_SCRIPT)
        page.route("**/api/address", lambda route: route.fulfill(json={"urls": ["http://tray"], "local_only": False}))

    tv = open_tablet(path="tv", prepare=on_a_network)
    expect(tv("footer img")).to_be_visible()
    for count in (2, 5, 10, 11, 20):
        rig.new_game(*TWENTY[:count], scoring="chips", dropping_anchor=True, shifting_cargo=True)
        rig.play("65433")
        expect(tv("main")).to_have_attribute("data-version", str(rig.version))
        expect(tv(".standing")).to_have_count(count)
        for size in TELEVISIONS:
            tv.resize(size)
            assert tv(".standing, .total, h1, .order, footer").evaluate_all(OFF_SCREEN) == []
    expect(tv("button, a, input")).to_have_text(["Press OK for sound"])
    assert tv.page.evaluate(AXE_FAULTS) == []


def test_twenty_players_fit_and_each_has_a_flag_of_their_own_which_lasts(rig, touched):
    rig.new_game(*TWENTY[:18], "Blue", "Red", coach=True)
    rig.play("65433 stand 65411")
    touched.wait_for_version(rig.version)
    flags = touched(".standing > .flag use").evaluate_all("(uses) => uses.map((use) => use.href.baseVal)")
    assert (len(set(flags)), flags[-2:]) == (20, ["#flag-1", "#flag-0"])
    for size in (PHONE, PORTRAIT, LANDSCAPE_IN_SAFARI, LANDSCAPE):
        touched.resize(size)
        assert touched.page.evaluate(LAYOUT_FAULTS, size != PHONE) == []


def test_each_big_moment_has_a_banner_which_the_next_move_clears(rig, open_tablet):
    rig.new_game(round_limit=2)
    tablet = open_tablet(prepare=stop_the_clock)
    tablet.tap("Turn sound on")
    for script, title in [
        ("65433 stand 65466", "Twelve!"),
        ("stand", "Last round!"),
        ("11111", []),
        ("11111 11111", "Bust!"),
        ("11111 11111", "Last throw!"),
    ]:
        rig.play(script)
        tablet.wait_for_version(rig.version)
        tablet.expect_text(".moment strong", title)
    for scoring, title in (("target", "New leader!"), ("chips", "The pot!")):
        rig.new_game(scoring=scoring)
        rig.play("65433 stand 65455 stand")
        tablet.expect_text(".moment strong", title)


def test_sitting_out_buying_back_in_and_calling_the_last_round(rig, touched):
    rig.new_game("Ann", "Ben", "Cy", scoring="chips", chips=1, ties="split")
    rig.play("65455 stand 65455 stand 65411 stand")
    touched.wait_for_version(rig.version)
    touched.menu("Join or leave")
    touched.move(lambda: touched.tap("Buy back in: Cy"))
    touched.move(lambda: touched.tap("Sit out: Ann"))
    touched.expect_text(".sitter small", ["away", "", "next round"])
    touched.tap("Close")
    touched.menu("Call the last round")
    touched.expect_text(".standings h2", "Last round")
    touched.open("Sheet")
    expect(touched(".rounds")).to_contain_text("Bought back in")


def test_leaving_asks_before_it_ends_the_game_and_an_old_dialog_cannot_act_on_a_later_turn(rig, touched):
    touched.menu("End the game now")
    rig.table.play([Skip()])
    expect(touched(".dialog")).to_have_count(0)
    touched.tap("Menu")
    rig.table.play([Skip()])
    expect(touched.button("Skip this turn")).to_be_disabled()
    touched.tap("Join or leave")
    touched.tap("Leave: Red")
    touched.tap("Leave and end the game")
    touched.expect_winner("Blue")


def test_five_dice_typed_after_a_forgotten_stand_are_the_next_players_and_undo_can_be_redone(rig, touched):
    touched.type_throw(6, 5, 4, 6, 5)
    touched.type_throw(1, 1, 6, 2, 2)
    touched.expect_totals(11, 0)
    played = rig.game
    touched.move(lambda: touched.tap("Undo"))
    touched.expect_totals(0, 0)
    touched.move(lambda: touched.tap("Redo"))
    assert rig.game == played


def test_a_correction_outlives_an_undo_elsewhere_and_enter_saves_it(rig, touched):
    rig.play("65433")
    touched.tap("Ship aboard: 6. Change")
    touched.tap("Die 5 shows 3")
    touched.tap("6")
    rig.play("stand")
    touched.wait_for_version(rig.table.undo().version)
    touched.move(lambda: touched.page.keyboard.press("Enter"))
    assert sum(rig.game.turn.cargo) == 9


def test_a_move_whose_answer_was_lost_is_not_asked_for_again(rig, touched):
    rig.play("65433")
    touched.wait_for_version(rig.version)

    def lose_the_answer(route):
        rig.table.play([Skip()])
        route.abort()

    touched.page.route("**/api/stand", lose_the_answer)
    with touched.page.expect_response("**/api/state") as answer:
        touched.tap("Stand")
    answer.value.finished()
    touched.expect_turn("Blue")
    expect(touched(".toast")).to_have_count(0)


def test_holding_the_panels_undo_only_pauses_and_scrolling_over_it_does_nothing(rig, open_tablet):
    rig.tray.camera = "virtual"
    rig.new_game()
    rig.play("65433")
    tablet = open_tablet(has_touch=True, prepare=stop_the_clock)
    undo, pressed = tablet(".push.undo"), []
    tablet.page.on("request", lambda request: request.post_data and pressed.append(request.post_data_json["long"]))
    box = undo.bounding_box()
    scrolled, wobbled = ({"identifier": 0, "clientX": box["x"] + 9, "clientY": box["y"] - far} for far in (80, -9))
    given_up = ("touchstart", scrolled, 2000, "touchend", "touchstart", 1400, "touchcancel")
    for step in (*given_up, "touchstart", wobbled, 1500):
        if isinstance(step, dict):
            undo.dispatch_event("touchmove", {"touches": [step]})
        else:
            tablet.page.clock.run_for(step) if isinstance(step, int) else undo.dispatch_event(step)
    for step in ("touchend", "mousedown", "mouseup", "click"):
        undo.dispatch_event(step, {"detail": 1})
    tablet.expect_turn("Red", "Paused")
    assert pressed == [True]


def test_typed_names_survive_a_look_elsewhere_and_a_hidden_bad_value_does_not_block_start(rig, tablet):
    tablet.seat("Ann", "Ben", "Cy", "Di")
    expect(tablet(".preset").filter(has_text="Classic")).to_contain_text("About 20 min")
    tablet.tap(re.compile("^House rules"))
    tablet.page.get_by_role("textbox", name="Target").fill("lots")
    tablet.switch("The mate")
    expect(tablet(".lesson li")).to_have_count(4)
    tablet.open("Logbook")
    tablet(".games").wait_for()
    tablet.open("Game")
    tablet.start_game(preset="Pub chips")
    assert ([player.name for player in rig.game.players], rig.game.rules.round_limit) == (
        ["Ann", "Ben", "Cy", "Di"],
        10,
    )


def test_a_closed_request_for_proof_gives_stand_back_to_the_game(rig, touched):
    rig.play("65433")
    touched.wait_for_version(rig.version)
    touched.open("Tray")
    touched.tap("Test the buttons")
    touched(".notice.proof").wait_for()
    touched.tap("Close")
    expect(touched(".notice.proof")).to_have_count(0)
    touched.tap("Test the buttons")
    rig.hold_both_when_asked(touched)
    touched.page.get_by_text("presses are not moves").wait_for()
    with touched.page.expect_response("**/api/tray/test-buttons"):
        touched.open("Game")
    rig.tray.press("stand")
    touched.expect_totals(6, 0)


def test_a_cancellation_that_is_slow_to_arrive_does_not_close_the_next_request_for_proof(rig, touched):
    held = []
    touched.page.route("**/api/proof/cancel", lambda route: held.append(route))
    touched.open("Tray")
    touched.tap("Test the buttons")
    touched.page.get_by_text("Hold both buttons on the tray for").wait_for()
    with touched.page.expect_request("**/api/proof/cancel"):
        touched.tap("Close")
    touched.tap("Test the buttons")
    touched(".dialog").wait_for()
    touched.page.evaluate("fetch('/api/state')")  # time for a request that did not wait its turn
    with touched.page.expect_response("**/api/proof/cancel"):
        held[0].continue_()
    rig.hold_both_when_asked(touched)
    touched.page.get_by_text("presses are not moves").wait_for()


def test_a_request_for_proof_that_nobody_answers_says_so_and_can_be_made_again(rig, touched, monkeypatch):
    monkeypatch.setattr(proof, "PRESS_SECONDS", 1)
    touched.open("Tray")
    touched.tap("Test the buttons")
    expect(touched(".dialog .problem")).to_contain_text("Nobody held both buttons")
    expect(touched(".notice.proof")).to_have_count(0)
    monkeypatch.undo()
    touched.tap("Wait for both buttons")
    rig.hold_both_when_asked(touched)
    touched.page.get_by_text("presses are not moves").wait_for()


def test_the_logbook_is_searched_a_game_reopened_a_player_merged_and_a_deletion_shown(rig, touched):
    for names in (("Red", "Blue"), ("Rde", "Green"), ("Cy", "Di")):
        rig.new_game(*names)
        rig.play("65433 stand 65411 stand")
        rig.table.play([EndEarly()])
    touched.wait_for_version(rig.version)
    touched.open("Logbook")
    touched.choose("Period", "Tonight")
    touched.tap("Rename Rde")
    touched.page.get_by_label("New name").fill("Red")
    touched.switch("Merge")
    touched.tap("Rename")
    rig.hold_both_when_asked(touched)
    expect(touched(".players tbody tr").first).to_contain_text("Red2 of 2")
    touched(".search").select_option("Red")
    expect(touched(".games li")).to_have_count(2)
    touched(".games a").first.click()
    touched(".rounds").wait_for()
    rig.table.history.delete_game(int(touched.page.url.rpartition("/")[2]))
    expect(touched(".rounds")).to_have_count(0)
    touched.page.go_back()
    expect(touched(".search")).to_have_value("Red")
    expect(touched(".games li")).to_have_count(1)
    touched(".games a").click()
    touched.tap("Reopen to correct")
    touched.move(lambda: touched.tap("Reopen the other"))
    assert [player.name for player in rig.game.players] == ["Red", "Blue"]


def test_the_instruction_explains_both_twists_a_roll_off_and_the_pot_and_a_roll_off_can_be_skipped(rig, touched):
    rig.new_game(scoring="chips", dropping_anchor=True, shifting_cargo=True)
    rig.play("65433")
    touched.expect_text(".reason", "That is 6, and 2 for dropping anchor. Or throw one die, or both.")
    rig.play("stand 65433 stand")
    touched.expect_text(".reason", "It is a tie. The highest throw takes the pot.")
    touched.move(lambda: touched.menu("Skip this turn"))
    rig.play("11")
    touched.expect_text(".callout", "Round 1: from the pot, 2 chips to Blue.")


def test_the_table_card_prints_on_one_page_and_with_no_hardware_its_tests_are_not_offered(rig, touched):
    twists = dict.fromkeys(("mate", "shifting_cargo", "dropping_anchor", "first_sets_limit", "finish_round"), True)
    rig.new_game(**twists)
    touched.tap("Menu")
    touched.open("Table card")
    expect(touched(".rules-in-force")).to_contain_text("Dropping Anchor")
    assert touched.page.pdf().count(b"/Type /Page\n") == 1
    rig.tray.camera, rig.tray.has_stand_button = "none", False
    rig.play("11111")
    touched.wait_for_version(rig.version)
    for screen, present, absent in (("Tray", ".join", ".lights, .buttons"), ("Logbook", ".players", ".fairness")):
        touched.open(screen)
        touched(present).wait_for()
        expect(touched(absent)).to_have_count(0)
