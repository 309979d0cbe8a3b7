"""The optional OLED display. It has a thread of its own, so that a slow, broken or missing one holds nothing up."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from typing import Any

from device.host import pi
from device.panel.pages import Page, Screen, joining_pages

log = logging.getLogger(__name__)

BUS = "/dev/i2c-1"
ADDRESS = 0x3C
PAGE_SECONDS = 2.5
JOINING_SECONDS = 7.5
"""Time to copy an address or a password."""
RETRY_SECONDS = 10.0
TICK_SECONDS = 0.5
CLOSE_SECONDS = 0.5
_NOTHING = (0x00, 0xE3)
"""A command that both chips take and ignore."""

Connect = Callable[[], AbstractContextManager[Any]]
"""Gives a luma device."""


@contextmanager
def on_the_header(chip: str) -> Iterator[Any]:
    """Raises OSError if no display answers."""
    import smbus2  # Linux only

    with smbus2.SMBus(BUS) as bus:
        # Asked first, because luma keeps every device that it has begun to make until the program ends.
        bus.write_byte_data(ADDRESS, *_NOTHING)
        from luma.core.interface.serial import i2c
        from luma.oled import device

        oled = getattr(device, chip)(i2c(bus, address=ADDRESS))
        try:
            yield oled
        finally:
            oled.cleanup()


class Display:
    """Any thread may call `show`, which never waits."""

    def __init__(
        self, connect: Connect, urls: Callable[[], Sequence[str]], clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._connect, self._urls, self._clock = connect, urls, clock
        self._connection = ExitStack()
        self._device: Any = None
        self._retry_at = self._turn_at = clock()
        self._wanted = self._screen = Screen(())
        self._to_come: list[tuple[Page, float]] = []
        self._last_error = ""
        self._wake = threading.Event()
        self._is_closing = False
        self._thread = threading.Thread(target=self._run, name="display", daemon=True)

    def show(self, screen: Screen) -> None:
        self._wanted = screen
        self._wake.set()

    def start(self) -> None:
        self._thread.start()

    def tick(self) -> None:
        """Brings the display up to the present. A started display calls this itself."""
        if self._clock() < self._retry_at:
            return
        try:
            if self._device is None:
                self._device = self._connection.enter_context(self._connect())
            self._turn_the_page()
        except Exception as error:  # luma's errors, the bus's and the font's share no other base.
            if str(error) != self._last_error:
                self._last_error = str(error)
                log.info("No display is in use: %s", error)
            self._disconnect()
            self._retry_at = self._clock() + RETRY_SECONDS

    def close(self) -> None:
        """Leaves the display dark."""
        self._is_closing = True
        self._wake.set()
        self._thread.join(CLOSE_SECONDS)

    def _run(self) -> None:
        while not self._is_closing:
            self._wake.clear()
            self.tick()
            self._wake.wait(TICK_SECONDS)
        self._disconnect()

    def _turn_the_page(self) -> None:
        from device.panel.drawing import draw  # a tray with no display never needs Pillow's memory

        if (wanted := self._wanted) != self._screen:
            self._screen, self._to_come = wanted, []
        elif self._clock() < self._turn_at:
            return
        if not self._to_come:
            joining = joining_pages(self._urls(), pi.HOTSPOT, pi.hotspot_password()) if wanted.is_idle else []
            self._to_come = [(page, PAGE_SECONDS) for page in wanted.pages]
            self._to_come += [(page, JOINING_SECONDS) for page in joining]
        if self._to_come:
            page, seconds = self._to_come.pop(0)
            # Sent even if unchanged, which is how a display that was unplugged is noticed.
            self._device.display(draw(page).convert(self._device.mode))
            self._turn_at = self._clock() + seconds

    def _disconnect(self) -> None:
        self._device, self._screen = None, Screen(())
        with suppress(Exception):  # it has failed already
            self._connection.close()
