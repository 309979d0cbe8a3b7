"""The shapes of the networks, and their export with only Conv, Relu and Add, which every OpenCV loads alike."""

import bz2
import copy
import io
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import onnx
import torch

from vision.reader import inspector
from vision.reader.network import INPUTS

ROUNDING, ROUNDED_FROM = 0.1, 5000  # deviations of a layer; how many weights it must have
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
HALF_PRECISION = DEVICE == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))  # where it is quicker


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


class Stack(torch.nn.ModuleList):  # type: ignore[misc]
    """Convolutions, each followed by a Relu."""

    def __init__(self, channels: int, *layers: Layer) -> None:
        super().__init__()
        self._layers = layers
        for layer in layers:
            self.append(torch.nn.Conv2d(channels, layer.channels, layer.kernel, layer.stride, layer.padding))
            torch.nn.init.kaiming_normal_(self[-1].weight, a=4 if layer.residual else 0)
            channels = layer.channels

    def forward(self, maps: Any) -> Any:
        for layer, convolution in zip(self._layers, self, strict=True):
            maps = torch.relu_(convolution(maps) + maps if layer.residual else convolution(maps))
        return maps


class ConvNet(torch.nn.Module):  # type: ignore[misc]
    """Features, then a 1x1 `head` in full precision. `input_sizes` are those of an example, in pixels."""

    input_sizes: tuple[int, ...]

    def features(self, *pictures: Any) -> Any:
        raise NotImplementedError

    def forward(self, *pictures: Any) -> Any:
        with torch.autocast("cpu", enabled=HALF_PRECISION and self.training):
            maps = self.features(*pictures)
        return self.head(maps.float() if self.training else maps)

    def on(self, *pictures: Any) -> Any:
        """The output maps for float arrays of (picture, row, column, channel)."""
        return self(*(torch.from_numpy(each).to(DEVICE).permute(0, 3, 1, 2) for each in pictures))

    def exported(self) -> bytes:
        """In an opset that OpenCV 4.6 loads. Large layers are rounded, so that they compress to a fifth."""
        rounded = copy.deepcopy(self).eval()
        for weights in (each.data for each in rounded.parameters() if each.numel() > ROUNDED_FROM):
            step = weights.std() * ROUNDING
            weights.copy_((weights / step).round() * step + 0.0)  # the sum leaves no negative zeros
        file, examples = io.BytesIO(), tuple(torch.zeros(1, 3, size, size, device=DEVICE) for size in self.input_sizes)
        axes = {INPUTS[0]: {2: "height", 3: "width"}} if len(examples) == 1 else None
        names = {"input_names": [*INPUTS[: len(examples)]], "dynamic_axes": axes}
        torch.onnx.export(rounded, examples, file, opset_version=11, dynamo=False, **names)
        return bz2.compress(file.getvalue())

    def load(self, path: Path) -> None:
        """The weights of an exported network."""
        saved = onnx.load_from_string(bz2.decompress(path.read_bytes())).graph.initializer
        self.load_state_dict({each.name: torch.tensor(onnx.numpy_helper.to_array(each)) for each in saved})


class Finder(ConvNet):
    input_sizes = (40,)

    def __init__(self) -> None:
        super().__init__()
        self.body = Stack(3, Layer(16, 4, 2), _halving(24), _halving(48), _refining(48), _refining(48), _refining(48))
        self.head = torch.nn.Conv2d(48, 4, 1)
        self.head.bias.data[0] = -3.5  # few cells hold a die
        self.to(DEVICE, memory_format=torch.channels_last)

    def features(self, *pictures: Any) -> Any:
        return self.body(*pictures)


class Inspector(ConvNet):
    input_sizes = (inspector.CROP, inspector.WIDE_CROP)

    def __init__(self, width: int = 1) -> None:
        super().__init__()
        few, some, many = 16 * width, 32 * width, 64 * width
        close = (Layer(few, 4, 2), _halving(some), _refining(some), _refining(some), _halving(many), _refining(many))
        wide = (Layer(few, 4, 2), _halving(some), _halving(some), _refining(some))
        self.close = Stack(3, *close, Layer(many, padding=0))
        self.wide = Stack(3, *wide, Layer(many, 2, padding=0))
        self.both = Stack(many, Layer(some + many, padding=0))
        self.head = torch.nn.Conv2d(some + many, inspector.RISE.stop, 1)
        self.to(DEVICE, memory_format=torch.channels_last)

    def features(self, *pictures: Any) -> Any:
        close, wide = pictures
        return self.both(self.close(close) + self.wide(wide))
