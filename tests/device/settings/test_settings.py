import random
import re
from pathlib import Path

import pytest

import device
from device.settings.load import CHECKS, default_data_dir, load_settings
from device.settings.values import Mqtt, Settings, SettingsError

TEMPLATE = (Path(device.__file__).parent / "settings.toml").read_text()
UNCOMMENTED = re.sub(r"^#(?=\w)", "", TEMPLATE, flags=re.MULTILINE)
SAMPLE = '# Café tray\n[camera]\nsource = "usb:1"\nmains_hz = 60\n\n[lights]\nmate = false\nship = 23\n'


@pytest.fixture
def load(tmp_path):
    def load(content):
        path = tmp_path / "tray.toml"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load_settings(path)

    return load


def test_the_commented_file_shows_every_key_with_its_default(load):
    assert load(TEMPLATE) == load(UNCOMMENTED) == load("") == load_settings() == Settings()
    assert re.findall(r"^(\w+) =", UNCOMMENTED, re.MULTILINE) == [key for keys in CHECKS.values() for key in keys]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_file_saved_by_any_editor_works(load, encoding, line_end):
    settings = load(SAMPLE.replace("\n", line_end).encode(encoding))
    assert (settings.camera, settings.mains_hz, settings.port) == ("usb:1", 60, 8654)
    assert [settings.pins.lights[name] for name in ("ship", "captain", "mate")] == [23, 27, None]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["Café", "Würfel größe", "Año", "£5 pot", "Bob\u2019s"])
def test_a_videos_name_is_read_as_it_was_typed(load, tmp_path, encoding, name):
    assert load(f'camera.source = "{name}.mp4"'.encode(encoding)).camera == str(tmp_path / f"{name}.mp4")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_empty_file_with_a_byte_order_mark_gives_the_defaults(load, encoding):
    assert load("".encode(encoding)) == Settings()


def test_text_pasted_from_a_web_page_or_typed_loosely_means_what_it_says(load):
    settings = load('[camera]\nsource =\u00a0\u201cUSB:1\u201d\nmains_hz = "60"\nfocus_mm = "AUTO"\nrecord = "False"')
    assert settings == Settings(camera="usb:1", mains_hz=60, focus_mm=None, record=False)


def test_the_service_serves_the_network_on_port_80_unless_told_otherwise(load, monkeypatch, tmp_path):
    monkeypatch.setenv("CARGOTRAY_SERVICE", "1")
    monkeypatch.setenv("CARGOTRAY_CONFIG", str(tmp_path / "tray.toml"))
    monkeypatch.setenv("CARGOTRAY_DATA", "/var/lib/cargotray")
    assert (load(TEMPLATE).host, load(TEMPLATE).port) == ("0.0.0.0", 80)
    load("[server]\nport = 8080")
    assert (load_settings().host, load_settings().port) == ("0.0.0.0", 8080)
    assert default_data_dir() == Path("/var/lib/cargotray")


def test_a_video_is_found_beside_the_settings(load, tmp_path):
    assert load('camera.source = "Game.mp4"').camera == str(tmp_path / "Game.mp4")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[camera]\nmains_hz = 55", "camera.mains_hz must be 50 or 60, not 55."),
        ('[camera]\nsource = "webcam"', 'camera.source must be "auto", "pi", "usb:0"'),
        ("[camera]\nfocus_mm = 30", 'camera.focus_mm must be "auto" or a whole number from 50 to 2000, not 30.'),
        ('[camera]\nrecord = "no"', 'camera.record must be true or false, not "no".'),
        ('[server]\nport = "8o"', 'server.port must be a whole number from 1 to 65535, not "8o".'),
        ("[server]\nport = true", "server.port must be"),
        ('[server]\nhost = "192.168.1.300"', "server.host must be"),
        ('[server]\nhost_names = ["http://dice"]', "server.host_names must be a list of names with no http://"),
        ("[lights]\nship = 40", "lights.ship must be a GPIO number from 2 to 27, or false, not 40."),
        ("[lights]\nship = true", "lights.ship must be"),
        ("[buttons]\nundo = 17", "lights.ship and buttons.undo both use GPIO 17."),
        ("[buzzer]\npin = 5", "buttons.stand and buzzer.pin both use GPIO 5."),
        ("[lights]\ncaptian = 4", "'lights.captian' is not a setting. Did you mean captain?"),
        ("[Camera]", "'Camera' is not a section. Did you mean camera?"),
        ("[pins]", "The sections are camera, server, lights, buttons, buzzer, display, mqtt."),
        ("port = 80", "'port' belongs under [server] or [mqtt]."),
        ("[buzzer]\nstand = 4", "'buzzer.stand' belongs under [lights] or [buttons]."),
        ("buzzer = false", "'buzzer' is a section: write [buzzer], and below it pin."),
        ("[camera]\nsource = pi", "line 2, 'source = pi', is not understood"),
        ("[server]\nport = 80\nport = 81\n", "line 3, 'port = 81'"),
        ("a = " + "[" * 5000, "nested too deeply"),
        ("[server]\nport = 0x" + "f" * 9000, "server.port must be"),
        ("#" * 70_000, "at most 64,000 bytes"),
        ("\0\0\0", "not a text file"),
    ],
    ids=lambda text: ascii(text[:30]),
)
def test_a_mistake_is_reported_with_its_key(load, text, message):
    with pytest.raises(SettingsError, match=rf"tray\.toml: .*{re.escape(message)}"):
        load(text)


def test_a_missing_file_is_not_taken_for_the_defaults(tmp_path):
    with pytest.raises(SettingsError, match=r"absent\.toml: .*No such file"):
        load_settings(tmp_path / "absent.toml")


ODD_VALUES = ["true", "false", "-1", "0", "5", "17", "60", "1e999", "nan", "50.0", "9" * 5000, '""', '"\\u0000"']
ODD_VALUES += [
    '"usb:\u0663"',
    '"~x/a.mp4"',
    '"a\\nb"',
    "[]",
    "[1]",
    '[["a"]]',
    "{}",
    "{a = 1}",
    "1979-05-27",
    "07:32:00",
]


def mangle(chance):
    lines = [line for line in UNCOMMENTED.splitlines() if line and not line.startswith("#")]
    for _ in range(chance.choice([1, 1, 2, 3])):
        place = chance.randrange(len(lines))
        key = lines[place].partition(" =")[0].strip("[]")
        odd = f"{key} = {chance.choice(ODD_VALUES)}"
        lines[place] = chance.choice(
            ["", odd, odd, odd, chance.choice(lines), f"[[{key}]]", f"x.{odd}", f"{key}.{odd}"]
        )
    data = bytearray("\n".join(lines).encode(chance.choice(["utf-8", "utf-8", "utf-16"])))
    if chance.random() < 0.3:
        place = chance.randrange(len(data))
        data[place : place + chance.choice([0, 1, 9999])] = chance.randbytes(chance.randrange(3))
    return bytes(data)


def test_a_mangled_file_gives_sound_settings_or_one_short_line(load):
    chance, accepted, refusals = random.Random(654), [], []
    for _ in range(3000):
        try:
            accepted.append(load(mangle(chance)))
        except SettingsError as error:
            refusals.append(str(error).partition("tray.toml: ")[2])
    assert min(len(accepted), len(refusals)) > 100
    assert [text for text in refusals if not (text.isprintable() and 0 < len(text) < 400)] == []
    for settings in accepted:
        pins = list(settings.pins.by_key().values())
        assert len(set(pins)) == len(pins)
        assert {type(number) for number in (*pins, settings.port, settings.mains_hz)} == {int}
        assert settings.mains_hz in (50, 60)
        assert 0 < settings.port < 65536
        assert all(2 <= pin <= 27 for pin in pins)


def test_a_cameras_address_is_kept_as_it_was_typed(load):
    address = "rtsp://Ann:Secret@127.0.0.1:8554/Live.sdp"
    assert load(f'camera.source = "{address}"').camera == address


@pytest.mark.parametrize("password", ["0123", "True", " auto ", "Zoë 👩\u200d💻"])
def test_an_mqtt_login_is_kept_as_it_was_typed(load, password):
    mqtt = load(f'[mqtt]\nhost = "Hub.local"\nusername = "007"\npassword = "{password}"\ntopic = "Pub/Dice/"').mqtt
    assert mqtt == Mqtt("hub.local", 1883, "007", password, "Pub/Dice")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("mqtt.password = 98765", "mqtt.password must be text in quotes."),
        ('mqtt.password = "98765"', "needs mqtt.username"),
        ('mqtt.host = "mqtt://ann:98765@hub"', "no mqtt:// or port"),
        ('mqtt.topic = "dice/#"', "no + or #"),
        ('camera.source = "ftp://ann:98765@hub/film.mp4"', "an http:// or rtsp:// address"),
    ],
)
def test_a_wrong_login_or_address_is_refused_without_showing_the_password(load, text, message):
    with pytest.raises(SettingsError, match=re.escape(message)) as refusal:
        load(text)
    assert "98765" not in str(refusal.value).partition("tray.toml")[2]


@pytest.mark.parametrize(
    "text",
    [
        "[mqtt]\npassword = hunter2",
        "[mqtt]\npassword: hunter2",
        "[mqtt]\npsw = hunter2",
        '[mqtt]\nhost = "ann:hunter2"',
        '[camera]\nsource = "192.0.2.9/ann/hunter2"',
        '[mqtt]\npassword = "a\nhunter2"',
        '[mqtt]\npassword = ["hunter2"]',
        '[mqtt]\nhost = "ann:hunter2@broker.test"',
        'mqtt = {host = broker, password = "hunter2"}',
        "[camera]\nsource = rtsp://cam.test/hunter2",
        '[camera]\nsource = "ftp://cam.test/v?pwd=hunter2"',
        '[camera]\n"rtsp://ann:hunter2@cam.test" = 1',
    ],
)
def test_no_error_repeats_a_password(tmp_path, text):
    (tmp_path / "tray.toml").write_text(text)
    with pytest.raises(SettingsError) as refusal:
        load_settings(tmp_path / "tray.toml")
    assert "hunter2" not in str(refusal.value)
