import numpy as np

from training.batches import Place, die_at, finder_batch
from training.randomness import RandomGenerator
from training.scenes import SceneGenerator
from vision.reader import read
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


def test_a_view_of_a_whole_die_is_a_die_and_a_view_of_its_pip_is_not():
    scene = SceneGenerator("test").tray(0, 480, 360, (45, 50))
    die = scene.dice[0]
    assert die_at(Place(scene, die.x, die.y, die.size)) == (die, True)
    assert die_at(Place(scene, die.x, die.y, die.size / 3)) == (None, True)


def test_the_finders_targets_point_at_the_centre_of_their_own_cell():
    generator = SceneGenerator("test")
    _, targets = finder_batch(RandomGenerator("test"), [generator.sample(number) for number in range(4)], 8)
    shifts = targets[:, 1:3].transpose(0, 2, 3, 1)[targets[:, 0] == 1]
    assert len(shifts) > 0
    assert np.abs(shifts).max() <= 0.71


def test_fresh_trays_are_read_right_or_doubted():
    generator = SceneGenerator("test")
    scenes = [generator.tray(number, 480, 360, (45, 60)) for number in range(20)]
    readings = [(read(scene.picture, count=5), sorted(die.value for die in scene.dice)) for scene in scenes]
    misread = [reading for reading, faces in readings if reading.faces != faces]
    assert len(misread) <= 1  # the generator also draws dice whose marbling all but hides their pips
    assert not any(reading.sure for reading in misread)
