from dataclasses import replace

import numpy as np
import pytest

from vision.reader.evidence import Candidate
from vision.reader.inspector import Prediction
from vision.reading import Pip, Reason


def candidate(*, value=6, belief=0.999, presence=0.999, counted=0):
    values = np.array([(1 - belief) / 5] * 6 + [0, 0])
    values[value - 1] = belief
    prediction = Prediction(0, 0, 50, presence, values, np.array([1.0, 0, 0, 0]), np.zeros(2))
    return Candidate(prediction, (Pip(0, 0, 4),) * counted, score=0.5)


def test_two_methods_that_agree_are_sure_though_one_hesitates():
    assert candidate(belief=0.93, counted=6).doubt is None


def test_the_network_alone_is_sure_only_when_beyond_doubt():
    assert candidate().doubt is None
    assert candidate(belief=0.93).doubt is Reason.UNCLEAR


def test_a_different_count_is_a_doubt_however_sure_the_network_is():
    assert candidate(counted=5).doubt is Reason.UNCLEAR


@pytest.mark.parametrize(("value", "doubt"), [(1, Reason.UNCLEAR), (4, None)])
def test_a_layout_vouches_for_a_faint_die_but_a_lone_spot_does_not(value, doubt):
    assert candidate(value=value, presence=0.7, counted=value).doubt is doubt


def test_a_layout_where_the_network_sees_no_die_is_stray_pips():
    assert candidate(presence=0.35, counted=4).doubt is Reason.STRAY_PIPS


@pytest.mark.parametrize("value", [2, 4])
def test_a_face_that_glare_could_have_robbed_of_its_middle_pip_needs_more_belief(value):
    assert candidate(value=value, belief=0.95, counted=value).doubt is Reason.UNCLEAR
    assert candidate(value=value, counted=value).doubt is None


def test_the_inspector_cannot_silence_the_finder_and_the_counter():
    assert replace(candidate(presence=0.0, counted=6), score=0.96).die.presence > 0.5


def test_what_repeats_across_the_floor_is_floor():
    faint = candidate(value=4, presence=0.9, counted=4)
    assert faint.die.presence > 0.9
    assert replace(faint, repeats=12).die.presence < 0.1
