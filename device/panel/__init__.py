"""The lights, buttons and buzzer on the tray."""

from device.panel.lights import LIGHT_NAMES, Light, Lights, lights_for
from device.panel.panel import Panel, open_panel
from device.panel.power import PowerError, power_off
from device.panel.presses import Press
from device.panel.sounds import Cue

__all__ = [
    "LIGHT_NAMES",
    "Cue",
    "Light",
    "Lights",
    "Panel",
    "PowerError",
    "Press",
    "lights_for",
    "open_panel",
    "power_off",
]
