"""What each network is punished for. The inspector learns from dice, and from the finder's mistakes."""

from typing import Any

import numpy as np
import torch
from torch.nn import functional

from training import batches
from training.batches import IGNORED, Place
from training.networks import ConvNet
from training.optimiser import Optimisers
from training.randomness import RandomGenerator
from training.scenes import SAMPLE_PIXELS, Scene
from vision.frame import resized
from vision.reader import finder, inspector
from vision.reading import Reason

MUON_RATE, ADAM_RATE = 0.012, 0.004
FINDER_BATCH = 16
INSPECTOR_BATCH = 96
MISS_WEIGHT = 3.0  # a die that the finder misses is lost, while a false one only costs a look
MINING_SCORE = 0.04
MINING_INPUTS = (32, 56, 112, 112, 160, 224)  # it also sweeps scales at which a die is too large or small for it
HARD_SHARE = 0.25  # of each inspector batch, taken again from the places that it lately got wrong
HARD_LOSS = 0.2
HARD_MEMORY = 20_000
COCKED = inspector.POSES.index(Reason.COCKED)


class _Descent:
    """The rate falls steadily to nothing over `steps`."""

    def __init__(self, network: ConvNet, steps: int) -> None:
        inner = [convolution.weight for convolution in network.convolutions[1:]]
        rest = [weight for weight in network.parameters() if not any(weight is other for other in inner)]
        self._optimisers, self._steps, self._step = Optimisers(inner, rest, MUON_RATE, ADAM_RATE), steps, 0
        self.recent_loss = 1.0

    def step(self, loss: Any) -> None:
        loss.backward()
        self._optimisers.step(min((self._step + 1) / 50, 1 - self._step / self._steps))
        self._step += 1
        self.recent_loss += (loss.item() - self.recent_loss) * 0.01


class FinderTrainer:
    """Teaches a finder, which will be given `steps` steps in all."""

    def __init__(self, network: ConvNet, rng: RandomGenerator, steps: int) -> None:
        self.network = network
        self._rng = rng
        self._optimiser = _Descent(network, steps)

    def learn(self, scenes: list[Scene], steps: int) -> None:
        self.network.train()
        for _ in range(steps):
            pictures, wanted = batches.finder_batch(self._rng, scenes, FINDER_BATCH)
            maps, target = self.network.on(pictures), torch.from_numpy(wanted)
            here, measured = target[:, 0], target[:, 4]
            weight = (here != IGNORED) + (here == 1) * (MISS_WEIGHT - 1)
            found = functional.binary_cross_entropy_with_logits(maps[:, 0], here.clamp(min=0), weight, reduction="sum")
            misplaced = functional.smooth_l1_loss(maps[:, 1:], target[:, 1:4], reduction="none", beta=0.1)
            placed = ((misplaced[:, 0] + misplaced[:, 1] + 2 * misplaced[:, 2]) * measured).sum()
            self._optimiser.step((found + placed * 0.6) / (FINDER_BATCH * 5))

    def mistakes(self, scenes: list[Scene]) -> list[Place]:
        """The places that it proposes where no die is."""
        self.network.eval()
        places = []
        for first in range(0, len(scenes), FINDER_BATCH):
            group, pixels = scenes[first : first + FINDER_BATCH], self._rng.choice(MINING_INPUTS)
            pictures = np.stack([finder.normalise(resized(scene.picture, pixels, pixels)) for scene in group])
            with torch.no_grad():
                outputs = self.network.on(pictures).numpy()
            scale = SAMPLE_PIXELS / pixels
            for scene, maps in zip(group, outputs, strict=True):
                best = sorted(finder.decode(maps, scale, scale, MINING_SCORE), key=lambda found: -found.score)[:80]
                proposed = [Place(scene, found.x, found.y, found.size) for found in finder.distinct(best)]
                places += [place for place in proposed if batches.die_at(place) == (None, True)][:6]
        return places


class InspectorTrainer:
    """Teaches an inspector, which will be given `steps` steps in all."""

    def __init__(self, network: ConvNet, rng: RandomGenerator, steps: int) -> None:
        self.network = network
        self._rng = rng
        self._optimiser = _Descent(network, steps)
        self._hard: list[Place] = []

    def learn(self, dice: list[Place], others: list[Place], steps: int) -> float:
        """Returns the recent loss."""
        rng, hard = self._rng, self._hard
        for _ in range(steps):
            again = rng.choices(hard, k=int(INSPECTOR_BATCH * HARD_SHARE)) if hard else []
            kinds = (dice if rng.happens(batches.DIE_SHARE) else others for _ in range(INSPECTOR_BATCH - len(again)))
            fresh = [rng.choice(kind) for kind in kinds]
            crops, wanted = batches.inspector_batch(rng, fresh + again)
            loss, avoidable = _inspector_losses(self.network.on(crops)[:, :, 0, 0], torch.from_numpy(wanted))
            hard.extend(place for place, cost in zip(fresh, avoidable.tolist(), strict=False) if cost > HARD_LOSS)
            del hard[:-HARD_MEMORY]
            self._optimiser.step(loss.mean())
        return self._optimiser.recent_loss


def _inspector_losses(output: Any, target: Any) -> tuple[Any, Any]:
    """Each crop's loss, and the part of it that more practice could remove."""
    here, value, pose = target[:, 0], target[:, 1].long(), target[:, 2].long()
    found = functional.binary_cross_entropy_with_logits(
        output[:, inspector.PRESENCE], here.clamp(min=0), (here != IGNORED).float(), reduction="none"
    )
    named = functional.cross_entropy(output[:, inspector.VALUE], value, ignore_index=IGNORED, reduction="none")
    named = named * torch.where(pose == 0, 1.0, 0.25)  # in an odd pose, the value is only a guess
    judged = functional.cross_entropy(output[:, inspector.POSE], pose, ignore_index=IGNORED, reduction="none")
    misplaced = functional.smooth_l1_loss(output[:, inspector.SHIFT.start :], target[:, 3:], reduction="none", beta=0.3)
    # One crop often cannot tell a cocked die from a flat one seen aslant, so repeating those teaches nothing.
    avoidable = found + named + judged * torch.where(pose == COCKED, 0.0, 0.25)
    return found + named + judged + misplaced.sum(dim=1) * (here == 1) * 0.25, avoidable
