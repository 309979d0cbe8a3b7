"""Checks an installation. It changes nothing, and gives each failure with its cure."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from device.cameras import without_secrets
from device.doctor import system
from device.doctor.finding import Finding, Grade
from device.settings.chosen import chosen_settings
from device.settings.load import load_settings
from device.settings.values import SettingsError


def examine(config: Path | None, data: Path, camera: str | None = None) -> Iterator[Finding]:
    """Gives each finding as soon as it is made. Checks that depend on one that failed are left out."""
    versions = system.check_versions()
    yield versions
    yield system.check_groups()
    yield system.check_disk(data)
    yield system.check_temperature()
    yield system.check_power()
    try:
        settings = load_settings(config)
    except SettingsError as error:
        yield Finding("settings", Grade.FAILED, str(error), "Correct the file, and run this again.")
        return
    settings = replace(settings, **chosen_settings(data, settings))
    settings = replace(settings, camera=camera or settings.camera)
    yield Finding("settings", Grade.OK, f"camera {without_secrets(settings.camera)}, mains {settings.mains_hz} Hz")
    yield system.check_port(settings.host, settings.port)
    if versions.grade is Grade.FAILED:
        return
    # Only now is it known that the libraries which these need can be loaded.
    from device.doctor import camera_checks, wiring

    yield wiring.check_pins(settings)
    reader = camera_checks.time_reader()
    yield reader
    if reader.grade is not Grade.FAILED:
        yield from camera_checks.check_camera(settings)
