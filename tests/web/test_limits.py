"""Streams, sizes, and clients that stall. The sockets here only ever reach the test's own server on loopback."""

import gc
import gzip
import http.client
import itertools
import json
import socket
import threading
import time
import weakref
from contextlib import ExitStack, closing

import pytest
from flask import Flask

from tests.web.site import PHONE, STRANGER
from web import feed, limits
from web.feed import BACKLOG, Feed
from web.server import ListenError, WebServer, free_address, is_local_only, urls_for

PATIENCE = 20  # seconds; only ever waited out when a test fails
JSON = {"Content-Type": "application/json"}
STREAM = b"GET /api/events HTTP/1.1\r\nHost: localhost\r\n\r\n"
STALLS = [
    b"",
    b"GET /api/sta",
    b"POST /api/undo HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n{",
    b"GET /api/state HTTP/1.1\r\nHost: localhost\r\n\r\n" * 100,
]


def connect(server, sent=b""):
    connection = socket.create_connection(("127.0.0.1", server.port), PATIENCE)
    connection.sendall(sent)
    return connection


def ask(server, method, path, body=None, headers=JSON):
    with closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=PATIENCE)) as connection:
        connection.request(method, path, body, headers)
        response = connection.getresponse()
        return response.status, json.load(response)


def start_game(server):
    return ask(server, "POST", "/api/game", '{"players": ["Red", "Blue"]}')


def states(connection):
    response = http.client.HTTPResponse(connection)
    response.begin()
    assert response.status == 200
    return (json.loads(line[5:]) for line in response if line.startswith(b"data:") and line.strip() != b"data: {}")


def is_closed(connection):
    try:
        while connection.recv(65536):
            pass
    except ConnectionResetError:
        pass
    return True


def test_two_pages_get_the_state_at_once_and_every_move_after(server):
    with connect(server, STREAM) as one, connect(server, STREAM) as other:
        pages = [states(one), states(other)]
        assert [next(page)["phase"] for page in pages] == ["idle", "idle"]
        start_game(server)
        assert [next(page)["version"] for page in pages] == [1, 1]


def test_a_quiet_stream_has_heartbeats_and_ends_after_a_while(monkeypatch):
    monkeypatch.setattr(feed, "HEARTBEAT_SECONDS", 0)
    sent = list(feed.stream(Feed(dict), itertools.count(0, 4).__next__))
    assert sent[0].startswith(b"data: {")
    assert set(sent[1:]) == {b"event: heartbeat\ndata: {}\n\n"}
    assert len(sent) == feed.STREAM_SECONDS / 4


def test_a_stream_far_behind_skips_ahead_and_nobody_writes_out_what_it_missed():
    feed, written = Feed(dict), []
    for number in range(100):
        feed.publish(lambda number=number: written.append(number) or {})
    assert feed.after(1, 0)[-1] == feed.latest()
    assert written == list(range(100 - BACKLOG, 100))


def test_advice_and_lights_merge_into_their_move_but_no_move_is_left_out(site, tablet):
    serial = tablet.get("state")["serial"]
    tablet.start()
    tablet.score(1, 1)
    site.tray.show(hint="Blue throws all five.")
    sent = [json.loads(state) for _, state in site.api.feed.after(serial, 0)]
    assert ([state["version"] for state in sent], sent[-1]["tray"]["hint"]) == ([1, 2, 3], "Blue throws all five.")


def test_one_device_cannot_take_all_the_streams_and_a_closed_one_is_free_again(site):
    stranger, phone = site.visitor(STRANGER).client, site.visitor(PHONE).client
    held = [stranger.get("/api/events") for _ in range(limits.STREAMS_PER_DEVICE + 1)]
    assert [each.status_code for each in held] == [200] * limits.STREAMS_PER_DEVICE + [503]
    assert phone.get("/api/events").status_code == 200
    held[0].close()
    assert stranger.get("/api/events").status_code == 200


def test_a_device_exports_one_file_at_a_time_and_is_told_the_limit(site):
    phone = site.visitor(PHONE).client
    with phone.get("/api/export.csv"):
        refused = phone.get("/api/export.json")
        assert (refused.status_code, "1 for one device" in refused.json["error"]) == (503, True)
    with phone.get("/api/export.json") as again:
        assert again.status_code == 200


class FrozenClock:
    now = 0.0

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


@pytest.fixture
def still(monkeypatch):
    monkeypatch.setattr(limits, "time", FrozenClock())
    return limits.time


def test_a_device_that_reads_too_fast_is_told_the_limit_and_can_still_move(site, still, monkeypatch):
    monkeypatch.setattr(limits, "REQUESTS_AT_ONCE", 20)
    stranger = site.visitor(STRANGER)
    *answered, refused = [stranger.client.get("/api/proof") for _ in range(21)]
    assert {each.status_code for each in answered} == {200}
    assert (refused.status_code, refused.json["code"], refused.headers["Retry-After"]) == (429, "too_fast", "1")
    assert f"{limits.REQUESTS_PER_SECOND} reads a second" in refused.json["error"]
    assert stranger.start()["phase"] == site.visitor(PHONE).get("state")["phase"] == "playing"
    assert [stranger.refused("coach", on=True)[0] for _ in range(20)] == [200] * 19 + [429]
    still.sleep(1)
    assert stranger.get("state")["phase"] == "playing"


def test_with_every_stream_taken_the_next_is_refused_and_moves_still_go_through(server):
    with ExitStack() as stack:
        for _ in range(limits.STREAMS):
            next(states(stack.enter_context(connect(server, STREAM))))
        status, body = ask(server, "GET", "/api/events")
        assert (status, body["code"]) == (503, "busy")
        assert start_game(server)[0] == 200


def test_stalled_clients_do_not_keep_a_tablet_out(server):
    with ExitStack() as stack:
        page = states(stack.enter_context(connect(server, STREAM)))
        next(page)
        for sent in STALLS * 5:
            stack.enter_context(connect(server, sent))
        assert start_game(server)[0] == 200
        assert next(page)["version"] == 1


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(limits, "STALLED_SECONDS", 0.3)


@pytest.mark.parametrize("sent", STALLS[:3])
def test_a_client_that_stalls_is_dropped_and_a_live_page_is_not(impatient, server, sent):
    with connect(server, STREAM) as live, connect(server, sent) as stalled:
        page = states(live)
        next(page)
        assert is_closed(stalled)
        start_game(server)
        assert next(page)["version"] == 1


def test_a_page_that_stops_reading_gives_its_stream_back(impatient, one_stream, server):
    with connect(server, STREAM) as asleep:
        next(states(asleep))
        for _ in range(2000):  # a bound; it takes as many as fill the system's buffers
            server._publisher.feed.publish(lambda: {"padding": "x" * 200_000})
            with connect(server, STREAM) as another:
                if b" 200 " in another.recv(20):
                    return
    pytest.fail("The stream was never given back.")


@pytest.fixture
def one_stream(monkeypatch):
    monkeypatch.setattr(limits, "STREAMS", 1)


def test_a_jump_of_the_wall_clock_drops_no_live_page(server, monkeypatch):
    with connect(server, STREAM) as live:
        page = states(live)
        next(page)
        for version, year in enumerate((2000, 2100, 1980), 1):
            monkeypatch.setattr(time, "time", lambda year=year: (year - 1970) * 365 * 86400.0)
            start_game(server)
            assert version in (state["version"] for state in page)


def test_closing_ends_open_streams_and_leaves_no_thread(server):
    with connect(server, STREAM) as page, connect(server, STALLS[2]) as stalled:
        next(states(page))
        server.close()
        assert is_closed(page)
        assert is_closed(stalled)
    for thread in threading.enumerate():
        if thread.name.startswith(("web", "CP Server", "advisor")):
            thread.join(PATIENCE)
            assert not thread.is_alive()


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({**JSON, "Content-Length": str(10**9)}, 413),
        ({**JSON, "Content-Length": str(10**6), "Host": "other.test"}, 413),
        ({"Cookie": "x" * limits.HEADER_BYTES}, 413),
        ({**JSON, "Content-Length": "many"}, 400),
    ],
)
def test_a_request_past_a_limit_is_refused_before_it_is_read(server, headers, status):
    with closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=PATIENCE)) as connection:
        connection.request("POST", "/api/game", None, headers)
        assert connection.getresponse().status == status


def test_a_body_sent_in_chunks_is_taken_up_to_the_limit(server):
    assert ask(server, "POST", "/api/game", [b'{"players": ', b'["Red", "Blue"]}'])[0] == 200
    assert ask(server, "POST", "/api/undo", [b"{", b" " * limits.BODY_BYTES + b"}"])[1]["code"] == "too_large"


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        ("[" * 30_000 + "]" * 30_000, 400, "nested"),
        ('{"players": ' + "[" * 9 + "]" * 9 + "}", 400, "nested"),
        ('{"players": ["Red", "Blue"]' + " " * limits.BODY_BYTES + "}", 413, "64 kB"),
        ('{"version": ' + "9" * 5000 + "}", 400, "JSON"),
        ('{"players": ["\\ud800", "Blue"]}', 400, "JSON"),
        ('{"version": NaN}', 400, "JSON"),
        ("", 400, "{}"),
        ("[]", 400, "object"),
    ],
    ids=range(8),
)
def test_an_absurd_body_is_refused_in_plain_words(tablet, body, status, words):
    response = tablet.client.post("/api/game", data=body, headers=JSON)
    assert (response.status_code, words in response.json["error"]) == (status, True)


def test_the_page_is_sent_compressed_and_not_twice(tablet):
    with tablet.client.get("/") as plain, tablet.client.get("/", headers={"Accept-Encoding": "gzip"}) as packed:
        assert gzip.decompress(packed.data) == plain.data
    with tablet.client.get("/", headers={"Accept-Encoding": "gzip", "If-None-Match": packed.headers["ETag"]}) as again:
        assert again.status_code == 304


def test_a_busy_port_is_named(server):
    with pytest.raises(ListenError, match=f"port {server.port}: the port is already in use"):
        free_address("127.0.0.1", server.port)


def test_addresses_say_whether_another_device_can_join(monkeypatch):
    assert (urls_for("::1", 80), is_local_only(urls_for("127.0.0.1", 8654))) == (["http://[::1]/"], True)
    monkeypatch.setattr("web.server._own_addresses", lambda: ["127.0.0.1", PHONE])
    monkeypatch.setattr(socket, "gethostname", lambda: "dice")
    assert urls_for("0.0.0.0", 8654) == [f"http://{PHONE}:8654/", "http://dice.local:8654/"]


def test_a_closed_server_lets_go_of_its_app():
    earlier, app = set(threading.enumerate()), Flask("closed")
    WebServer(app, free_address("127.0.0.1", 0)).close()
    for thread in set(threading.enumerate()) - earlier:
        thread.join(PATIENCE)
    kept = weakref.ref(app)
    del app
    gc.collect()
    assert kept() is None
