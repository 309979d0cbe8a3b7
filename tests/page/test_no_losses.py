"""Taps and keys that could lose a score, and what a page does after a sleep."""

import pytest
from playwright.sync_api import expect

from device.table import clock

pytestmark = pytest.mark.browser

LOCKING_AUDIO = """window.AudioContext = class {
  constructor() { window.audio = this; }
  async resume() { this.state = 'running'; }
};"""
HOLD_ANSWERS = """() => {
  const prompt = window.fetch;
  const released = new Promise((resolve) => { window.releaseAnswers = resolve; });
  window.fetch = (...request) => prompt(...request).then((answer) => released.then(() => answer));
}"""


@pytest.mark.parametrize("keys", ["66s", "66\ns"])
def test_stand_takes_the_cargo_that_was_typed(rig, playing, keys):
    playing.type_throw(6, 5, 4, 1, 1)
    playing.page.keyboard.type(keys)
    playing.expect_totals(12, 0)


@pytest.mark.parametrize("keys", ["66s", "66\ns"])
def test_keys_typed_before_a_slow_answer_are_all_obeyed(playing, keys):
    playing.page.evaluate(HOLD_ANSWERS)
    playing.type_throw(6, 5, 4, 1, 1)
    playing.page.keyboard.type(keys)
    playing.page.evaluate("() => releaseAnswers()")
    playing.expect_totals(12, 0)


def test_stand_waits_for_half_typed_dice(rig, playing):
    playing.type_throw(6, 5, 4, 1, 1)
    playing.page.keyboard.type("6s")
    expect(playing(".toast")).to_contain_text("Finish typing")
    assert rig.game.turn.player == "Red"


def test_sitting_out_with_a_cargo_asks_and_scores_it(playing):
    playing.type_throw(6, 5, 4, 3, 4)
    playing.menu("Join or leave")
    playing.tap("Sit out: Red")
    expect(playing(".dialog")).to_contain_text("Red stands on 7 first")
    playing.tap("Sit out")
    playing.expect_totals(7, 0)


def test_the_outline_is_forgotten_only_after_a_question(rig, tablet):
    rig.tray.set_outline([(0.1, 0.1), (0.9, 0.1), (0.5, 0.9)])
    tablet.open("Tray")
    tablet.tap("Forget it")
    tablet.tap("Forget the outline")
    rig.hold_both_when_asked(tablet)
    expect(tablet.button("Set the outline")).to_be_visible()


def test_a_tray_with_no_clock_dates_a_game_by_the_page(rig, open_tablet, monkeypatch, tmp_path):
    monkeypatch.setattr(clock, "TIMESYNC", tmp_path)
    open_tablet(prepare=lambda page: page.clock.set_fixed_time("2041-03-04T19:00:00Z")).start_game()
    assert rig.table.snapshot.record.started.startswith("2041-03-04T19:0")


def test_chimes_start_again_after_the_screen_was_locked(open_tablet):
    tablet = open_tablet(prepare=lambda page: page.add_init_script(LOCKING_AUDIO))
    tablet.tap("Turn sound on")
    tablet.page.evaluate(
        "() => { audio.state = 'interrupted'; document.dispatchEvent(new Event('visibilitychange')); }"
    )
    assert tablet.page.evaluate("() => audio.state") == "running"
