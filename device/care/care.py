"""What the care screen shows and does."""

import base64
import importlib.metadata
import io
import json
import logging
import math
import re
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import asdict, replace
from datetime import datetime
from pathlib import Path
from typing import IO, Any

from device.cameras import CameraError
from device.cameras.choose import camera_options, choose_camera, option_for
from device.care.report import report
from device.care.upload import Upload
from device.doctor.running import examine_running
from device.host.pi import PowerError, pi_model, power_off, reboot
from device.live.live_tray import LiveTray
from device.rules.errors import BadInput, IllegalMove
from device.settings.chosen import chosen_settings, save_chosen
from device.settings.values import Settings
from device.storage import archive
from device.storage.data_folder import JOURNAL
from device.storage.failures import StorageError
from device.storage.record import stamp_of
from device.table.table import Table

log = logging.getLogger(__name__)

FRESH_SECONDS = 2
"""Findings are not made more often, because reading the picture takes time from the game."""
_REPLACED_SHOWN = 5
# OpenCV keeps memory for each thread that has used it, and the server has many.
_EXAMINER = ThreadPoolExecutor(1, "examiner")


class Care:
    """Outlives the appliance, which must stop before its camera or its games can be replaced.

    `start_again` asks the appliance's owner to stop it, call `while_stopped`, and start it with `settings`.
    `configured` is from the settings file. What is `given` on the command line comes before the page's earlier choices.
    """

    def __init__(
        self,
        data_dir: Path,
        configured: Settings,
        given: Mapping[str, Any] | None = None,
        start_again: Callable[[], None] = lambda: None,
    ) -> None:
        self.settings = replace(configured, **chosen_settings(data_dir, configured) | dict(given or {}))
        self.data_dir, self._configured, self._start_again = data_dir.absolute(), configured, start_again
        self._known = (configured.camera, self.settings.camera)
        self._upload = Upload(self.data_dir / "upload.partial")
        self._lock = threading.Lock()
        self.is_restarting = False
        self.secure_port: int | None = None
        """Where a filming phone will look for the tray after a restart."""
        self._to_restore: Path | None = None
        self._outcome: dict[str, Any] | None = None
        self._findings: list[dict[str, Any]] = []
        self._examined_at = -math.inf

    def describe(self, table: Table, tray: LiveTray) -> dict[str, Any]:
        return {
            "version": importlib.metadata.version("cargotray"),
            "findings": _EXAMINER.submit(self._examine, table, tray).result(),
            "camera": option_for(self.settings.camera).id,
            "cameras": [
                {"id": option.id, "name": option.name} for option in camera_options(*self._known, self.settings.camera)
            ],
            "mains_hz": self.settings.mains_hz,
            "record": self.settings.record,
            "is_pi": pi_model() is not None,
            "restore": self._outcome,
            "replaced": [
                {"id": number, "games": archive.count_games(folder), "until": stamp_of(_replaced_at(folder))}
                for number, folder in [*archive.replaced(self.data_dir).items()][:_REPLACED_SHOWN]
            ],
        }

    def _examine(self, table: Table, tray: LiveTray) -> list[dict[str, Any]]:
        if time.monotonic() - self._examined_at >= FRESH_SECONDS:
            findings = examine_running(tray, self.data_dir, table.snapshot.storage.fault)
            self._findings = [asdict(finding) for finding in findings]
            self._examined_at = time.monotonic()
        return self._findings

    def backup(self, table: Table) -> bytes:
        return archive.pack(self.data_dir, table.clock.now(), table.committer.unsaved())[0]

    def report(self, table: Table, tray: LiveTray, *, recordings: bool) -> Iterator[bytes]:
        return report(self.data_dir, json.dumps(self.describe(table, tray), indent=1), with_recordings=recordings)

    def receive_piece(self, upload: str, size: int, offset: int, data: str) -> None:
        try:
            piece = base64.b64decode(data, validate=True)
        except ValueError:
            raise BadInput('"data" must be base64.') from None
        if not 0 <= offset <= size - len(piece):
            raise BadInput("That piece lies outside the file.")
        self.receive(upload, size, io.BytesIO(piece), offset)

    def receive(self, upload: str, size: int, source: IO[bytes], offset: int = 0) -> None:
        with self._changing():
            self._upload.add(upload, size, offset, source)

    def check_upload(self, table: Table, upload: str) -> dict[str, Any]:
        """What it holds, and what restoring it would replace."""
        with self._upload.whole(upload) as path:
            contents = _look_into(path, "That file")
        outlines = archive.outlines(self.data_dir)
        return {
            "games": contents.games,
            "made": stamp_of(contents.made),
            "replaces_games": table.journal.count(),
            "replaces_outline": not outlines.items() <= contents.outlines.items(),
        }

    def restore(self, table: Table, upload: str) -> None:
        with self._changing():
            _require_saved(table)
            with self._upload.whole(upload) as path:
                _look_into(path, "That file")
            self._to_restore = path
            self._stop()

    def undo_restore(self, table: Table, replaced: int | None = None) -> None:
        """This is a restore too, so it can be undone in its turn."""
        with self._changing():
            _require_saved(table)
            folders = archive.replaced(self.data_dir)
            if (path := folders.get(replaced or max(folders, default=0))) is None:
                raise IllegalMove("The tray keeps no such games from before a restore.")
            _look_into(path, "What the restore replaced")
            self._to_restore = path
            self._stop()

    def choose_camera(self, camera: str, address: str = "") -> None:
        """`address` is a new stream's."""
        found = {option.id: option.source for option in camera_options(*self._known, self.settings.camera)}
        if camera == "stream" and address:
            found[camera] = address.strip()
        if camera not in found:
            raise BadInput(f"That camera was not found. The cameras are: {', '.join(found)}.")
        if address and not re.fullmatch(r"(?i)(https?|rtsp)://[^/\s]\S*", found[camera]):
            raise BadInput("A stream's address is http://, https:// or rtsp:// and then its host, with no space.")
        try:
            choose_camera(found[camera], Settings())  # a video that has gone would keep the tray from starting
        except CameraError as error:
            raise IllegalMove(str(error)) from error
        self._choose({"camera": found[camera]})

    def choose_settings(self, mains_hz: int = 0, record: bool | None = None, shared: bool | None = None) -> None:
        """`shared` lets other devices on the network open the page."""
        if mains_hz not in (0, 50, 60):
            raise BadInput(f'"mains_hz" must be 50 or 60, not {mains_hz}.')
        host = None if shared is None else "0.0.0.0" if shared else "127.0.0.1"
        changes = {"mains_hz": mains_hz or None, "record": record, "host": host}
        self._choose({name: value for name, value in changes.items() if value is not None})

    @property
    def is_camera_unchosen(self) -> bool:
        return self.settings.camera == "auto"

    def _choose(self, changes: dict[str, Any]) -> None:
        with self._changing():
            chosen = chosen_settings(self.data_dir, self._configured) | changes
            if chosen.get("camera") == self._configured.camera or option_for(chosen.get("camera", "none")).id == "file":
                del chosen["camera"]
            try:
                save_chosen(self.data_dir, self._configured, chosen)
            except OSError as error:
                raise StorageError(f"That choice could not be saved: {error.strerror}.") from error
            self.settings = replace(self.settings, **changes)
            self._stop()

    def restart(self) -> None:
        """Restarts a Pi. Any other computer has other uses, so there only Cargo Tray starts again."""
        if pi_model():
            self._switch(reboot)
            return
        with self._changing():
            self._stop()

    def shut_down(self) -> None:
        if not pi_model():
            raise IllegalMove("Only a Raspberry Pi is shut down from the page.")
        self._switch(power_off)

    def while_stopped(self) -> None:
        """Restores the backup, if that was asked for. The page is told the outcome after the start."""
        path, self._to_restore = self._to_restore, None
        self._outcome = self._restore(path) if path else None
        self._upload.discard()
        self.is_restarting, self._examined_at = False, -math.inf

    def _restore(self, path: Path) -> dict[str, Any]:
        try:
            games, _ = archive.restore_backup(self.data_dir, path)
        except StorageError as error:
            log.warning("The backup was not restored: %s", error)
            return {"done": False, "text": f"The backup was not restored. {error}"}
        return {"done": True, "text": f"Restored {games} game{'s' * (games != 1)}."}

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self._lock:
            if self.is_restarting:
                raise IllegalMove("The tray is restarting. Try again in a moment.")
            yield

    def _stop(self) -> None:
        self.is_restarting = True
        self._start_again()

    def _switch(self, action: Callable[[], None]) -> None:
        with self._changing():
            try:
                action()
            except PowerError as error:
                raise IllegalMove(str(error)) from error


def _require_saved(table: Table) -> None:
    if table.committer.unsaved():
        raise IllegalMove(
            "Some moves are unsaved, and a restore would lose them. "
            "Download a backup, which includes them, and restart the tray first."
        )


def _replaced_at(folder: Path) -> datetime:
    return datetime.fromtimestamp((folder / JOURNAL).stat().st_mtime)


def _look_into(path: Path, called: str) -> archive.Contents:
    try:
        return archive.look_into(path)
    except StorageError as error:
        sentence = str(error).replace(str(path), called.lower())
        raise BadInput(sentence[0].upper() + sentence[1:]) from error
