"""Loads picture files as people bring them, and refuses the rest with a reason."""

import io
import re
import warnings
from pathlib import Path

import cv2
import numpy as np
import PIL.Image
import PIL.ImageOps

from vision.frame import Image

MOST_MEGAPIXELS = 120  # above any phone's usual setting; such a picture takes 360 MB once decoded
MOST_SIDE = 30_000  # OpenCV cannot warp a picture much longer than this
MOST_MEGABYTES = 500
BACKDROP = 128  # behind transparent pixels: a grey that both white and black dice stand out from

PIL.Image.MAX_IMAGE_PIXELS = None  # the limits above are checked instead, with a message that gives the size

_PHONE_FORMATS = dict.fromkeys((b"heic", b"heix", b"hevc", b"mif1", b"msf1"), "HEIC") | {b"avif": "AVIF"}
"""By the file's bytes 8 to 12. Only the newest Pillow reads AVIF, and none reads HEIC."""
_ORIENTATION = 0x0112


class PictureError(Exception):
    """A file cannot be read as a picture. The message gives the cause, without the file's name."""


def load_picture(path: Path) -> Image:
    """The file as an upright 8-bit BGR picture, whatever its depth and channels."""
    data = _contents(path)
    try:
        with warnings.catch_warnings(action="ignore"):  # of faults in the notes that come with a picture
            picture = PIL.Image.open(io.BytesIO(data))
            _check_size(*picture.size)
            if picture.format == "EPS":  # Pillow would run it as a program, through Ghostscript
                raise PIL.UnidentifiedImageError
            is_deep_colour = any(re.search(r"RGBA?;16[BLN]", str(tile[3])) for tile in picture.tile)
            picture.load()
            if is_deep_colour:
                _restore_depth(picture, data)
            return _as_bgr(_upright(picture))
    except PIL.UnidentifiedImageError:
        if data.startswith(b"\x89PNG") and data[12:16] == b"IHDR":  # Pillow gives no size if a checksum fails
            _check_size(int.from_bytes(data[16:20]), int.from_bytes(data[20:24]))
        if name := _PHONE_FORMATS.get(data[8:12]):
            raise PictureError(
                f"{name} photos cannot be read. Save it as a JPEG, or on an iPhone choose "
                "Settings > Camera > Formats > Most Compatible"
            ) from None
        raise PictureError("not a picture that can be read (JPEG and PNG always can, unless damaged)") from None
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise PictureError("the file is cut off or damaged") from error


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


def _restore_depth(picture: PIL.Image.Image, data: bytes) -> None:
    """Pillow keeps the top 8 bits of 16-bit colour, which leaves a picture of 10 or 12 bits almost black."""
    deep = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED)
    if deep is not None and deep.dtype == np.uint16 and deep.shape[:2] == (picture.height, picture.width):
        scaled = PIL.Image.fromarray(_eight_bit(np.ascontiguousarray(deep[..., :3][..., ::-1])))
        if picture.mode == "RGBA":
            scaled.putalpha(picture.getchannel("A"))
        picture.paste(scaled)


def _upright(picture: PIL.Image.Image) -> PIL.Image.Image:
    # Pillow writes the tags again after turning, and fails on any that is malformed, so only this one is left.
    tags = picture.getexif()
    if tags.get(_ORIENTATION, 1) == 1 or picture.format == "TIFF":  # which is turned as it loads
        return picture
    for tag in set(tags) - {_ORIENTATION}:
        del tags[tag]
    return PIL.ImageOps.exif_transpose(picture) or picture


def _as_bgr(picture: PIL.Image.Image) -> Image:
    if picture.mode.startswith(("I", "F")):
        return cv2.cvtColor(_eight_bit(np.asarray(picture).astype(np.float32)), cv2.COLOR_GRAY2BGR)
    if "transparency" in picture.info or picture.mode.endswith(("A", "a")):
        backdrop = PIL.Image.new("RGBA", picture.size, (BACKDROP,) * 3)
        picture = PIL.Image.alpha_composite(backdrop, picture.convert("RGBA"))
    return cv2.cvtColor(np.asarray(picture if picture.mode == "RGB" else picture.convert("RGB")), cv2.COLOR_RGB2BGR)


def _eight_bit(deep: Image) -> Image:
    """Deeper pictures are scaled by their brightest value, since many hold 10 or 12 bits in a 16-bit file."""
    return cv2.convertScaleAbs(deep, alpha=255 / (float(deep.max()) or 1))
