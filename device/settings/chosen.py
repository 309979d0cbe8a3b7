"""Settings that the host has chosen on the page. They are kept with the games: the service may not write its own."""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from voluptuous import Invalid

from device.host.files import write_whole
from device.settings.load import CHECKS
from device.settings.values import Settings

FILE = "camera.json"
_CHECKS = {
    "camera": CHECKS["camera"]["source"],
    "mains_hz": CHECKS["camera"]["mains_hz"],
    "record": CHECKS["camera"]["record"],
    "host": CHECKS["server"]["host"],
}


def chosen_settings(data_dir: Path, configured: Settings) -> dict[str, Any]:
    """A choice holds until the settings file says something else of it than it did when the choice was made."""
    chosen = {}
    for name, check in _CHECKS.items():
        with suppress(OSError, ValueError, KeyError, TypeError, Invalid):
            stored = json.loads((data_dir / FILE).read_bytes())
            if stored[_instead_of(name)] == _digest(configured, name):
                chosen[name] = check(stored[name])
    return chosen


def save_chosen(data_dir: Path, configured: Settings, chosen: Mapping[str, Any]) -> None:
    """Raises OSError."""
    digests = {_instead_of(name): _digest(configured, name) for name in chosen}
    write_whole(data_dir / FILE, [json.dumps({**chosen, **digests}).encode()], secret=True)


def _instead_of(name: str) -> str:
    return "instead_of" if name == "camera" else f"{name}_instead_of"


def _digest(settings: Settings, name: str) -> str:
    """An address may hold a password."""
    return hashlib.sha256(str(getattr(settings, name)).encode(errors="replace")).hexdigest()
