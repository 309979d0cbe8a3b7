"""The settings and their defaults."""

from collections.abc import Mapping
from dataclasses import dataclass, field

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
I2C_PINS = {2, 3}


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
class Mqtt:
    """With no host, nothing is published."""

    host: str = ""
    port: int = 1883
    username: str = ""
    password: str = field(default="", repr=False)
    topic: str = "cargotray"


@dataclass(frozen=True)
class Settings:
    camera: str = "auto"
    mains_hz: int = 50
    focus_mm: int | None = None
    tray_mm: int = 200
    die_mm: int = 16
    record: bool = True
    host: str = "127.0.0.1"
    port: int = 8654
    host_names: tuple[str, ...] = ()
    guard_all_writes: bool = False
    pins: Pins = field(default_factory=Pins)
    mqtt: Mqtt = field(default_factory=Mqtt)
    display: str = "ssd1306"

    @property
    def has_display(self) -> bool:
        """Whether to look for one. It needs the I2C pins."""
        return self.display != "none" and not I2C_PINS & set(self.pins.by_key().values())
