"""The shapes of the networks, and their export with only Conv, Relu and Add, which every OpenCV loads alike."""

import bz2
import io
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import onnx
import torch

from vision.reader import inspector
from vision.reader.network import INPUTS

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
HALF_PRECISION = DEVICE == "cuda" or bool(torch.cpu.get_capabilities().get("avx512_bf16"))  # where it is quicker


@dataclass(frozen=True)
class Layer:
    channels: int
    kernel: int = 3
    stride: int = 1
    padding: int = 1
    residual: bool = False


def _stage(channels: int, refinements: int) -> list[Layer]:
    """Halves the maps, and then refines them."""
    return [Layer(channels, stride=2), *[Layer(channels, residual=True)] * refinements]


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
        if self.training:
            pictures = tuple(each.contiguous(memory_format=torch.channels_last) for each in pictures)
        with torch.autocast(DEVICE, torch.bfloat16, HALF_PRECISION and self.training, cache_enabled=False):
            maps = self.features(*pictures)
        return self.head(maps.float() if self.training else maps)

    def exported(self) -> bytes:
        """In an opset that OpenCV 4.6 loads."""
        file, examples = io.BytesIO(), tuple(torch.zeros(1, 3, size, size, device=DEVICE) for size in self.input_sizes)
        axes = {INPUTS[0]: {2: "height", 3: "width"}} if len(examples) == 1 else None
        names = {"input_names": [*INPUTS[: len(examples)]], "dynamic_axes": axes}
        torch.onnx.export(self.eval(), examples, file, opset_version=11, dynamo=False, **names)
        return bz2.compress(file.getvalue())

    def load(self, path: Path) -> None:
        """The weights of an exported network."""
        saved = onnx.load_from_string(bz2.decompress(path.read_bytes())).graph.initializer
        self.load_state_dict({each.name: torch.tensor(onnx.numpy_helper.to_array(each)) for each in saved})


class Finder(ConvNet):
    input_sizes = (40,)

    def __init__(self) -> None:
        super().__init__()
        self.body = Stack(3, Layer(16, 4, 2), *_stage(24, 0), *_stage(48, 3))
        self.head = torch.nn.Conv2d(48, 4, 1)
        self.head.bias.data[0] = -3.5  # few cells hold a die
        self.to(DEVICE, memory_format=torch.channels_last)

    def features(self, *pictures: Any) -> Any:
        return self.body(*pictures)


class Inspector(ConvNet):
    """Adds what it makes of the close crop to what it makes of the wide one."""

    def __init__(self, close: Sequence[Layer], wide: Sequence[Layer], both: Sequence[Layer]) -> None:
        super().__init__()
        self.close, self.wide, self.both = Stack(3, *close), Stack(3, *wide), Stack(close[-1].channels, *both)
        self.head = torch.nn.Conv2d(both[-1].channels, inspector.RISE.stop, 1)
        self.to(DEVICE, memory_format=torch.channels_last)

    def features(self, *pictures: Any) -> Any:
        close, wide = pictures
        return self.both(self.close(close) + self.wide(wide))


class SmallInspector(Inspector):
    input_sizes = inspector.CROPS[0]

    def __init__(self) -> None:
        super().__init__(
            [Layer(16, 4, 2), *_stage(32, 2), *_stage(64, 1), Layer(64, padding=0)],
            [Layer(16, 4, 2), *_stage(32, 0), *_stage(32, 1), Layer(64, 2, padding=0)],
            [Layer(128, padding=0), Layer(128, 1, padding=0, residual=True)],
        )


class LargeInspector(Inspector):
    input_sizes = inspector.CROPS[1]

    def __init__(self) -> None:
        super().__init__(
            [Layer(32, 4, 2), *_stage(48, 2), *_stage(96, 3), *_stage(128, 0)],
            [Layer(24, 4, 2), *_stage(48, 0), *_stage(64, 2), Layer(128, padding=0)],
            [Layer(128, residual=True), Layer(192, 4, padding=0), Layer(192, 1, padding=0, residual=True)],
        )
