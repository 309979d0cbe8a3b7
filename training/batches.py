"""Turns scenes into what each network is shown, and what it should answer.

It does in torch, for many pictures at once, what `finder.normalise` and `inspector.crops` do for one.
"""

import math
from functools import cache
from typing import Any

import cv2
import numpy as np
import torch
from torch.nn import functional

from training import targets
from training.networks import DEVICE
from training.randomness import LUMA
from training.scenes import SAMPLE_PIXELS
from training.store import Scenes
from training.targets import SIZE, X, Y
from vision.reader import finder, inspector

SLACKS = (0.05,) * 7 + (0.15,) * 2 + (0.25,)  # how far off, in sides, a crop may be cut
STRETCH, GAMMA = 0.02, 0.12  # deviations of a crop's shape, and of the log of its gamma
RECOLOURED, REFOCUSED = 0.35, 0.4  # shares with the colours swapped, and blurred or sharpened
_SLACKS, _LUMA = torch.tensor(SLACKS, device=DEVICE), torch.tensor(LUMA, device=DEVICE)[:, None, None]
_WIDE_LEVELS = torch.tensor(inspector.WIDE_LEVELS, device=DEVICE)


def finder_batch(scenes: Scenes, chosen: Any, pixels: int) -> tuple[Any, Any]:
    """The chosen scenes at that size, turned and mirrored, and their `targets.for_finder`."""
    pictures = _recoloured(shrunk(scenes.pictures[chosen], pixels), _colour_orders(len(chosen)))
    dice = scenes.dice[chosen]
    turned = _happens(0.5, len(chosen))
    pictures = torch.where(turned, pictures.mT, pictures)
    dice[..., :SIZE] = torch.where(turned[..., 0], dice[..., :SIZE].flip(-1), dice[..., :SIZE])
    for column, axis in ((X, 3), (Y, 2)):
        flipped = _happens(0.5, len(chosen))
        pictures = torch.where(flipped, pictures.flip(axis), pictures)
        dice[..., column] = torch.where(flipped[..., 0, 0], SAMPLE_PIXELS - 1 - dice[..., column], dice[..., column])
    cells = torch.arange(pixels // finder.STRIDE, device=DEVICE)
    return normalised(pictures), targets.for_finder(torch, dice, cells, pixels / SAMPLE_PIXELS)


def shrunk(pictures: Any, pixels: int) -> Any:
    pictures = pictures.permute(0, 3, 1, 2).float()
    while pictures.shape[-1] >= pixels * 2:
        pictures = functional.avg_pool2d(pictures, 2)
    return functional.interpolate(pictures, pixels, mode="bilinear")


def normalised(pictures: Any) -> Any:
    def blurred(maps: Any) -> Any:
        box = _box_filter(pictures.shape[-1] // 4)
        return box @ functional.avg_pool2d(maps, 4) @ box.T

    difference = pictures - functional.interpolate(blurred(pictures), scale_factor=4, mode="bilinear")
    gain = finder.GAIN / (blurred((difference.abs() * _LUMA).sum(1, keepdim=True)) + finder.CONTRAST_FLOOR)
    return difference * functional.interpolate(gain, scale_factor=4, mode="bilinear")


@cache
def _box_filter(pixels: int) -> Any:
    return torch.tensor(cv2.blur(np.eye(pixels, dtype=np.float32), (1, finder.CONTRAST_WINDOW[1])), device=DEVICE)


def inspector_batch(scenes: Scenes, chosen: Any) -> tuple[list[tuple[Any, Any]], Any]:
    """Each inspector's crops near the places with those numbers, and their `targets.for_inspector`."""
    count, scene, exact = len(chosen), chosen // scenes.places.shape[1], scenes.places.flatten(0, 1)[chosen]
    slack = _SLACKS[torch.randint(len(SLACKS), (count, 1), device=DEVICE)]
    size = exact[:, SIZE:] * (_normal(count, 1) * (slack + 0.05).clamp(max=0.2)).exp()
    places = torch.cat([exact[:, :SIZE] + _normal(count, 2) * slack * exact[:, SIZE:], size], 1)
    angle, flip = torch.rand(count, device=DEVICE) * math.tau, _normal(count).sign()
    directions = torch.stack([angle.cos() * flip, -angle.sin(), angle.sin() * flip, angle.cos()], 1).view(count, 2, 2)
    pictures = scenes.pictures[scene].permute(0, 3, 1, 2).float()
    stretched = directions + _normal(count, 2, 2) * STRETCH
    order, gamma = _colour_orders(count), (_normal(count, 1, 1, 1) * GAMMA).exp()
    blur = (torch.rand(count, 1, 1, 1, device=DEVICE) * 1.5 - 0.7) * _happens(REFOCUSED, count)
    pairs = []
    for pixels in inspector.CROPS:
        close, wide = (
            _recoloured(each / 255, order) ** gamma * 255 for each in cut(pictures, places, stretched, pixels)
        )
        close = close.lerp(functional.avg_pool2d(close, 3, 1, 1, count_include_pad=False), blur).clamp(0, 255)
        pairs.append(scaled(close, wide))
    return pairs, targets.for_inspector(torch, scenes.dice[scene], places, directions)


def cut(pictures: Any, places: Any, directions: Any, pixels: tuple[int, int]) -> list[Any]:
    """The close crops and the wide ones."""
    return [_square_crops(pictures, places, directions, *each) for each in zip(inspector.SPANS, pixels, strict=True)]


def scaled(close: Any, wide: Any) -> tuple[Any, Any]:
    border = round(close.shape[-1] * inspector.BORDER)
    variance, mean = torch.var_mean(close[..., border:-border, border:-border], (2, 3), correction=0, keepdim=True)
    contrast = variance.mean(1, keepdim=True).sqrt() + inspector.CONTRAST_FLOOR
    return ((close.round() - mean) / contrast).clamp(-4, 4), _WIDE_LEVELS[wide.round().int()]


def _square_crops(pictures: Any, places: Any, directions: Any, span: float, pixels: int) -> Any:
    step, along = places[:, SIZE:] * span / pixels, torch.arange(pixels * 2, device=DEVICE)
    along = (along // 2 - (pixels - 1) / 2 + (along % 2 - 0.5) / 2 * (step >= inspector.ALIASING)) * step
    across, down = (along[..., None] * directions[:, None, :, axis] * 2 / SAMPLE_PIXELS for axis in (0, 1))
    centres = (places[:, None, :SIZE] + 0.5) * 2 / SAMPLE_PIXELS - 1
    grid = (centres + across)[:, None] + down[:, :, None]
    return functional.avg_pool2d(functional.grid_sample(pictures, grid, padding_mode="border", align_corners=False), 2)


def _colour_orders(count: int) -> Any:
    """Swapping the channels multiplies the colours seen at no cost."""
    keys = torch.rand(count, 3, 1, 1, device=DEVICE) * _happens(RECOLOURED, count)
    return keys.argsort(dim=1, stable=True)


def _recoloured(pictures: Any, orders: Any) -> Any:
    return pictures.gather(1, orders.expand_as(pictures))


def _happens(chance: float, count: int) -> Any:
    return torch.rand(count, 1, 1, 1, device=DEVICE) < chance


def _normal(*shape: int) -> Any:
    return torch.randn(shape, device=DEVICE)
