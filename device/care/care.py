"""What the care screen shows and does."""

import importlib.metadata
import json
import logging
import math
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path
from typing import Any

from device.cameras import CameraError
from device.cameras.choose import choose_camera
from device.care.cameras import offer_for, offers
from device.care.findings import examine_running
from device.care.report import report
from device.care.upload import Upload
from device.host.pi_model import pi_model
from device.panel import PowerError, power_off
from device.panel.power import reboot
from device.rules import BadInput, IllegalMove
from device.scoreboard.tray_interface import Tray
from device.settings import Settings
from device.settings.chosen_camera import chosen_camera, save_choice
from device.storage import restore_backup, write_backup
from device.table import StorageError

log = logging.getLogger(__name__)

FRESH_SECONDS = 2
"""Findings are not made more often, because reading the picture takes time from the game."""
# OpenCV keeps memory for each thread that has used it, and the server may have over 200 threads.
_EXAMINER = ThreadPoolExecutor(1, "examiner")


class Care:
    """Outlives the appliance, which must stop before its camera or its games can be replaced.

    `start_again` asks the appliance's owner to stop it, call `while_stopped`, and start it with `camera`.
    `configured` is the camera in the settings, and `given` one from the command line, which comes before any choice.
    """

    def __init__(
        self,
        data_dir: Path,
        configured: str,
        given: str | None = None,
        start_again: Callable[[], None] | None = None,
    ) -> None:
        self.camera = given or chosen_camera(data_dir, configured)
        self._data_dir, self._configured, self._start_again = data_dir.absolute(), configured, start_again
        self._known = (configured, self.camera)
        self._upload = Upload(self._data_dir / "upload.partial")
        self._changing = threading.Lock()
        self.is_restarting = False
        self._to_restore: str | None = None
        self._outcome: dict[str, Any] | None = None
        self._findings: list[dict[str, Any]] = []
        self._examined_at = -math.inf

    def describe(self, tray: Tray) -> dict[str, Any]:
        return {
            "version": importlib.metadata.version("cargotray"),
            "findings": _EXAMINER.submit(self._examine, tray).result(),
            "camera": offer_for(self.camera).id,
            "cameras": [{"id": offer.id, "name": offer.name} for offer in offers(*self._known, self.camera)],
            "is_pi": pi_model() is not None,
            "restore": self._outcome,
        }

    def _examine(self, tray: Tray) -> list[dict[str, Any]]:
        if time.monotonic() - self._examined_at >= FRESH_SECONDS:
            self._findings = [asdict(finding) for finding in examine_running(tray, self._data_dir)]
            self._examined_at = time.monotonic()
        return self._findings

    def backup(self) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            write_backup(self._data_dir, path := Path(folder) / "backup.zip")
            return path.read_bytes()

    def report(self, tray: Tray) -> Iterator[bytes]:
        return report(self._data_dir, json.dumps(self.describe(tray), indent=1))

    def receive(self, upload: str, size: int, offset: int, data: str) -> None:
        with self._changing:
            self._check_can_stop()
            self._upload.add(upload, size, offset, data)

    def check_upload(self, upload: str) -> dict[str, int]:
        """Restores it into a folder that is then thrown away."""
        with self._upload.whole(upload) as path, tempfile.TemporaryDirectory() as folder:
            try:
                return {"games": restore_backup(Path(folder), path)[0]}
            except StorageError as error:
                raise BadInput(str(error).replace(str(path), "That file").replace(" That", " that")) from error

    def restore(self, upload: str) -> None:
        with self._changing:
            self._check_can_stop()
            self.check_upload(upload)
            self._to_restore = upload
            self._stop()

    def choose_camera(self, camera: str) -> None:
        found = {offer.id: offer.source for offer in offers(*self._known, self.camera)}
        if camera not in found:
            raise BadInput(f"That camera was not found. The cameras are: {', '.join(found)}.")
        with self._changing:
            self._check_can_stop()
            try:
                choose_camera(found[camera], Settings())  # a video that has gone would keep the tray from starting
                save_choice(self._data_dir, self._configured, found[camera])
            except CameraError as error:
                raise IllegalMove(str(error)) from error
            except OSError as error:
                raise StorageError(f"The choice of camera could not be saved: {error.strerror}.") from error
            self.camera = found[camera]
            self._stop()

    def restart(self) -> None:
        """Restarts a Pi. Any other computer has other uses, so there only Cargo Tray starts again."""
        if pi_model():
            self._switch(reboot)
            return
        with self._changing:
            self._check_can_stop()
            self._stop()

    def shut_down(self) -> None:
        if not pi_model():
            raise IllegalMove("Only a Raspberry Pi is shut down from the page.")
        self._switch(power_off)

    def while_stopped(self) -> None:
        """Restores the backup, if that was asked for. The page is told the outcome after the start."""
        upload, self._to_restore = self._to_restore, None
        self._outcome = None if upload is None else self._restore(upload)
        self._upload.discard()
        self.is_restarting, self._examined_at = False, -math.inf

    def _restore(self, upload: str) -> dict[str, Any]:
        try:
            with self._upload.whole(upload) as path:
                games, kept = restore_backup(self._data_dir, path)
        except (StorageError, IllegalMove) as error:
            log.warning("The backup was not restored: %s", error)
            return {"done": False, "text": f"The backup was not restored. {error}"}
        before = f" What was there before is kept on the tray, in the folder {kept.name}." if kept else ""
        return {"done": True, "text": f"Restored {games} game{'s' * (games != 1)}.{before}"}

    def _check_can_stop(self) -> None:
        if self._start_again is None:
            raise IllegalMove("This tray is part of another program, and cannot be restarted from the page.")
        if self.is_restarting:
            raise IllegalMove("The tray is restarting. Try again in a moment.")

    def _stop(self) -> None:
        assert self._start_again
        self.is_restarting = True
        self._start_again()

    def _switch(self, action: Callable[[], None]) -> None:
        with self._changing:
            self._check_can_stop()
            try:
                action()
            except PowerError as error:
                raise IllegalMove(str(error)) from error
