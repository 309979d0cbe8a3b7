"""The folder of saved recordings, which never grows beyond its bounds and never fills the disk."""

import errno
import json
import re
import shutil
from collections.abc import Iterable
from datetime import UTC, datetime
from fractions import Fraction
from pathlib import Path

import av

from device.recorder.frame_buffer import Clip

FORMAT = 1
MOST_RECORDINGS = 50
MOST_BYTES = 200_000_000
LEAVE_FREE_BYTES = 100_000_000
"""The games need the disk more."""
_MILLISECOND = Fraction(1, 1000)

# Numbered, not dated: a Pi with no network does not know the time.
_NAME = re.compile(r"throw-(\d+)\.mkv")
_UNFINISHED = "unfinished.tmp"


def save_clip(clip: Clip, folder: Path) -> Path:
    """Writes the video and its note, and removes the oldest recordings. After an `OSError` no part of it is left."""
    folder.mkdir(parents=True, exist_ok=True)
    if shutil.disk_usage(folder).free < LEAVE_FREE_BYTES:
        raise OSError(errno.ENOSPC, "The disk is nearly full")
    video = folder / f"throw-{max(_recordings(folder), default=0) + 1:05}.mkv"
    start = clip.frames[0].t
    note = {
        "format": FORMAT,
        "saved": datetime.now(UTC).isoformat(timespec="seconds"),
        "step": clip.step,
        "began": start,
        "played_at": round(clip.played_at - start, 3),
        "context": clip.context,
    }
    try:
        jpegs = ((stored.t - start, stored.to_save(clip.context["shown"])) for stored in clip.frames)
        write_video(folder / _UNFINISHED, jpegs, clip.frames[0].size)
        video.with_suffix(".json").write_text(json.dumps(note, default=str) + "\n", encoding="utf-8")
        (folder / _UNFINISHED).replace(video)
    except OSError:
        (folder / _UNFINISHED).unlink(missing_ok=True)
        video.with_suffix(".json").unlink(missing_ok=True)
        raise
    _remove_oldest(folder)
    return video


def write_video(path: Path, jpegs: Iterable[tuple[float, bytes]], size: tuple[int, int]) -> None:
    """The JPEGs as they are, each at its own second."""
    with path.open("wb") as file, av.open(file, "w", format="matroska") as video:
        stream = video.add_stream("mjpeg", rate=15)
        codec, stream.time_base = stream.codec_context, _MILLISECOND
        (codec.width, codec.height), codec.pix_fmt = size, "yuvj420p"
        for t, jpeg in jpegs:
            packet = av.Packet(jpeg)
            packet.stream, packet.time_base = stream, _MILLISECOND
            packet.pts = packet.dts = round(t * 1000)
            video.mux(packet)


def _recordings(folder: Path) -> dict[int, Path]:
    return {int(match[1]): path for path in folder.iterdir() if (match := _NAME.fullmatch(path.name))}


def _remove_oldest(folder: Path) -> None:
    total = 0
    for newer, (_, video) in enumerate(sorted(_recordings(folder).items(), reverse=True)):
        total += video.stat().st_size
        if newer >= MOST_RECORDINGS or (newer and total > MOST_BYTES):
            video.with_suffix(".json").unlink(missing_ok=True)
            video.unlink()
