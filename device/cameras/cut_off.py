"""Tells whether a video file stops short, which OpenCV's reader does not: it ends as if the file were whole.

This is a program of its own: the video is its standard input, and it prints "cut off" or "whole". On Debian, OpenCV
and PyAV share one FFmpeg, and in one process OpenCV takes over the log that is read here. PyAV's 17 MB also stay out
of the running tray.
"""

import os
import sys
from collections.abc import Iterable
from typing import Any, BinaryIO

import av

TRANSPORT_PACKET_BYTES = (188, 192, 204)
GIF_ENDING = b"\0;"
UNSIZED_FORMATS = {"asf", "h264", "hevc", "m4v", "mjpeg", "mpeg", "mpegts", "mpegvideo"}
"""These do not say how long a frame is, so only decoding the last one shows whether all of it is there."""


def is_cut_off(file: BinaryIO) -> bool:
    """For a file that OpenCV can play. A stream that is cut exactly between two frames looks whole."""
    try:
        return _stops_short(file)
    except av.FFmpegError:
        return True


def _stops_short(file: BinaryIO) -> bool:
    size = file.seek(0, os.SEEK_END)
    file.seek(max(0, size - 1024))
    ending = file.read().rstrip(b"\0\r\n ")
    file.seek(0)
    av.logging.set_level(av.logging.ERROR)
    av.logging.set_skip_repeated(False)
    # FFmpeg reports most early endings only in its log. Capturing that also keeps it off the terminal.
    with av.logging.Capture(local=False) as errors, av.open(file, "r", metadata_errors="ignore") as video:
        kind = video.format.name
        if kind == "gif":
            return not ending.endswith(GIF_ENDING)
        if kind == "mpegts" and all(size % packet for packet in TRANSPORT_PACKET_BYTES):
            return True
        last_run = _from_last_key_frame(video.demux(video=0))
        if kind in UNSIZED_FORMATS:
            for packet in last_run:
                errors.clear()
                packet.decode()
            return bool(errors)
        return any(packet.is_corrupt for packet in last_run[-1:]) or any(source == kind for _, source, _ in errors)


def _from_last_key_frame(packets: Iterable[Any]) -> list[Any]:
    run: list[Any] = []
    for packet in packets:
        if packet.size:
            if packet.is_keyframe:
                run.clear()
            run.append(packet)
    return run


if __name__ == "__main__":
    print("cut off" if is_cut_off(sys.stdin.buffer) else "whole")
