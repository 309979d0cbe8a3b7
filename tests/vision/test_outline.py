import json
from pathlib import Path

import cv2
import numpy as np
import pytest

from benchmarks.scripted.appearance import Appearance, Shape
from benchmarks.scripted.tray import ScriptedTray
from benchmarks.scripted.variety import random_appearance
from device.cameras.video import VideoFile
from vision.frame import Frame
from vision.outline import OutlineSearch, Shift, camera_shift, propose_outline

SHARED = Path(__file__).parents[3] / "shared"
CORNERS = {Shape.RECTANGULAR: 4, Shape.OCTAGONAL: 8, Shape.ROUND: 16}


def depth(outline, points):
    """How far inside the outline the least deep of the points is."""
    return min(cv2.pointPolygonTest(np.float32(outline), tuple(map(float, point)), True) for point in points)


def grey(picture):
    return cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)


@pytest.mark.parametrize("seed", range(16, 28))
def test_the_proposal_holds_the_floor_and_stays_on_the_rim(seed):
    appearance = random_appearance(seed)
    tray = ScriptedTray(seed, appearance)
    if seed % 2:
        tray.throw(count=3)
    outline = propose_outline(tray.picture())
    assert len(outline) == CORNERS[appearance.shape]
    assert depth(outline, appearance.floor) > -5
    assert depth(appearance.ring(appearance.rim_width), outline) > -12


@pytest.mark.parametrize("shadow", [20, 70, 130])
def test_the_floor_goes_on_under_the_shadow_of_a_wall(shadow):
    picture = np.full((720, 960, 3), (70, 110, 160), np.uint8)
    picture[60:660, 60:900] = (20, 30, 50)
    picture[100:620, 100:860] = (60, 120, 30)
    picture[100:620, 860 - shadow : 860] = (25, 55, 15)
    right = max(x for x, _ in propose_outline(picture))
    assert right == pytest.approx(900, abs=8)


@pytest.mark.parametrize("shape", [(720, 960, 3), (1, 1, 3), (8, 2000, 3)])
@pytest.mark.parametrize("level", [0, 120, 255])
def test_a_picture_with_no_tray_has_no_proposal(shape, level):
    assert propose_outline(np.full(shape, level, np.uint8)) is None


@pytest.mark.parametrize("seed", [0, 3, 23])
def test_a_small_bump_is_measured_despite_new_dice_a_hand_a_shadow_and_other_light(seed):
    tray = ScriptedTray(seed, random_appearance(seed))
    tray.throw(count=5)
    before = grey(tray.picture())
    tray.pick_up()
    tray.throw(count=5, quick=True)
    tray.change_light(0.45, -0.5)
    tray.bump_camera(13, -7)
    tray.pass_shadow(2)
    tray.wait(1, hand_stays=True)
    shift = camera_shift(before, grey(tray.picture()))
    assert not shift.large
    assert (shift.dx, shift.dy) == pytest.approx((13, -7), abs=1)


@pytest.mark.parametrize(("dx", "dy", "degrees"), [(90, 0, 0), (0, -90, 0), (300, 200, 0), (0, 0, 10)])
def test_a_camera_knocked_far_or_turned_is_a_large_shift(dx, dy, degrees):
    before = grey(ScriptedTray(appearance=Appearance()).picture())
    matrix = cv2.getRotationMatrix2D((480, 360), degrees, 1) + np.array([[0, 0, dx], [0, 0, dy]])
    assert camera_shift(before, cv2.warpAffine(before, matrix, (960, 720), borderMode=cv2.BORDER_REPLICATE)).large


def test_dice_on_bare_cloth_or_a_light_switched_off_do_not_move_the_camera():
    first, second = np.full((2, 480, 640), 80, np.uint8)
    first[100:140, 100:140] = second[110:150, 125:165] = 240
    assert camera_shift(first, second) == Shift()
    lit = grey(ScriptedTray().picture())
    assert camera_shift(lit, lit // 40) == Shift()


@pytest.mark.shared_data
@pytest.mark.skipif(not SHARED.is_dir(), reason="no shared data")
def test_the_proposal_is_close_to_each_films_rim():
    films, far_off = sorted((SHARED / "films").glob("*.mp4")), set()
    assert films
    for film in films:
        outline = np.array(propose_outline(next(VideoFile(film).frames()).picture))
        rim = json.loads(film.with_suffix(".json").read_text())["tray"]
        assert len(outline) == 4
        if max(np.linalg.norm(outline - corner, axis=1).min() for corner in rim) >= 12:
            far_off.add(film.stem)
    # Known limits: the rim's outer edge can pass for its inner one, and so can a tower's shadow on a black floor.
    assert far_off <= {"pub-301", "tilted-309", "sort-425", "club-441"}


def test_the_search_starts_afresh_when_the_camera_is_moved():
    picture, search = ScriptedTray(16, random_appearance(16)).picture(), OutlineSearch()
    first = search.see(Frame(0, picture))
    moved = cv2.warpAffine(picture, np.float32([[1, 0, 40], [0, 1, 0]]), (960, 720), borderMode=cv2.BORDER_REPLICATE)
    for second in range(1, 20):
        found = search.see(Frame(second, moved))
    assert min(x for x, _ in found) == pytest.approx(min(x for x, _ in first) + 40, abs=8)
