"""Starts the parts of the appliance, keeps their threads, and stops them in order."""

import random
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import partial

from device.cameras import Camera, CameraError
from device.cameras.browser import BrowserCamera
from device.cameras.capture import capture
from device.cameras.choose import CameraKind, choose_camera
from device.care.care import Care
from device.care.report import keeping_log
from device.host.pi import pi_model
from device.host.process import Notifier
from device.live.live_tray import LiveTray
from device.live.tray_outline import TrayOutline, as_corners
from device.panel.display import Display, on_the_header
from device.panel.panel import open_panel
from device.recorder import Recorder
from device.scoreboard.server import Server, serve
from device.storage.data_folder import RECORDINGS
from device.table.table import Table
from device.virtual.camera import VirtualCamera
from device.virtual.tray import VirtualTray
from vision.frame import Frame

THREADS = ("tray", "camera", "recorder")
"""These may outlive `running`: in a slow reading, a stalled camera or a long save."""
_IDLE_S = 0.5
_BOOTING_S = 120  # until then, the system may still be finding the camera
_JOIN_S = 0.4  # a stalled camera may hang its thread, and must not hold up switching off


@dataclass(frozen=True)
class Appliance:
    table: Table
    tray: LiveTray
    server: Server


@contextmanager
def running(care: Care, fail: Callable[[str], None], virtual_tray: VirtualTray | None = None) -> Iterator[Appliance]:
    """The appliance at work. It calls `fail`, with the reason, if only a restart can help it.

    Raises CameraError, StorageError or ListenError if it cannot start.
    """
    settings, data_dir = care.settings, care.data_dir
    choice, notifier, stop = choose_camera(settings.camera, settings), Notifier(), threading.Event()
    open_camera: Callable[[], Camera] | None = choice.open
    virtual = corners = None
    if choice.kind is CameraKind.VIRTUAL:
        scene = virtual_tray or VirtualTray(random.randrange(2**32))
        virtual = camera = VirtualCamera(scene)
        corners, open_camera = as_corners(scene.outline, scene.picture(0)), lambda: camera
    with ExitStack() as stack:
        table = stack.enter_context(closing(Table.open(data_dir)))
        stack.enter_context(keeping_log(data_dir))
        if settings.mqtt.host:
            from device.mqtt import Publisher  # most trays never need paho's memory

            stack.enter_context(closing(Publisher(table, settings.mqtt)))
        recorder = None
        if choice.kind is not CameraKind.NONE and settings.record:
            recorder = stack.enter_context(closing(Recorder(data_dir / RECORDINGS)))
        tray_outline = TrayOutline(data_dir / f"outline-{choice.kind}.json", corners)
        tray = LiveTray(
            table, partial(open_panel, settings), tray_outline, camera=choice.kind, virtual=virtual, recorder=recorder
        )
        stack.callback(tray.panel.close)
        browser = BrowserCamera(tray.backlog.put_in_turn) if choice.kind is CameraKind.BROWSER else None
        server = serve(table, tray, care, browser=browser, https=True)
        stack.callback(server.close)
        if settings.has_display and pi_model():
            _start_display(stack, settings.display, tray, server)

        def follow() -> None:
            while not stop.is_set():
                item = tray.backlog.take(_IDLE_S)
                tray.work(item)
                # A camera's thread that hangs delivers nothing, and so starves the watchdog as this one would.
                if choice.kind is CameraKind.NONE or isinstance(item, Frame | CameraError):
                    notifier.beat()

        def camera_is_stuck(has_worked: bool) -> None:
            may_help = choice.kind is CameraKind.PI and (has_worked or time.monotonic() < _BOOTING_S)
            if may_help and notifier.supervised and not table.snapshot.storage.unsaved:
                fail("The camera will not come back without a restart.")

        _start(stack, "tray", follow)
        if open_camera:
            _start(stack, "camera", partial(capture, open_camera, tray.backlog.put, stop, camera_is_stuck))
        elif browser:
            _start(stack, "camera", partial(browser.watch, stop))
        stack.callback(tray.backlog.wake)
        stack.callback(stop.set)
        stack.callback(lambda: None if care.is_restarting else notifier.stopping())  # systemd would wait for an exit
        notifier.ready()
        yield Appliance(table, tray, server)


def _start_display(stack: ExitStack, chip: str, tray: LiveTray, server: Server) -> None:
    display = Display(partial(on_the_header, chip), lambda: server.urls)
    tray.subscribe(lambda: display.show(tray.screen))
    display.show(tray.screen)
    display.start()
    stack.callback(display.close)


def _start(stack: ExitStack, name: str, work: Callable[[], None]) -> None:
    thread = threading.Thread(target=work, name=name, daemon=True)
    thread.start()
    stack.callback(thread.join, _JOIN_S)
