"""The gpiozero devices. A part that fails is named in `fault`, and the others go on working."""

import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

from gpiozero import LED, Button, Factory, PWMOutputDevice

from device.settings import Pins

log = logging.getLogger(__name__)

DEBOUNCE_SECONDS = 0.03
"""lgpio reports a level once it has been steady this long, so a larger value would swallow quick taps."""
BUZZER_DUTY = 0.5
SILENT_HZ = 50
"""lgpio's thread wakes twice a cycle even in silence. Any slower, and a note would start late."""


class Parts:
    def __init__(self, pins: Pins, factory: Factory, on_edge: Callable[[str, bool], None]) -> None:
        """`on_edge(button, is_down)` runs on lgpio's one thread, where an exception would silence every button."""
        self._factory = factory
        self._pins = pins.by_key()
        self._faults: dict[str, str] = {}
        self._devices: dict[str, Any] = {}
        self._shown: dict[str, object] = {}
        for key, pin in self._pins.items():
            with self._reporting(key):
                self._devices[key] = self._make(key, pin, on_edge)

    @property
    def fault(self) -> str | None:
        faults = dict(self._faults)
        if not faults:
            return None
        parts = ", ".join(f"{key} (GPIO {self._pins[key]})" for key in faults)
        reason = next(iter(faults.values()))
        return f"The panel cannot use {parts}: {reason}. Is another program or an overlay using the pins?"

    def button(self, name: str) -> Button | None:
        return self._devices.get(f"buttons.{name}")

    def light(self, lit: Mapping[str, bool]) -> None:
        for name, is_lit in lit.items():
            key = f"lights.{name}"
            if self._needs(key, is_lit):
                with self._reporting(key):
                    self._devices[key].value = is_lit

    def buzz(self, pitch: int | None) -> None:
        if self._needs("buzzer.pin", pitch):
            with self._reporting("buzzer.pin"):
                buzzer = self._devices["buzzer.pin"]
                buzzer.value = 0
                buzzer.frequency = pitch or SILENT_HZ
                if pitch:
                    buzzer.value = BUZZER_DUTY

    def close(self) -> None:
        for key, device in self._devices.items():
            with self._reporting(key):
                if not key.startswith("buttons."):
                    device.off()
                device.close()
        self._devices = {}
        self._factory.close()

    def _make(self, key: str, pin: int, on_edge: Callable[[str, bool], None]) -> Any:
        section, _, name = key.partition(".")
        if section == "lights":
            return LED(pin, pin_factory=self._factory)
        if section == "buzzer":
            return PWMOutputDevice(pin, pin_factory=self._factory)
        button = Button(pin, bounce_time=DEBOUNCE_SECONDS, pin_factory=self._factory)
        button.when_pressed = partial(on_edge, name, True)
        button.when_released = partial(on_edge, name, False)
        return button

    def _needs(self, key: str, value: object) -> bool:
        """Whether the part is there and has not been given this value yet."""
        is_new = key not in self._shown or self._shown[key] != value
        self._shown[key] = value
        return is_new and key in self._devices

    @contextmanager
    def _reporting(self, key: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # lgpio's and gpiozero's errors share no other base.
            if key not in self._faults:
                log.error("%s on GPIO %d failed: %s", key, self._pins[key], error)
            self._faults[key] = str(error).strip("'")
        else:
            self._faults.pop(key, None)
