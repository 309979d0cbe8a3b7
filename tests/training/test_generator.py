import numpy as np
import pytest

from training import props, targets
from training.camera import photograph
from training.canvas import _spun
from training.randomness import RandomGenerator
from training.scenes import SceneGenerator
from vision.reader import finder, inspector, read
from vision.reader.pips import count_pips


def test_a_seed_and_a_number_decide_a_picture_whatever_was_drawn_before():
    used = SceneGenerator("a")
    used.sample(0)
    assert np.array_equal(used.sample(1).picture, SceneGenerator("a").sample(1).picture)
    assert not np.array_equal(used.sample(1).picture, SceneGenerator("b").sample(1).picture)


def test_the_labels_are_what_the_pip_counter_sees():
    generator = SceneGenerator("test")
    scenes = [generator.sample(number) for number in range(100)]
    flat = [(scene.picture, die) for scene in scenes for die in scene.dice if not die.pose and die.value <= 6]
    counts = [(len(count_pips(picture, die)), die.value) for picture, die in flat]
    agreed = [counted == value for counted, value in counts if counted]
    assert len(agreed) > len(flat) / 2
    assert np.mean(agreed) > 0.98


def spot_area(ground, spot, seed):
    """In pixels, in a photograph that blooms."""
    scene = np.full((64, 64, 3), ground, np.float32)
    scene[26:38, 26:38] = spot
    grey = photograph(RandomGenerator(seed), scene, 50, coarse=False, blooming=True).mean(axis=2)[16:48, 16:48]
    return (abs(grey - grey[16, 16]) < abs(grey - np.median(grey))).sum()


def test_a_pale_pip_blooms_and_a_dark_one_shrinks():
    pale, dark = (np.median([spot_area(*shades, str(n)) for n in range(9)]) for shades in ((20, 200), (200, 20)))
    assert dark < 0.8 * 12**2
    assert pale > 1.1 * 12**2


def test_spinning_smears_a_dies_corners_and_keeps_its_colour():
    die = np.zeros((60, 60, 4), np.uint8)
    die[12:48, 12:48] = (40, 80, 220, 255)
    spun = _spun(RandomGenerator("spin"), die)
    assert (spun[..., 3] > 0).sum() > 1.1 * 36**2
    assert spun[..., 3].mean() == pytest.approx(die[..., 3].mean(), rel=0.02)
    assert abs(spun[spun[..., 3] > 60][:, :3].astype(int) - (40, 80, 220)).max() < 6


def test_a_glossy_thing_keeps_its_outline_and_glints():
    card = np.zeros((80, 80, 4), np.uint8)
    card[10:70, 10:70] = (30, 30, 30, 255)
    polished = [props.glossy(RandomGenerator(str(seed)), card, 40) for seed in range(9)]
    assert all(np.array_equal(each[..., 3], card[..., 3]) for each in polished)
    assert 0.01 < np.median([(each[10:70, 10:70, 0] > 100).mean() for each in polished]) < 0.3


def test_polishing_a_trays_clutter_changes_its_picture_and_not_its_dice():
    generator = SceneGenerator("test")
    pairs = [[generator.tray(n, 240, 180, (20, 25), glossy=glossy) for glossy in (False, True)] for n in range(8)]
    assert all([(d.x, d.value) for d in matt.dice] == [(d.x, d.value) for d in shiny.dice] for matt, shiny in pairs)
    assert {np.array_equal(matt.picture, shiny.picture) for matt, shiny in pairs} == {True, False}


def test_a_view_of_a_whole_die_is_a_die_and_a_view_of_its_pip_is_not():
    dice = SceneGenerator("test").tray(0, 480, 360, (45, 50)).dice
    die = dice[2]
    views = np.array([(die.x, die.y, die.size * share) for share in (1, 1 / 1.7, 1 / 3)])
    here, rows = targets.die_at(np, targets.table(dice), views)
    assert here.tolist() == [1, targets.IGNORED, 0]
    assert rows[0, targets.VALUE] == die.value - 1


def test_the_inspectors_targets_lead_to_the_die_however_the_crop_is_turned():
    dice = SceneGenerator("test").tray(0, 480, 360, (45, 50)).dice
    die, directions = dice[2], inspector.axes(1.0, mirrored=True)
    place = np.array([die.x + 5, die.y - 8, die.size * 1.2])
    (wanted,) = targets.for_inspector(np, targets.table(dice)[None], place[None], directions[None])
    shift, (growth,), rise = np.split(wanted[3:] * inspector.SHIFT_UNIT, [2, 3])
    assert wanted[:3].tolist() == [1, die.value - 1, 0]
    assert place[:2] + directions @ shift * place[2] == pytest.approx((die.x, die.y))
    assert place[2] * np.exp(growth) == pytest.approx(die.size)
    assert directions @ rise == pytest.approx(die.rise)


def test_the_finders_targets_decode_to_the_dice():
    dice = SceneGenerator("test").tray(0, 256, 256, (30, 40)).dice
    (wanted,) = targets.for_finder(np, targets.table(dice)[None], np.arange(16), 0.5)
    found = sorted((each.x, each.y, each.size) for each in finder.decode(wanted[:4], 2, 2, 0.6))
    assert np.array(found) == pytest.approx(np.array(sorted((die.x, die.y, die.size) for die in dice)), abs=0.001)


def test_fresh_trays_are_read_right_or_doubted():
    generator = SceneGenerator("test")
    scenes = [generator.tray(number, 480, 360, (45, 60)) for number in range(20)]
    readings = [(read(scene.picture, count=5), sorted(die.value for die in scene.dice)) for scene in scenes]
    misread = [reading for reading, faces in readings if reading.faces != faces]
    assert len(misread) <= 1  # the generator also draws dice whose marbling all but hides their pips
    assert not any(reading.sure for reading in misread)
