"""Games played with the buttons, the virtual tray and luma's dummy display, and nothing else."""

import random
from contextlib import nullcontext

import pytest
from luma.core.device import dummy

from benchmarks.scripted.tray import ScriptedTray
from device.live.live_tray import LiveTray
from device.live.tray_outline import TrayOutline, as_corners
from device.panel.display import PAGE_SECONDS, Display
from device.panel.drawing import draw
from device.panel.game_setup import GIVE_UP_SECONDS
from device.panel.gpio import mock_pins
from device.panel.pages import Row
from device.panel.panel import Panel
from device.rules.house import HouseRules
from device.rules.moves import Stand, Throw
from device.settings.values import Pins
from device.table.table import Table

SHORT_GAME = HouseRules.parse({"target": 12})


class Rig:
    def __init__(self, folder):
        self.scene, self.table, self.oled = ScriptedTray(seed=1, fps=8), Table.in_memory(), dummy(mode="1")
        tray_outline = TrayOutline(folder / "outline.json", as_corners(self.scene.outline, self.scene.picture(0)))
        self.live = LiveTray(self.table, self._open_panel, tray_outline, camera="pi", clock=self.clock)
        self.display = Display(lambda: nullcontext(self.oled), lambda: ["http://10.42.0.1/"], self.clock)
        self.film()

    def clock(self):
        return self.scene.now

    def _open_panel(self, on_press, on_change):
        return Panel(Pins(), mock_pins(), on_press, on_change, clock=self.clock)

    def film(self, seconds=0.6):
        self.scene.wait(seconds)
        for frame in self.scene.frames():
            self.live.work(frame)
        self.refresh()

    def refresh(self):
        self.live.work(self.live.backlog.take(0))
        self.display.show(self.live.screen)
        self.display.tick()

    def press(self, button, times=1, seconds=0.1):
        pin = self.live.panel.pin_factory.pin(Pins().buttons[button])
        for _ in range(times):
            pin.drive_low()
            self.scene.now += seconds
            pin.drive_high()
            self.live.panel.tick()
            self.refresh()

    def hold(self, button):
        self.press(button, seconds=1.6)

    def shows(self, *rows):
        return self.oled.image.tobytes() == draw([Row(*row.split("|")) for row in rows]).tobytes()

    def turn_page(self):
        self.scene.now += PAGE_SECONDS + 0.01
        self.display.tick()

    def finish_a_game(self, *names):
        self.table.new_game(names, SHORT_GAME)
        self.table.play([Throw((6, 5, 4, 6, 6)), Stand()])

    @property
    def names(self):
        return [player.name for player in self.table.snapshot.game.players]

    @property
    def lit(self):
        return sum(light != "off" for light in self.live.lights.values())


@pytest.fixture
def rig(tmp_path):
    rig = Rig(tmp_path)
    yield rig
    rig.live.panel.close()


def test_a_whole_game_on_a_new_tray(rig):
    assert rig.shows("New game", "Press Stand for", "each player,", "then hold it.")
    rig.press("stand", 2)
    assert rig.shows("2 players?", "Stand: one more", "Undo: one fewer", "Hold Stand: go")
    rig.hold("stand")
    assert rig.shows("Player 1|0", "Throw 5 dice")
    totals, names, dice = [0, 0], rig.names, random.Random(1)
    while max(totals) < 100:
        for seat, (low, high) in enumerate([(6, 6), (dice.randint(1, 2), 3)]):
            rig.scene.pick_up()
            rig.scene.throw(6, 5, 4, low, high)
            rig.film()
            read, other = "Read|" + " ".join(sorted(f"654{low}{high}", reverse=True)), 1 - seat
            mine, theirs = f"{names[seat]}|{totals[seat]}", f"{names[other]}|{totals[other]}"
            assert rig.shows(mine, read, f"Cargo {low + high}|2 left", theirs)
            rig.press("stand")
            rig.film(0.3)
            totals[seat] += low + high
            if totals[seat] >= 100:
                break
            assert rig.shows(theirs, "Throw 5 dice", f"{names[seat]}|got {low + high}", read)
    assert rig.shows("Player 1|wins", "Player 1|108", f"Player 2|{totals[1]}")
    rig.hold("stand")
    assert rig.shows("Player 1|0", "Throw 5 dice")
    assert rig.table.journal.count() == 2


def test_the_lights_count_the_players_and_undo_takes_one_off(rig):
    rig.press("stand", 5)
    rig.press("undo")
    assert rig.lit == 4
    rig.hold("stand")
    assert rig.names == ["Player 1", "Player 2", "Player 3", "Player 4"]


def test_the_count_stops_at_twenty(rig):
    rig.press("stand", 25)
    rig.hold("stand")
    assert len(rig.names) == 20


@pytest.mark.parametrize("presses", [0, 1])
def test_a_hold_is_a_rematch_even_after_one_that_was_too_short(rig, presses):
    rig.finish_a_game("Ann", "Bo", "Cy")
    rig.press("stand", presses)
    rig.hold("stand")
    game = rig.table.snapshot.game
    assert (rig.names, game.rules, game.winners) == (["Ann", "Bo", "Cy"], SHORT_GAME, ())


def test_with_no_game_on_the_table_the_last_players_come_from_the_logbook(rig):
    rig.finish_a_game("Ann", "Bo")
    rig.finish_a_game("Cy", "Di")
    rig.table.history.delete_game(2)
    rig.hold("stand")
    assert rig.names == ["Ann", "Bo"]


def test_a_count_lapses_and_undo_is_undo_again(rig):
    rig.finish_a_game("Ann", "Bo")
    rig.press("stand", 3)
    rig.scene.now += GIVE_UP_SECONDS
    rig.press("undo")
    assert rig.table.snapshot.game.turn.player == "Ann"


def test_a_paused_game_is_left_only_on_purpose_and_stays_in_the_logbook(rig):
    rig.table.new_game(["Ann", "Bo"], HouseRules())
    rig.table.play([Throw((6, 1, 1, 2, 2))])
    rig.press("stand", 3)
    rig.hold("stand")
    rig.hold("undo")
    rig.hold("stand")
    assert (rig.names, rig.table.snapshot.paused) == (["Ann", "Bo"], True)
    rig.press("stand", 3)
    rig.hold("stand")
    assert (len(rig.names), rig.table.snapshot.paused, rig.table.journal.count()) == (3, False, 2)


def test_a_hint_comes_first_and_then_whose_turn_it_is(rig):
    rig.hold("stand")
    rig.scene.throw(6, 5, 4, 2)
    rig.film()
    assert rig.shows("Player 1|0", "Waiting for one", "more die.")
    rig.turn_page()
    assert rig.shows("Player 1|0", "Throw 5 dice")
