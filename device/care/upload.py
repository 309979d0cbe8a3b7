"""A backup on its way to the tray, whole or in pieces."""

import errno
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from device.rules.errors import BadInput, IllegalMove
from device.storage.disk import is_nearly_full, remove
from device.storage.failures import StorageError
from web.limits import UPLOAD_BYTES

_PIECE_BYTES = 256 * 1024
LOST = "That file is no longer on the tray, or another device is sending one. Choose it again."


class Upload:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()
        self._id: str | None = None
        self._size = self._received = 0

    def add(self, upload: str, size: int, offset: int, source: IO[bytes]) -> None:
        """What is sent from offset 0 starts a new file in place of any other."""
        if size > UPLOAD_BYTES:
            raise BadInput(f"That file is larger than {UPLOAD_BYTES // 10**6} MB, which is the limit for a backup.")
        with self._lock:
            if offset and (upload, size, offset) != (self._id, self._size, self._received):
                raise IllegalMove(LOST)
            try:
                with self._path.open("ab" if offset else "wb") as file:
                    while file.tell() < size and (piece := source.read(min(size - file.tell(), _PIECE_BYTES))):
                        if is_nearly_full(self._path.parent):
                            raise OSError(errno.ENOSPC, "there is no room")
                        file.write(piece)
                    self._id, self._size, self._received = upload, size, file.tell()
            except OSError as error:
                self.discard()
                raise StorageError(f"The tray could not store that file: {error.strerror or error}.") from error

    @contextmanager
    def whole(self, upload: str) -> Iterator[Path]:
        """The file, which nobody can change meanwhile. It is discarded if it turns out to be of no use."""
        with self._lock:
            if upload != self._id or self._received != self._size or not self._path.exists():
                raise IllegalMove(LOST)
            try:
                yield self._path
            except BaseException:
                self.discard()
                raise

    def discard(self) -> None:
        self._id = None
        remove(self._path)
