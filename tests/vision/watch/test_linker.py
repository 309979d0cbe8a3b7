import pytest

from training.following.game import play_game
from vision.watch.detection import Detection, Observation
from vision.watch.tracker import Tracker

SIDE = 40
WHITE, RED = (2.2, 0.0, 0.0), (1.8, 1.3, 0.0)


def die(x, y, face, colour=WHITE):
    chances = tuple(float(each == face) for each in range(1, 7))
    return Detection(x * SIDE, y * SIDE, SIDE, 1, 1, 0.99, chances, colour=colour)


def tracks_after(*frames):
    tracker = Tracker()
    for number, frame in enumerate(frames):
        tracker.see(Observation(number / 15, tuple(frame), moved=True))
    return tracker.in_view


@pytest.mark.parametrize(("faces", "turned"), [((3, 2, 6, 4, 4), 1), ((4, 4, 4, 4, 4), 0)], ids=["rolls", "slides"])
def test_a_moving_dies_trail_leads_back_to_where_it_was_first_seen(faces, turned):
    (track,) = tracks_after(*([die(x, 5, face)] for x, face in zip((2, 3.8, 5.3, 6.4, 7.1), faces, strict=True)))
    assert (track.trail.steps, track.trail.x, track.from_rest) == (4, 2 * SIDE, 0)
    assert track.turned == pytest.approx(turned, abs=0.25)


def test_dice_that_are_equally_near_are_told_apart_by_their_colours():
    red, white = tracks_after([die(5, 4.4, 3), die(5, 5.6, 3, RED)], [die(6, 5, 2, RED), die(4, 5, 2)])
    assert (red.trail.y, white.trail.y) == pytest.approx((5.6 * SIDE, 4.4 * SIDE))


def test_a_die_that_shows_up_as_a_lying_one_is_hidden_is_not_taken_for_it():
    (track,) = tracks_after(*[[die(5, 5, 6)]] * 10, [die(7.7, 5, 1)])
    assert track.trail.steps == 0
    assert track.from_rest < 0.2


def test_a_knocked_die_is_told_from_the_one_that_hit_it():
    kept = die(8, 5, 6)
    before = [[kept]] * 10 + [[kept, die(x, 5, face)] for x, face in ((2.5, 1), (4.5, 3), (6.4, 2))]
    knocked, thrown = tracks_after(*before, [die(8.8, 5, 6), die(7.1, 5, 4)], [die(9.3, 5, 6), die(7.1, 5, 4)])
    assert knocked.from_rest > 0.8
    assert thrown.from_rest < 0.2


def test_most_links_are_right_in_games_that_it_has_not_seen():
    dice, right = {}, []

    def watch(_):
        tracker = Tracker()

        def see(observation, sources):
            tracker.see(observation)
            for track, (source, _) in zip(tracker.in_view, sources, strict=False):
                if track not in dice and track.trail.steps:
                    (old,) = [each for each in tracker.lost if leads_to(each, track)] or [None]
                    right.extend([source is not None and source is dice[old]] if old else [])
                dice[track] = source

        return see

    def leads_to(old, new):
        return old.followed and old.distance(new) == new.trail.last_step

    for number in range(12):
        play_game(f"test {number}", watch)
    assert len(right) > 800
    assert sum(right) > 0.85 * len(right)
