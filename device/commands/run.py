"""`cargotray run`: the appliance."""

import atexit
import gc
import io
import ipaddress
import logging
import os
import queue
import signal
import sys
import threading
import time
from dataclasses import replace
from pathlib import Path

import click
import segno

from device.appliance import THREADS, Appliance, running
from device.care.care import Care
from device.commands._options import camera_option, config_option, data_option
from device.host import process
from device.settings.load import load_settings
from web.server import ListenError

_AGAIN = "start again"
_ANSWER_SECONDS = 0.5  # for the page that asked to get its answer
_LET_GO_SECONDS = 3  # for the camera to be closed before it is opened again
_CAMERAS = {
    "virtual": "The camera is a virtual tray: press Throw on the page.",
    "browser": "The camera is a browser: the Tray screen shows how to start one.",
    "none": "There is no camera: tap each throw in on the page.",
}


@click.command()
@camera_option
@click.option("--host", help="The address to listen on. Default: this computer only; 0.0.0.0 lets tablets join.")
@click.option("--port", type=click.IntRange(0, 65535), help="Default: 8654; 0 takes any free port.")
@data_option
@config_option
def run(camera: str | None, host: str | None, port: int | None, data: Path, config: Path | None) -> None:
    """Watch the tray, drive the panel and serve the scoreboard."""
    process.stay_responsive()
    process.stay_small()
    logging.basicConfig(level=logging.INFO, format="%(levelname)s: %(message)s")
    # Collecting garbage on the way out would take a slow Pi longer than all the rest of stopping.
    atexit.register(gc.freeze)
    # A SimpleQueue, unlike an Event, may be written by a signal handler that interrupts its own reader.
    endings: queue.SimpleQueue[str | None] = queue.SimpleQueue()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: endings.put(None))

    def on_thread_death(death: threading.ExceptHookArgs) -> None:
        threading.__excepthook__(death)
        endings.put(f"The {death.thread.name if death.thread else 'unnamed'} thread failed: {death.exc_value}")

    threading.excepthook = on_thread_death
    given = {"camera": camera, "host": host, "port": port}
    given = {name: value for name, value in given.items() if value or value == 0}
    try:
        care = Care(data, load_settings(config), given, lambda: endings.put(_AGAIN))
        failure = _run_until_stopped(care, endings)
    except ListenError as error:
        raise click.ClickException(str(error)) from error
    if any(thread.name in THREADS for thread in threading.enumerate()):
        # Python aborts if it ends while a thread is inside OpenCV. Everything is saved and closed by now.
        click.echo(f"cargotray: {failure}" if failure else None, err=True, nl=bool(failure))
        os._exit(1 if failure else 0)
    if failure:
        raise click.ClickException(failure)


def _run_until_stopped(care: Care, endings: queue.SimpleQueue[str | None]) -> str | None:
    """Starts again whenever the care screen asks. Returns the failure that ended it, if one did."""
    while True:
        with running(care, endings.put) as appliance:
            _announce(appliance)
            if (ending := endings.get()) != _AGAIN:
                if ending:
                    logging.getLogger(__name__).info("Stopping. %s", ending)
                return ending
            care.settings = replace(care.settings, port=appliance.server.port)
            time.sleep(_ANSWER_SECONDS)
        del appliance
        for thread in threading.enumerate():
            if thread.name in THREADS:
                thread.join(_LET_GO_SECONDS)
        care.while_stopped()
        gc.collect()  # the old parts refer to each other, and a tray makes too little garbage to be swept soon


def _announce(appliance: Appliance) -> None:
    urls = appliance.server.urls
    click.echo(f"Cargo Tray is at {' and '.join(urls)}")
    if advice := _CAMERAS.get(appliance.tray.camera):
        click.echo(advice)
    if ipaddress.ip_address(appliance.server.address).is_loopback:
        click.echo("Only this computer can open it. To let a tablet join, run with --host 0.0.0.0.")
    elif (sys.stdout.encoding or "").lower().startswith("utf"):
        drawing = io.StringIO()
        segno.make_qr(urls[0]).terminal(drawing, compact=True, border=2)
        click.echo(drawing.getvalue())
