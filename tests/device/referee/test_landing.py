"""What is made of the dice of a throw before it is counted."""

import pytest

from device.referee.landing import landing_of
from vision.reading import Reason
from vision.watch.detection import Detection, Observation
from vision.watch.inputs import Wanted
from vision.watch.tracker import Tracker


def landed(top, others):
    plain = Detection(0, 0, 50, 1, 1, 1, (0, 1, 0, 0, 0, 0))
    tracker = Tracker()
    tracker.see(Observation(0, (plain._replace(**top), *(plain._replace(x=100 * n + 100) for n in range(others)))))
    return landing_of(tracker.in_view, 1, 0, Wanted((5,)), tracker.in_view)


@pytest.mark.parametrize(("size", "others", "stacked"), [(55, 3, 2), (50, 3, 0), (55, 4, 0)])
def test_a_die_that_half_looks_stacked_is_so_if_it_is_large_and_one_is_missing(size, others, stacked):
    assert landed({"flat": 0.85, "size": size}, others).doubts.count(Reason.STACKED) == stacked


def test_no_die_is_stacked_when_all_are_in_plain_view():
    assert landed({"flat": 0.3, "doubt": Reason.STACKED}, 4).doubts == (None,) * 5
