"""The cameras that the page may choose between."""

import re
from dataclasses import dataclass

from device.cameras import usb
from device.host.pi_model import pi_model


@dataclass(frozen=True)
class Offer:
    id: str
    name: str
    source: str
    """As in the settings. It never goes to the page, and never comes from it."""


def offer_for(source: str) -> Offer:
    word = "".join(source.casefold().split())
    if word == "auto":
        word = "pi" if pi_model() else "virtual"
    if name := {"pi": "The Pi's camera module", "virtual": "The virtual tray", "none": "No camera"}.get(word):
        return Offer(word, name, word)
    if number := re.fullmatch("usb:([0-9]+)", word):
        return Offer(word, f"USB camera {number[1]}", word)
    if "://" in word:
        return Offer("stream", "The network camera", source)
    return Offer("file", "The video file", source)


def offers(*known: str) -> list[Offer]:
    """The cameras found, the `known` sources, and the two choices that need no camera."""
    sources = (*(["pi"] if pi_model() else []), *known, "virtual", "none")
    found = {offer.id: offer for offer in (*map(offer_for, sources), *_plugged_in())}
    return sorted(found.values(), key=lambda offer: (offer.id == "none", offer.id == "virtual"))


def _plugged_in() -> list[Offer]:
    links = sorted(usb.DEVICES.glob("v4l/by-id/usb-*-video-index0"))
    devices = [link.resolve().name for link in links]
    found = []
    for place, link in enumerate(links):
        # Its place outlasts replugging, which its device's number does not, unless that place names another's device.
        source = f"usb:{devices[place].removeprefix('video') if f'video{place}' in devices else place}"
        name = link.name.removeprefix("usb-").removesuffix("-video-index0").replace("_", " ")
        found.append(Offer(source, f"USB: {name}", source))
    return found
