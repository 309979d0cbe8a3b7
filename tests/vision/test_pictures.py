import io
import struct

import cv2
import numpy as np
import PIL.Image
import pytest

from vision.pictures import PictureError, load_picture

PICTURE = cv2.resize(np.array([[(255, 0, 0), (0, 255, 0)], [(0, 0, 255), (40, 40, 40)]], np.uint8), (96, 64))
RGB = PIL.Image.fromarray(PICTURE[..., ::-1])


def saved(picture, kind, **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


@pytest.fixture
def load(tmp_path):
    def load(data):
        (tmp_path / "picture").write_bytes(data)
        return load_picture(tmp_path / "picture")

    return load


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF"])
@pytest.mark.parametrize(("orientation", "turn"), [(1, 0), (3, 180), (6, 90), (8, 270)])
def test_the_orientation_tag_is_obeyed_in_every_format(load, kind, orientation, turn):
    exif = PIL.Image.Exif()
    exif[0x0112], exif[0x010F] = orientation, "A phone"
    assert cv2.PSNR(load(saved(RGB.rotate(turn, expand=True), kind, exif=exif)), PICTURE) > 30


@pytest.mark.parametrize(
    ("mode", "kind"), [("CMYK", "JPEG"), ("P", "PNG"), ("P", "GIF"), ("RGB", "BMP"), ("RGBA", "WEBP"), ("RGB", "PPM")]
)
def test_other_colour_models_give_the_same_picture(load, mode, kind):
    assert cv2.PSNR(load(saved(RGB.convert(mode, palette=PIL.Image.Palette.ADAPTIVE), kind)), PICTURE) > 30


@pytest.mark.parametrize("suffix", [".png", ".tiff"])
@pytest.mark.parametrize("scale", [4, 257])
def test_deep_colour_is_scaled_by_its_brightest_value(load, suffix, scale):
    assert np.array_equal(load(cv2.imencode(suffix, PICTURE.astype(np.uint16) * scale)[1].tobytes()), PICTURE)


def test_a_vast_tiff_is_refused_from_its_header_alone(load):
    data = saved(RGB, "TIFF")
    for tag, side in ((256, 96), (257, 64)):
        data = data.replace(struct.pack("<HHII", tag, 4, 1, side), struct.pack("<HHII", tag, 4, 1, 20_000))
    with pytest.raises(PictureError, match="20000x20000 is too large"):
        load(data)


def test_a_heic_photo_is_named_with_what_to_do(load):
    with pytest.raises(PictureError, match=r"HEIC.*Save it as a JPEG"):
        load(b"\0\0\0\x18ftypheic\0\0\0\0mif1heic" + bytes(200))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "GIF", "BMP"])
def test_a_picture_that_is_cut_off_says_so(load, kind):
    data = saved(RGB, kind)
    with pytest.raises(PictureError, match="cut off"):
        load(data[: len(data) * 3 // 4])
