"""The panel: one thread that reads the buttons and drives the lights and the buzzer."""

import logging
import math
import queue
import threading
import time
from collections.abc import Callable

from gpiozero import Factory
from gpiozero.pins.mock import MockFactory

from device.host.pi import pi_model
from device.panel.buttons import HOLD_SECONDS, PressReader
from device.panel.gpio import GpioDevices, GpioError, header_pins, mock_pins
from device.panel.lights import LIGHT_NAMES, Light, Lights, only
from device.panel.sounds import Cue, pitch_at
from device.rules.errors import IllegalMove
from device.settings.values import Pins, Settings
from device.status import Press

log = logging.getLogger(__name__)

TICK_SECONDS = 0.025
BLINK_SECONDS = 0.5
"""Each half of a blink."""
REFUSAL_SECONDS = 0.9
REFUSAL_BLINK_SECONDS = 0.15
LIGHT_TEST_SECONDS = 2.0
LAMP_TEST_STEP_SECONDS = 0.2
"""At start the lights come on one after another, which shows a dead one and two that are swapped."""
CLOSE_SECONDS = 0.5


def open_panel(
    settings: Settings, on_press: Callable[[Press], None], on_change: Callable[[], None] = lambda: None
) -> "Panel":
    """A running panel: on the header of a Pi, and on mock pins elsewhere. A failure is told by its `fault`."""
    try:
        panel = Panel(settings.pins, header_pins() if pi_model() else mock_pins(), on_press, on_change)
    except GpioError as error:
        fault = f"The lights and buttons do not work. {error}" if settings.pins.by_key() else None
        log.error("No GPIO: %s", error)
        panel = Panel(settings.pins, None, on_press, on_change, fault=fault)
    panel.start()
    return panel


class Panel:
    """Any thread may call it, and no call waits. Its callbacks run on the panel's own thread.

    `on_change` is called when `lights` or `fault` has changed.
    """

    def __init__(
        self,
        pins: Pins,
        factory: Factory | None,
        on_press: Callable[[Press], None],
        on_change: Callable[[], None] = lambda: None,
        *,
        fault: str | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.is_mock = isinstance(factory, MockFactory)
        self.pin_factory = factory
        self._on_press = on_press
        self._on_change = on_change
        self._fault = fault
        self._clock = clock
        self._edges: queue.SimpleQueue[tuple[str, bool, float]] = queue.SimpleQueue()
        self._presses = PressReader()
        self._wake = threading.Event()
        self._parts = GpioDevices(pins, factory, self._queue_edge) if factory else None
        self._lights: Lights = only([])
        self._started_at = clock()
        self._refused_at = -math.inf
        self._tested = ("", -math.inf)
        self._cue: tuple[Cue, float] | None = None
        self._told = (self.lights, self.fault)
        self._is_closing = False
        self._thread = threading.Thread(target=self._run, name="panel", daemon=True)

    @property
    def fault(self) -> str | None:
        return self._parts.fault if self._parts else self._fault

    def has_button(self, name: str) -> bool:
        """A real one."""
        return not self.is_mock and self._parts is not None and self._parts.button(name) is not None

    @property
    def lights(self) -> dict[str, str]:
        """What a player sees: "on", "off" or "blink" for each light, in the panel's order."""
        return {name: light.value for name, light in self._showing(self._clock()).items()}

    def show(self, lights: Lights) -> None:
        self._lights = lights
        self._wake.set()

    def refuse(self) -> None:
        """Flashes every light and sounds a low note, for a press that is not allowed."""
        self._refused_at = self._clock()
        self.sound(Cue.REFUSED)

    def sound(self, cue: Cue) -> None:
        """Replaces whatever is playing."""
        self._cue = (cue, self._clock())
        self._wake.set()

    def test_light(self, name: str) -> None:
        """Lights this one alone for a moment."""
        self._tested = (name, self._clock())
        self._wake.set()

    def push(self, button: str, long: bool = False) -> None:
        """Presses "stand" or "undo" on mock pins. Raises IllegalMove on real pins, or if it is not fitted."""
        device = self._parts.button(button) if self._parts and self.is_mock else None
        if device is None:
            raise IllegalMove(f"There is no virtual {button} button.")
        if long:
            # Dated back, so that nobody who has held a button on the page waits a second time.
            self._edges.put((button, True, self._clock() - 2 * HOLD_SECONDS))
        device.pin.drive_low()
        device.pin.drive_high()

    def start(self) -> None:
        self._thread.start()

    def tick(self) -> None:
        """Brings everything up to the present. A started panel calls this itself."""
        now = self._clock()
        while not self._edges.empty():
            self._tell_press(self._presses.change(*self._edges.get()))
        self._tell_press(self._presses.wait(now))
        if self._parts:
            cue = self._cue
            now = self._clock()
            self._parts.light(self._lit(now))
            self._parts.buzz(pitch_at(cue[0], now - cue[1]) if cue else None)
        if (state := (self.lights, self.fault)) != self._told:
            self._told = state
            _call(self._on_change)

    def close(self) -> None:
        """Leaves the lights off and the pins free."""
        self._is_closing = True
        self._wake.set()
        if self._thread.is_alive() and self._thread is not threading.current_thread():
            self._thread.join(CLOSE_SECONDS)
        if self._parts:
            self._parts.close()

    def _run(self) -> None:
        while not self._is_closing:
            self._wake.clear()
            self.tick()
            self._wake.wait(TICK_SECONDS)

    def _queue_edge(self, button: str, is_down: bool) -> None:
        self._edges.put((button, is_down, self._clock()))
        self._wake.set()

    def _tell_press(self, press: Press | None) -> None:
        if press:
            _call(lambda: self._on_press(press))

    def _showing(self, now: float) -> Lights:
        name, tested_at = self._tested
        if now - self._refused_at < REFUSAL_SECONDS:
            return only(LIGHT_NAMES, Light.BLINK)
        if now - tested_at < LIGHT_TEST_SECONDS:
            return only([name])
        return self._lights

    def _lit(self, now: float) -> dict[str, bool]:
        step = int((now - self._started_at) / LAMP_TEST_STEP_SECONDS)
        if step <= len(LIGHT_NAMES):
            return {name: place <= step for place, name in enumerate(LIGHT_NAMES)}
        if (since_refusal := now - self._refused_at) < REFUSAL_SECONDS:
            blink_is_lit = int(since_refusal / REFUSAL_BLINK_SECONDS) % 2 == 0
        else:
            blink_is_lit = int(now / BLINK_SECONDS) % 2 == 0
        lit = {Light.ON: True, Light.OFF: False, Light.BLINK: blink_is_lit}
        return {name: lit[light] for name, light in self._showing(now).items()}


def _call(callback: Callable[[], None]) -> None:
    """A listener that fails must not take the buttons and lights with it."""
    try:
        callback()
    except Exception:
        log.exception("A listener of the panel failed")
