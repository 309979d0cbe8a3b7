"""The pins, from lgpio on a Pi and gpiozero's mock pins anywhere else, and the devices on them."""

import logging
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from gpiozero import LED, Button, Factory, PWMOutputDevice
from gpiozero.pins.local import LocalPiFactory
from gpiozero.pins.mock import MockFactory, MockPWMPin

from device.settings.values import Pins

DEVICES = Path("/dev")
HEADER_CHIP_LABELS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")
"""Pi 5, Pi 4, and Zero 2 W and older. The chip's number changes from one kernel to the next; its label does not."""
MOCK_HISTORY = 100
log = logging.getLogger(__name__)

DEBOUNCE_SECONDS = 0.03
"""lgpio reports a level once it has been steady this long, so a larger value would swallow quick taps."""
BUZZER_DUTY = 0.5
SILENT_HZ = 50
"""lgpio's thread wakes twice a cycle even in silence. Any slower, and a note would start late."""


class GpioError(Exception):
    """The header's pins cannot be reached, for the reason given."""


class _BoundedMockPin(MockPWMPin):  # type: ignore[misc]
    """A mock pin remembers every change, which a light that blinks for a week cannot afford."""

    def clear_states(self) -> None:
        super().clear_states()
        self.states: deque[Any] = deque(self.states, maxlen=MOCK_HISTORY)


def mock_pins() -> MockFactory:
    return MockFactory(pin_class=_BoundedMockPin)


def header_pins() -> LocalPiFactory:
    """The real pins. Raises `GpioError` where gpiozero would quietly try other libraries."""
    try:
        # Imported late, because importing it creates a pipe in the working directory.
        import lgpio
        from gpiozero.pins.lgpio import LGPIOFactory, LGPIOPin
    except ImportError as error:
        raise GpioError(f"lgpio cannot be loaded ({error}). Install python3-lgpio with apt.") from error
    except OSError as error:
        raise GpioError(f"lgpio cannot write in {Path.cwd()}. Start the tray from another folder.") from error

    class ChipFactory(LGPIOFactory):  # type: ignore[misc]
        """gpiozero 2.0.1 ignores its `chip` argument, so this does what its constructor should."""

        def __init__(self, chip: int, handle: int) -> None:
            LocalPiFactory.__init__(self)
            self._chip = chip
            self._handle = handle
            self.pin_class = LGPIOPin

    return ChipFactory(*_open_header_chip(lgpio))


def _open_header_chip(lgpio: Any) -> tuple[int, int]:
    """The chip's number and an open handle to it."""
    refused = False
    for chip in sorted(int(path.name.removeprefix("gpiochip")) for path in DEVICES.glob("gpiochip[0-9]*")):
        try:
            handle = lgpio.gpiochip_open(chip)
        except lgpio.error:
            refused = True
            continue
        try:
            if lgpio.gpio_get_chip_info(handle)[3] in HEADER_CHIP_LABELS:
                return chip, handle
        except lgpio.error:
            refused = True
        lgpio.gpiochip_close(handle)
    if refused:
        raise GpioError("The GPIO chip cannot be opened. Add this user to the gpio group.")
    raise GpioError("No GPIO chip of a Raspberry Pi was found. Update the system and restart.")


class GpioDevices:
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
