"""The one-time code: whoever can write to the data folder leaves it there, and the server takes it away again."""

import os
import secrets
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

from device.storage.disk import remove

CODE_FILE = "code"
CODE_SECONDS = 600
DIGITS = 8
TRIES = 5
_OWNER_ONLY = 0o600

# The monotonic clock is shared by all processes, and does not jump when a Pi first learns the time.
Clock = Callable[[], float]


def issue(data_dir: Path, clock: Clock = time.monotonic) -> str:
    """Makes a new code, in place of any earlier one. Raises OSError if it cannot be left in the folder."""
    code = f"{secrets.randbelow(10**DIGITS):0{DIGITS}d}"
    path, owner = data_dir / CODE_FILE, data_dir.stat()
    path.unlink(missing_ok=True)
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, _OWNER_ONLY), "w") as file:
        if sys.platform != "win32" and os.geteuid() == 0:
            # Under sudo, the service must still be able to read it.
            os.fchown(file.fileno(), owner.st_uid, owner.st_gid)
        file.write(f"{code} {clock()}\n")
    return code


class Codes:
    """A code works once, for ten minutes, and not after five wrong guesses."""

    def __init__(self, data_dir: Path, clock: Clock = time.monotonic) -> None:
        self._path = data_dir / CODE_FILE
        self._clock = clock
        self._lock = threading.Lock()
        self._code = ""
        self._tries_left = 0
        remove(self._path)  # the clock starts again at each boot, so an old code would grow young

    def redeem(self, typed: str) -> bool:
        with self._lock:
            try:
                code, issued = self._path.read_text().split()
                age = self._clock() - float(issued)
            except (OSError, ValueError):
                return False
            if code != self._code:
                self._code, self._tries_left = code, TRIES
            digits = "".join(typed.replace("-", " ").split())
            matches = secrets.compare_digest(digits.encode(), code.encode())
            accepted = matches and self._tries_left > 0 and 0 <= age < CODE_SECONDS
            self._tries_left = 0 if accepted else self._tries_left - 1
            if self._tries_left <= 0:
                remove(self._path)
            return accepted
