"""The outline, the tests of lights and buttons, and the invitation to join."""

import cv2
import numpy as np
import pytest
import segno
from playwright.sync_api import expect

from device.scoreboard import server
from device.scoreboard.one_time_code import issue
from tests.page.browser import LAPTOP
from tests.web.fake_tray import PROPOSAL

pytestmark = pytest.mark.browser


def test_the_proposed_outline_is_dragged_nudged_and_saved(rig, tablet):
    tablet.resize(LAPTOP)
    tablet.open("Tray")
    tablet.tap("Set the outline")
    rig.hold_both_when_asked(tablet)
    tablet(".outlined:has(.handle) canvas[data-painted]").wait_for()
    expect(tablet.button("Save the outline")).to_be_in_viewport(ratio=1)
    box = tablet(".outlined").bounding_box()
    tablet(".knob").first.hover()
    tablet.page.mouse.down()
    tablet.page.mouse.move(box["x"] + 0.1 * box["width"], box["y"] + 0.3 * box["height"])
    tablet.page.mouse.up()
    for _ in range(4):
        tablet(".handle").last.press("ArrowRight")
    tablet.tap("Save the outline")
    expect(tablet.button("Change the outline")).to_be_visible()
    assert np.array(rig.tray.outline) == pytest.approx(np.array([(0.1, 0.3), *PROPOSAL[1:3], (0.22, 0.9)]), abs=0.005)


def test_lights_and_buttons_are_tested_and_no_press_is_a_move(rig, playing):
    rig.play("65433")
    playing.wait_for_version(rig.version)
    playing.open("Tray")
    playing.tap("Test the Captain light")
    rig.hold_both_when_asked(playing)
    expect(playing(".lamp.on")).to_have_attribute("data-light", "captain")
    playing.tap("Test the buttons")
    playing.expect_text(".buttons li", ["Stand: press it now", "Undo: press it now"])
    rig.tray.press("undo")
    playing.expect_text(".buttons li", ["Stand: press it now", "Undo: works"])
    assert (rig.game.turn.player, rig.game.turn.rolls_used) == ("Red", 1)


def test_with_no_stand_button_a_one_time_code_lets_the_tablet_in(rig, tablet):
    rig.tray.has_stand_button = False
    tablet.open("Tray")
    tablet.tap("Test the Ship light")
    code = issue(rig.folder)
    tablet("#code").fill(code[:-1])
    tablet.tap("Use the code")
    expect(tablet(".problem")).to_contain_text("code")
    tablet("#code").fill(code)
    tablet.tap("Use the code")
    expect(tablet(".lamp.on")).to_have_attribute("data-light", "ship")


def reads_qr_codes():
    """Debian builds OpenCV without the decoder."""
    code = np.kron(255 - 255 * np.array(list(segno.make_qr("ahoy").matrix_iter()), np.uint8), np.ones((8, 8), np.uint8))
    return cv2.QRCodeDetector().detectAndDecode(code)[0] == "ahoy"


@pytest.mark.skipif(not reads_qr_codes(), reason="this OpenCV cannot read QR codes")
def test_the_qr_code_on_the_screen_scans_as_the_address(rig, open_tablet, monkeypatch):
    address = "http://192.0.2.7:8654/"  # only shown: nothing is sent to it
    monkeypatch.setattr(server, "urls_for", lambda *_: [address])
    rig.stop()
    rig.start()
    tablet = open_tablet(color_scheme="dark", device_scale_factor=2)
    tablet.open("Tray")
    tablet.expect_text(".invitation li", address)
    tablet(".invitation img").evaluate("(image) => image.decode()")
    picture = cv2.imdecode(np.frombuffer(tablet(".invitation img").screenshot(), np.uint8), cv2.IMREAD_COLOR)
    assert cv2.QRCodeDetector().detectAndDecode(picture)[0] == address


def test_the_virtual_display_shows_the_throw_and_then_turns_its_page(rig, tablet):
    rig.tray.camera = "virtual"
    rig.new_game("<b>Red", "Blue", "Green")
    rig.play("65433")
    shown = tablet(".display > div:not([hidden]) p")
    expect(shown).to_have_text(["<b>Red0", "Read6 5 4 3 3", "Cargo 62 left", "Blue0"])
    expect(shown.last).to_have_text("Green0")
