"""Writes JPEG pictures as a Matroska video, each at its own time.

OpenCV's writer knows only a constant frame rate and compresses every picture again. PyAV can do the job, but
loading it and writing one file leaves the process 18 MB larger for good (25 MB on Debian 12), and the running tray
has no such room under its limit of 200 MB. The format is RFC 9559.
"""

import struct
from collections.abc import Iterable
from typing import BinaryIO

_EBML, _DOC_TYPE, _DOC_TYPE_VERSION, _DOC_TYPE_READ_VERSION = 0x1A45DFA3, 0x4282, 0x4287, 0x4285
_SEGMENT, _INFO, _TIMESTAMP_SCALE, _DURATION = 0x18538067, 0x1549A966, 0x2AD7B1, 0x4489
_MUXING_APP, _WRITING_APP = 0x4D80, 0x5741
_TRACKS, _TRACK, _NUMBER, _UID, _TYPE, _CODEC, _FRAME_LENGTH = 0x1654AE6B, 0xAE, 0xD7, 0x73C5, 0x83, 0x86, 0x23E383
_VIDEO, _WIDTH, _HEIGHT = 0xE0, 0xB0, 0xBA
_CLUSTER, _TIMESTAMP, _SIMPLE_BLOCK = 0x1F43B675, 0xE7, 0xA3

_KEY_FRAME_OF_TRACK_ONE = b"\x81\x00\x00\x80"
_NANOSECONDS_A_TICK = 1_000_000


def write_video(
    file: BinaryIO, frames: Iterable[tuple[float, bytes]], *, count: int, seconds: float, size: tuple[int, int]
) -> None:
    """`frames` are `count` pairs of seconds from 0 and a JPEG, whose width and height are `size`."""
    version = _element(_DOC_TYPE_VERSION, 2) + _element(_DOC_TYPE_READ_VERSION, 2)
    file.write(_element(_EBML, _element(_DOC_TYPE, b"matroska") + version))
    segment = file.tell()
    file.write(_head(_SEGMENT, 0))
    body = file.tell()
    file.write(_info(seconds) + _track(size, seconds / count))
    for t, jpeg in frames:
        block = _element(_SIMPLE_BLOCK, _KEY_FRAME_OF_TRACK_ONE + jpeg)
        file.write(_element(_CLUSTER, _element(_TIMESTAMP, round(t * 1000)) + block))
    length = file.tell() - body
    file.seek(segment)
    file.write(_head(_SEGMENT, length))


def _info(seconds: float) -> bytes:
    timing = _element(_TIMESTAMP_SCALE, _NANOSECONDS_A_TICK) + _element(_DURATION, struct.pack(">d", seconds * 1000))
    return _element(_INFO, timing + _element(_MUXING_APP, b"cargotray") + _element(_WRITING_APP, b"cargotray"))


def _track(size: tuple[int, int], mean_interval: float) -> bytes:
    fields = [
        _element(_NUMBER, 1),
        _element(_UID, 1),
        _element(_TYPE, 1),
        _element(_CODEC, b"V_MJPEG"),
        _element(_FRAME_LENGTH, round(mean_interval * 1e9)),  # from which players work out the number of frames
        _element(_VIDEO, _element(_WIDTH, size[0]) + _element(_HEIGHT, size[1])),
    ]
    return _element(_TRACKS, _element(_TRACK, b"".join(fields)))


def _element(name: int, content: bytes | int) -> bytes:
    data = content.to_bytes(8) if isinstance(content, int) else content
    return _head(name, len(data)) + data


def _head(name: int, length: int) -> bytes:
    return name.to_bytes((name.bit_length() + 7) // 8) + b"\x01" + length.to_bytes(7)
