"""Publishes the table's changes from a thread of its own, so that a slow or absent broker never delays a move."""

import json
import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from typing import Any

import paho.mqtt.client as paho

from device.mqtt.discovery import discovery_messages
from device.scoreboard import game_state
from device.settings import Mqtt
from device.table import Snapshot, Table

log = logging.getLogger(__name__)

MOST_WAITING = 500
STALE_SECONDS = 60.0
"""An event that waited longer for the broker is dropped: nobody wants the lights to flash for an hour-old win."""
RETRY_SECONDS = (1, 15)
KEEPALIVE_SECONDS = 30
CLOSE_SECONDS = 0.3


class Publisher:
    def __init__(self, table: Table, settings: Mqtt, clock: Callable[[], float] = time.monotonic) -> None:
        self._settings, self._clock = settings, clock
        self._waiting: deque[tuple[float, Snapshot]] = deque(maxlen=MOST_WAITING)
        self._wake, self._offline = threading.Event(), threading.Event()
        self._offline.set()
        self._is_closing = self._must_greet = False
        self._complaint = ""
        self._client = client = new_client()
        client.on_connect, client.on_disconnect = self._on_connect, self._on_disconnect
        client.on_connect_fail = lambda *_: self._complain("cannot be reached")
        if settings.username:
            client.username_pw_set(settings.username, settings.password)
        client.will_set(f"{settings.topic}/online", "offline", qos=1, retain=True)
        client.max_queued_messages_set(MOST_WAITING * 4)
        client.reconnect_delay_set(*RETRY_SECONDS)
        self._table = table
        table.subscribe(self._on_change)
        self._thread = threading.Thread(target=self._run, name="mqtt", daemon=True)
        self._thread.start()
        client.connect_async(settings.host, settings.port, KEEPALIVE_SECONDS)
        client.loop_start()

    def close(self) -> None:
        """Waits only a moment. If the broker has not heard by then, the last will says "offline" for us."""
        self._is_closing = True
        self._wake.set()
        self._thread.join(CLOSE_SECONDS)
        self._offline.wait(CLOSE_SECONDS)

    def _on_change(self, snapshot: Snapshot) -> None:
        self._waiting.append((self._clock(), snapshot))
        self._wake.set()

    def _on_connect(self, _client: Any, _data: Any, _flags: Any, refusal: Any, *_: Any) -> None:
        if refusal != 0:
            self._complain("refused the connection; check username and password under [mqtt]")
            return
        log.info("Connected to the MQTT broker at %s", self._settings.host)
        self._complaint, self._must_greet = "", True
        self._offline.clear()
        self._wake.set()

    def _on_disconnect(self, *_: Any) -> None:
        self._offline.set()

    def _complain(self, complaint: str) -> None:
        if complaint != self._complaint:
            self._complaint = complaint
            log.warning("The MQTT broker at %s:%d %s", self._settings.host, self._settings.port, complaint)

    def _run(self) -> None:
        is_last = False
        while not is_last:
            self._wake.wait()
            self._wake.clear()
            is_last = self._is_closing
            try:
                if not self._offline.is_set():
                    self._publish()
            except Exception:  # the game matters more than its announcements
                log.exception("Publishing to MQTT failed")
        self._retain(f"{self._settings.topic}/online", "offline")
        self._client.disconnect()

    def _publish(self) -> None:
        topic = self._settings.topic
        if self._must_greet:
            # A broker that has restarted may have forgotten everything.
            self._must_greet = False
            for name, sensor in discovery_messages(topic).items():
                self._retain(name, json.dumps(sensor))
            self._retain(f"{topic}/online", "online")
        while self._waiting:
            at, snapshot = self._waiting.popleft()
            if self._clock() - at < STALE_SECONDS:
                change = game_state(snapshot)["change"]
                for event in change["events"]:
                    message = {**event, "change": change["kind"], "version": snapshot.version}
                    self._client.publish(f"{topic}/event", json.dumps(message), qos=1)
        self._retain(f"{topic}/state", json.dumps(game_state(self._table.snapshot)))

    def _retain(self, topic: str, text: str) -> None:
        # At QoS 1, paho would send an old one again after reconnecting, on top of the new one.
        self._client.publish(topic, text, qos=0, retain=True)


def new_client() -> Any:
    """Debian 12 has paho 1.6, and paho 2 wants to be told the style of callback. Ours suit both."""
    style = getattr(paho, "CallbackAPIVersion", None)
    client: Any = paho.Client
    return client(style.VERSION2) if style else client()
