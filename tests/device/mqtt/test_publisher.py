"""The real paho against a real mosquitto on loopback."""

import json
import os
import queue
import signal
import socket
import subprocess
import threading
from contextlib import ExitStack, closing
from pathlib import Path

import jinja2
import pytest
import yaml

from device import mqtt
from device.appliance import running
from device.care.care import Care
from device.mqtt import Publisher, new_client
from device.rules.house import HouseRules
from device.rules.moves import Stand, Throw
from device.scoreboard.state import game_state
from device.settings.values import Mqtt, Settings
from device.table.table import Table

PATIENCE_SECONDS = 60


class Broker:
    def __init__(self, program, folder):
        self.program, self.config, self.process = program, folder / "mosquitto.conf", None
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.settings = Mqtt("127.0.0.1", self.port)

    def start(self, access="allow_anonymous true"):
        # As root it would otherwise become a user who cannot read the test's folder.
        self.config.write_text(f"listener {self.port} 127.0.0.1\nuser root\n{access}\n")
        self.process = subprocess.Popen([self.program, "-c", self.config], stderr=subprocess.PIPE, text=True)
        assert any("running" in line for line in self.process.stderr)

    def stop(self):
        if self.process:
            self.process.kill()
            self.process.communicate()
        self.process = None


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def broker(program, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    monkeypatch.setattr(mqtt, "RETRY_SECONDS", (0.05, 0.05))
    broker = Broker(program("mosquitto"), tmp_path)
    yield broker
    broker.stop()


@pytest.fixture
def listen(broker, stack):
    """Gives an endless iterator over the messages on a topic."""

    def listen(topic, login=None):
        heard, subscribed, client = queue.SimpleQueue(), threading.Event(), new_client()
        client.on_connect = lambda *_: client.subscribe(topic, qos=1)
        client.on_subscribe = lambda *_: subscribed.set()
        client.on_message = lambda _client, _data, message: heard.put(message)
        if login:
            client.username_pw_set(*login)
        client.connect("127.0.0.1", broker.port)
        client.loop_start()
        stack.callback(client.disconnect)
        assert subscribed.wait(PATIENCE_SECONDS)
        return iter(lambda: heard.get(timeout=PATIENCE_SECONDS), None)

    return listen


@pytest.fixture
def table(stack):
    return stack.enter_context(closing(Table.in_memory()))


def wait_for(messages, text):
    return next(message for message in messages if message.payload.decode() == text)


def state_of(table):
    return json.dumps(game_state(table.snapshot))


def play_a_game(table):
    table.new_game(["Red", "Blue"], HouseRules())
    while turn := table.snapshot.game.turn:
        table.play([Throw((6, 5, 4, 6, 6 if turn.player == "Red" else 1))])
        if table.snapshot.game.turn and table.snapshot.game.turn.can_stand:
            table.play([Stand()])


def test_every_event_of_a_game_arrives_in_order_and_an_undo_is_marked(broker, listen, table, stack):
    broker.start()
    events, changes = listen("cargotray/event"), []
    table.subscribe(lambda snapshot: changes.append(game_state(snapshot)))
    stack.enter_context(closing(Publisher(table, broker.settings)))
    play_a_game(table)
    table.undo()
    sent = [
        {**event, "change": state["change"]["kind"], "version": state["version"]}
        for state in changes
        for event in state["change"]["events"]
    ]
    assert [json.loads(next(events).payload) for _ in sent] == sent
    assert [event["change"] for event in sent if event["type"] == "game_over"] == ["move", "undo"]


def test_the_retained_state_is_right_after_the_broker_restarts(broker, listen, table, stack):
    broker.start()
    stack.enter_context(closing(Publisher(table, broker.settings)))
    table.new_game(["Red", "Blue"], HouseRules())
    wait_for(listen("cargotray/state"), state_of(table))
    broker.stop()
    table.play([Throw((6, 5, 4, 2, 2))])
    broker.start()
    wait_for(listen("cargotray/state"), state_of(table))
    kept = next(listen("cargotray/state"))
    assert (kept.retain, kept.payload.decode()) == (True, state_of(table))
    assert next(listen("cargotray/online")).payload == b"online"


def test_events_wait_a_minute_for_an_absent_broker_and_no_longer(broker, listen, table, stack, clock):
    settings = Mqtt("127.0.0.1", broker.port)
    announcer = stack.enter_context(closing(Publisher(table, settings, clock)))
    table.new_game(["Red", "Blue"], HouseRules())
    table.play([Throw((1, 1, 1, 1, 1))])
    clock.sleep(61)
    table.play([Throw((2, 2, 2, 2, 2))])
    listening, greet = threading.Event(), announcer._publish
    announcer._publish = lambda client: (listening.wait(PATIENCE_SECONDS), greet(client))
    broker.start()
    events = listen("cargotray/event")
    listening.set()
    assert json.loads(next(events).payload)["faces"] == [2] * 5


def test_a_broker_that_hangs_holds_up_no_move_and_gets_no_old_event_when_it_wakes(broker, listen, table, stack, clock):
    broker.start()
    stack.enter_context(closing(Publisher(table, broker.settings, clock)))
    events, _ = listen("cargotray/event"), wait_for(listen("cargotray/state"), state_of(table))
    broker.process.send_signal(signal.SIGSTOP)
    play_a_game(table)
    clock.sleep(78)
    broker.process.send_signal(signal.SIGCONT)
    table.undo()
    assert json.loads(next(events).payload)["change"] == "undo"


def test_a_tray_that_dies_is_announced_offline_by_its_last_will(broker, listen, table, stack, monkeypatch):
    client = new_client()
    monkeypatch.setattr(mqtt, "RETRY_SECONDS", (30, 30))
    monkeypatch.setattr(mqtt, "new_client", lambda _: client)
    broker.start()
    stack.enter_context(closing(Publisher(table, broker.settings)))
    wait_for(online := listen("cargotray/online"), "online")
    client.socket().shutdown(socket.SHUT_RDWR)
    assert next(online).payload == b"offline"


@pytest.mark.parametrize(
    ("event", "flashes"),
    [({}, True), ({"winners": []}, False), ({"change": "undo"}, False), ({"type": "round_over"}, False)],
)
def test_the_manuals_recipe_flashes_only_when_somebody_has_won(event, flashes):
    manual = (Path(__file__).parents[3] / "docs/mqtt.md").read_text(encoding="utf-8")
    template = yaml.safe_load(manual.split("```yaml")[1].split("```")[0])["condition"][0]["value_template"]
    payload = {"type": "game_over", "winners": ["Red"], "change": "move"} | event
    assert jinja2.Template(template).render(trigger={"payload_json": payload}).strip() == str(flashes)


def test_the_appliance_logs_in_publishes_under_its_topic_and_says_goodbye(broker, listen, program, tmp_path):
    subprocess.run([program("mosquitto_passwd"), "-b", "-c", tmp_path / "users", "tray", "1234"], check=True)
    broker.start(f"password_file {tmp_path / 'users'}")
    online = listen("pub/dice/online", ("tray", "1234"))
    settings = Settings(camera="none", port=0, mqtt=Mqtt("127.0.0.1", broker.port, "tray", "1234", "pub/dice"))
    with running(Care(tmp_path / "games", settings), pytest.fail):
        assert next(online).payload == b"online"
    assert next(online).payload == b"offline"


def test_a_refused_login_is_explained(broker, table, stack, monkeypatch):
    broker.start("allow_anonymous false")
    warnings = queue.SimpleQueue()
    monkeypatch.setattr(mqtt.log, "warning", lambda text, *values: warnings.put(text % values))
    stack.enter_context(closing(Publisher(table, broker.settings)))
    assert "check username and password" in warnings.get(timeout=PATIENCE_SECONDS)


def test_home_assistants_templates_give_the_game(broker, listen, table, stack):
    broker.start()
    stack.enter_context(closing(Publisher(table, broker.settings)))
    announced = listen("homeassistant/sensor/cargotray/+/config")
    sensors = [json.loads(next(announced).payload) for _ in range(5)]

    def shown():
        state = json.loads(state_of(table))
        return {each["name"]: jinja2.Template(each["value_template"]).render(value_json=state) for each in sensors}

    assert shown() == {"Phase": "idle", "Player": "None", "Round": "0", "Score to beat": "None", "Winners": "None"}
    play_a_game(table)
    assert (shown()["Phase"], shown()["Winners"]) == ("over", "Red")
