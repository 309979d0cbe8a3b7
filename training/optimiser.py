"""Muon for a network's inner convolutions and Adam for the rest, at a rate that falls steadily to nothing."""

from typing import Any

import torch

from training.networks import HALF_PRECISION, Stack

MUON_RATE, ADAM_RATE, MOMENTUM, WEIGHT_DECAY = 0.012, 0.004, 0.92, 0.02


class Optimiser:
    def __init__(self, network: Stack, steps: int) -> None:
        self._inner = [convolution.weight for convolution in network.convolutions[1:]]
        rest = [weight for weight in network.parts.parameters() if not any(weight is other for other in self._inner)]
        self._adam = torch.optim.AdamW(rest, betas=(0.9, 0.98), weight_decay=0.0, fused=True)
        self._velocities = [torch.zeros_like(weight) for weight in self._inner]
        self._network, self._steps, self._step = network, steps, 0
        self.recent_loss = 1.0

    def step(self, loss: Any) -> None:
        pace = min((self._step + 1) / 50, 1 - self._step / self._steps)
        self._step += 1
        self._network.parts.zero_grad()
        loss.backward()
        self._adam.param_groups[0]["lr"] = ADAM_RATE * pace
        self._adam.step()
        with torch.no_grad():
            for weight, velocity in zip(self._inner, self._velocities, strict=True):
                muon_step(weight, velocity, MUON_RATE * pace)
        self.recent_loss += (loss.item() - self.recent_loss) * 0.01


def muon_step(weight: Any, velocity: Any, rate: float) -> None:
    """Steps along the momentum with its singular values evened out, by Newton-Schulz iteration."""
    velocity.mul_(MOMENTUM).add_(weight.grad)
    direction = weight.grad.add(velocity, alpha=MOMENTUM).flatten(1)
    direction = (direction / (direction.norm() + 1e-7)).to(torch.bfloat16 if HALF_PRECISION else torch.float32)
    for _ in range(4):
        gram = direction @ direction.T
        direction = torch.addmm(
            direction, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), direction, beta=3.4445
        )
    weight.mul_(1 - rate * WEIGHT_DECAY).sub_(direction.view(weight.shape), alpha=rate)
