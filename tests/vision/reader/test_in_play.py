import numpy as np
import pytest

from tests.vision.reader.trays import SPOTS, felt, put
from vision.reader import read


def tray(*values):
    picture = felt()
    for value, spot in zip(values, SPOTS, strict=False):
        put(picture, value, *spot)
    return picture


def test_a_plain_die_has_high_chances():
    (die,) = read(tray(5)).dice
    assert sum(die.chances) == pytest.approx(1)
    assert min(die.chances[4], die.presence, die.flat, die.whole, 1 - die.symbol) > 0.8


def test_a_die_printed_on_the_floor_is_floor_in_any_light():
    assert read(tray(5, 3), floor=(tray(5) * 0.6).astype(np.uint8)).faces == [3]


def test_only_what_changed_is_searched():
    picture = tray(5, 3)
    changed = np.zeros((picture.shape[0] // 8, picture.shape[1] // 8), np.uint8)
    assert read(picture, changed=changed).faces == []
    changed[SPOTS[1][1] // 8, SPOTS[1][0] // 8] = 255
    assert read(picture, changed=changed).faces == [3]


def test_a_floor_of_another_shape_is_refused():
    with pytest.raises(ValueError, match="floor"):
        read(felt(), floor=felt()[1:])


@pytest.mark.parametrize("size", [70, 90, 130])
def test_a_big_die_of_unknown_size_is_found_when_only_its_corner_has_changed(size):
    picture, changed = put(felt(width=640, height=480), 5, 320, 240, size=size, spin=0), np.zeros((480, 640), np.uint8)
    changed[240 + size * 2 // 5, 320 + size * 2 // 5] = 1
    assert read(picture, changed=changed).faces == [5]
