"""The lights, buttons and buzzer on the tray."""

from device.panel.lights import lights_for
from device.panel.panel import Panel, open_panel
from device.panel.power import PowerError, power_off
from device.panel.sounds import Cue
from device.press import Press

__all__ = ["Cue", "Panel", "PowerError", "Press", "lights_for", "open_panel", "power_off"]
