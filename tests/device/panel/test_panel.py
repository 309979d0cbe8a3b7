import queue
import sys
from types import SimpleNamespace

import pytest
from gpiozero import LED

from device.host.pi import PowerError, power_off
from device.panel.buttons import PressFilter
from device.panel.gpio import mock_pins
from device.panel.lights import LIGHT_NAMES, Light, lights_for, only
from device.panel.panel import Panel, open_panel
from device.panel.sounds import Cue
from device.rules.engine import play
from device.rules.errors import IllegalMove
from device.rules.house import HouseRules
from device.rules.moves import Stand, Throw
from device.rules.seating import new_game
from device.settings.values import BUTTON_PINS, BUZZER_PIN, LIGHT_PINS, Pins, Settings
from device.status import Press, Question, TrayStatus


class Rig:
    """A panel on mock pins, whose time passes only when asked."""

    def __init__(self, clock, pins=None, factory=None, on_press=None):
        self.clock, self.presses, self.changes = clock, [], []
        self.factory = factory or mock_pins()
        on_press = on_press or self.presses.append
        self.panel = Panel(pins or Pins(), self.factory, on_press, lambda: self.changes.append(1), clock=clock)

    def wait(self, seconds):
        for _ in range(round(seconds / 0.025)):
            self.clock.sleep(0.025)
            self.panel.tick()

    def down(self, button, seconds=0.1):
        self.factory.pin(BUTTON_PINS[button]).drive_low()
        self.wait(seconds)

    def up(self, button, seconds=0.1):
        self.factory.pin(BUTTON_PINS[button]).drive_high()
        self.wait(seconds)

    def lit(self):
        return [name for name, pin in LIGHT_PINS.items() if self.factory.pin(pin).state]

    def watch(self, seconds, look=None):
        """Each different thing seen in that time, in order."""
        seen = []
        for _ in range(round(seconds / 0.025)):
            self.wait(0.025)
            if (now := (look or self.lit)()) not in seen[-1:]:
                seen.append(now)
        return seen


@pytest.fixture
def bench(clock):
    bench = Rig(clock)
    bench.wait(2.1)
    yield bench
    bench.panel.close()


def test_the_lamp_test_lights_each_in_order_and_then_shows_the_game(clock):
    bench = Rig(clock)
    bench.panel.show(only(["crew"]))
    assert bench.watch(2.5) == [list(LIGHT_NAMES[:count]) for count in range(1, 10)] + [["crew"]]


@pytest.mark.parametrize(
    ("button", "seconds", "press"),
    [
        ("stand", 0.05, Press.STAND),
        ("undo", 1.4, Press.UNDO),
        ("stand", 1.6, Press.STAND_HELD),
        ("undo", 9, Press.UNDO_HELD),
    ],
)
def test_a_press_is_short_or_long_and_never_both(bench, button, seconds, press):
    bench.down(button, seconds)
    assert bench.presses == ([press] if seconds > 1.5 else [])
    bench.up(button)
    assert bench.presses == [press]


def test_holding_both_shuts_down_and_does_nothing_else(bench):
    bench.down("undo", 0.5)
    bench.down("stand", 2.9)
    assert bench.presses == []
    bench.wait(5)
    bench.up("undo", 2)
    bench.up("stand")
    assert bench.presses == [Press.BOTH_HELD]


def test_a_palm_on_both_buttons_does_nothing_and_the_next_press_counts(bench):
    bench.down("stand")
    bench.down("undo")
    bench.up("undo", 4)
    bench.up("stand")
    bench.down("stand")
    bench.up("stand")
    assert bench.presses == [Press.STAND]


def test_buttons_pull_up_and_ask_the_driver_to_debounce(bench):
    assert [(bench.factory.pin(pin).pull, bench.factory.pin(pin).bounce) for pin in (5, 6)] == [("up", 0.03)] * 2


def test_a_callback_that_fails_is_logged_and_the_buttons_still_work(caplog):
    heard = queue.SimpleQueue()

    def fail(press):
        heard.put(press)
        raise RuntimeError("the referee broke")

    panel = open_panel(Settings(), fail)
    try:
        panel.push("stand")
        panel.push("undo", long=True)
        panel.push("undo")
        assert [heard.get(timeout=10) for _ in range(3)] == [Press.STAND, Press.UNDO_HELD, Press.UNDO]
    finally:
        panel.close()
    assert "the referee broke" in caplog.text
    assert (panel.is_mock, panel.has_button("stand"), panel.fault) == (True, False, None)


def test_a_blinking_light_blinks_beside_a_steady_one(bench):
    bench.panel.show(only(["ship"]) | {"attention": Light.BLINK})
    assert bench.watch(1.5) == [["ship", "attention"], ["ship"]] * 2


def test_a_refusal_flashes_three_times_and_the_page_hears_of_both_ends(bench):
    bench.panel.show(only(["ship"]))
    bench.wait(0.1)
    bench.changes.clear()
    bench.panel.refuse()
    assert set(bench.panel.lights.values()) == {"blink"}
    assert bench.watch(1.2) == [list(LIGHT_NAMES), []] * 3 + [["ship"]]
    assert len(bench.changes) == 2


def test_one_light_can_be_tested_alone(bench):
    bench.panel.show(only(["ship"]))
    bench.panel.test_light("mate")
    assert bench.watch(2.5) == [["mate"], ["ship"]]


def test_the_buzzer_plays_its_notes_and_falls_silent(bench):
    pin = bench.factory.pin(BUZZER_PIN)
    bench.panel.sound(Cue.TURN)
    assert bench.watch(1, lambda: pin.state and pin.frequency) == [1047, 1568, 0]
    assert pin.frequency == 50


def test_closing_puts_the_lights_out(bench):
    bench.panel.show(only(LIGHT_NAMES))
    bench.wait(0.1)
    pins = [bench.factory.pin(pin) for pin in LIGHT_PINS.values()]
    bench.panel.close()
    assert [pin.state for pin in pins] == [0] * 9


def test_a_week_of_blinking_would_not_fill_memory(bench):
    bench.panel.show(only(["ship"], Light.BLINK))
    bench.wait(80)
    assert len(bench.factory.pin(17).states) == 100


def test_parts_that_are_not_fitted_claim_no_pins(clock):
    bench = Rig(clock, Pins(dict.fromkeys(LIGHT_PINS) | {"ship": 17}, {"stand": 5, "undo": None}, None))
    bench.panel.refuse()
    bench.wait(3)
    assert sorted(pin.info.name for pin in bench.factory.pins.values()) == ["GPIO17", "GPIO5"]
    assert bench.panel.fault is None
    with pytest.raises(IllegalMove, match="no virtual undo"):
        bench.panel.push("undo")


def test_a_pin_in_use_is_named_and_the_rest_of_the_panel_works(clock):
    factory = mock_pins()
    with LED(27, pin_factory=factory):
        bench = Rig(clock, factory=factory)
        bench.panel.show(only(["ship", "captain"]))
        bench.wait(3)
        assert "lights.captain (GPIO 27)" in bench.panel.fault
        assert bench.lit() == ["ship"]


def lit_after(moves, status=None, paused=False, **rules):
    game = new_game(["Red", "Blue"], HouseRules.parse(rules))
    for move in moves:
        game = play(game, Throw(move) if isinstance(move, tuple) else move)
    return describe(lights_for(SimpleNamespace(game=game, paused=paused), status or TrayStatus()))


def describe(lights):
    assert tuple(lights) == LIGHT_NAMES == tuple(LIGHT_PINS)
    return " ".join(name + "*" * (light == "blink") for name, light in lights.items() if light != "off")


FULL_CREW = (6, 5, 4, 3, 3)
ADMIRAL = {"scoring": "rounds", "next_starter": "admirals_choice"}
BOTH_STAND = [FULL_CREW, Stand(), (6, 5, 4, 1, 1), Stand()]


@pytest.mark.parametrize(
    ("moves", "rules", "lit"),
    [
        ([], {}, "throw_1 throw_2 throw_3"),
        ([(6, 5, 2, 2, 1)], {}, "ship captain throw_1 throw_2"),
        ([(6, 5, 2, 2, 1), (4, 3, 3)], {}, "ship captain crew throw_1 stand"),
        ([FULL_CREW], {"mate": True}, "ship captain crew mate throw_1 throw_2 stand"),
        ([(1, 2, 6, 6, 6)], {"order": "bow_to_stern"}, "ship captain throw_1 throw_2"),
        ([FULL_CREW, Stand()], {"first_sets_limit": True}, "throw_1"),
        ([], {"starter": "high_die"}, "throw_1*"),
        (BOTH_STAND, ADMIRAL, "stand"),
        ([FULL_CREW, Stand()], {"target": 5}, "ship* captain* crew*"),
    ],
)
def test_the_lights_follow_the_turn(moves, rules, lit):
    assert lit_after(moves, **rules) == lit


def test_the_lights_show_no_game_a_pause_a_fault_a_hint_and_a_question():
    question = Question(1, "Is this right?", "Red", FULL_CREW, (0,))
    assert describe(lights_for(SimpleNamespace(game=None, paused=False), TrayStatus())) == "ship*"
    assert lit_after([FULL_CREW], paused=True) == "throw_1* throw_2* throw_3*"
    assert lit_after([], TrayStatus(faults=("No camera",))).endswith("throw_3 attention")
    assert lit_after([], TrayStatus(hint="Throw all five")).endswith("throw_3 attention*")
    assert lit_after([], TrayStatus(question=question)).endswith("stand* attention*")


def stand_in_for_systemctl(monkeypatch, code):
    monkeypatch.setattr("device.host.pi.COMMAND", (sys.executable, "-c", code))


def test_a_laptop_is_never_shut_down(monkeypatch, tmp_path):
    stand_in_for_systemctl(monkeypatch, f"open({str(tmp_path / 'off')!r}, 'w')")
    with pytest.raises(PowerError, match="only shut down a Raspberry Pi"):
        power_off()
    assert not (tmp_path / "off").exists()


def test_a_pi_is_shut_down_and_a_refusal_is_reported(on_a_pi, monkeypatch, tmp_path):
    stand_in_for_systemctl(monkeypatch, f"open({str(tmp_path / 'off')!r}, 'w')")
    power_off()
    assert (tmp_path / "off").exists()
    stand_in_for_systemctl(monkeypatch, "raise SystemExit('Access denied')")
    with pytest.raises(PowerError, match="could not shut down: Access denied"):
        power_off()


def test_both_buttons_held_for_a_host_never_shut_down_even_a_little_late(clock):
    presses, proved = PressFilter(clock), []
    presses.claim_next_press(lambda: proved.append(True), 30, both=True)
    clock.sleep(33)
    assert [presses.is_move(press) for press in (Press.STAND, Press.BOTH_HELD, Press.BOTH_HELD)] == [True, False, True]
    assert proved == [True]
