from dataclasses import replace

import numpy as np
import pytest

from tests.vision.reader.candidates import candidate
from tests.vision.reader.trays import felt, put
from vision.reader import inspector
from vision.reader.evidence import examine
from vision.reader.finder import Proposal
from vision.reading import Reason


def test_two_methods_that_agree_are_sure_though_one_hesitates():
    assert candidate(belief=0.88).doubt is None


def test_the_network_alone_is_sure_only_when_beyond_doubt():
    assert candidate(counted=0).doubt is None
    assert candidate(belief=0.8, counted=0).doubt is Reason.UNCLEAR


@pytest.mark.parametrize("counted", range(1, 6))
def test_a_different_count_is_a_doubt_however_sure_the_network_is(counted):
    assert candidate(counted=counted).doubt is Reason.UNCLEAR


def test_a_layout_vouches_for_a_faint_die_more_than_a_lone_spot_does():
    assert candidate(4, presence=0.7).presence > candidate(1, presence=0.7).presence


def test_a_layout_where_the_network_sees_no_die_is_stray_pips():
    assert candidate(4, presence=0.05, score=0.5).doubt is Reason.STRAY_PIPS


@pytest.mark.parametrize("value", [2, 4])
def test_a_face_whose_middle_is_blown_out_is_hidden_though_its_pips_form_a_layout(value):
    assert (candidate(value, hidden=0.9).doubt, candidate(value).doubt) == (Reason.HIDDEN, None)


def test_the_finder_and_the_floor_are_both_heard():
    faint = candidate(4, presence=0.7)
    assert replace(faint, score=0.99).presence > faint.presence > replace(faint, like_floor=0.8).presence


def test_a_dies_chances_add_up():
    die = candidate(3, belief=0.6).die
    assert (die.value, sum(die.chances)) == (3, pytest.approx(1))


@pytest.mark.parametrize("value", range(1, 7))
def test_a_die_is_found_from_a_proposal_that_is_on_its_edge(value):
    found = examine(put(felt(), value, 240, 180), Proposal(225, 200, 50, 0.3))
    assert (found.face, found.doubt) == (value, None)
    assert (found.prediction.x, found.prediction.y) == pytest.approx((240, 180), abs=6)


def test_a_speck_that_the_finder_and_the_counter_like_is_no_suspect_among_far_larger_dice():
    speck = candidate(1, size=25, presence=0.2, score=0.98)
    assert (speck.beside([25]).is_suspect, speck.beside([90]).is_suspect) == (True, False)


@pytest.mark.parametrize(("whole", "doubt"), [(0.7, Reason.HIDDEN), (0.97, None)])
def test_a_face_that_may_well_be_hidden_is_a_doubt(whole, doubt):
    assert candidate(counted=0, hidden=1 - whole).doubt is doubt


def test_it_is_hidden_though_it_is_likelier_to_lean_which_the_other_dice_could_clear():
    slanted = candidate(hidden=0.5)
    slanted.prediction.logits[inspector.POSE] = np.log([0.1, 0.62, 0.001, 0.28])
    assert (slanted.poses.argmax(), slanted.doubt) == (1, Reason.HIDDEN)


@pytest.mark.parametrize(("score", "found"), [(0.9, True), (0.05, True), (0.02, False)])
def test_the_large_inspector_decides_between_the_finder_and_the_small_one(monkeypatch, score, found):
    monkeypatch.setattr(inspector, "small", lambda *_: np.eye(inspector.RISE.stop)[inspector.PRESENCE] * -6)
    assert (examine(put(felt(), 4, 240, 180), Proposal(240, 180, 50, score)).presence > 0.99) == found
