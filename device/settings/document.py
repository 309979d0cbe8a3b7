"""Reads a settings file as TOML, however an editor has saved it."""

import re
import tomllib
from pathlib import Path
from typing import Any

from device.settings.values import BUTTON_PINS, LIGHT_PINS, SettingsError

MAX_FILE_BYTES = 64_000
PLAIN_TYPING = str.maketrans({"\r": "\n", "\u00a0": " ", "\u201c": '"', "\u201d": '"'})
"""Undoes what word processors and web pages do to line ends, spaces and quotes."""
_HARMLESS_KEYS = re.compile(
    r"source|mains_hz|focus_mm|tray_mm|die_mm|record|host|port|host_names|guard_all_writes|topic|chip|pin|"
    + "|".join([*LIGHT_PINS, *BUTTON_PINS])
)


def read_document(path: Path) -> dict[str, Any]:
    text = _read(path)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        lines = text.rstrip("\n").split("\n")
        place = re.search(r"at line (\d+)", str(error))
        number = min(int(place[1]), len(lines)) if place else len(lines)
        reason = str(error).partition(" (at ")[0]
        line = lines[number - 1].strip()
        key, equals, value = line.partition("=")
        is_plain = may_be_shown(key, value) if equals else re.fullmatch(r"\[+[a-z ]*\]*", line)
        raise SettingsError(
            f"line {number}{f', {shorten(repr(line))},' if is_plain else ''} is not understood: {reason}. "
            'Write each key once, as key = 12, key = true or key = "text in quotes".'
        ) from None
    except (RecursionError, ValueError):
        raise SettingsError("a value is nested too deeply or is too long.") from None


def _read(path: Path) -> str:
    """The file's text, in any encoding and with any line ends that a common editor saves."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise SettingsError(f"the settings cannot be read: {error.strerror}.") from None
    if len(data) > MAX_FILE_BYTES:
        raise SettingsError(f"a settings file has at most {MAX_FILE_BYTES:,} bytes.")
    from charset_normalizer import from_bytes

    # With every encoding to choose from, or its usual limit on odd characters, it misreads or rejects short files.
    found = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
    if found is None or "\0" in (text := str(found)):
        raise SettingsError("this is not a text file. Save it as UTF-8.")
    return text.replace("\r\n", "\n").translate(PLAIN_TYPING)


def may_be_shown(key: str, value: str) -> bool:
    """Whether a setting is plainly no password, login or address. An unknown key may be a misspelt one."""
    return bool(_HARMLESS_KEYS.fullmatch(key.strip()) and re.fullmatch(r"[^:/@?=&]*", value))


def shorten(text: str, limit: int = 60) -> str:
    return text if len(text) <= limit else text[:limit] + "..."
