"""Turns the name of a camera, an address or a file into a camera, and lists the cameras that the page may offer."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from device.cameras import Camera, CameraError
from device.cameras.network import NetworkCamera
from device.cameras.pi import PiCamera
from device.cameras.usb import UsbCamera, device_links
from device.cameras.video import RealTimePlayback, VideoFile
from device.host.pi import pi_model
from device.settings.values import Settings

_NAMES = {
    "pi": "The Pi's camera module",
    "browser": "A phone, or a browser's webcam",
    "virtual": "The virtual tray",
    "none": "No camera",
}


class CameraKind(StrEnum):
    PI = "pi"
    USB = "usb"
    STREAM = "stream"
    BROWSER = "browser"
    FILE = "file"
    VIRTUAL = "virtual"
    NONE = "none"


@dataclass(frozen=True)
class CameraChoice:
    kind: CameraKind
    open: Callable[[], Camera] | None = None
    """None for no camera, and for a browser and the virtual tray, which the caller makes and also drives."""


def choose_camera(source: str, settings: Settings) -> CameraChoice:
    """Raises `CameraError` for a name that can never work. A camera that is merely absent fails when opened."""
    word = source.strip().casefold()
    if word == "auto":
        word = "pi" if pi_model() else "virtual"
    if word in (CameraKind.BROWSER, CameraKind.VIRTUAL, CameraKind.NONE):
        return CameraChoice(CameraKind(word))
    if word == CameraKind.PI:
        dice_across = settings.tray_mm / settings.die_mm
        return CameraChoice(
            CameraKind.PI, lambda: PiCamera(settings.mains_hz, settings.focus_mm, dice_across=dice_across)
        )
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
            f"The camera must be auto, pi, usb:N, browser, virtual, none or a video file or address, not {source!r}."
        )
    VideoFile(source).close()
    return CameraChoice(CameraKind.FILE, lambda: RealTimePlayback(VideoFile(path)))


@dataclass(frozen=True)
class CameraOption:
    id: str
    name: str
    source: str
    """As in the settings. It never goes to the page."""


def option_for(source: str) -> CameraOption:
    word = "".join(source.casefold().split())
    if word == "auto":
        word = "pi" if pi_model() else "virtual"
    if name := _NAMES.get(word):
        return CameraOption(word, name, word)
    if number := re.fullmatch("usb:([0-9]+)", word):
        return CameraOption(word, f"USB camera {number[1]}", word)
    if "://" in word:
        return CameraOption("stream", "The network camera", source)
    return CameraOption("file", "The video file", source)


def camera_options(*known: str) -> list[CameraOption]:
    """The cameras found, the `known` sources, and the choices that need no camera on this computer."""
    sources = (*(["pi"] if pi_model() else []), *known, "browser", "virtual", "none")
    found = {option.id: option for option in (*map(option_for, sources), *_plugged_in())}
    return sorted(found.values(), key=lambda option: (option.id == "none", option.id == "virtual"))


def _plugged_in() -> list[CameraOption]:
    links = device_links()
    devices = [link.resolve().name for link in links]
    found = []
    for place, link in enumerate(links):
        # Its place outlasts replugging, which its device's number does not, unless that place names another's device.
        source = f"usb:{devices[place].removeprefix('video') if f'video{place}' in devices else place}"
        name = link.name.removeprefix("usb-").removesuffix("-video-index0").replace("_", " ")
        found.append(CameraOption(source, f"USB: {name}", source))
    return found
