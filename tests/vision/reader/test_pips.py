import math

import cv2
import numpy as np
import pytest

from tests.vision.faces import top_value
from tests.vision.reader.trays import felt, put
from vision.reader.finder import Proposal
from vision.reader.pips import count_pips
from vision.render.paint import Style, lying, turn


def face_with(spots):
    picture = np.full((100, 100, 3), 230, np.uint8)
    for spot in spots:
        cv2.circle(picture, spot, 5, (20, 20, 20), -1, cv2.LINE_AA)
    return picture


@pytest.mark.parametrize("value", range(1, 7))
@pytest.mark.parametrize("style", [Style(), Style(body=(30, 30, 160), pip=(240, 240, 240))], ids=["dark", "light"])
def test_pips_are_counted_however_the_die_is_spun(value, style):
    for spin in (0, 0.3, 0.8, 1.2):
        picture = put(felt(), value, 240, 180, style=style, spin=spin)
        assert len(count_pips(picture, Proposal(240, 180, 50, 1))) == value


def test_pips_are_reported_where_they_lie():
    pips = count_pips(face_with([(36, 36), (64, 64)]), Proposal(50, 50, 56, 1))
    assert sorted((round(pip.x), round(pip.y)) for pip in pips) == [(36, 36), (64, 64)]


@pytest.mark.parametrize(
    "spots",
    [[], [(36, 36)], [(36, 36), (64, 36)], [(36, 36), (64, 64), (36, 64)], [(36, 36), (64, 64), (36, 64), (50, 50)]],
    ids=["blank", "off centre", "side by side", "four less a corner", "five less a corner"],
)
def test_spots_that_form_no_layout_are_not_guessed_at(spots):
    assert count_pips(face_with(spots), Proposal(50, 50, 56, 1)) == ()


@pytest.mark.parametrize("value", range(1, 7))
def test_a_die_turned_over_shows_the_opposite_face(value):
    assert top_value(lying(value, 1.0)) == value
    assert top_value(turn((1, 1, 0), math.pi) @ lying(value)) == 7 - value


@pytest.mark.parametrize("ring", [[(36, 36), (64, 64)], [(36, 36), (64, 64), (36, 64), (64, 36)]], ids=["two", "four"])
def test_a_faint_mark_in_the_middle_is_not_counted_as_a_pip(ring):
    marked = cv2.circle(face_with(ring), (50, 50), 5, (90, 90, 90), -1, cv2.LINE_AA)
    assert count_pips(marked, Proposal(50, 50, 56, 1)) == ()
    assert len(count_pips(face_with([*ring, (50, 50)]), Proposal(50, 50, 56, 1))) == len(ring) + 1
