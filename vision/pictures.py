"""Loads picture files as people bring them, and refuses the rest with a reason."""

import struct
from pathlib import Path

import cv2
import numpy as np

from vision.frame import Image

__all__ = ["PictureError", "load_picture"]

MOST_MEGAPIXELS = 120  # above any phone's usual setting; such a picture takes 360 MB once decoded
MOST_SIDE = 30_000  # OpenCV cannot warp a picture much longer than this
MOST_MEGABYTES = 500
BACKDROP = 128  # behind transparent pixels: a grey that both white and black dice stand out from

_JPEG, _PNG = b"\xff\xd8", b"\x89PNG\r\n\x1a\n"
_JPEG_FRAME_MARKERS = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_JPEG_END, _PNG_END = b"\xff\xd9", b"IEND"


class PictureError(Exception):
    """A file cannot be read as a picture. The message gives the cause, without the file's name."""


def load_picture(path: Path) -> Image:
    """The file as an upright 8-bit BGR picture, whatever its depth and channels."""
    data = _contents(path)
    is_jpeg = data.startswith(_JPEG)
    if is_jpeg:
        _check_jpeg(data)
    elif data.startswith(_PNG):
        _check_png(data)
    try:
        # Only the colour mode applies a phone's rotation tag, and only the other keeps transparency.
        decoded = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR if is_jpeg else cv2.IMREAD_UNCHANGED)
    except cv2.error:
        decoded = None
    if decoded is None:
        raise PictureError("not a picture that can be read (JPEG and PNG always can, unless damaged)")
    _check_size(decoded.shape[1], decoded.shape[0])
    return _as_bgr(decoded)


def _contents(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = b""
            while len(data) <= MOST_MEGABYTES * 1e6 and (more := file.read(2**26)):
                data += more
    except OSError as error:
        raise PictureError((error.strerror or "cannot be opened").lower()) from error
    if not data:
        raise PictureError("the file is empty")
    if len(data) > MOST_MEGABYTES * 1e6:
        raise PictureError(f"the file is too large: the limit is {MOST_MEGABYTES} MB")
    return data


def _check_size(width: int, height: int) -> None:
    if width * height > MOST_MEGAPIXELS * 1e6 or max(width, height) > MOST_SIDE:
        raise PictureError(
            f"{width}x{height} is too large: the limit is {MOST_MEGAPIXELS} megapixels, and {MOST_SIDE} pixels a side"
        )


def _check_jpeg(data: bytes) -> None:
    """Checked before decoding, which would fill the missing part of a cut-off file with grey and lose its dice."""
    at = len(_JPEG)
    while at + 9 < len(data) and data[at] == 0xFF:
        marker, length, _, height, width = struct.unpack_from(">BHBHH", data, at + 1)
        if marker in _JPEG_FRAME_MARKERS:
            _check_size(width, height)
            break
        at += 1 if marker == 0xFF else 2 + length
    if data.find(_JPEG_END, at) < 0:
        raise PictureError("the file is cut off")


def _check_png(data: bytes) -> None:
    if len(data) >= 24:
        _check_size(*struct.unpack_from(">II", data, 16))
    if data.rfind(_PNG_END) < 0:
        raise PictureError("the file is cut off")


def _as_bgr(decoded: Image) -> Image:
    planes = decoded.reshape(*decoded.shape[:2], -1)
    has_alpha = planes.shape[2] in (2, 4)
    colour = _eight_bit(np.ascontiguousarray(planes[..., :-1]) if has_alpha else planes)
    if colour.ndim == 2 or colour.shape[2] == 1:
        colour = cv2.cvtColor(colour, cv2.COLOR_GRAY2BGR)
    if not has_alpha:
        return colour
    alpha = planes[..., -1].astype(np.float32) / (np.iinfo(planes.dtype).max if planes.dtype.kind in "iu" else 1)
    return cv2.blendLinear(colour, np.full_like(colour, BACKDROP), alpha, 1 - alpha)


def _eight_bit(colour: Image) -> Image:
    """Deeper pictures are scaled by their brightest value, since many hold 10 or 12 bits in a 16-bit file."""
    if colour.dtype == np.uint8:
        return colour
    return cv2.convertScaleAbs(colour, alpha=255 / (float(colour.max()) or 1))
