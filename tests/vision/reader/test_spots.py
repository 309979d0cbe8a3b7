import cv2
import pytest

from tests.vision.reader.trays import felt
from vision.reader.spots import propose_from_pips
from vision.reading import LAYOUTS


@pytest.mark.parametrize("value", range(1, 7))
def test_pips_are_found_with_no_outline_round_them(value):
    picture = felt((20, 20, 20))
    for column, row in LAYOUTS[value]:
        cv2.circle(picture, (200 + column * 16, 150 + row * 16), 6, (240, 240, 240), -1)
    (found,) = propose_from_pips(picture, [60])
    assert (found.x, found.y) == pytest.approx((200, 150), abs=5)


def test_a_dotted_floor_holds_no_layout():
    picture = felt()
    for x in range(24, 460, 36):
        for y in range(24, 340, 36):
            cv2.circle(picture, (x, y), 6, (240, 240, 240), -1)
    assert propose_from_pips(picture, [60]) == []
