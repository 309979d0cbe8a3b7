"""The settings, from a file that may leave any of them out, and from the environment."""

import os
from dataclasses import replace
from pathlib import Path

import platformdirs

from device.settings.document import MAX_FILE_BYTES, read_document
from device.settings.keys import CAMERA_WORDS, apply_keys
from device.settings.values import Mqtt, Pins, Settings, SettingsError

__all__ = ["MAX_FILE_BYTES", "Mqtt", "Pins", "Settings", "SettingsError", "default_data_dir", "load_settings"]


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
        settings = apply_keys(read_document(Path(path)), defaults)
    except SettingsError as error:
        raise SettingsError(f"{path}: {error}") from None
    if settings.camera in CAMERA_WORDS or settings.camera.startswith("usb:") or "://" in settings.camera:
        return settings
    return replace(settings, camera=str(Path(path).absolute().parent / settings.camera))


def _defaults() -> Settings:
    """The service sets CARGOTRAY_SERVICE, so that it stays reachable whatever the file leaves out."""
    return Settings(host="0.0.0.0", port=80) if os.environ.get("CARGOTRAY_SERVICE") else Settings()
