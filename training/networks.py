"""The shapes of the two networks, and their export with only Conv, Relu and Add, which every OpenCV loads alike."""

import copy
import io
from dataclasses import dataclass
from typing import Any

import torch

from vision.reader import inspector

HALF_PRECISION = bool(torch.cpu.get_capabilities().get("avx512_bf16"))  # quicker only where the processor has it


@dataclass(frozen=True)
class Layer:
    channels: int
    kernel: int = 3
    stride: int = 1
    padding: int = 1
    residual: bool = False


def _halving(channels: int) -> Layer:
    return Layer(channels, stride=2)


def _refining(channels: int) -> Layer:
    return Layer(channels, residual=True)


FINDER = (Layer(16, 4, 2), _halving(16), _halving(32), _refining(32), _refining(32), _refining(32))
INSPECTOR = (
    *(Layer(16, 4, 2), _halving(32), _refining(32), _refining(32), _halving(64), _refining(64)),
    *(Layer(64, padding=0), Layer(96, padding=0)),
)


class ConvNet(torch.nn.Module):  # type: ignore[misc]
    """Convolutions with batch normalisation, then a 1x1 head."""

    def __init__(self, layers: tuple[Layer, ...], outputs: int) -> None:
        super().__init__()
        self.layers = layers
        widths = [3, *(layer.channels for layer in layers)]
        self.convolutions = torch.nn.ModuleList(
            torch.nn.Conv2d(width, layer.channels, layer.kernel, layer.stride, layer.padding, bias=False)
            for width, layer in zip(widths, layers, strict=False)
        )
        self.norms = torch.nn.ModuleList(torch.nn.BatchNorm2d(layer.channels) for layer in layers)
        self.head = torch.nn.Conv2d(widths[-1], outputs, 1)
        self.to(memory_format=torch.channels_last)

    def forward(self, maps: Any) -> Any:
        with torch.autocast("cpu", enabled=HALF_PRECISION and self.training):
            for layer, convolution, norm in zip(self.layers, self.convolutions, self.norms, strict=True):
                change = norm(convolution(maps))
                maps = torch.relu_(change + maps if layer.residual else change)
        return self.head(maps.float() if self.training else maps)

    def on(self, pictures: Any) -> Any:
        """The output maps for a float array of (picture, row, column, channel)."""
        return self(torch.from_numpy(pictures).permute(0, 3, 1, 2))

    def exported(self) -> bytes:
        """This exporter folds the normalisation into the weights, and writes an opset that OpenCV 4.6 loads."""
        file, example = io.BytesIO(), torch.zeros(1, 3, inspector.CROP, inspector.CROP)
        names = {"input_names": ["picture"], "dynamic_axes": {"picture": {2: "height", 3: "width"}}}
        torch.onnx.export(copy.deepcopy(self).eval(), (example,), file, opset_version=11, dynamo=False, **names)
        return file.getvalue()


def new_finder() -> ConvNet:
    network = ConvNet(FINDER, 4)
    network.head.bias.data[0] = -3.5  # few cells hold a die
    return network


def new_inspector() -> ConvNet:
    return ConvNet(INSPECTOR, inspector.OUTPUTS)
