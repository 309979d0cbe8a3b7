"""The camera chosen on the care screen. It is kept with the games, because the service may not write its settings."""

import hashlib
import json
import re
from contextlib import suppress
from pathlib import Path

FILE = "camera.json"
_CHOOSABLE = re.compile(r"pi|usb:[0-9]{1,3}|virtual|none")


def chosen_camera(data_dir: Path, configured: str) -> str:
    """The choice holds until the settings name another camera than they did when it was made."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        choice = json.loads((data_dir / FILE).read_bytes())
        if choice["instead_of"] == _digest(configured) and _CHOOSABLE.fullmatch(choice["camera"]):
            return str(choice["camera"])
    return configured


def save_choice(data_dir: Path, configured: str, camera: str) -> None:
    """Raises OSError. Only a camera that the page may choose is written down, so never an address."""
    path = data_dir / FILE
    if not _CHOOSABLE.fullmatch(camera):
        path.unlink(missing_ok=True)
        return
    unfinished = path.with_suffix(".partial")
    unfinished.write_text(json.dumps({"camera": camera, "instead_of": _digest(configured)}), encoding="utf-8")
    unfinished.replace(path)


def _digest(source: str) -> str:
    """An address may hold a password."""
    return hashlib.sha256(source.encode(errors="replace")).hexdigest()
