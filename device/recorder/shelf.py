"""The folder of saved recordings, which never grows beyond its bounds and never fills the disk."""

import errno
import json
import re
import shutil
from datetime import UTC, datetime
from pathlib import Path

from device.recorder.matroska import write_video
from device.recorder.reel import Take

FORMAT = 1
MOST_RECORDINGS = 50
MOST_BYTES = 200_000_000
LEAVE_FREE_BYTES = 100_000_000
"""The games need the disk more."""
LAST_FRAME_S = 0.07

# Numbered, not dated: a Pi with no network does not know the time.
_NAME = re.compile(r"throw-(\d+)\.mkv")
_UNFINISHED = "unfinished.tmp"


def shelve(take: Take, folder: Path) -> Path:
    """Writes the video and its note, and removes the oldest recordings. After an `OSError` no part of it is left."""
    folder.mkdir(parents=True, exist_ok=True)
    if shutil.disk_usage(folder).free < LEAVE_FREE_BYTES:
        raise OSError(errno.ENOSPC, "The disk is nearly full")
    video = folder / f"throw-{max(_recordings(folder), default=0) + 1:05}.mkv"
    start, end = take.shots[0].t, take.shots[-1].t
    note = {
        "format": FORMAT,
        "saved": datetime.now(UTC).isoformat(timespec="seconds"),
        "step": take.step,
        "began": start,
        "played_at": round(take.played_at - start, 3),
        "context": take.context,
    }
    try:
        with (folder / _UNFINISHED).open("wb") as file:
            frames = ((shot.t - start, shot.to_save(take.context["shown"])) for shot in take.shots)
            seconds = end - start + LAST_FRAME_S
            write_video(file, frames, count=len(take.shots), seconds=seconds, size=take.shots[0].size)
        video.with_suffix(".json").write_text(json.dumps(note, default=str) + "\n", encoding="utf-8")
        (folder / _UNFINISHED).replace(video)
    except OSError:
        (folder / _UNFINISHED).unlink(missing_ok=True)
        video.with_suffix(".json").unlink(missing_ok=True)
        raise
    _remove_oldest(folder)
    return video


def _recordings(folder: Path) -> dict[int, Path]:
    return {int(match[1]): path for path in folder.iterdir() if (match := _NAME.fullmatch(path.name))}


def _remove_oldest(folder: Path) -> None:
    total = 0
    for newer, (_, video) in enumerate(sorted(_recordings(folder).items(), reverse=True)):
        total += video.stat().st_size
        if newer >= MOST_RECORDINGS or (newer and total > MOST_BYTES):
            video.with_suffix(".json").unlink(missing_ok=True)
            video.unlink()
