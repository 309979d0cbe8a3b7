"""The work that no move should wait for: backups, the logbook's sums, and saving what could not be saved."""

import logging
import threading
import time
from collections.abc import Callable

from device.storage.data_folder import DataFolder
from device.storage.failures import DamageError, StorageError
from device.storage.tallies import Tallies
from device.table.committer import Committer

log = logging.getLogger(__name__)

_ROUND_SECONDS = 1
BACKUP_SECONDS = 15  # about this much play is lost with a damaged journal
_BACKUP_BYTES_A_SECOND = 50_000  # a large journal is copied less often, to spare the SD card
_QUICK_BACKUP_BYTES = 2 << 20  # small enough to copy on an SD card while shutting down
_STOP_SECONDS = 0.3
_NO_MORE_BACKUPS = (
    "The stored games are damaged, so they are no longer backed up. "
    "Export the logbook, then restart the tray to go back to its last good backup."
)


class BackgroundTasks:
    """Owns the folder from when it is made, and closes it."""

    def __init__(
        self, folder: DataFolder, tallies: Tallies, committer: Committer, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._folder = folder
        self._tallies = tallies
        self._committer = committer
        self._clock = clock
        # What a kill left in the journal may be newer than the backup, so the first round always makes one.
        self._backed_up_writes = -1
        self._next_backup = clock()
        self._last_complaint = ""
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="background", daemon=True)
        self._thread.start()

    def close(self) -> None:
        if self._stop.is_set():
            return
        self._stop.set()
        self._thread.join(_STOP_SECONDS)
        if not self._thread.is_alive():
            self._attempt(self._last_backup)
        self._folder.close()

    def do_round(self) -> None:
        for job in (self._committer.save_if_possible, self._back_up_when_due, self._tally):
            self._attempt(job)

    def _run(self) -> None:
        while not self._stop.wait(_ROUND_SECONDS):
            self.do_round()

    def _attempt(self, job: Callable[[], None]) -> None:
        """A job that fails is tried again next round, and the same complaint is not logged twice running."""
        try:
            job()
        except Exception as error:
            if str(error) != self._last_complaint and not self._stop.is_set():
                log.warning("A background task failed. %s", error, exc_info=not isinstance(error, StorageError))
            self._last_complaint = str(error)

    def _tally(self) -> None:
        self._tallies.catch_up(in_play=False, give_up=self._stop.is_set)

    def _back_up_when_due(self) -> None:
        writes = self._folder.journal.writes
        if writes != self._backed_up_writes and self._clock() >= self._next_backup:
            self._next_backup = self._clock() + max(BACKUP_SECONDS, self._folder.size / _BACKUP_BYTES_A_SECOND)
            try:
                self._folder.back_up(self._stop.is_set)
            except DamageError:
                self._committer.add_notice(_NO_MORE_BACKUPS)
                raise
            self._backed_up_writes = writes

    def _last_backup(self) -> None:
        if self._folder.journal.writes != self._backed_up_writes and self._folder.size <= _QUICK_BACKUP_BYTES:
            self._folder.back_up()
