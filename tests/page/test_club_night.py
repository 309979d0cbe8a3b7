"""A season of three nights, and the television that the room follows."""

from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from device.rules.game import Phase
from device.rules.moves import Join, Leave
from tests.page.browser import TELEVISIONS, Tablet
from tests.page.layout import CLIPPED_TEXT
from tests.page.rig import Rig
from tests.page.tour import LONG_NAMES, television_tour

pytestmark = pytest.mark.browser


def rows(page, label):
    return page.get_by_role("table", name=label).locator("tbody tr")


def shown(*lines):
    return ["".join(line.split()) for line in lines]


def test_three_nights_give_the_table_that_was_worked_out_by_hand(tmp_path):
    with Rig(tmp_path) as rig, Tablet(rig.port) as tablet, Tablet(rig.port, TELEVISIONS[0], path="tv") as television:

        def night(day):
            rig.table.clock.now = lambda _=None: datetime(2026, 1, day, 20, tzinfo=UTC)

        def turns(*cargoes):
            rig.play(" ".join(f"654{cargo} stand" for cargo in cargoes))

        tablet.open("Logbook")
        tablet.tap("Start a season")
        tablet("#season-name").fill("Winter")
        tablet.tap("Start")
        expect(tablet(".season h2")).to_have_text("Winter")

        night(5)  # Ann 12, Bo 7, Cy 3: 2, 1 and 0
        rig.new_game("Ann", "Bo", "Cy", round_limit=1)
        turns(66, 16, 12)
        night(12)  # Ann leaves with 12; Cy 10, Di 6, who came late, Bo 4: Cy 3, Di 2, Bo 1, Ann 0
        rig.new_game("Ann", "Bo", "Cy", round_limit=2)
        turns(66)
        rig.table.play([Join("Di", must_throw=True), Leave("Ann")])
        turns(11, 23, 11, 23, 33)
        night(19)  # Bo and Di tie over Cy: 1.5, 1.5 and 0
        rig.new_game("Bo", "Cy", "Di", round_limit=1, ties="split")
        turns(55, 11, 55)
        assert rig.game.phase is Phase.OVER
        expect(rows(tablet.page, "season")).to_have_text(
            shown("1 Di 3½ 2 1 ▲1", "2 Bo 3½ 3 1 ▲2", "3 Cy 3 3 1 ▼2", "4 Ann 2 2 1 ▼1")
        )

        tablet(".games a").last.click()  # on the first night Bo had a 2, so Cy was second
        tablet.tap("Reopen to correct")
        tablet.tap("Reopen the other")
        tablet.button("Bo, throw 1: 6 5 4 1 6. Change").locator("[data-at='4']").click()
        tablet.tap("1")
        tablet.move(lambda: tablet.tap("Save"))
        expect(tablet.button("Undo")).to_be_enabled()
        tablet.open("Logbook")
        table = shown("1 Cy 4 3 1 –", "2 Di 3½ 2 1 –", "3 Bo 2½ 3 1 ▲1", "4 Ann 2 2 1 ▼1")  # noqa: RUF001
        expect(rows(tablet.page, "season")).to_have_text(table)
        expect(rows(television.page, "Winter")).to_have_text(table)
        expect(rows(television.page, "Tonight")).to_have_text(shown("1 Bo 1½ 1 1", "1 Di 1½ 1 1", "3 Cy 0 1 0"))


@pytest.mark.parametrize("players", [2, 8, 20])
def test_the_television_cuts_no_text(rig, open_tablet, players):
    television, faults = open_tablet(TELEVISIONS[0], path="tv"), []
    for scene in television_tour(rig, television, LONG_NAMES[:players]):
        for size in TELEVISIONS:
            television.resize(size)
            faults += [f"{scene}, {size}: {fault}" for fault in television.page.evaluate(CLIPPED_TEXT)]
    assert not faults, "\n".join(faults)


def test_the_television_shows_the_score_to_beat_the_picture_and_a_roll_off_and_calls_after_a_press(rig, open_tablet):
    rig.new_game(scoring="rounds")
    spy = "speechSynthesis.speak = ({ text }) => { document.title = text; }"
    television = open_tablet(TELEVISIONS[0], path="tv", prepare=lambda page: page.add_init_script(spy))
    television.page.keyboard.press("Enter")
    rig.play("65433 stand")
    expect(television(".to-beat")).to_have_text("6 to beat, by Red")
    expect(television.page).to_have_title("Red scores 6. Blue to throw.")
    rig.tray.sees(6, 5, 4, 2, 4)
    expect(television("img.seen")).to_have_js_property("naturalWidth", 320)
    rig.play("stand 45")
    expect(television(".tie-throws li")).to_have_text(["Red: 9"])


@pytest.mark.parametrize(
    ("rules", "script", "selector", "words"),
    [
        ({"round_limit": 1}, "65433 stand 65433 stand 45 12", ".reason", "roll-off: 9 against 3"),
        (
            {"scoring": "chips", "round_limit": 2, "ties": "carry"},
            "65466 stand" + " 65433 stand" * 3,
            ".reason",
            "2 chips stayed in the pot",
        ),
        ({"round_limit": 1, "ties": "carry"}, "65433 stand 65433 stand", ".callout", "leaders are level"),
    ],
)
def test_the_page_says_how_a_game_was_or_was_not_decided(rig, tablet, rules, script, selector, words):
    rig.new_game(**rules)
    tablet.wait_for_version(rig.version)
    rig.play(script)
    expect(tablet(selector)).to_contain_text(words)
    expect(tablet("main")).not_to_contain_text("Last with chips")


def test_with_no_game_the_panel_counts_every_quick_press_and_a_hold_survives_a_tremor(rig, open_tablet):
    rig.tray.camera, presses = "virtual", []
    rig.tray.virtual_press = lambda *press: presses.append(press)
    tablet = open_tablet(has_touch=True)
    stand = tablet.button("Panel’s Stand button")  # noqa: RUF001
    with tablet.page.expect_response(lambda _: len(presses) == 4):
        for _ in range(4):
            stand.tap()
    box = stand.bounding_box()
    with tablet.page.expect_response(lambda _: len(presses) == 5):
        stand.dispatch_event("touchstart")
        stand.dispatch_event(
            "touchmove", {"touches": [{"identifier": 0, "clientX": box["x"] + 9, "clientY": box["y"] + 9}]}
        )
    assert presses == [("stand", False)] * 4 + [("stand", True)]
