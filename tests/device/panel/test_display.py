"""The display: what it says, and luma's real drivers on a bus that can fail."""

import errno
import json
import threading
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import create_autospec

import pytest
import smbus2
from luma.core.device import dummy

from device.host import pi
from device.panel.display import JOINING_SECONDS, PAGE_SECONDS, RETRY_SECONDS, Display, on_the_header
from device.panel.drawing import HEIGHT, WIDTH, draw
from device.panel.pages import COLUMNS, ROWS, Row, Screen, joining_pages, screen_for
from device.rules.house import HouseRules
from device.rules.moves import Throw
from device.settings.load import load_settings
from device.status import Question, TrayStatus
from device.table.table import Table

URLS = ["http://192.168.100.200/", "http://172.17.0.1/", "http://cargotray.local/"]
HELLO = Screen(((Row("Hello"),),))


def table_of(*names, **rules):
    table = Table.in_memory()
    table.new_game(names, HouseRules.parse(rules))
    return table


def words(pages):
    return " ".join(" ".join(row).strip() for page in pages for row in page)


def test_with_twenty_players_every_total_comes_round_under_whose_turn_it_is():
    names = [f"Sailor {number}" for number in range(20)]
    table = table_of(*names)
    for _ in range(2):
        pages = screen_for(table.snapshot, TrayStatus()).pages
        assert {page[0] for page in pages} == {("Sailor 0", "0")}
        assert {row for page in pages for row in page} >= {(name, "0") for name in names}
        assert max(map(len, pages)) == ROWS
        table.play([Throw((1, 1, 2, 2, 3))])


def test_a_question_keeps_its_dice_in_view_and_says_what_the_buttons_do():
    question = Question(1, "I can't see the ringed die well. Is it a 4?", "Ann", (6, 4, 2), (1,))
    pages = screen_for(table_of("Ann", "Bo").snapshot, TrayStatus(question=question)).pages
    assert {page[1].text for page in pages} == {" 6 (4) 2 "}
    assert words(page[2:] for page in pages) == f"Stand: yes Undo: no throw {question.text}"


def test_a_throw_for_who_starts_is_shown():
    table = table_of("Ann", "Bo", starter="high_die")
    table.play([Throw((1,) * table.snapshot.game.turn.to_throw)])
    assert words(screen_for(table.snapshot, TrayStatus()).pages).startswith("Bo 0 Throw for start Ann Read 1")


def test_an_address_and_the_longest_password_are_shown_whole():
    password = "".join(map(chr, range(40, 103)))
    rows = [row.text for page in joining_pages(URLS, "Cargo Tray", password) for row in page[1:]]
    assert rows[:2] == ["192.168.100.200", "cargotray.local"]
    assert "".join(rows).endswith(password)
    assert max(map(len, rows)) == COLUMNS


@pytest.mark.parametrize("name", ["W" * 24, "船長" * 12, "🎲" * 24, "عبد الرحمن بن عبد العزيز"])
def test_a_long_name_never_covers_its_total(name):
    right = (WIDTH - 26, 0, WIDTH, HEIGHT)
    named, bare = (draw((Row(text, "108"), Row(text, "108"))).crop(right).tobytes() for text in (name, ""))
    assert named == bare


@pytest.mark.parametrize(("one", "other"), ["Жж", "船長", "אב", "कख", "🎲🐙"])
def test_other_scripts_are_letters_and_not_boxes(one, other):
    assert draw((Row(one),)).tobytes() != draw((Row(other),)).tobytes()


def test_the_password_is_shown_only_when_idle_and_is_never_on_the_screen_that_pages_get(tmp_path, monkeypatch):
    monkeypatch.setattr(pi, "PASSWORD_FILE", tmp_path / "password")
    pi.PASSWORD_FILE.write_text("k7mq2xw9fhtb\n")
    card = draw((Row("Wi-Fi hotspot"), Row("Cargo Tray"), Row("Password:"), Row("k7mq2xw9fhtb"))).tobytes()
    table, oled, clock = table_of("Ann", "Bo"), dummy(mode="1"), SimpleNamespace(now=0.0)
    display = Display(lambda: nullcontext(oled), lambda: URLS, lambda: clock.now)
    for paused in (False, True):
        screen, seen = screen_for(table.set_paused(paused), TrayStatus()), set()
        display.show(screen)
        for _ in range(6):
            display.tick()
            seen.add(oled.image.tobytes())
            clock.now += JOINING_SECONDS
        assert (card in seen) == paused
        assert "k7mq" not in json.dumps(screen.pages)


def test_the_hotspot_script_agrees_on_the_name_and_the_file():
    script = Path("systemd/hotspot.sh").read_text()
    assert f'NETWORK="{pi.HOTSPOT}"' in script
    assert f":-{pi.PASSWORD_FILE}}}" in script


@pytest.mark.parametrize("chip", ["ssd1306", "sh1106"])
def test_a_display_that_is_missing_or_unplugged_is_taken_up_when_it_answers(chip, monkeypatch):
    bus, clock = create_autospec(smbus2.SMBus, instance=True), SimpleNamespace(now=0.0)
    bus.__enter__.return_value, bus.__exit__.return_value = bus, False
    monkeypatch.setattr(smbus2, "SMBus", lambda path: bus)
    display = Display(partial(on_the_header, chip), list, lambda: clock.now)
    display.show(HELLO)

    def lit_bytes_after(seconds, error=None):
        bus.reset_mock()
        bus.write_byte_data.side_effect = bus.write_i2c_block_data.side_effect = error
        clock.now += seconds
        display.tick()
        blocks = [call.args[2] for call in bus.write_i2c_block_data.call_args_list if call.args[:2] == (0x3C, 0x40)]
        return sum(byte != 0 for block in blocks for byte in block)

    for _ in range(2):
        assert lit_bytes_after(PAGE_SECONDS, OSError(errno.EIO, "Input/output error")) == 0
        assert bus.__exit__.call_count == 1
        assert lit_bytes_after(1) == 0
        assert lit_bytes_after(RETRY_SECONDS) > WIDTH


def test_a_display_that_hangs_holds_up_neither_showing_nor_closing():
    hanging, let_go = threading.Event(), threading.Event()
    display = Display(lambda: hanging.set() or let_go.wait(), list)
    display.start()
    assert hanging.wait(10)
    display.show(HELLO)
    display.close()
    assert "display" in [thread.name for thread in threading.enumerate()]
    let_go.set()


@pytest.mark.parametrize(
    ("text", "is_sought"), [("", True), ('[display]\nchip = "None"', False), ("[buttons]\nstand = 3", False)]
)
def test_a_display_is_sought_unless_the_settings_rule_it_out(tmp_path, text, is_sought):
    (tmp_path / "settings.toml").write_text(text)
    assert load_settings(tmp_path / "settings.toml").has_display == is_sought
