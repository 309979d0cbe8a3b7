"""The checks that can be made while the tray runs. It holds the camera and the pins, so they go by what it sees."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from device.doctor import camera_checks, system
from device.doctor.camera_checks import NO_REAL_CAMERA
from device.doctor.finding import Finding, Grade
from device.live.live_tray import LiveTray
from device.status import TrayState

DISK_CURE = "Download a backup now, then make room or move to a new card."


def examine_running(tray: LiveTray, data: Path, save_fault: str | None = None) -> Iterator[Finding]:
    yield from _check_camera(tray)
    yield system.check_temperature()
    yield system.check_power()
    disk = system.check_disk(data)
    if save_fault:
        disk = Finding("disk", Grade.FAILED, f"The last move could not be saved. {save_fault}", DISK_CURE)
    yield replace(disk, text=disk.text.replace(str(data), "the games"), cure=disk.cure and DISK_CURE)
    yield system.check_versions()


def _check_camera(tray: LiveTray) -> Iterator[Finding]:
    status, view = tray.status, tray.view
    is_blind = status.state is TrayState.NO_CAMERA and view is None
    if tray.camera in NO_REAL_CAMERA:
        yield Finding("camera", Grade.SKIPPED, NO_REAL_CAMERA[tray.camera])
    elif is_blind:
        cure = "Check its cable, with the power off if it is a ribbon, or choose another camera."
        cure = "Open the camera page on a phone, and tap Start." if tray.camera == "browser" else cure
        yield Finding("camera", Grade.FAILED, "No pictures are arriving.", cure)
    else:
        yield Finding("camera", Grade.OK, "Pictures are arriving.")
        if view:
            yield from camera_checks.check_picture(*view)
    if status.faults:
        yield Finding("tray", Grade.WARNING, " ".join(status.faults))
