"""The settings file: what it may hold, the defaults, and a plain sentence for each mistake."""

import codecs
import difflib
import ipaddress
import json
import os
import re
import tomllib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import platformdirs

__all__ = ["CAMERA_WORDS", "Pins", "Settings", "SettingsError", "default_data_dir", "load_settings"]

CAMERA_WORDS = ("auto", "pi", "virtual", "none")
MAX_FILE_BYTES = 64_000
PIN_RANGE = range(2, 28)
"""The header's GPIO numbers, without 0 and 1, which identify add-on boards."""
FOCUS_RANGE_MM = range(50, 2001)
HOST_NAME = re.compile(r"[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63})*")
PLAIN_TYPING = str.maketrans({"\r": "\n", "\u00a0": " ", "\u201c": '"', "\u201d": '"'})
"""Undoes what word processors and web pages do to line ends, spaces and quotes."""

# GPIO 0 to 8 are pulled high at boot, which would light an LED; the rest of the header belongs to buses.
LIGHT_PINS = {
    "ship": 17,
    "captain": 27,
    "crew": 22,
    "mate": 23,
    "throw_1": 24,
    "throw_2": 25,
    "throw_3": 12,
    "stand": 13,
    "attention": 16,
}
BUTTON_PINS = {"stand": 5, "undo": 6}
BUZZER_PIN = 26


class SettingsError(Exception):
    """The message names the file, the key and what it may be."""


@dataclass(frozen=True)
class Pins:
    """GPIO numbers. None is a part that is not fitted."""

    lights: Mapping[str, int | None] = field(default_factory=lambda: dict(LIGHT_PINS))
    buttons: Mapping[str, int | None] = field(default_factory=lambda: dict(BUTTON_PINS))
    buzzer: int | None = BUZZER_PIN

    def by_key(self) -> dict[str, int]:
        """The pins in use, under their keys in the file."""
        pins = {f"lights.{name}": pin for name, pin in self.lights.items()}
        pins |= {f"buttons.{name}": pin for name, pin in self.buttons.items()}
        pins["buzzer.pin"] = self.buzzer
        return {key: pin for key, pin in pins.items() if pin is not None}


@dataclass(frozen=True)
class Settings:
    camera: str = "auto"
    mains_hz: int = 50
    focus_mm: int | None = None
    record: bool = True
    host: str = "127.0.0.1"
    port: int = 8654
    host_names: tuple[str, ...] = ()
    guard_all_writes: bool = False
    pins: Pins = field(default_factory=Pins)


def default_data_dir() -> Path:
    """Where games are kept when `--data` is not given."""
    return Path(os.environ.get("CARGOTRAY_DATA") or platformdirs.user_data_dir("cargotray", appauthor=False))


def load_settings(path: Path | str | None = None) -> Settings:
    """Reads `path`, or else the file that CARGOTRAY_CONFIG names. With neither, gives the defaults."""
    defaults = _defaults()
    path = path or os.environ.get("CARGOTRAY_CONFIG")
    if not path:
        return defaults
    try:
        settings = _apply(_parse(_read(Path(path))), defaults)
    except SettingsError as error:
        raise SettingsError(f"{path}: {error}") from None
    if settings.camera in CAMERA_WORDS or settings.camera.startswith("usb:"):
        return settings
    return replace(settings, camera=str(Path(path).absolute().parent / settings.camera))


def _defaults() -> Settings:
    """The service sets CARGOTRAY_SERVICE, so that it stays reachable whatever the file leaves out."""
    return Settings(host="0.0.0.0", port=80) if os.environ.get("CARGOTRAY_SERVICE") else Settings()


def _read(path: Path) -> str:
    """The file's text, in any encoding and with any line ends that a common editor saves."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise SettingsError(f"the settings cannot be read: {error.strerror}.") from None
    if len(data) > MAX_FILE_BYTES:
        raise SettingsError(f"a settings file has at most {MAX_FILE_BYTES:,} bytes.")
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if is_utf16 else "utf-8-sig")
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")
    if "\0" in text:
        raise SettingsError("this is not a text file. Save it as UTF-8.")
    return text.replace("\r\n", "\n").translate(PLAIN_TYPING)


def _parse(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        lines = text.rstrip("\n").split("\n")
        place = re.search(r"at line (\d+)", str(error))
        number = min(int(place[1]), len(lines)) if place else len(lines)
        reason = str(error).partition(" (at ")[0]
        raise SettingsError(
            f"line {number}, {_shorten(repr(lines[number - 1].strip()))}, is not understood: {reason}. "
            'Write each key once, as key = 12, key = true or key = "text in quotes".'
        ) from None
    except (RecursionError, ValueError):
        raise SettingsError("a value is nested too deeply or is too long.") from None


def _apply(document: dict[str, Any], defaults: Settings) -> Settings:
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
    name = _shorten(repr(f"{section}.{key}" if section else key))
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
        return _shorten(json.dumps(value, default=str))
    except (RecursionError, ValueError):
        return "something so long"


def _shorten(text: str, limit: int = 60) -> str:
    return text if len(text) <= limit else text[:limit] + "..."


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
