"""A headless Chromium that can reach nothing but loopback, which it also knows by a name that is not localhost."""

import atexit
import os
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

HOST = "dice.test"

# The shell has no windows to draw, which halves the cost of opening a page.
_PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser")
_FLAGS = (
    f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
)


@cache
def chromium() -> Browser:
    """The one browser of this process: $CHROMIUM, or one on PATH, or else Playwright's own."""
    playwright = sync_playwright().start()
    atexit.register(playwright.stop)
    return playwright.chromium.launch(executable_path=program(), args=_FLAGS)


def program() -> str | None:
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, _PROGRAMS)), None)


@contextmanager
def filming_chromium(film: Path, launcher: Path | None = None, address: str = "127.0.0.1") -> Iterator[Browser]:
    """Another, whose camera plays an MJPEG file at 30 frames a second, and to which HOST is `address`."""
    camera = ("--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream")
    flags = [flag.replace(f"{HOST} 127.0.0.1", f"{HOST} {address}") for flag in _FLAGS]
    arguments = [*flags, *camera, f"--use-file-for-fake-video-capture={film}"]
    with closing(chromium().browser_type.launch(executable_path=launcher or program(), args=arguments)) as browser:
        yield browser
