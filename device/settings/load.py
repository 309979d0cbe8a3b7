"""Loads the settings: what each key of the file may hold, and a plain sentence for each mistake."""

import difflib
import ipaddress
import json
import os
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import platformdirs
from voluptuous import All, Coerce, In, Invalid, Lower, Match, Msg, Range, SetTo, Strip, truth
from voluptuous import Any as OneOf

from device.settings.document import may_be_shown, read_document, shorten
from device.settings.values import BUTTON_PINS, BUZZER_PIN, LIGHT_PINS, Mqtt, Pins, Settings, SettingsError

CAMERA_WORDS = ("auto", "pi", "browser", "virtual", "none")

_WORD = All(str, Strip, Lower)
_WHOLE = truth(lambda value: type(value) is int)
_HOST_NAME = All(_WORD, Match(r"[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63})*\Z"))
_VIDEO = All(str, truth(str.isprintable), truth(lambda path: Path(path).suffix), Match(r"(?i)(?!\s*usb:|.*://)"))
_STREAM = All(str, Strip, Match(r"(?i)(https?|rtsp)://[^/\s]\S*\Z"))
_HOST = OneOf(All(_WORD, ipaddress.ip_address, Coerce(str)), All(_HOST_NAME, Match(r".*[^0-9.]")))
_PORT = Msg(All(_WHOLE, Range(1, 65535)), "a whole number from 1 to 65535")
_LOGIN = Msg(All(str, Match(r"[^\x00-\x1f]{0,1000}\Z")), "text in quotes")
_TOPIC = All(str, Strip, truth(str.isprintable), lambda topic: topic.rstrip("/"), Match(r"[^$+#][^+#]{0,199}\Z"))
_SWITCH = Msg(bool, "true or false")
# GPIO 0 and 1 identify add-on boards.
_PIN = Msg(OneOf(All(bool, False, SetTo(None)), All(_WHOLE, Range(2, 27))), "a GPIO number from 2 to 27, or false")

CHECKS: dict[str, dict[str, Msg]] = {
    "camera": {
        "source": Msg(
            OneOf(All(_WORD, OneOf(In(CAMERA_WORDS), Match(r"usb:[0-9]{1,3}\Z"))), _STREAM, _VIDEO),
            '"auto", "pi", "usb:0", "browser", "virtual", "none", an http:// or rtsp:// address, or a video\'s path',
        ),
        "mains_hz": Msg(All(_WHOLE, In((50, 60))), "50 or 60"),
        "focus_mm": Msg(
            OneOf(All("auto", SetTo(None)), All(_WHOLE, Range(50, 2000))), '"auto" or a whole number from 50 to 2000'
        ),
        "tray_mm": Msg(All(_WHOLE, Range(100, 400)), "a whole number from 100 to 400"),
        "die_mm": Msg(All(_WHOLE, Range(10, 40)), "a whole number from 10 to 40"),
        "record": _SWITCH,
    },
    "server": {
        "host": Msg(_HOST, 'an address such as "127.0.0.1" or "0.0.0.0"'),
        "port": _PORT,
        "host_names": Msg(
            All([_HOST_NAME], Coerce(tuple)), 'a list of names with no http:// or port, such as ["dice.example.org"]'
        ),
        "guard_all_writes": _SWITCH,
    },
    "lights": dict.fromkeys(LIGHT_PINS, _PIN),
    "buttons": dict.fromkeys(BUTTON_PINS, _PIN),
    "buzzer": {"pin": _PIN},
    "display": {"chip": Msg(All(_WORD, In(("ssd1306", "sh1106", "none"))), '"ssd1306", "sh1106" or "none"')},
    "mqtt": {
        "host": Msg(OneOf("", _HOST), 'a name or address with no mqtt:// or port, such as "homeassistant.local"'),
        "port": _PORT,
        "username": _LOGIN,
        "password": _LOGIN,
        "topic": Msg(_TOPIC, 'a topic of up to 200 characters with no + or #, such as "cargotray"'),
    },
}
_AS_TYPED = ("username", "password", "topic")
"""In these, "0123" and "True" are text."""


def default_data_dir() -> Path:
    """Where games are kept when `--data` is not given."""
    return Path(os.environ.get("CARGOTRAY_DATA") or platformdirs.user_data_dir("cargotray", appauthor=False))


def load_settings(path: Path | str | None = None) -> Settings:
    """Reads `path`, or else the file that CARGOTRAY_CONFIG names. With neither, gives the defaults."""
    # The service sets CARGOTRAY_SERVICE, so that it stays reachable whatever the file leaves out.
    defaults = Settings(host="0.0.0.0", port=80) if os.environ.get("CARGOTRAY_SERVICE") else Settings()
    path = path or os.environ.get("CARGOTRAY_CONFIG")
    if not path:
        return defaults
    try:
        settings = apply_keys(read_document(Path(path)), defaults)
    except SettingsError as error:
        raise SettingsError(f"{path}: {error}") from None
    if settings.camera in CAMERA_WORDS or settings.camera.startswith("usb:") or "://" in settings.camera:
        return settings
    return replace(settings, camera=str(Path(path).absolute().parent / settings.camera))


def apply_keys(document: dict[str, Any], defaults: Settings) -> Settings:
    values: dict[str, dict[str, Any]] = {section: {} for section in CHECKS}
    for section, entries in document.items():
        if section not in CHECKS or not isinstance(entries, dict):
            raise _unknown(section, None)
        for key, value in entries.items():
            if key not in CHECKS[section]:
                raise _unknown(key, section)
            try:
                values[section][key] = CHECKS[section][key](value if key in _AS_TYPED else _unquote(value))
            except Invalid as allowed:
                given = f", not {shorten(_show(value))}" if may_be_shown(key, _show(value)) else ""
                raise SettingsError(f"{section}.{key} must be {allowed.msg}{given}.") from None
    pins = Pins(
        lights=LIGHT_PINS | values["lights"],
        buttons=BUTTON_PINS | values["buttons"],
        buzzer=values["buzzer"].get("pin", BUZZER_PIN),
    )
    _refuse_shared_pins(pins)
    camera = values["camera"].pop("source", defaults.camera)
    mqtt = Mqtt(**values["mqtt"])
    if mqtt.password and not mqtt.username:
        raise SettingsError("mqtt.password needs mqtt.username too.")
    display = values["display"].get("chip", defaults.display)
    return replace(
        defaults, camera=camera, pins=pins, mqtt=mqtt, display=display, **values["camera"], **values["server"]
    )


def _unquote(value: object) -> object:
    """A number or a switch in quotes, or a word in capitals, can mean only one thing."""
    if not isinstance(value, str):
        return value
    word = value.strip().lower()
    if re.fullmatch("[0-9]{1,9}", word):
        return int(word)
    return {"true": True, "false": False, "auto": "auto"}.get(word, value)


def _unknown(key: str, section: str | None) -> SettingsError:
    name = shorten(repr(f"{section}.{key}" if section else key)) if re.fullmatch(r"[\w .-]*", key) else "A key"
    if homes := [f"[{home}]" for home, keys in CHECKS.items() if key in keys]:
        return SettingsError(f"{name} belongs under {' or '.join(homes)}.")
    if section:
        return SettingsError(f"{name} is not a setting. {_suggest(key, CHECKS[section], f'[{section}] has')}")
    if key in CHECKS:
        return SettingsError(f"{name} is a section: write [{key}], and below it {', '.join(CHECKS[key])}.")
    return SettingsError(f"{name} is not a section. {_suggest(key, CHECKS, 'The sections are')}")


def _suggest(word: str, choices: Iterable[str], lead_in: str) -> str:
    close = difflib.get_close_matches(word.lower(), list(choices), n=1)
    return f"Did you mean {close[0]}?" if close else f"{lead_in} {', '.join(choices)}."


def _refuse_shared_pins(pins: Pins) -> None:
    users: dict[int, str] = {}
    for key, pin in pins.by_key().items():
        if pin in users:
            raise SettingsError(f"{users[pin]} and {key} both use GPIO {pin}. Move one, or set it to false.")
        users[pin] = key


def _show(value: object) -> str:
    try:
        return json.dumps(value, default=str)
    except (RecursionError, ValueError):
        return "something so long"
