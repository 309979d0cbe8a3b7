"""What a bug report needs, in one zip file: the findings, the log and, if wanted, the recordings."""

import io
import logging
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from device.storage.data_folder import RECORDINGS

LOG = "log.txt"
LOG_BYTES = 500_000
"""One full log is kept beside the one being written."""
_PIECE_BYTES = 256 * 1024


@contextmanager
def keeping_log(data_dir: Path) -> Iterator[None]:
    """The service may not read the system's journal, and a laptop has none, so the tray keeps a copy of its own."""
    with closing(_Log(data_dir / LOG, maxBytes=LOG_BYTES, backupCount=1, encoding="utf-8", delay=True)) as log:
        log.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
        logging.getLogger().addHandler(log)
        try:
            yield
        finally:
            logging.getLogger().removeHandler(log)


class _Log(RotatingFileHandler):
    """A full disk loses this copy of the log, and nothing else."""

    def handleError(self, record: logging.LogRecord) -> None:  # noqa: N802
        pass

    def close(self) -> None:
        with suppress(OSError):
            super().close()


class _Pipe(io.BytesIO):
    """Tells no position, so that the zip file is written strictly from start to end."""

    def tell(self) -> int:
        raise io.UnsupportedOperation

    def drain(self) -> bytes:
        written = self.getvalue()
        self.seek(0)
        self.truncate(0)
        return written


def report(data_dir: Path, findings: str, *, with_recordings: bool) -> Iterator[bytes]:
    """Made as it is sent: the recordings can be larger than a Pi's memory, and than its free space."""
    recordings = sorted((data_dir / RECORDINGS).glob("throw-*")) if with_recordings else []
    pipe = _Pipe()
    # Video does not shrink, but some unzippers refuse a streamed file that is merely stored.
    with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED, compresslevel=0) as archive:
        archive.writestr("findings.json", findings)
        for path in (data_dir / f"{LOG}.1", data_dir / LOG, *recordings):
            try:
                source = path.open("rb")
            except OSError:  # never written, or deleted meanwhile
                continue
            with source, archive.open(path.relative_to(data_dir).as_posix(), "w") as member:
                while piece := source.read(_PIECE_BYTES):
                    member.write(piece)
                    yield pipe.drain()
    yield pipe.drain()
