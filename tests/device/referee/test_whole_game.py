"""The whole appliance: virtual camera, reader, referee, table, mock pins, and the page in Chromium."""

import pytest
from playwright.sync_api import expect

from benchmarks._chromium import HOST
from benchmarks.scripted.tray import ScriptedTray
from device.appliance import running
from device.care.care import Care
from device.settings.values import Settings
from tests.page.browser import Tablet

GLANCES, GLANCE_MS = 400, 50


class Loaded(ScriptedTray):
    """The test knows what its dice will show. The game has only the pictures."""

    def __init__(self, *throws):
        super().__init__(seed=1)
        self._throws = list(throws)

    def throw(self, *, count):
        assert len(self._throws[0]) == count
        return super().throw(*self._throws.pop(0))


@pytest.mark.browser
def test_a_game_is_played_to_its_winner_with_dice_buttons_lights_and_the_page(tmp_path):
    settings, failures = Settings(camera="virtual", port=0, host_names=(HOST,)), []
    dice = Loaded((6, 5, 2, 2, 1), (4, 3, 3), (6, 5, 4, 1, 2), (5, 6))
    with running(Care(tmp_path, settings), failures.append, dice) as appliance, Tablet(appliance.server.port) as tablet:
        pins = appliance.tray.panel.pin_factory

        def expect_lit(*names):
            """On the page's panel, and on the pins themselves."""
            expect(tablet("svg.lamp.on")).to_have_count(len(names))
            for _ in range(GLANCES):
                lit = {name for name, number in settings.pins.lights.items() if pins.pin(number).state}
                if lit == set(names):
                    break
                tablet.page.wait_for_timeout(GLANCE_MS)
            assert lit == set(names)

        def throw():
            tablet.move(lambda: tablet.tap("Throw"))

        def press_stand():
            pin = pins.pin(settings.pins.buttons["stand"])
            tablet.move(lambda: (pin.drive_low(), pin.drive_high()))

        tablet.start_game("Red", "Blue", preset="One round")
        throw()
        expect_lit("ship", "captain", "throw_1", "throw_2")
        throw()
        expect_lit("ship", "captain", "crew", "throw_1", "stand")
        press_stand()
        tablet.expect_turn("Blue")
        expect_lit("throw_1", "throw_2", "throw_3")
        throw()
        throw()
        press_stand()
        tablet.expect_winner("Blue")
        tablet.expect_totals(11, 6)
    assert failures == []
