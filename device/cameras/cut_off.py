"""Tells whether a video file stops short. FFmpeg's reader mostly ends as if it were whole."""

import os
from typing import Any, BinaryIO

import av

from device.cameras.decoding import open_container

TRANSPORT_PACKET_BYTES = (188, 192, 204)
GIF_ENDING = b"\0;"
UNSIZED_FORMATS = {"asf", "h264", "hevc", "m4v", "mjpeg", "mpeg", "mpegts", "mpegvideo"}
"""These do not say how long a frame is, so only decoding the last one shows whether all of it is there."""
_MATROSKA_SEGMENT = bytes.fromhex("18538067")
_BLOCK_OVERHEAD_BYTES = 8


def is_cut_off(file: BinaryIO) -> bool:
    """For a file that PyAV can open. A stream that is cut exactly between two frames looks whole."""
    size = file.seek(0, os.SEEK_END)
    file.seek(max(0, size - 1024))
    ending = file.read().rstrip(b"\0\r\n ")
    file.seek(0)
    start = file.read(256)
    file.seek(0)
    try:
        with open_container(file) as video:
            kind, stream = video.format.name, video.streams.video[0]
            if kind == "gif":
                return not ending.endswith(GIF_ENDING)
            if kind == "mpegts" and all(size % packet for packet in TRANSPORT_PACKET_BYTES):
                return True
            count, reached, last_run = _read_through(video, stream)
            if kind in UNSIZED_FORMATS:
                stream.codec_context.options, stream.codec_context.thread_count = {"err_detect": "explode"}, 1
                return any(frame.is_corrupt for packet in last_run for frame in packet.decode())
            if kind.startswith("matroska"):
                return size < stated if (stated := _matroska_size(start)) else reached + _BLOCK_OVERHEAD_BYTES < size
            if kind.startswith("mov") and not stream.frames and reached < size:  # in fragments, and then an index
                return b"mfro" not in ending[-16:]
            return any(packet.is_corrupt for packet in last_run[-1:]) or (count < stream.frames and reached >= size)
    except av.FFmpegError:
        return True


def _read_through(video: Any, stream: Any) -> tuple[int, int, list[Any]]:
    """The number of the stream's packets, the file's last byte in any packet, and those from the last key frame."""
    count, reached, run = 0, 0, list[Any]()
    for packet in video.demux():
        reached = max(reached, (packet.pos or 0) + packet.size)
        if packet.size and packet.stream.index == stream.index:
            count, run = count + 1, [] if packet.is_keyframe else run
            run.append(packet)
    return count, reached, run


def _matroska_size(start: bytes) -> int | None:
    """As its header states it (RFC 9559). One that was written live does not."""
    at = start.find(_MATROSKA_SEGMENT) + len(_MATROSKA_SEGMENT)
    width = 9 - start[at].bit_length()
    unknown = (1 << 7 * width) - 1
    length = int.from_bytes(start[at : at + width]) & unknown
    return None if length in (0, unknown) else at + width + length
