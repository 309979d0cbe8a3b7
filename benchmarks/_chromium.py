"""A headless Chromium that can reach nothing but loopback, which it also knows by a name that is not localhost."""

import atexit
import os
import shutil
from functools import cache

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
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, _PROGRAMS)), None)
    playwright = sync_playwright().start()
    atexit.register(playwright.stop)
    return playwright.chromium.launch(executable_path=path, args=_FLAGS)
