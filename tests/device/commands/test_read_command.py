import json
import os
import struct
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import PIL.Image
import pytest
from click.testing import CliRunner

from device.commands.read import read
from tests.vision.reader.trays import SPOTS, put, throw
from vision.render.paint import turn
from vision.views import DOUBTED, SURE

FACES = [2, 4, 6]
PICTURE = throw(FACES)
JPEG = cv2.imencode(".jpg", PICTURE)[1].tobytes()
PNG = cv2.imencode(".png", PICTURE)[1].tobytes()


def cargotray_read(*words):
    command = [sys.executable, "-m", "device", "read", *words]
    return subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[3], check=False)


def reading_of(path):
    result = CliRunner().invoke(read, [str(path), "--json"])
    assert result.exit_code == 0, result.output
    return json.loads(result.output)


def faces(reading):
    return [die["value"] for die in reading["dice"]]


def test_a_reading_has_what_the_contract_names(tmp_path):
    (tmp_path / "a.jpg").write_bytes(JPEG)
    reading = reading_of(tmp_path / "a.jpg")
    assert (reading["file"], faces(reading), reading["sure"]) == (str(tmp_path / "a.jpg"), FACES, True)
    assert reading["ms"] > 0
    assert reading["dice"][0].keys() >= {"value", "x", "y", "confidence"}


@pytest.mark.parametrize(
    "pixels",
    [
        pytest.param(PICTURE[..., 1], id="grey"),
        pytest.param(PICTURE.astype(np.uint16) * 257, id="16-bit"),
        pytest.param(PICTURE[..., 1].astype(np.uint16) * 4, id="10 bits in 16"),
        pytest.param(np.dstack([PICTURE, np.where(PICTURE[..., 2] > 150, 255, 200).astype(np.uint8)]), id="alpha"),
    ],
)
def test_any_kind_of_png_is_read(tmp_path, pixels):
    cv2.imwrite(str(tmp_path / "a.png"), pixels)
    assert faces(reading_of(tmp_path / "a.png")) == FACES


def test_a_die_in_the_transparent_part_is_not_there(tmp_path):
    pixels = cv2.cvtColor(PICTURE, cv2.COLOR_BGR2BGRA)
    pixels[:, 310:, 3] = 0
    cv2.imwrite(str(tmp_path / "a.png"), pixels)
    assert faces(reading_of(tmp_path / "a.png")) == FACES[:2]


def test_a_phone_jpeg_is_read_upright(tmp_path):
    exif = PIL.Image.Exif()
    exif[0x0112] = 6  # to be shown turned a quarter clockwise
    PIL.Image.fromarray(np.rot90(PICTURE[..., ::-1])).save(tmp_path / "a.jpg", exif=exif)
    first = reading_of(tmp_path / "a.jpg")["dice"][0]
    assert (first["x"], first["y"]) == pytest.approx(SPOTS[0], abs=8)


def test_a_48_megapixel_picture_is_read(tmp_path):
    cv2.imwrite(str(tmp_path / "a.jpg"), cv2.resize(PICTURE, (8000, 6000)))
    assert faces(reading_of(tmp_path / "a.jpg")) == FACES


def test_odd_names_stay_on_one_line_each(tmp_path):
    paths = [tmp_path / name for name in ("wür fel 🎲.jpg", "two\nlines", os.fsdecode(b"\xff%d.JPG"))]
    for path in paths:
        path.write_bytes(JPEG)
    result = cargotray_read(*paths, "--annotate", tmp_path / "out")
    assert [line.rpartition(": ")[2] for line in result.stdout.splitlines()] == ["2 4 6"] * 3
    assert len(list((tmp_path / "out").iterdir())) == 3


def test_each_bad_file_is_named_with_its_fault_and_the_rest_are_read(tmp_path):
    bad = {
        "empty.jpg": (b"", "empty"),
        "notes.png": (b"six five four", "not a picture"),
        "half.jpg": (JPEG[: len(JPEG) // 2], "cut off"),
        "half.png": (PNG[: len(PNG) // 2], "cut off"),
        "vast.png": (PNG[:16] + struct.pack(">II", 20_000, 20_000) + PNG[24:], "too large"),
        "missing.jpg": (None, "no such file"),
    }
    for name, (contents, _) in bad.items():
        if contents is not None:
            (tmp_path / name).write_bytes(contents)
    (tmp_path / "good.jpg").write_bytes(JPEG)
    result = cargotray_read(*(tmp_path / name for name in bad), tmp_path / "good.jpg", "--json")
    assert (result.returncode, faces(json.loads(result.stdout))) == (1, FACES)
    for line, (name, (_, fault)) in zip(result.stderr.splitlines(), bad.items(), strict=True):
        assert fault in line.partition(f"{name}: ")[2]


def test_annotating_marks_sure_and_doubted_dice_and_spares_the_original(tmp_path):
    original = cv2.imencode(".jpg", put(throw([6]), 3, 240, 230, spin=0, tilt=turn((1, 0, 0), 0.7)))[1].tobytes()
    (tmp_path / "a.jpg").write_bytes(original)
    result = CliRunner().invoke(read, [str(tmp_path / "a.jpg"), "--annotate", str(tmp_path)])
    assert "not sure: cocked" in result.output
    assert (tmp_path / "a.jpg").read_bytes() == original
    marked = cv2.imread(str(tmp_path / "a-2.jpg")).astype(int)
    for colour, region in ((SURE, marked[:150]), (DOUBTED, marked[150:])):
        assert (np.abs(region - colour).max(axis=2) < 70).sum() > 20
