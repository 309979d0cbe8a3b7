"""Steps torch's Muon, for a network's inner weights, together with its AdamW, for the rest."""

from collections.abc import Sequence
from typing import Any

import torch


class Optimisers:
    def __init__(self, inner: Sequence[Any], rest: Sequence[Any], muon_rate: float, adam_rate: float) -> None:
        self._inner, self._all = inner, [*inner, *rest]
        self._matrices = [_as_matrix(weight.detach()) for weight in inner]
        muon = torch.optim.Muon(self._matrices, weight_decay=0.02, momentum=0.92, ns_steps=4)
        adam = torch.optim.AdamW(rest, betas=(0.9, 0.99), weight_decay=0.0, fused=True, capturable=rest[0].is_cuda)
        self._rates = {muon: muon_rate, adam: adam_rate}

    def step(self, pace: float) -> None:
        """At that share of the full rates. It clears the gradients."""
        for matrix, weight in zip(self._matrices, self._inner, strict=True):
            matrix.grad = _as_matrix(weight.grad)
        for optimiser, rate in self._rates.items():
            optimiser.param_groups[0]["lr"] = rate * pace
            optimiser.step()
        for weight in self._all:
            weight.grad = None


def _as_matrix(weight: Any) -> Any:
    """Muon takes only matrices. This view of a channels-last kernel shares its memory."""
    return weight.movedim(1, -1).view(len(weight), -1)
