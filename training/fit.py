"""Trains the finder, then the inspector on dice and on the finder's mistakes."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import torch
from torch.nn import functional
from tqdm import trange

from training import batches
from training.batches import IGNORED, Place
from training.chance import Chance
from training.networks import HALF_PRECISION, Stack
from training.scenes import LESSON_PIXELS, Scene
from vision.reader import finder, inspector
from vision.reading import Reason
from vision.scaling import resized

FINDER_BATCH = 16
INSPECTOR_BATCH = 96
MUON_RATE, ADAM_RATE, MOMENTUM, WEIGHT_DECAY = 0.012, 0.004, 0.92, 0.02
MISS_WEIGHT = 3.0  # a die that the finder misses is lost, while a false one only costs a look
MINING_SCORE = 0.04
MINING_INPUTS = (
    32,
    56,
    112,
    112,
    160,
    224,
)  # the finder also sweeps scales at which a die is too large or small for it
HARD_SHARE = 0.25  # of each inspector batch, taken again from the places that it lately got wrong
HARD_LOSS = 0.2
HARD_MEMORY = 20_000
COCKED = inspector.TROUBLES.index(Reason.COCKED)


def fit_finder(network: Stack, chance: Chance, scenes: list[Scene], steps: int) -> None:
    def loss() -> Any:
        pictures, wanted = batches.finder_batch(chance, scenes, FINDER_BATCH)
        maps, target = network(pictures), torch.from_numpy(wanted)
        here, measured = target[:, 0], target[:, 4]
        weight = (here != IGNORED) + (here == 1) * (MISS_WEIGHT - 1)
        found = functional.binary_cross_entropy_with_logits(maps[:, 0], here.clamp(min=0), weight, reduction="sum")
        misplaced = functional.smooth_l1_loss(maps[:, 1:], target[:, 1:4], reduction="none", beta=0.1)
        placed = ((misplaced[:, 0] + misplaced[:, 1] + 2 * misplaced[:, 2]) * measured).sum()
        return (found + placed * 0.6) / (FINDER_BATCH * 5)

    _optimise(network, loss, steps, "finder")


def false_proposals(chance: Chance, network: Stack, scenes: list[Scene]) -> list[Place]:
    """The places that a trained finder proposes where no die is."""
    places = []
    for first in trange(0, len(scenes), FINDER_BATCH, desc="mistakes", mininterval=10):
        group, pixels = scenes[first : first + FINDER_BATCH], chance.choice(MINING_INPUTS)
        with torch.no_grad():
            outputs = network(np.stack([finder.normalise(resized(scene.picture, pixels, pixels)) for scene in group]))
        for scene, maps in zip(group, outputs.numpy(), strict=True):
            found = finder.distinct(finder.decode(maps, LESSON_PIXELS / pixels, LESSON_PIXELS / pixels, MINING_SCORE))
            proposed = [Place(scene, proposal.x, proposal.y, proposal.size) for proposal in found]
            places += [place for place in proposed if batches.die_at(place) == (None, True)][:6]
    return places


def fit_inspector(
    network: Stack, chance: Chance, dice: list[Place], others: list[Place], steps: int, rate: float
) -> None:
    hard: list[Place] = []

    def loss() -> Any:
        again = chance.choices(hard, k=int(INSPECTOR_BATCH * HARD_SHARE)) if hard else []
        fresh = [
            chance.choice(dice if chance.happens(batches.DIE_SHARE) else others)
            for _ in range(INSPECTOR_BATCH - len(again))
        ]
        crops, wanted = batches.inspector_batch(chance, fresh + again)
        output, target = network(crops)[:, :, 0, 0], torch.from_numpy(wanted)
        here, value, trouble = target[:, 0], target[:, 1].long(), target[:, 2].long()
        found = functional.binary_cross_entropy_with_logits(
            output[:, inspector.PRESENCE], here.clamp(min=0), reduction="none"
        )
        found = found * (here != IGNORED)
        named = functional.cross_entropy(output[:, inspector.VALUE], value, ignore_index=IGNORED, reduction="none")
        named = named * torch.where(trouble == 0, 1.0, 0.25)  # a troubled die's value is only a guess
        judged = functional.cross_entropy(output[:, inspector.TROUBLE], trouble, ignore_index=IGNORED, reduction="none")
        misplaced = functional.smooth_l1_loss(
            output[:, inspector.SHIFT.start :], target[:, 3:], reduction="none", beta=0.3
        )
        # One crop often cannot tell a cocked die from a flat one seen aslant, so repeating those teaches nothing.
        avoidable = found + named + judged * torch.where(trouble == COCKED, 0.0, 0.25)
        hard.extend(place for place, cost in zip(fresh, avoidable.tolist(), strict=False) if cost > HARD_LOSS)
        del hard[:-HARD_MEMORY]
        return (found + named + judged + misplaced.sum(dim=1) * (here == 1) * 0.25).mean()

    _optimise(network, loss, steps, "inspector", rate)


def _optimise(network: Stack, loss: Callable[[], Any], steps: int, name: str, rate: float = 1.0) -> None:
    """Muon for the inner convolutions and Adam for the rest, at a rate that falls steadily to nothing."""
    inner = [convolution.weight for convolution in network.convolutions[1:]]
    rest = [weight for weight in network.parts.parameters() if not any(weight is other for other in inner)]
    adam = torch.optim.AdamW(rest, betas=(0.9, 0.98), weight_decay=0.0, fused=False, foreach=True)
    velocities = [torch.zeros_like(weight) for weight in inner]
    network.parts.train()
    progress, recent = trange(steps, desc=name, mininterval=10), 1.0
    for step in progress:
        pace = rate * min((step + 1) / 50, 1.0, 1.25 * (1 - step / steps))
        network.parts.zero_grad()
        cost = loss()
        cost.backward()
        adam.param_groups[0]["lr"] = ADAM_RATE * pace
        adam.step()
        with torch.no_grad():
            _muon_step(zip(inner, velocities, strict=True), MUON_RATE * pace)
        recent += (cost.item() - recent) * 0.01
        progress.set_postfix(loss=f"{recent:.3f}", refresh=False)
    network.parts.eval()


def _muon_step(weights: Iterable[tuple[Any, Any]], rate: float) -> None:
    """Steps along the momentum with its singular values evened out, by Newton-Schulz iteration."""
    for weight, velocity in weights:
        velocity.mul_(MOMENTUM).add_(weight.grad)
        direction = weight.grad.add(velocity, alpha=MOMENTUM).flatten(1)
        direction = (direction / (direction.norm() + 1e-7)).to(torch.bfloat16 if HALF_PRECISION else torch.float32)
        for _ in range(4):
            gram = direction @ direction.T
            direction = torch.addmm(
                direction, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), direction, beta=3.4445
            )
        weight.mul_(1 - rate * WEIGHT_DECAY).sub_(direction.view(weight.shape), alpha=rate)
