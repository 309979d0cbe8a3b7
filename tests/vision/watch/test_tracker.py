import pytest

from vision.watch.detection import Detection, Observation
from vision.watch.tracker import Tracker

WHITE, SHADED, RED = (2.2, 0.0, 0.0), (1.8, 0.1, -0.1), (1.8, 1.3, 0.0)


@pytest.mark.parametrize(("colour", "is_new"), [(RED, True), (SHADED, False)])
def test_a_die_of_another_colour_that_takes_a_dies_place_is_a_new_die_though_it_shows_the_same(colour, is_new):
    tracker, six = Tracker(), Detection(100, 100, 50, 1, 1, 1, (0, 0, 0, 0, 0, 1), colour=WHITE)
    for frame in range(10):
        tracker.see(Observation(frame / 10, (six,)))
    tracker.see(Observation(1, (six._replace(x=107, colour=colour),), moved=True))
    assert [track.born for track in tracker.in_view] == [1 if is_new else 0]


@pytest.mark.parametrize(("off", "whole", "is_new"), [(3, 1, False), (8, 1, True), (8, 0.2, False)])
def test_a_die_that_comes_to_light_is_the_old_one_only_just_where_that_lay(off, whole, is_new):
    tracker, six = Tracker(), Detection(100, 100, 50, 1, 1, 1, (0, 0, 0, 0, 0, 1))
    for frame in range(20):
        tracker.see(Observation(frame / 10, (six,) if frame < 10 else ()))
    tracker.see(Observation(2, (six._replace(x=100 + off, whole=whole),), moved=True))
    assert [track.born for track in tracker.in_view] == [2 if is_new else 0]


def test_a_glimpse_under_a_hand_that_leaves_does_not_take_a_dies_place():
    tracker, six = Tracker(), Detection(100, 100, 50, 1, 1, 1, (0, 0, 0, 0, 0, 1))
    glimpse = Detection(88, 105, 50, 0.2, 0.1, 1, (0, 1, 0, 0, 0, 0))
    for frame, seen in enumerate([(six,)] * 10 + [()] * 5 + [(glimpse,), (six._replace(x=101),)]):
        tracker.see(Observation(frame / 10, seen, moved=frame >= 10))
    assert [track.born for track in tracker.in_view] == [0]


def test_fingers_on_a_die_do_not_change_how_far_askew_it_lay():
    tracker, six = Tracker(), Detection(100, 100, 50, 1, 1, 1, (0, 0, 0, 0, 0, 1), True, True, askew=0.05)
    for frame, seen in enumerate([six] * 5 + [six._replace(still=False, askew=0.3)]):
        tracker.see(Observation(frame / 10, (seen,), moved=not seen.still))
    assert [track.askew for track in tracker.in_view] == [0.05]


@pytest.mark.parametrize(("path_y", "is_new"), [(100, True), (400, False)], ids=["to the place", "far from it"])
def test_a_die_that_rolls_to_where_one_lay_is_a_new_die_though_it_shows_the_same(path_y, is_new):
    tracker, six = Tracker(), Detection(100, 100, 50, 1, 1, 1, (0, 0, 0, 0, 0, 1))
    rolling = [(six._replace(x=x, y=path_y),) for x in (400, 280, 190, 130)]
    last = (six._replace(x=102),) if is_new else (six._replace(x=102), six._replace(x=102, y=path_y))
    for frame, seen in enumerate([(six,)] * 10 + [()] * 20 + [*rolling, last]):
        tracker.see(Observation(frame / 15, seen, moved=frame >= 10))
    track = tracker.in_view[0]
    assert (track.born > 0, track.trail.steps) == ((True, 4) if is_new else (False, 0))
