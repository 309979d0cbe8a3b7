"""The real `cargotray run`, in a process of its own."""

import socket

from benchmarks import kills
from benchmarks._running import HOST, PATIENCE_SECONDS, Running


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


def test_a_second_instance_and_a_busy_port_get_one_line_and_the_first_stops_cleanly_under_a_stream(tmp_path):
    with Running(tmp_path / "one") as first:
        first.wait_for_page()
        for folder, port, words in (("one", None, "Another Cargo Tray"), ("two", first.port, "already in use")):
            with Running(tmp_path / folder, port) as second:
                assert second.process.wait(PATIENCE_SECONDS) != 0
                (line,) = second.output.splitlines()
                assert words in line

        with socket.create_connection((HOST, first.port), PATIENCE_SECONDS) as page:
            page.sendall(b"GET /api/events HTTP/1.1\r\nHost: localhost\r\n\r\n")
            assert page.recv(99).startswith(b"HTTP/1.1 200")
            first.process.terminate()
            assert first.process.wait(PATIENCE_SECONDS) == 0
        assert "Traceback" not in first.output
