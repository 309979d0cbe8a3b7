"""Checks of a Pi's temperature and power supply."""

import re
import subprocess
from pathlib import Path

from device.doctor.finding import Finding, Grade
from device.host.pi_model import pi_model

THERMOMETER = Path("/sys/class/thermal/thermal_zone0/temp")
HOT_DEGREES = 80
"""A Pi slows itself down from here."""
ASK_FIRMWARE = ("vcgencmd", "get_throttled")
LOW_VOLTAGE_NOW, LOW_VOLTAGE_SINCE_START = 1 << 0, 1 << 16
FIRMWARE_SECONDS = 2
NOT_A_PI = "This is measured only on a Raspberry Pi."


def check_temperature() -> Finding:
    if not pi_model():
        return Finding("heat", Grade.SKIPPED, NOT_A_PI)
    try:
        degrees = round(int(THERMOMETER.read_text()) / 1000)
    except (OSError, ValueError):
        return Finding("heat", Grade.SKIPPED, "The temperature cannot be read.")
    if degrees >= HOT_DEGREES:
        text = f"The temperature is {degrees} °C, so the Pi is slowing down."
        return Finding("heat", Grade.WARNING, text, "Uncover it, keep it out of the sun, or fit a heat sink.")
    return Finding("heat", Grade.OK, f"The temperature is {degrees} °C.")


def check_power() -> Finding:
    if not pi_model():
        return Finding("power", Grade.SKIPPED, NOT_A_PI)
    try:
        answer = subprocess.run(ASK_FIRMWARE, capture_output=True, text=True, timeout=FIRMWARE_SECONDS).stdout
    except (OSError, subprocess.TimeoutExpired):
        answer = ""
    if not (found := re.search("throttled=0x([0-9a-fA-F]+)", answer)):
        return Finding("power", Grade.SKIPPED, "The voltage cannot be read.")
    flags = int(found[1], 16)
    cure = "Use the official power supply, with no extension or hub. Low voltage can stop the camera and harm the card."
    if flags & LOW_VOLTAGE_NOW:
        return Finding("power", Grade.FAILED, "The voltage is too low.", cure)
    if flags & LOW_VOLTAGE_SINCE_START:
        return Finding("power", Grade.WARNING, "The voltage has been too low since the Pi started.", cure)
    return Finding("power", Grade.OK, "The voltage has been good since the Pi started.")
