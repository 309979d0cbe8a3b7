"""Checks of what the tray sees: camera, light, focus, the size of the dice, and the reader's speed."""

import time
from collections.abc import Iterator
from contextlib import closing
from statistics import median

import cv2
import numpy as np

from device.cameras import Camera, CameraError
from device.cameras.choose import CameraKind, choose_camera
from device.cameras.focus import FocusControl
from device.cameras.pi import PiCamera
from device.doctor.finding import Finding, Grade
from device.settings.values import Settings
from device.virtual.tray import VirtualTray
from vision.frame import Image, Outline
from vision.quality import picture_fault
from vision.reader import read

FILM_SECONDS = 4.5
"""Long enough for exposure to settle. A camera module is also given as long as its focus scan takes."""
LENS_SECONDS = 0.5
LEAST_FRAME_RATE = 10
"""Fewer, and a quick throw may show no tumbling."""
DARK_LEVEL = 50
"""For the brightest spot as large as a pip. Felt may be as dark as it likes."""
BLACK_LEVEL = 8
"""Darker than any felt in a lit room."""
GLARE_LEVEL = 253
GLARE_SHARE = 0.15
GOOD_DIE_PIXELS = 45
LEAST_DIE_PIXELS = 25
SAMPLE_FACES = (6, 5, 4, 2, 1)
TIMED_READINGS = 5
SLOW_READING_SECONDS = 0.4
"""As long as the hastiest player leaves the dice lying."""

CAMERA_CURES = {
    CameraKind.PI: "With the tray stopped, rpicam-hello --list-cameras should list it. Switch off before reseating it.",
    CameraKind.USB: "Try another USB socket, and close other programs that use it. lsusb should list it.",
    CameraKind.STREAM: "Open the same address in a browser or in VLC: it should show moving video.",
}
NO_REAL_CAMERA = {"none": "Games are scored by hand.", "virtual": "The virtual tray is in use."}
DARK_CURE = "Take any cap or film off the lens, and bring a lamp nearer."
DARK_FELT_CURE = f"If the felt is black, put five dice in and check again. If they are in already: {DARK_CURE}"
READER_CURE = "Install Cargo Tray again: its model or OpenCV is damaged."
SOURCE_CURE = "Set source under [camera], or give --camera."


def check_camera(settings: Settings) -> Iterator[Finding]:
    cure = SOURCE_CURE
    try:
        choice = choose_camera(settings.camera, settings)
        if choice.open is None:
            reason = NO_REAL_CAMERA.get(choice.kind, "A browser films the tray, and its page says how well.")
            yield Finding("camera", Grade.SKIPPED, reason)
            return
        cure = CAMERA_CURES.get(choice.kind, cure)
        with closing(choice.open()) as camera:
            picture, rate = _film(camera)
    except CameraError as error:
        yield Finding("camera", Grade.FAILED, str(error), cure)
        return
    module = camera if isinstance(camera, PiCamera) else None
    yield _check_rate(module.model if module else choice.kind, picture, rate)
    yield from check_picture(picture, lens=module.focus if module else None)


def check_picture(
    picture: Image, outline: Outline | None = None, lens: FocusControl | None = None
) -> Iterator[Finding]:
    light = _check_light(picture)
    yield light
    if light.grade is not Grade.FAILED and light.cure != DARK_FELT_CURE:
        yield _check_focus(picture, outline, lens)
        yield _check_dice(picture, outline)


def _film(camera: Camera) -> tuple[Image, float]:
    """The last picture of a few seconds' film, and the frames a second."""
    times, focused_at = [], 0.0
    focus = camera.focus if isinstance(camera, PiCamera) else None
    for frame in camera.frames():
        times.append(frame.t)
        if focus and focus.is_scanning:
            focused_at = frame.t + LENS_SECONDS
        if frame.t >= max(times[0] + FILM_SECONDS, focused_at):
            break
    return frame.picture, (len(times) - 1) / (times[-1] - times[0]) if len(times) > 1 else 0.0


def _check_rate(name: str, picture: Image, rate: float) -> Finding:
    text = f"{name}, {picture.shape[1]}x{picture.shape[0]}, {rate:.0f} frames a second"
    if round(rate) >= LEAST_FRAME_RATE:
        return Finding("camera", Grade.OK, text)
    cure = "Quick throws may be missed. Webcams slow down in dim light: add more."
    return Finding("camera", Grade.WARNING, text, cure)


def _check_light(picture: Image) -> Finding:
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    height, width = grey.shape
    felt = float(np.median(np.asarray(grey[height // 4 : -height // 4, width // 3 : -width // 3], np.uint8)))
    brightest = int(cv2.blur(grey, (5, 5)).max())
    glare = np.count_nonzero(grey >= GLARE_LEVEL) / grey.size
    text = f"grey level {felt:.0f} of 255, brightest {brightest}, {glare:.0%} burnt out"
    if brightest < DARK_LEVEL:
        if felt >= BLACK_LEVEL and not read(picture).dice:
            return Finding("light", Grade.WARNING, text, DARK_FELT_CURE)
        return Finding("light", Grade.FAILED, text, DARK_CURE)
    # A camera brightens dark felt, and so burns out the table round it whatever the lamp does. That does no harm.
    if glare > GLARE_SHARE and felt > GLARE_LEVEL / 2:
        return Finding("light", Grade.WARNING, text, "Shade the lamp or move it aside, and keep the sun off the tray.")
    return Finding("light", Grade.OK, text)


def _check_focus(picture: Image, outline: Outline | None, lens: FocusControl | None) -> Finding:
    cure = (
        "Check again with dice in the middle of the tray, or set focus_mm under [camera] to the lens's height."
        if lens
        else "Clean the lens. If it turns, turn it until the pips are sharp, or else change the camera's height."
    )
    if fault := picture_fault(picture, outline):
        return Finding("focus", Grade.FAILED, fault, cure)
    if lens and lens.is_guess:
        return Finding("focus", Grade.WARNING, f"Autofocus found nothing, and {lens.millimetres} mm is assumed.", cure)
    fixed = f", with the lens fixed at {lens.millimetres} mm" if lens else ""
    return Finding("focus", Grade.OK, f"no blur found{fixed}")


def _check_dice(picture: Image, outline: Outline | None) -> Finding:
    reading = read(picture, outline=outline)
    if not reading.dice:
        return Finding("dice", Grade.WARNING, "No dice are in view.", "Put five dice in the tray, and check again.")
    size = round(median(die.size for die in reading.dice))
    text = f"{size} pixels across, showing {' '.join(str(face) for face in reading.faces)}"
    if size < GOOD_DIE_PIXELS:
        grade = Grade.FAILED if size < LEAST_DIE_PIXELS else Grade.WARNING
        return Finding("dice", grade, text, f"Lower the camera or use larger dice, for {GOOD_DIE_PIXELS} or more.")
    if not reading.sure:
        cure = "Lay them flat, clear other things out of view, and soften any glare or hard shadow."
        return Finding("dice", Grade.WARNING, f"{text}, with doubts", cure)
    return Finding("dice", Grade.OK, text)


def time_reader() -> Finding:
    """Reads a rendered throw as in play, with the outline and the dice's size known."""
    tray = VirtualTray()
    tray.throw(*SAMPLE_FACES)
    tray.wait()
    picture = tray.picture()
    seconds = []
    for _ in range(TIMED_READINGS):
        start = time.perf_counter()
        try:
            reading = read(picture, outline=tray.outline, die_size=tray.appearance.dice.size)
        except (OSError, ValueError, cv2.error) as error:
            return Finding("reader", Grade.FAILED, " ".join(str(error).split()), READER_CURE)
        seconds.append(time.perf_counter() - start)
    if reading.faces != sorted(SAMPLE_FACES):
        text = f"A rendered throw of {sorted(SAMPLE_FACES)} was read as {reading.faces}."
        return Finding("reader", Grade.FAILED, text, READER_CURE)
    text = f"{median(seconds) * 1000:.0f} ms to read a rendered throw"
    if median(seconds) > SLOW_READING_SECONDS:
        cure = "Scores will lag. Close other programs; on a Pi, vcgencmd get_throttled shows heat or a weak supply."
        return Finding("reader", Grade.WARNING, text, cure)
    return Finding("reader", Grade.OK, text)
