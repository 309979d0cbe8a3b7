"""gpiozero's real lgpio back end, over a stand-in for the compiled lgpio module."""

import queue
import sys
from unittest.mock import MagicMock

import pytest

from device.panel.panel import open_panel
from device.rules.errors import IllegalMove
from device.settings.values import Pins, Settings
from device.status import Press

PI_5_REVISION = 0xC04170
OUTPUT_MODE = 2


class LgpioError(Exception):
    pass


@pytest.fixture
def with_chips(on_a_pi, monkeypatch, tmp_path):
    """Takes each chip's label by number; None is a chip that this user may not open."""

    def with_chips(labels):
        def open_chip(number):
            if labels[number] is None:
                raise LgpioError("can not open gpiochip")
            return 100 + number

        lgpio = MagicMock(error=LgpioError, gpiochip_open=open_chip)
        lgpio.gpio_get_chip_info = lambda handle: [0, 54, "gpiochip", labels[handle - 100]]
        modes = {}
        lgpio.gpio_get_mode = lambda handle, pin: modes.get(pin, 0)
        lgpio.gpio_read.return_value = 1
        lgpio.gpio_claim_output.side_effect = lambda handle, pin, *_: modes.update({pin: OUTPUT_MODE})
        for number in labels:
            (tmp_path / f"gpiochip{number}").touch()
        monkeypatch.setitem(sys.modules, "lgpio", lgpio)
        return lgpio

    monkeypatch.setattr("device.panel.gpio.DEVICES", tmp_path)
    monkeypatch.setattr("gpiozero.pins.local.get_pi_revision", lambda: PI_5_REVISION)
    yield with_chips
    sys.modules.pop("gpiozero.pins.lgpio", None)


@pytest.mark.parametrize(
    ("labels", "chip"),
    [
        ({0: "gpio-brcmstb@107d508500", 4: None, 11: "gpio-brcmstb@107d517c00", 15: "pinctrl-rp1"}, 15),
        ({0: "pinctrl-bcm2711", 1: "raspberrypi-exp-gpio"}, 0),
        ({0: "pinctrl-bcm2835"}, 0),
    ],
    ids=["Pi 5", "Pi 4", "Zero 2 W"],
)
def test_the_header_is_found_by_its_label_and_a_press_comes_through(with_chips, labels, chip):
    lgpio, heard = with_chips(labels), queue.SimpleQueue()
    panel = open_panel(Settings(), heard.put)
    try:
        assert (panel.fault, panel.is_mock, panel.has_button("stand")) == (None, False, True)
        assert {call.args[0] for call in lgpio.gpio_claim_output.call_args_list} == {100 + chip}
        on_edge = next(call.args[3] for call in lgpio.callback.call_args_list if call.args[1] == 5)
        on_edge(chip, 5, 0, 10**9)
        on_edge(chip, 5, 1, 2 * 10**9)
        assert heard.get(timeout=10) == Press.STAND
        with pytest.raises(IllegalMove, match="no virtual"):
            panel.push("stand")
    finally:
        panel.close()
    assert sorted(call.args[0] - 100 for call in lgpio.gpiochip_close.call_args_list) == [
        number for number, label in labels.items() if label and number <= chip
    ]


def fault_of(settings):
    panel = open_panel(settings, print)
    panel.refuse()
    panel.close()
    assert (panel.is_mock, panel.has_button("stand")) == (False, False)
    return panel.fault


@pytest.mark.parametrize(("labels", "cure"), [({0: None}, "gpio group"), ({0: "other"}, "No GPIO chip")])
def test_on_a_pi_a_failure_is_reported_and_never_hidden_behind_mock_pins(with_chips, labels, cure):
    with_chips(labels)
    assert cure in fault_of(Settings())


def test_a_pi_without_lgpio_says_so_unless_nothing_is_fitted(on_a_pi):
    assert "lgpio cannot be loaded" in fault_of(Settings())
    assert fault_of(Settings(pins=Pins({}, {}, None))) is None
