"""What each key of the file may hold, and a plain sentence for each mistake."""

import difflib
import ipaddress
import json
import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from device.settings.document import shorten
from device.settings.values import BUTTON_PINS, BUZZER_PIN, LIGHT_PINS, Pins, Settings, SettingsError

CAMERA_WORDS = ("auto", "pi", "virtual", "none")
PIN_RANGE = range(2, 28)
"""The header's GPIO numbers, without 0 and 1, which identify add-on boards."""
FOCUS_RANGE_MM = range(50, 2001)
HOST_NAME = re.compile(r"[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63})*")


def apply_keys(document: dict[str, Any], defaults: Settings) -> Settings:
    values: dict[str, dict[str, Any]] = {section: {} for section in CHECKS}
    for section, entries in document.items():
        if section not in CHECKS or not isinstance(entries, dict):
            raise _unknown(section, None)
        for key, value in entries.items():
            if key not in CHECKS[section]:
                raise _unknown(key, section)
            try:
                values[section][key] = CHECKS[section][key](_unquote(value))
            except ValueError as allowed:
                raise SettingsError(f"{section}.{key} must be {allowed}, not {_show(value)}.") from None
    pins = Pins(
        lights=LIGHT_PINS | values["lights"],
        buttons=BUTTON_PINS | values["buttons"],
        buzzer=values["buzzer"].get("pin", BUZZER_PIN),
    )
    _refuse_shared_pins(pins)
    camera = values["camera"].pop("source", defaults.camera)
    return replace(defaults, camera=camera, pins=pins, **values["camera"], **values["server"])


def _unquote(value: object) -> object:
    """A number or a switch in quotes, or a word in capitals, can mean only one thing."""
    if not isinstance(value, str):
        return value
    word = value.strip().lower()
    if re.fullmatch("[0-9]{1,9}", word):
        return int(word)
    return {"true": True, "false": False, "auto": "auto"}.get(word, value)


def _unknown(key: str, section: str | None) -> SettingsError:
    name = shorten(repr(f"{section}.{key}" if section else key))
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
        return shorten(json.dumps(value, default=str))
    except (RecursionError, ValueError):
        return "something so long"


# Each check returns the value to use, or raises ValueError with what is allowed.


def _source(value: object) -> str:
    if isinstance(value, str) and value.isprintable():
        word = value.strip().lower()
        if word in CAMERA_WORDS or re.fullmatch(r"usb:[0-9]{1,3}", word):
            return word
        if Path(value).suffix and not word.startswith("usb:"):
            return value
    raise ValueError('"auto", "pi", "usb:0", "virtual", "none" or the path of a video')


def _mains(value: object) -> int:
    if type(value) is int and value in (50, 60):
        return value
    raise ValueError("50 or 60")


def _focus(value: object) -> int | None:
    if value == "auto":
        return None
    if type(value) is int and value in FOCUS_RANGE_MM:
        return value
    raise ValueError(f'"auto" or a whole number from {FOCUS_RANGE_MM[0]} to {FOCUS_RANGE_MM[-1]}')


def _switch(value: object) -> bool:
    if isinstance(value, bool):
        return value
    raise ValueError("true or false")


def _host(value: object) -> str:
    if isinstance(value, str):
        host = value.strip().lower()
        try:
            return str(ipaddress.ip_address(host))
        except ValueError:
            if HOST_NAME.fullmatch(host) and not host.replace(".", "").isdigit():
                return host
    raise ValueError('an address such as "127.0.0.1" or "0.0.0.0"')


def _port(value: object) -> int:
    if type(value) is int and 1 <= value <= 65535:
        return value
    raise ValueError("a whole number from 1 to 65535")


def _host_names(value: object) -> tuple[str, ...]:
    if isinstance(value, list) and all(isinstance(name, str) for name in value):
        names = tuple(name.strip().lower() for name in value)
        if all(HOST_NAME.fullmatch(name) for name in names):
            return names
    raise ValueError('a list of names with no http:// or port, such as ["dice.example.org"]')


def _pin(value: object) -> int | None:
    if value is False:
        return None
    if type(value) is int and value in PIN_RANGE:
        return value
    raise ValueError(f"a GPIO number from {PIN_RANGE[0]} to {PIN_RANGE[-1]}, or false")


CHECKS: dict[str, dict[str, Callable[[object], object]]] = {
    "camera": {"source": _source, "mains_hz": _mains, "focus_mm": _focus, "record": _switch},
    "server": {"host": _host, "port": _port, "host_names": _host_names, "guard_all_writes": _switch},
    "lights": dict.fromkeys(LIGHT_PINS, _pin),
    "buttons": dict.fromkeys(BUTTON_PINS, _pin),
    "buzzer": {"pin": _pin},
}
