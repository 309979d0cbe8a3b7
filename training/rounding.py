"""Rounds a network's weights so coarsely that they compress to a sixth, and yet it answers nearly as before.

The method is GPTQ (Frantar and others, 2022): each weight's error is made up for by those that are not yet rounded.
"""

import copy
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import torch
from torch.nn import functional

from training.networks import ConvNet

ROUNDED_FROM = 5000  # weights in a layer
STEP = 0.00095  # deviations of a layer, times the root of its number of weights, since a large one costs most
DAMPING = 0.01


@torch.no_grad()  # type: ignore[untyped-decorator]
def rounded(network: ConvNet, examples: Iterable[Sequence[Any]]) -> ConvNet:
    """A copy. The `examples` are batches of usual inputs."""
    network, moments = copy.deepcopy(network), defaultdict[Any, Any](float)

    def measure(layer: Any, inputs: tuple[Any]) -> None:
        patches = functional.unfold(inputs[0], layer.kernel_size, 1, layer.padding, layer.stride).mT.flatten(0, 1)
        moments[layer] += patches.T @ patches

    layers = [each for each in network.modules() if isinstance(each, torch.nn.Conv2d)]
    hooks = [each.register_forward_pre_hook(measure) for each in layers if each.weight.numel() > ROUNDED_FROM]
    for pictures in examples:
        network(*pictures)
    for hook in hooks:
        hook.remove()
    for layer, moment in moments.items():
        layer.weight.copy_(_round(layer.weight.flatten(1).clone(), moment.double()).view(layer.weight.shape))
    return network


def _round(weights: Any, moment: Any) -> Any:
    step = weights.std() * STEP * weights.numel() ** 0.5
    moment.diagonal().add_(moment.diagonal().mean() * DAMPING)
    spread = torch.linalg.cholesky(moment.inverse(), upper=True).float()
    for column, shares in enumerate(spread):
        exact = weights[:, column].clone()
        weights[:, column] = (exact / step).round() * step + 0.0  # the sum leaves no negative zeros
        weights[:, column + 1 :] -= (exact - weights[:, column]).outer(shares[column + 1 :] / shares[column])
    return weights
