"""What is made of the dice of a throw before it is counted."""

import pytest

from device.referee.landing import landing_of
from vision.reading import Reason
from vision.watch.detection import Detection, Observation
from vision.watch.follower import Follower
from vision.watch.inputs import Wanted


def landed(top, others, chance=0.0):
    plain = Detection(0, 0, 50, 1, 1, 1, (0, 1, 0, 0, 0, 0))
    follower = Follower()
    tracker = follower.tracker
    tracker.see(Observation(0, (plain._replace(**top), *(plain._replace(x=100 * n + 100) for n in range(others)))))
    tracker.in_view[0].stacked = chance
    return landing_of(tracker.in_view, 1, 0, Wanted((5,)), follower)


@pytest.mark.parametrize(("chance", "others", "stacked"), [(0.3, 3, 2), (0.05, 3, 0), (0.3, 4, 0)])
def test_a_die_that_may_be_stacked_is_asked_about_if_one_is_missing(chance, others, stacked):
    assert landed({}, others, chance).doubts.count(Reason.STACKED) == stacked


def test_no_die_is_stacked_when_all_are_in_plain_view():
    assert landed({"flat": 0.3, "doubt": Reason.STACKED}, 4).doubts == (None,) * 5
