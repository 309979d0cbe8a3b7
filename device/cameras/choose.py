"""Turns `auto`, `pi`, `usb:N`, `virtual`, `none`, an address or a file's name into a camera."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from device.cameras import Camera, CameraError
from device.cameras.network import NetworkCamera
from device.cameras.pi import PiCamera
from device.cameras.usb import UsbCamera
from device.cameras.video import Paced, VideoFile
from device.host.pi_model import pi_model
from device.settings import Settings

__all__ = ["CameraChoice", "CameraKind", "choose_camera"]


class CameraKind(StrEnum):
    PI = "pi"
    USB = "usb"
    STREAM = "stream"
    FILE = "file"
    VIRTUAL = "virtual"
    NONE = "none"


@dataclass(frozen=True)
class CameraChoice:
    kind: CameraKind
    open: Callable[[], Camera] | None = None
    """None for no camera, and for the virtual tray, which the caller makes because it also throws its dice."""


def choose_camera(source: str, settings: Settings) -> CameraChoice:
    """Raises `CameraError` for a name that can never work. A camera that is merely absent fails when opened."""
    word = source.strip().casefold()
    if word == "auto":
        word = "pi" if pi_model() else "virtual"
    if word in (CameraKind.VIRTUAL, CameraKind.NONE):
        return CameraChoice(CameraKind(word))
    if word == CameraKind.PI:
        return CameraChoice(CameraKind.PI, lambda: PiCamera(settings.mains_hz, settings.focus_mm))
    if usb := re.fullmatch(r"usb\s*:\s*([0-9]{1,3})", word):
        number = int(usb[1])
        return CameraChoice(CameraKind.USB, lambda: UsbCamera(number, settings.mains_hz))
    if stream := re.fullmatch(r"(https?|rtsp)(://[^/\s]\S*)", source.strip(), re.IGNORECASE):
        address = stream[1].lower() + stream[2]
        return CameraChoice(CameraKind.STREAM, lambda: NetworkCamera(address))
    path = Path(source).absolute()
    if re.search(r"://|[@?=]|^(?!usb)[\w.-]+:[0-9]+(/|$)", word) and not path.is_file():
        raise CameraError(
            "The camera is not a file, and an address is http://, https:// or rtsp:// and then its host, with no space."
        )
    if not path.suffix and not path.is_file():
        raise CameraError(
            f"The camera must be auto, pi, usb:N, virtual, none or a video file or address, not {source!r}."
        )
    VideoFile(source).close()
    return CameraChoice(CameraKind.FILE, lambda: Paced(VideoFile(path)))
