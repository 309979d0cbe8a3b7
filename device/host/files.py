"""Replacing a file in one step, so that a power cut leaves either the old one or the new."""

import os
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path


def put_in_place(new: Path, path: Path) -> None:
    with new.open("r+b") as file:
        os.fsync(file.fileno())
    new.replace(path)
    with suppress(OSError):  # not every system can flush a folder
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def write_whole(path: Path, chunks: Iterable[bytes], *, secret: bool = False) -> None:
    """Only the tray's user may read a `secret`. Raises OSError."""
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=path.parent) as folder:
        (draft := Path(folder) / "draft").touch(0o600 if secret else 0o666)
        with draft.open("wb") as file:
            file.writelines(chunks)
        put_in_place(draft, path)
