"""A backup on its way from the page. It comes in pieces, so that no request is larger than any other may be."""

import base64
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from device.rules import BadInput, IllegalMove
from device.storage.disk import is_nearly_full
from device.table import StorageError

MOST_MEGABYTES = 200
LOST = "That file is no longer on the tray, or another device is sending one. Choose it again."


class Upload:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()
        self._id: str | None = None
        self._size = self._received = 0

    def add(self, upload: str, size: int, offset: int, data: str) -> None:
        """The piece at offset 0 starts a new file in place of any other."""
        if size > MOST_MEGABYTES * 1_000_000:
            raise BadInput(f"That file is larger than {MOST_MEGABYTES} MB, which is the limit for a backup.")
        try:
            piece = base64.b64decode(data, validate=True)
        except ValueError:
            raise BadInput('"data" must be base64.') from None
        if not 0 <= offset <= size - len(piece):
            raise BadInput("That piece lies outside the file.")
        with self._lock:
            if offset and (upload, size, offset) != (self._id, self._size, self._received):
                raise IllegalMove(LOST)
            if is_nearly_full(self._path.parent):
                self.discard()
                raise StorageError("The tray has no room for that file. Nothing has been changed.")
            try:
                with self._path.open("ab" if offset else "wb") as file:
                    file.write(piece)
            except OSError as error:
                self.discard()
                raise StorageError(f"The tray could not store that file: {error.strerror}.") from error
            self._id, self._size, self._received = upload, size, offset + len(piece)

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
        with suppress(OSError):
            self._path.unlink()
