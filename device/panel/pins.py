"""Where pins come from: lgpio on a Pi, gpiozero's mock pins anywhere else."""

from collections import deque
from pathlib import Path
from typing import Any

from gpiozero.pins.local import LocalPiFactory
from gpiozero.pins.mock import MockFactory, MockPWMPin

DEVICES = Path("/dev")
HEADER_CHIP_LABELS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")
"""Pi 5, Pi 4, and Zero 2 W and older. The chip's number changes from one kernel to the next; its label does not."""
MOCK_HISTORY = 100


class GpioError(Exception):
    """The header's pins cannot be reached, for the reason given."""


class _ForgetfulPin(MockPWMPin):  # type: ignore[misc]
    """A mock pin remembers every change, which a light that blinks for a week cannot afford."""

    def clear_states(self) -> None:
        super().clear_states()
        self.states: deque[Any] = deque(self.states, maxlen=MOCK_HISTORY)


def mock_pins() -> MockFactory:
    return MockFactory(pin_class=_ForgetfulPin)


def header_pins() -> LocalPiFactory:
    """The real pins. Raises `GpioError` where gpiozero would quietly try other libraries."""
    try:
        # Imported late, because importing it creates a pipe in the working directory.
        import lgpio
        from gpiozero.pins.lgpio import LGPIOFactory, LGPIOPin
    except ImportError as error:
        raise GpioError(f"lgpio cannot be loaded ({error}). Run the installer again.") from error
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
