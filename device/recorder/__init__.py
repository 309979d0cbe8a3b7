"""The flight recorder: keeps film of the last throws, and saves one that somebody had to put right."""

import logging
import threading
from collections.abc import Callable, Mapping
from pathlib import Path
from queue import Queue
from typing import Any

from device.recorder.files import save_clip
from device.recorder.frame_buffer import FrameBuffer
from vision.frame import Frame

_CLOSE_S = 0.4
_MOST_JOBS = 3  # a stalled disk must not leave raw frames piling up

_log = logging.getLogger(__name__)


class Recorder:
    """Does its work on a thread of its own. Only `flush` and `close` wait, and nothing raises."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._buffer = FrameBuffer()
        self._jobs: Queue[Callable[[], None] | None] = Queue()
        self._frame_waits = False
        self._t = 0.0
        self._thread = threading.Thread(target=self._work, name="recorder", daemon=True)
        self._thread.start()

    def see(self, frame: Frame) -> None:
        """Offers the next frame. It is passed over if the one before is still waiting."""

        def film() -> None:
            self._frame_waits = False
            self._buffer.see(frame)

        self._t = frame.t
        if not self._frame_waits:
            self._frame_waits = True
            self._jobs.put(film)

    def keep_read(self, frame: Frame) -> None:
        """Dice were read from the latest frame, so it is kept even if `see` passed over it."""
        if self._jobs.qsize() < _MOST_JOBS:
            self._jobs.put(lambda: self._buffer.keep_read(frame))

    def mark(self, step: int, context: Mapping[str, Any], *, same_throw: bool = False) -> None:
        """The frames so far have led to a throw, played as table version `step`. `context` is saved with them.

        With `same_throw`, the frames of the mark before belong to this throw too.
        """
        t, noted = self._t, dict(context)
        self._jobs.put(lambda: self._buffer.mark(step, t, noted, same_throw))

    def save(self, step: int, corrected_to: list[int] | None = None) -> None:
        """Writes out that throw, unless it is too old or saved already. A failure is only logged."""
        self._jobs.put(lambda: self._save(step, corrected_to))

    def flush(self) -> None:
        """Waits until all that was asked for is done, for a caller whose frames come faster than real time."""
        if self._thread.is_alive():
            self._jobs.join()

    def close(self) -> None:
        """Stops, after a moment to finish what was asked for. A recording is not worth a late switching off."""
        self._jobs.put(None)
        self._thread.join(_CLOSE_S)

    def _save(self, step: int, corrected_to: list[int] | None) -> None:
        if clip := self._buffer.cut(step):
            if corrected_to is not None:
                clip.context = {**clip.context, "corrected_to": corrected_to}
            try:
                _log.info("Saved a recording as %s", save_clip(clip, self._folder))
            except OSError as error:
                _log.warning("A recording was not saved in %s: %s", self._folder, error.strerror)

    def _work(self) -> None:
        while job := self._jobs.get():
            try:
                job()
            except Exception:
                _log.exception("The flight recorder failed, and carries on")
            finally:
                self._jobs.task_done()
