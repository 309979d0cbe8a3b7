"""The shapes of the two networks, and their export with only Conv, Relu and Add, which every OpenCV loads alike."""

from dataclasses import dataclass
from typing import Any

import onnx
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


class Stack:
    """Convolutions with batch normalisation, then a 1x1 head."""

    def __init__(self, layers: tuple[Layer, ...], outputs: int) -> None:
        self.layers = layers
        widths = [3, *(layer.channels for layer in layers)]
        self.convolutions = [
            torch.nn.Conv2d(width, layer.channels, layer.kernel, layer.stride, layer.padding, bias=False)
            for width, layer in zip(widths, layers, strict=False)
        ]
        self.norms = [torch.nn.BatchNorm2d(layer.channels) for layer in layers]
        self.head = torch.nn.Conv2d(widths[-1], outputs, 1)
        self.parts = torch.nn.ModuleList([*self.convolutions, *self.norms, self.head])
        self.parts.to(memory_format=torch.channels_last)

    def __call__(self, pictures: Any) -> Any:
        """The output maps for a float array of (picture, row, column, channel)."""
        maps = torch.from_numpy(pictures).permute(0, 3, 1, 2)
        with torch.autocast("cpu", enabled=HALF_PRECISION):
            for layer, convolution, norm in zip(self.layers, self.convolutions, self.norms, strict=True):
                change = norm(convolution(maps))
                maps = torch.relu_(change + maps if layer.residual else change)
        return self.head(maps.float())

    def exported(self, title: str) -> bytes:
        """ONNX, with the normalisation folded into the weights."""
        nodes, weights = [], []

        def convolve(source: str, name: str, layer: Layer, weight: Any, bias: Any) -> str:
            for suffix, tensor in (("w", weight), ("b", bias)):
                weights.append(onnx.numpy_helper.from_array(tensor.detach().contiguous().numpy(), name + suffix))
            shape = {"kernel_shape": [layer.kernel] * 2, "strides": [layer.stride] * 2, "pads": [layer.padding] * 4}
            return apply("Conv", [source, name + "w", name + "b"], name, shape)

        def apply(operator: str, sources: list[str], name: str, attributes: dict[str, Any] | None = None) -> str:
            nodes.append(onnx.helper.make_node(operator, sources, [name], **(attributes or {})))
            return name

        maps = "picture"
        for n, (layer, convolution, norm) in enumerate(zip(self.layers, self.convolutions, self.norms, strict=True)):
            gain = norm.weight / torch.sqrt(norm.running_var + norm.eps)
            weight, bias = convolution.weight * gain[:, None, None, None], norm.bias - norm.running_mean * gain
            change = convolve(maps, f"conv{n}", layer, weight, bias)
            maps = apply("Relu", [apply("Add", [change, maps], f"sum{n}") if layer.residual else change], f"relu{n}")
        outputs = self.head.out_channels
        convolve(maps, "maps", Layer(outputs, kernel=1, padding=0), self.head.weight, self.head.bias)

        picture = onnx.helper.make_tensor_value_info("picture", onnx.TensorProto.FLOAT, [1, 3, "height", "width"])
        result = onnx.helper.make_tensor_value_info("maps", onnx.TensorProto.FLOAT, [1, outputs, "rows", "columns"])
        graph = onnx.helper.make_graph(nodes, title, [picture], [result], weights)
        model = onnx.helper.make_model(graph, opset_imports=[onnx.helper.make_opsetid("", 11)], ir_version=6)
        return bytes(model.SerializeToString())


def new_finder() -> Stack:
    network = Stack(FINDER, 4)
    network.head.bias.data[0] = -3.5  # few cells hold a die
    return network


def new_inspector() -> Stack:
    return Stack(INSPECTOR, inspector.OUTPUTS)
