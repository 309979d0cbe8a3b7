"""Checks the panel's pins."""

from contextlib import closing

from device.doctor.finding import Finding, Grade
from device.host.pi import pi_model
from device.panel.gpio import GpioDevices, GpioError, header_pins
from device.settings.values import Settings


def check_pins(settings: Settings) -> Finding:
    if not pi_model():
        return Finding("pins", Grade.SKIPPED, "This is not a Raspberry Pi, so the panel is on the page.")
    if not settings.pins.by_key():
        return Finding("pins", Grade.SKIPPED, "No part of the panel is fitted.")
    try:
        factory = header_pins()
    except GpioError as error:
        return Finding("pins", Grade.FAILED, "The header cannot be reached.", str(error))
    with closing(GpioDevices(settings.pins, factory, lambda button, is_down: None)) as parts:
        if parts.fault:
            cure = "Stop the other program, remove the overlay from /boot/firmware/config.txt, or choose other pins."
            return Finding("pins", Grade.FAILED, parts.fault, cure)
        stuck = [name for name in settings.pins.buttons if (button := parts.button(name)) and button.is_pressed]
    if stuck:
        cure = "Use a normally open button's two switched legs. On one with four, take two at opposite corners."
        return Finding("pins", Grade.FAILED, f"Held down with nobody pressing: {' and '.join(stuck)}.", cure)
    return Finding("pins", Grade.OK, f"all {len(settings.pins.by_key())} are free, and no button is stuck")
