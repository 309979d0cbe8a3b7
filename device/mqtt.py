"""Publishes the table's changes to MQTT from a thread of its own, so that no broker can delay a move."""

import json
import logging
import re
import socket
import threading
import time
import zlib
from collections import deque
from collections.abc import Callable
from typing import Any

import paho.mqtt.client as paho

from device.scoreboard.state import game_state
from device.settings.values import Mqtt
from device.table.snapshot import Snapshot
from device.table.table import Table

log = logging.getLogger(__name__)

MOST_WAITING = 500
STALE_SECONDS = 60.0
"""An event that waited longer for the broker is dropped: nobody wants the lights to flash for an hour-old win."""
RETRY_SECONDS = (1, 15)
KEEPALIVE_SECONDS = 30
ANSWER_SECONDS = 5
"""A broker that takes longer has hung."""
CLOSE_SECONDS = 0.3
_SENSORS = {
    "phase": ("Phase", "value_json.phase"),
    "player": ("Player", "value_json.turn.player if value_json.turn else None"),
    "round": ("Round", "value_json.round"),
    "to_beat": ("Score to beat", "value_json.to_beat.score if value_json.to_beat else None"),
    "winners": ("Winners", "value_json.winners | join(', ') or None"),
}


class _LostError(Exception):
    """The connection is of no more use."""


class Publisher:
    """Each connection has a client of its own, because paho would send old messages again on the next."""

    def __init__(self, table: Table, settings: Mqtt, clock: Callable[[], float] = time.monotonic) -> None:
        self._table, self._settings, self._clock = table, settings, clock
        self._waiting: deque[tuple[float, Snapshot]] = deque(maxlen=MOST_WAITING)
        self._wake, self._closing = threading.Event(), threading.Event()
        self._answers: list[Any] = []
        # Under one name, a new connection ends the old one first, whose last will would otherwise come after it.
        self._name = f"cargotray{zlib.crc32(f'{socket.gethostname()} {settings.topic}'.encode()):08x}"
        self._complaint = ""
        self._retry = RETRY_SECONDS[0]
        table.subscribe(self._on_change)
        self._thread = threading.Thread(target=self._run, name="mqtt", daemon=True)
        self._thread.start()

    def close(self) -> None:
        """Waits only a moment. If the broker has not heard by then, the last will says "offline" for us."""
        self._closing.set()
        self._wake.set()
        self._thread.join(2 * CLOSE_SECONDS)

    def _on_change(self, snapshot: Snapshot) -> None:
        self._waiting.append((self._clock(), snapshot))
        self._wake.set()

    def _run(self) -> None:
        while not self._closing.is_set():
            client = new_client(self._name)
            try:
                self._connect(client)
                self._serve(client)
            except (OSError, UnicodeError):
                self._complain("cannot be reached")
            except _LostError as error:
                self._complain(str(error))
            except Exception:  # the game matters more than its announcements
                log.exception("Publishing to MQTT failed")
            if connection := client.socket():
                connection.close()
            self._closing.wait(self._retry)
            self._retry = min(2 * self._retry, RETRY_SECONDS[1])

    def _connect(self, client: Any) -> None:
        settings, answers = self._settings, self._answers
        client.on_connect = lambda _client, _data, _flags, refusal, *_: answers.append(refusal)
        client.on_unsubscribe = lambda *_: answers.append(0)
        if settings.username:
            client.username_pw_set(settings.username, settings.password)
        client.will_set(f"{settings.topic}/online", "offline", qos=1, retain=True)
        client.max_inflight_messages_set(0)
        client.connect(settings.host, settings.port, KEEPALIVE_SECONDS)
        if self._answer(client) != 0:
            raise _LostError("refused the connection; check username and password under [mqtt]")
        log.info("Connected to the MQTT broker at %s", settings.host)
        self._complaint, self._retry = "", RETRY_SECONDS[0]

    def _serve(self, client: Any) -> None:
        topic = self._settings.topic
        # A broker that has restarted may have forgotten everything.
        for name, sensor in discovery_messages(topic).items():
            client.publish(name, json.dumps(sensor), retain=True)
        client.publish(f"{topic}/online", "online", retain=True)
        self._publish(client)
        while not self._closing.is_set() or self._waiting:
            self._wake.wait(RETRY_SECONDS[0])
            self._wake.clear()
            if self._waiting:
                self._publish(client)
            elif client.loop(0):
                raise _LostError("has closed the connection")
        client.publish(f"{topic}/online", "offline", retain=True)
        client.disconnect()

    def _publish(self, client: Any) -> None:
        """Events go only to a broker that has just answered: one that has hung would pass them on when it woke."""
        topic, count = self._settings.topic, len(self._waiting)
        self._make_sure(client)
        for at, snapshot in (self._waiting.popleft() for _ in range(count)):
            if self._clock() - at < STALE_SECONDS:
                change = game_state(snapshot)["change"]
                for event in change["events"]:
                    message = {**event, "change": change["kind"], "version": snapshot.version}
                    client.publish(f"{topic}/event", json.dumps(message), qos=1)
        client.publish(f"{topic}/state", json.dumps(game_state(self._table.snapshot)), retain=True)
        self._make_sure(client)

    def _make_sure(self, client: Any) -> None:
        """That the broker has dealt with all that was sent. This request is one that no other client sees."""
        client.unsubscribe(self._settings.topic)
        self._answer(client)

    def _answer(self, client: Any) -> Any:
        deadline = time.monotonic() + ANSWER_SECONDS
        while not self._answers:
            if (client.loop(CLOSE_SECONDS) or time.monotonic() > deadline) and not self._answers:
                raise _LostError("does not answer")
        return self._answers.pop()

    def _complain(self, complaint: str) -> None:
        if complaint != self._complaint:
            self._complaint = complaint
            log.warning("The MQTT broker at %s:%d %s", self._settings.host, self._settings.port, complaint)


def new_client(name: str = "") -> Any:
    """Debian 12 has paho 1.6, and paho 2 wants to be told the style of callback. Ours suit both."""
    style = getattr(paho, "CallbackAPIVersion", None)
    client: Any = paho.Client
    return client(style.VERSION2, name) if style else client(name)


def discovery_messages(topic: str) -> dict[str, dict[str, Any]]:
    """By topic. Two trays with different topics are two devices."""
    tray = re.sub(r"[^A-Za-z0-9-]", lambda other: f"_{ord(other[0]):x}", topic)
    return {
        f"homeassistant/sensor/{tray}/{key}/config": {
            "name": name,
            "unique_id": f"{tray}_{key}",
            "state_topic": f"{topic}/state",
            "value_template": "{{ " + value + " }}",
            "availability_topic": f"{topic}/online",
            "device": {"identifiers": [tray], "name": "Cargo Tray"},
        }
        for key, (name, value) in _SENSORS.items()
    }
