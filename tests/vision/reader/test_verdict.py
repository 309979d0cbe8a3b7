import numpy as np
import pytest

from vision.reader.inspector import Look
from vision.reader.verdict import Verdict
from vision.reading import Pip, Reason


def verdict(*, value=6, belief=0.999, presence=0.999, counted=0):
    values = np.full(6, (1 - belief) / 5)
    values[value - 1] = belief
    look = Look(0, 0, 50, presence, values, np.array([1.0, 0, 0, 0]), np.zeros(2))
    return Verdict(look, (Pip(0, 0, 4),) * counted, score=0.5)


def test_two_methods_that_agree_are_sure_though_one_hesitates():
    assert verdict(belief=0.93, counted=6).doubt is None


def test_the_network_alone_is_sure_only_when_beyond_doubt():
    assert verdict().doubt is None
    assert verdict(belief=0.93).doubt is Reason.UNCLEAR


def test_a_different_count_is_a_doubt_however_sure_the_network_is():
    assert verdict(counted=5).doubt is Reason.UNCLEAR


@pytest.mark.parametrize(("value", "doubt"), [(1, Reason.UNCLEAR), (4, None)])
def test_a_layout_vouches_for_a_faint_die_but_a_lone_spot_does_not(value, doubt):
    assert verdict(value=value, presence=0.7, counted=value).doubt is doubt


def test_a_layout_where_the_network_sees_no_die_is_stray_pips():
    assert verdict(presence=0.35, counted=4).doubt is Reason.STRAY_PIPS


@pytest.mark.parametrize("value", [2, 4])
def test_a_face_that_glare_could_have_robbed_of_its_middle_pip_needs_more_belief(value):
    assert verdict(value=value, belief=0.95, counted=value).doubt is Reason.UNCLEAR
    assert verdict(value=value, counted=value).doubt is None
