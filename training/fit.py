"""What each network is punished for. The inspectors learn from dice, and from the finder's mistakes."""

import copy
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import torch
from torch.nn import functional

from training import batches, targets
from training.networks import DEVICE, ConvNet
from training.optimiser import Optimisers
from training.scenes import SAMPLE_PIXELS
from training.store import MOST_MISTAKES, Scenes, Store
from training.targets import IGNORED, SIZE
from vision.reader import finder, inspector
from vision.reading import Reason

MUON_RATE, ADAM_RATE = 0.005, 0.001
FINDER_INPUTS = ((72, 16), (88, 24), (104, 32), (128, 40))  # of any scene, and of one whose dice fill the picture
CLOSE_UP = 60  # pixels across such a die
MISS_WEIGHT = 3.0  # a die that the finder misses is lost, while a false one only costs a look
MINING_SCORE = 0.01
MINING_INPUTS = (32, 56, 88, 112, 160, 224)  # it also sweeps scales at which a die is too large or small for it
DRAWN_BY = (0.04, 0.8)  # the least and most error that counts, so that none is forgotten or learned by heart
MADE_UP_FOR = 0.7  # at 0, rare answers would seem as likely as usual ones; at 1, hard places would get no emphasis
AVERAGING = 0.02  # the share of each step's weights in their running average
COCKED = inspector.POSES.index(Reason.COCKED)


class Trainer:
    """Steps a network. The running `average` of its weights is what gets validated and shipped."""

    def __init__(self, network: ConvNet) -> None:
        self.network, self.average = network, copy.deepcopy(network).eval().requires_grad_(False)
        kernels = [weight for weight in network.parameters() if weight.dim() == 4 and weight is not network.head.weight]
        inner = [weight for weight in kernels if weight.shape[1] > 3]  # those that take a picture have 3 channels
        rest = [weight for weight in network.parameters() if not any(weight is other for other in inner)]
        self._optimisers = Optimisers(inner, rest, MUON_RATE, ADAM_RATE)

    def step(self, loss: Any, pace: float) -> None:
        loss.backward()
        self._optimisers.step(pace)
        averaged = torch.optim.swa_utils.get_ema_multi_avg_fn(1 - AVERAGING)
        averaged(list(self.average.parameters()), list(self.network.parameters()), None)


def teach_finder(trainer: Trainer, scenes: Scenes, batch: int, steps: int, pace: float) -> None:
    close_ups = (scenes.dice[..., SIZE].amax(1) > CLOSE_UP).nonzero()[:, 0]

    def step(pixels: int, few_pixels: int) -> None:
        usual = batches.finder_batch(scenes, torch.randint(len(scenes.dice), (batch,), device=DEVICE), pixels)
        close = close_ups[torch.randint(len(close_ups), (batch // 6,), device=DEVICE)]
        both = (usual, batches.finder_batch(scenes, close, few_pixels))
        trainer.step(sum(finder_loss(trainer.network(pictures), wanted) for pictures, wanted in both) / batch, pace)

    _repeat([partial(step, *pixels) for pixels in FINDER_INPUTS], steps)


def teach_inspectors(small: Trainer, large: Trainer, store: Store, batch: int, steps: int, pace: float) -> None:
    """Both learn from the same places, and the small one also learns to answer as the large one does.

    Most places are easy and teach nothing, so each is drawn by how wrong the two last were about it.
    """
    scenes, errors = store.scenes, store.errors.view(-1)
    numbers = scenes.places[..., SIZE].flatten().nonzero()[:, 0]
    odds = errors[numbers].clamp(*DRAWN_BY)
    shares, weights = odds.double().cumsum(0), (odds.mean() / odds) ** MADE_UP_FOR

    def step() -> None:
        drawn = torch.searchsorted(shares[:-1], torch.rand(batch, dtype=shares.dtype, device=DEVICE) * shares[-1])
        (coarse, fine), wanted = batches.inspector_batch(scenes, chosen := numbers[drawn])
        pupil, teacher = small.network(*coarse), large.network(*fine)
        (own, missed), (taught, also_missed) = inspector_losses(pupil, wanted), inspector_losses(teacher, wanted)
        large.step((taught * weights[drawn]).mean(), pace)
        small.step(((own + _disagreement(pupil, teacher.detach(), wanted)) * weights[drawn]).mean(), pace)
        errors[chosen] = errors[chosen].lerp((missed + also_missed).detach() / 2, 0.75)

    _repeat([step], steps)


def _repeat(steps: Sequence[Callable[[], None]], times: int) -> None:
    """Takes the steps in turn. On a GPU they are recorded and replayed, or Python could not keep it busy."""
    if DEVICE == "cuda":
        graphs, stream = [torch.cuda.CUDAGraph() for _ in steps], torch.cuda.Stream()
        torch.cuda.synchronize()
        for step, graph in zip(steps, graphs, strict=True):
            with torch.cuda.stream(stream):
                step()  # whatever is set up on first use must not be recorded
            with torch.cuda.graph(graph, stream=stream):
                step()
        steps = [graph.replay for graph in graphs]
    for number in range(times):
        steps[number % len(steps)]()
    if DEVICE == "cuda":
        torch.cuda.synchronize()


@torch.no_grad()  # type: ignore[untyped-decorator]
def with_mistakes(network: ConvNet, scenes: Scenes, pixels: int) -> Scenes:
    """The scenes with the places that the finder, at that size, proposes where no die is."""
    logit, across, down, growth = network(batches.normalised(batches.shrunk(scenes.pictures, pixels))).unbind(1)
    cells, scale = torch.arange(logit.shape[-1], device=DEVICE) + 0.5, SAMPLE_PIXELS / pixels
    x, y = ((each * finder.STRIDE * scale - 0.5) for each in (cells + across, cells[:, None] + down))
    places = torch.stack([x, y, finder.BEST_SIZE * growth.clamp(-1, 1).exp() * scale], -1).flatten(1, 2)
    peaks = (logit == functional.max_pool2d(logit, 3, 1, 1)).flatten(1)
    false = peaks & (targets.die_at(torch, scenes.dice[:, None], places)[0] == 0)
    scores, best = (logit.flatten(1).sigmoid() * false).topk(MOST_MISTAKES)
    mistakes = places.take_along_dim(best[..., None], 1) * (scores > MINING_SCORE)[..., None]
    return scenes._replace(places=torch.cat([scenes.places[:, :-MOST_MISTAKES], mistakes], 1))


def finder_loss(maps: Any, wanted: Any) -> Any:
    """Summed over the pictures."""
    here, measured = wanted[:, 0], wanted[:, 4]
    weight = (here != IGNORED) + (here == 1) * (MISS_WEIGHT - 1)
    found = functional.binary_cross_entropy_with_logits(maps[:, 0], here.clamp(min=0), weight, reduction="sum")
    misplaced = functional.smooth_l1_loss(maps[:, 1:], wanted[:, 1:4], reduction="none", beta=0.1)
    placed = ((misplaced[:, 0] + misplaced[:, 1] + 2 * misplaced[:, 2]) * measured).sum()
    return (found + placed * 0.6) / 5


def inspector_losses(maps: Any, wanted: Any) -> tuple[Any, Any]:
    """Each crop's loss, and the part of it that more practice could remove."""
    output, here, value, pose = maps[:, :, 0, 0], wanted[:, 0], wanted[:, 1].long(), wanted[:, 2].long()
    found = functional.binary_cross_entropy_with_logits(
        output[:, inspector.PRESENCE], here.clamp(min=0), (here != IGNORED).float(), reduction="none"
    )
    named = functional.cross_entropy(output[:, inspector.VALUE], value, ignore_index=IGNORED, reduction="none")
    named = named * torch.where(pose == 0, 1.0, 0.25)  # in an odd pose, the value is only a guess
    judged = functional.cross_entropy(output[:, inspector.POSE], pose, ignore_index=IGNORED, reduction="none")
    misplaced = functional.smooth_l1_loss(output[:, inspector.SHIFT.start :], wanted[:, 3:], reduction="none", beta=0.3)
    placed = torch.where(here == 1, misplaced.sum(dim=1) * 0.25, misplaced[:, :3].sum(dim=1) * 0.08)
    # One crop often cannot tell a cocked die from a flat one seen aslant, so repeating those teaches nothing.
    avoidable = found + named + judged * torch.where(pose == COCKED, 0.05, 0.3)
    return found + named + judged + placed, avoidable


def _disagreement(pupil: Any, teacher: Any, wanted: Any) -> Any:
    """The cross-entropy between two inspectors' chances. Values and poses count only where there is a die."""
    pupil, teacher = pupil[:, :, 0, 0], teacher[:, :, 0, 0]
    presence = teacher[:, inspector.PRESENCE].sigmoid()
    found = functional.binary_cross_entropy_with_logits(pupil[:, inspector.PRESENCE], presence, reduction="none")
    return found + (wanted[:, 0] == 1) * sum(
        functional.cross_entropy(pupil[:, part], teacher[:, part].softmax(dim=1), reduction="none")
        for part in (inspector.VALUE, inspector.POSE)
    )
