"""The real `cargotray run`, in a process of its own."""

import json
import socket
from base64 import b64encode

from benchmarks import kills
from benchmarks._running import HOST, PATIENCE_SECONDS, Running

COUNT_LIT_PINS_AT_EXIT = """
import atexit
from device.panel import panel
factory = panel.mock_pins()
panel.mock_pins = lambda: factory
atexit.register(lambda: print("lit:", sum(pin.function == "output" and pin.state for pin in factory.pins.values())))
"""
BREAK_THE_TRAYS_THREAD = """
from device.live.live_tray import LiveTray
LiveTray.work = lambda *_: 1 / 0
"""
STREAM = b"GET /api/events HTTP/1.1\r\nHost: localhost\r\n\r\n"


def test_a_few_kills_lose_no_acknowledged_move_and_invent_none(tmp_path):
    count = kills.measure(2, seed=2, data_dir=tmp_path)
    assert (count.kills, count.wrong) == (2, 0)


def test_the_kill_benchmark_notices_a_lost_move(tmp_path, monkeypatch):
    def lose_the_last_move(tray, model, dice, count):
        start = ("game", {"players": ["Red", "Blue"], "rules": {}})
        tray.api(*start)
        kills.apply(model, start)
        kills.apply(model, ("throw", {"faces": [6, 5, 4, 1, 1]}))
        return "stand", {}

    monkeypatch.setattr(kills, "play_until_killed", lose_the_last_move)
    assert kills.measure(1, seed=2, data_dir=tmp_path).wrong == 1


def test_the_kill_benchmark_allows_for_a_game_that_its_own_table_ends_later(tmp_path, monkeypatch):
    def play_to_the_end(tray, model, dice, count):
        monkeypatch.setattr(model.clock, "stamp", lambda: "2099-01-01T00:00:00Z")
        start = ("game", {"players": ["Red", "Blue"], "rules": {"target": 10}})
        for write in (start, ("throw", {"faces": [6, 5, 4, 6, 5]}), ("stand", {})):
            tray.api(*write)
            kills.apply(model, write)
        assert model.snapshot.game.winners == ("Red",)
        return start

    monkeypatch.setattr(kills, "play_until_killed", play_to_the_end)
    assert kills.measure(1, seed=2, data_dir=tmp_path).wrong == 0


def test_a_second_instance_and_a_busy_port_get_one_line_and_the_first_stops_cleanly_under_a_stream(tmp_path):
    with Running(tmp_path / "one") as first:
        first.wait_for_page()
        for folder, port, words in (("one", None, "Another Cargo Tray"), ("two", first.port, "already in use")):
            with Running(tmp_path / folder, port) as second:
                assert second.process.wait(PATIENCE_SECONDS) != 0
                (line,) = second.output.splitlines()
                assert words in line

        with socket.create_connection((HOST, first.port), PATIENCE_SECONDS) as page:
            page.sendall(STREAM)
            assert page.recv(99).startswith(b"HTTP/1.1 200")
            first.process.terminate()
            assert first.process.wait(PATIENCE_SECONDS) == 0
        assert "Traceback" not in first.output


def test_sigterm_puts_the_lights_out(tmp_path):
    with Running(tmp_path, prelude=COUNT_LIT_PINS_AT_EXIT) as tray:
        tray.wait_for_page()
        tray.api("game", {"players": ["Red", "Blue"]})
        with socket.create_connection((HOST, tray.port), PATIENCE_SECONDS) as page, page.makefile("rb") as lines:
            page.sendall(STREAM)
            tray.api("throw", {"faces": [6, 5, 4, 1, 1]})
            states = (json.loads(line[5:]) for line in lines if line.startswith(b'data: {"'))
            assert any({"name": "ship", "state": "on"} in state["tray"]["lights"] for state in states)
        tray.process.terminate()
        assert tray.process.wait(PATIENCE_SECONDS) == 0
        assert tray.output.splitlines()[-1] == "lit: 0"


def test_a_thread_that_dies_ends_the_tray_with_the_reason(tmp_path):
    with Running(tmp_path, prelude=BREAK_THE_TRAYS_THREAD) as tray:
        assert tray.process.wait(PATIENCE_SECONDS) == 1
        assert tray.output.splitlines()[-1] == "cargotray: The tray thread failed: division by zero"


def test_the_care_screen_changes_the_camera_restores_and_restarts_and_the_game_carries_on(tmp_path):
    def restarted_by(path, body):
        boot = tray.api(f"care/{path}", body)["boot"]
        return tray.wait_for_state(lambda state: state["boot"] != boot)

    with Running(tmp_path) as tray:
        tray.wait_for_page()
        tray.api("game", {"players": ["Red", "Blue"]})
        tray.api("throw", {"faces": [6, 5, 4, 1, 1]})
        backup = tray.request("/api/care/backup")[1]
        tray.api("stand", {})
        state = restarted_by("camera", {"camera": "virtual"})
        assert (state["tray"]["camera"], state["turn"]["player"]) == ("virtual", "Blue")
        tray.api("care/upload", {"upload": "a", "size": len(backup), "offset": 0, "data": b64encode(backup).decode()})
        assert restarted_by("restore", {"upload": "a"})["turn"]["player"] == "Red"
        assert tray.api("care")["restore"]["done"]
        assert restarted_by("camera", {"camera": "none"})["tray"]["faults"] == []
        tray.process.terminate()
        assert tray.process.wait(PATIENCE_SECONDS) == 0
        assert "Traceback" not in tray.output
