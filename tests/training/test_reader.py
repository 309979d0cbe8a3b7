"""The networks must be trained and shipped as they are used in play. These need the `train` extra."""

import json
import shutil

import numpy as np
import pytest

from training.scenes import SceneGenerator
from vision.frame import resized
from vision.reader import finder, inspector
from vision.reader.network import MODELS

torch = pytest.importorskip("torch")

from training import batches, targets, weighing  # noqa: E402
from training.networks import DEVICE, Finder  # noqa: E402
from training.rounding import rounded  # noqa: E402
from training.store import Scenes  # noqa: E402

SCENES = [SceneGenerator("batches").sample(number) for number in range(6)]


def tensor(array):
    return torch.tensor(np.array([array]), device=DEVICE)


def error(batch, picture):
    return abs(batch[0].permute(1, 2, 0).cpu().numpy() - picture).mean() / picture.std()


@pytest.mark.parametrize("pixels", [16, 40, 88, 128, 224])
def test_the_finder_is_shown_what_it_sees_in_play(pixels):
    for scene in SCENES:
        shown = batches.normalised(batches.shrunk(tensor(scene.picture), pixels))
        assert error(shown, finder.normalise(resized(scene.picture, pixels, pixels))) < 0.08


@pytest.mark.parametrize("pixels", inspector.CROPS)
def test_an_inspector_is_shown_what_it_sees_in_play(pixels):
    directions = inspector.axes(0.7, mirrored=True)
    for picture, die in ((scene.picture, die) for scene in SCENES for die in scene.dice):
        place, pictures = tensor([die.x, die.y, die.size]).float(), tensor(picture).permute(0, 3, 1, 2).float()
        shown = batches.scaled(*batches.cut(pictures, place, tensor(directions).float(), pixels))
        assert max(map(error, shown, inspector.crops(picture, die, directions, pixels))) < 0.03


def test_the_finders_targets_turn_with_its_pictures():
    picture, dice = np.zeros((256, 256, 3), np.uint8), targets.table([])
    picture[24:56, 88:120], dice[0, :4] = 255, (103.5, 39.5, 32, 1)
    torch.manual_seed(0)
    shown, wanted = batches.finder_batch(Scenes(tensor(picture), tensor(dice), None), tensor([0] * 40)[0], 128)
    brightest = torch.nn.functional.avg_pool2d(shown[:, 0].clamp(0, 0.1), 16, 8, 4).flatten(1).argmax(1)
    assert brightest.tolist() == wanted[:, 0].flatten(1).argmax(1).tolist()
    assert len(brightest.unique()) == 8


def test_rounded_weights_give_nearly_the_same_answers_and_compress_well():
    torch.manual_seed(0)
    network, pictures = Finder().eval(), torch.cat([tensor(scene.picture) for scene in SCENES])
    learned_from, other = (batches.normalised(batches.shrunk(pictures, pixels)) for pixels in (224, 160))
    coarse = rounded(network, [(learned_from,)])
    assert (coarse(other) - network(other)).std() < 0.027 * network(other)[:, 1:].std()  # plainly rounded: 0.036
    assert len(coarse.exported()) < len(network.exported()) / 3


def test_the_witnesses_are_weighed_alike_by_any_number_of_workers(tmp_path):
    fits = []
    for workers in (1, 2):
        out = shutil.copytree(MODELS, tmp_path / str(workers))
        weighing.fit("test", 6, out, workers)
        fits.append(json.loads((out / "weights.json").read_bytes()))
    assert fits[0] != json.loads((MODELS / "weights.json").read_bytes())
    assert fits[1] == {name: pytest.approx(weights, abs=0.01) for name, weights in fits[0].items()}
