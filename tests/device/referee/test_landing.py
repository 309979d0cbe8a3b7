"""What is made of the dice of a throw before it is counted."""

import numpy as np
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
    return landing_of(tracker.in_view, 1, Wanted((5,)), follower)


@pytest.mark.parametrize(("chance", "others", "stacked"), [(0.3, 3, 2), (0.05, 3, 0), (0.3, 4, 0)])
def test_a_die_that_may_be_stacked_is_asked_about_if_one_is_missing(chance, others, stacked):
    assert landed({}, others, chance).doubts.count(Reason.STACKED) == stacked


def test_no_die_is_stacked_when_all_are_in_plain_view():
    assert landed({"flat": 0.3, "doubt": Reason.STACKED}, 4).doubts == (None,) * 5


def kept(*, crew, last, strangers, just_come=(), aboard_before=False):
    """A lone 1 is thrown for a cargo of 2 and 5. These lie beside it: dice of the last throw, and other players'."""
    follower, faces = Follower(), (1, *crew, *last, *strangers, *just_come)
    seen = [Detection(100 * n, 0, 50, 1, 1, 1, tuple(np.eye(6)[face - 1])) for n, face in enumerate(faces)]
    for t, count in [(0, len(seen) - len(just_come)), (0.5, len(seen)), (0.6, len(seen))]:
        follower.tracker.see(Observation(t, tuple(seen[:count])))
    thrown, *others = follower.tracker.in_view
    follower.memory.last = [thrown, *others[len(crew) * aboard_before : len(crew) + len(last)]]
    return landing_of([thrown], 1, Wanted((2, 1), (6, 5, 4), (2, 5)), follower).keep


@pytest.mark.parametrize(
    ("lying", "keep"),
    [
        ({"crew": (6, 5, 4), "last": (5,), "strangers": (2,)}, 5),
        ({"crew": (6, 5, 4), "last": (2,), "strangers": (5,)}, 2),
        ({"crew": (6, 5, 4), "last": (5,), "strangers": (2,), "aboard_before": True}, 5),
        ({"crew": (), "last": (5,), "strangers": (2,)}, 5),
        ({"crew": (6, 5, 4), "last": (), "strangers": (5,), "just_come": (2,)}, None),
    ],
)
def test_neither_the_crew_nor_another_players_die_is_taken_for_the_kept_cargo(lying, keep):
    assert kept(**lying) == keep
