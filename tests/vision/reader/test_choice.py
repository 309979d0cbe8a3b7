import pytest

from tests.vision.reader.candidates import candidate
from vision.reader.choice import suppress, with_lean_judged
from vision.reader.evidence import SURE
from vision.reading import Die, Pip, Reason

PIP = Pip(0, 0, 4)
PLACES = [(150, 150), (800, 200), (500, 380), (200, 600), (820, 560)]


def values(*candidates):
    return sorted(kept.face for kept in suppress(candidates, (), (), 1 - SURE))


def test_a_huddle_of_dice_is_not_one_giant_die():
    assert values(candidate(2, 300, 300, 400, presence=0.9), candidate(5, 220, 220), candidate(1, 380, 380)) == [1, 5]


def test_the_pips_of_a_large_die_are_not_small_ones():
    pips = [candidate(1, at, at, 90, presence=0.99) for at in (220, 380)]
    assert values(candidate(2, 300, 300, 400), *pips) == [2]


def test_a_speck_is_not_a_tiny_one_but_a_smaller_five_is_a_die():
    dice = [candidate(6, 100, 100, 120), candidate(4, 300, 100, 120)]
    assert values(*dice, candidate(1, 500, 400, 25, presence=0.9)) == [4, 6]
    assert values(*dice, candidate(1, 500, 400, 100, presence=0.9)) == [1, 4, 6]
    assert values(*dice, candidate(5, 500, 400, 40, score=0.99)) == [4, 5, 6]


@pytest.mark.parametrize(("score", "kept"), [(0.999, [3, 6]), (0.1, [6])])
def test_a_die_that_only_the_finder_is_convinced_of_is_not_dropped_silently(score, kept):
    assert values(candidate(6, 100, 100), candidate(3, 300, 100, presence=0.2, counted=0, score=score)) == kept


def lying_at(x, y, *, camera_tilt=0.0, leaning=0.0, doubt=None):
    rise = ((x - 480) / 1000 + leaning, (y - 360) / 1000 + camera_tilt)
    return Die(1, x, y, 50, 1.0, (PIP,), doubt, rise)


def doubts(dice, known=()):
    return [die.doubt for die in with_lean_judged(dice, known, long_side=960)]


@pytest.mark.parametrize("camera_tilt", [0, 0.5])
@pytest.mark.parametrize("others", [2, 4])
def test_the_die_that_leans_otherwise_than_the_rest_is_cocked(camera_tilt, others):
    flat = [lying_at(*place, camera_tilt=camera_tilt) for place in PLACES[1 : 1 + others]]
    against_the_left_wall = lying_at(60, 360, camera_tilt=camera_tilt, leaning=0.6)
    assert doubts([against_the_left_wall, *flat]) == [Reason.COCKED] + [None] * others


@pytest.mark.parametrize(("seen_tilt", "doubt"), [(0.25, None), (1.15, Reason.COCKED)])
def test_a_die_whose_sides_are_hard_to_see_is_not_cocked(seen_tilt, doubt):
    others = [lying_at(*place, camera_tilt=0.7) for place in PLACES]
    assert doubts([lying_at(480, 360, camera_tilt=seen_tilt)], others) == [doubt]


def test_kept_dice_show_that_a_lone_new_die_is_cocked():
    assert doubts([lying_at(60, 360, leaning=0.6)], [lying_at(*place) for place in PLACES]) == [Reason.COCKED]


def test_dice_that_all_lean_alike_are_under_a_tilted_camera():
    assert doubts([lying_at(*place, camera_tilt=0.6, doubt=Reason.COCKED) for place in PLACES]) == [None] * 5


def test_of_two_dice_that_disagree_the_one_that_shows_more_of_its_sides_is_cocked():
    assert doubts([lying_at(400, 200), lying_at(480, 60, leaning=0.6)]) == [None, Reason.COCKED]


def test_a_tray_with_a_one_in_its_middle_is_not_a_giant_one():
    assert values(candidate(1, 480, 360, 500, presence=0.9), candidate(1, 480, 360), candidate(6, 60, 60)) == [1, 6]
