"""What each network is punished for. The inspector learns from dice, and from the finder's mistakes."""

import copy
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from training import batches
from training.batches import IGNORED, Place
from training.labels import Scene
from training.networks import DEVICE, ConvNet
from training.optimiser import Optimisers
from training.randomness import RandomGenerator
from training.scenes import SAMPLE_PIXELS
from vision.frame import Image, resized
from vision.reader import finder, inspector
from vision.reading import Reason

MUON_RATE, ADAM_RATE = 0.005, 0.001
FINDER_BATCH = 16
INSPECTOR_BATCH = 128
MISS_WEIGHT = 3.0  # a die that the finder misses is lost, while a false one only costs a look
MINING_SCORE = 0.04
MINING_INPUTS = (32, 56, 88, 112, 160, 224)  # it also sweeps scales at which a die is too large or small for it
DRAWN_BY = (0.06, 0.8)  # the least and most error that counts, so that none is forgotten or learned by heart
MADE_UP_FOR = 0.7  # at 0, rare answers would seem as likely as usual ones; at 1, hard places would get no emphasis
AVERAGING = 0.002  # the share of each step's weights in their running average
COCKED = inspector.POSES.index(Reason.COCKED)


class Trainer:
    """Steps a network. The running `average` of its weights is what gets validated and shipped."""

    def __init__(self, network: ConvNet) -> None:
        self.network, self.average = network, copy.deepcopy(network).eval()
        kernels = [weight for weight in network.parameters() if weight.dim() == 4 and weight is not network.head.weight]
        inner = [weight for weight in kernels if weight.shape[1] > 3]  # those that take a picture have 3 channels
        rest = [weight for weight in network.parameters() if not any(weight is other for other in inner)]
        self._optimisers, self._steps = Optimisers(inner, rest, MUON_RATE, ADAM_RATE), 0

    def step(self, loss: Any, pace: float) -> None:
        loss.backward()
        self._steps += 1
        self._optimisers.step(min(self._steps / 100, pace))
        averaged = torch.optim.swa_utils.get_ema_multi_avg_fn(1 - max(AVERAGING, 1 / self._steps))
        averaged(list(self.average.parameters()), list(self.network.parameters()), self._steps)


class FinderTrainer(Trainer):
    def learn(self, rng: RandomGenerator, scenes: list[Scene], steps: int, pace: float) -> None:
        self.network.train()
        for _ in range(steps):
            self.step(finder_loss(self.network, *batches.finder_batch(rng, scenes, FINDER_BATCH)), pace)

    def mistakes(self, rng: RandomGenerator, scenes: list[Scene]) -> list[Place]:
        """The places that it proposes where no die is."""
        places = []
        for first in range(0, len(scenes), FINDER_BATCH):
            group, pixels = scenes[first : first + FINDER_BATCH], rng.choice(MINING_INPUTS)
            pictures = np.stack([finder.normalise(resized(scene.picture, pixels, pixels)) for scene in group])
            with torch.no_grad():
                outputs = self.network.on(pictures).cpu().numpy()
            scale = SAMPLE_PIXELS / pixels
            for scene, maps in zip(group, outputs, strict=True):
                best = sorted(finder.decode(maps, scale, scale, MINING_SCORE), key=lambda found: -found.score)[:80]
                proposed = [Place(scene, found.x, found.y, found.size) for found in finder.distinct(best)]
                places += [place for place in proposed if batches.die_at(place) == (None, True)][:6]
        return places


class InspectorTrainer:
    """Trains both inspectors on the same crops. The small one also learns to answer as the large one does.

    Most places are easy and teach nothing, so each is drawn by how wrong the small inspector last was about it.
    """

    def __init__(self, small: ConvNet, large: ConvNet) -> None:
        self.small, self.large = Trainer(small), Trainer(large)
        self._places: list[Place] = []
        self._errors = np.zeros(0)

    def add(self, rng: RandomGenerator, places: list[Place], most: int) -> None:
        """Places to learn from. The oldest are forgotten when there are more than `most`."""
        errors = []
        for first in range(0, len(places), INSPECTOR_BATCH):
            *crops, wanted = batches.inspector_batch(rng, places[first : first + INSPECTOR_BATCH])
            with torch.no_grad():
                errors += inspector_losses(self.small.network.on(*crops), wanted)[1].tolist()
        self._places, self._errors = (self._places + places)[-most:], np.append(self._errors, errors)[-most:]

    def learn(self, rng: RandomGenerator, steps: int, pace: float) -> None:
        for _ in range(steps):
            odds = self._errors.clip(*DRAWN_BY)
            drawn = rng.arrays.choice(len(odds), INSPECTOR_BATCH, p=odds / odds.sum())
            weights = torch.from_numpy((odds.mean() / odds[drawn]) ** MADE_UP_FOR).float().to(DEVICE)
            *crops, wanted = batches.inspector_batch(rng, [self._places[each] for each in drawn])
            small, large = (trainer.network.train().on(*crops) for trainer in (self.small, self.large))
            self.large.step((inspector_losses(large, wanted)[0] * weights).mean(), pace)
            losses, errors = inspector_losses(small, wanted)
            self.small.step(((losses + _disagreement(small, large.detach(), wanted)) * weights).mean(), pace)
            self._errors[drawn] = (self._errors[drawn] + errors.detach().cpu().numpy()) / 2


def finder_loss(network: ConvNet, pictures: Image, wanted: Image) -> Any:
    maps, target = network.on(pictures), torch.from_numpy(wanted).to(DEVICE)
    here, measured = target[:, 0], target[:, 4]
    weight = (here != IGNORED) + (here == 1) * (MISS_WEIGHT - 1)
    found = functional.binary_cross_entropy_with_logits(maps[:, 0], here.clamp(min=0), weight, reduction="sum")
    misplaced = functional.smooth_l1_loss(maps[:, 1:], target[:, 1:4], reduction="none", beta=0.1)
    placed = ((misplaced[:, 0] + misplaced[:, 1] + 2 * misplaced[:, 2]) * measured).sum()
    return (found + placed * 0.6) / (FINDER_BATCH * 5)


def inspector_losses(maps: Any, wanted: Image) -> tuple[Any, Any]:
    """Each crop's loss, and the part of it that more practice could remove."""
    output, target = maps[:, :, 0, 0], torch.from_numpy(wanted).to(DEVICE)
    here, value, pose = target[:, 0], target[:, 1].long(), target[:, 2].long()
    found = functional.binary_cross_entropy_with_logits(
        output[:, inspector.PRESENCE], here.clamp(min=0), (here != IGNORED).float(), reduction="none"
    )
    named = functional.cross_entropy(output[:, inspector.VALUE], value, ignore_index=IGNORED, reduction="none")
    named = named * torch.where(pose == 0, 1.0, 0.25)  # in an odd pose, the value is only a guess
    judged = functional.cross_entropy(output[:, inspector.POSE], pose, ignore_index=IGNORED, reduction="none")
    misplaced = functional.smooth_l1_loss(output[:, inspector.SHIFT.start :], target[:, 3:], reduction="none", beta=0.3)
    placed = torch.where(here == 1, misplaced.sum(dim=1) * 0.25, misplaced[:, :3].sum(dim=1) * 0.08)
    # One crop often cannot tell a cocked die from a flat one seen aslant, so repeating those teaches nothing.
    avoidable = found + named + judged * torch.where(pose == COCKED, 0.05, 0.3)
    return found + named + judged + placed, avoidable


def _disagreement(pupil: Any, teacher: Any, wanted: Image) -> Any:
    """The cross-entropy between two inspectors' chances. Values and poses count only where there is a die."""
    pupil, teacher, is_die = pupil[:, :, 0, 0], teacher[:, :, 0, 0], torch.from_numpy(wanted[:, 0] == 1).to(DEVICE)
    presence = teacher[:, inspector.PRESENCE].sigmoid()
    found = functional.binary_cross_entropy_with_logits(pupil[:, inspector.PRESENCE], presence, reduction="none")
    return found + is_die * sum(
        functional.cross_entropy(pupil[:, part], teacher[:, part].softmax(dim=1), reduction="none")
        for part in (inspector.VALUE, inspector.POSE)
    )
