"""The model: a small attention network over tracks. Training runs this same code, with torch in numpy's place."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from vision.watch import inputs
from vision.watch.inputs import BACK, BEGAN, BORN, PLACE, SEEN, SETTLED, SIZE, TRAIL_START, VELOCITY

LAYERS, HEADS = 6, 4
_DIFFERENCES = [BORN, BORN, SEEN, SEEN, SETTLED, BACK, BEGAN, SEEN, SIZE], [BORN, SEEN, BORN, SEEN, SETTLED, SEEN, SEEN, BEGAN, SIZE]  # fmt: skip # noqa: E501
_DISTANCES = [PLACE, TRAIL_START, PLACE, TRAIL_START, VELOCITY], [PLACE, PLACE, TRAIL_START, TRAIL_START, VELOCITY]


class Operations:
    """The few in which numpy and torch differ."""

    library: Any = np

    def relu(self, x: Any) -> Any:
        return np.maximum(x, 0)

    def norm(self, x: Any) -> Any:
        x = x - x.sum(-1, keepdims=True) / x.shape[-1]
        return x / np.sqrt((x * x).sum(-1, keepdims=True) / x.shape[-1] + 1e-5)

    def softmax(self, x: Any) -> Any:
        x = np.exp(x - x.max(-1, keepdims=True))
        return x / x.sum(-1, keepdims=True)

    def linear(self, x: Any, weight: Any, bias: Any) -> Any:
        return x @ weight.T + bias


def forward(weights: Mapping[str, Any], scenes: Any, tracks: Any, ops: Operations) -> tuple[Any, Any]:
    """Takes a batch of scenes with as many tracks each. Gives logits of each outcome, and of each track's part."""
    xp, (batch, count, _) = ops.library, tracks.shape

    def layer(name: str, x: Any) -> Any:
        return ops.linear(x, weights[name], weights[f"{name}.bias"])

    def by_head(x: Any) -> Any:
        return x.reshape(batch, count, HEADS, -1).swapaxes(1, 2)

    colours = tracks[..., inputs.COLOUR]
    unlike = 1 - xp.exp(-4 * ((colours[:, :, None] - colours[:, None]) ** 2).sum(-1))
    pairs = ops.relu(layer("pairs.1", ops.relu(layer("pairs.0", _pairs(tracks, unlike, xp)))))
    x = layer("tracks.0", _squash(tracks[..., inputs.ALONE :], xp)) + layer("scene", _squash(scenes, xp))[:, None]
    x = layer("tracks.1", ops.relu(x + layer("pairs.sum", pairs.sum(2) / 8)))
    biases = layer("pairs.attention", pairs).swapaxes(2, 3)
    for n in range(LAYERS):
        normed = ops.norm(x)
        query, key, value = (by_head(layer(f"{n}.{name}", normed)) for name in ("query", "key", "value"))
        scores = (query @ key.swapaxes(2, 3)).swapaxes(1, 2) / 4 + biases[:, :, n * HEADS : (n + 1) * HEADS]
        attention = ops.softmax(scores)
        heard = (attention.swapaxes(1, 2) @ value).swapaxes(1, 2), attention @ pairs
        x = x + layer(f"{n}.heard", xp.concatenate([each.reshape(batch, count, -1) for each in heard], -1))
        hidden = ops.relu(layer(f"{n}.up", normed := ops.norm(x)) + layer(f"{n}.unlike", unlike @ normed / 4))
        x = x + layer(f"{n}.down", hidden) + layer(f"{n}.all", hidden.sum(1) / 8)[:, None]
    x = ops.norm(x)
    whole = ops.relu(layer("whole.1", ops.relu(layer("whole.0", x)).sum(1) / 4))
    return layer("outcomes", whole), layer("members", x)


def _pairs(tracks: Any, unlike: Any, xp: Any) -> Any:
    def apart(ours: list[int], theirs: list[int], shift: int = 0) -> Any:
        one, other = (tracks[..., [column + shift for column in columns]] for columns in (ours, theirs))
        return one[:, :, None] - other[:, None]

    far = xp.sqrt(apart(*_DISTANCES) ** 2 + apart(*_DISTANCES, shift=1) ** 2)
    faces = tracks[..., inputs.FACES]
    alike, opposite = (each @ faces.swapaxes(1, 2) for each in (faces, faces[..., [5, 4, 3, 2, 1, 0]]))
    differences = _squash(apart(*_DIFFERENCES), xp)
    return xp.concatenate([differences, xp.exp(-far), xp.log1p(far) / 2, xp.stack([alike, opposite, unlike], -1)], -1)


def _squash(x: Any, xp: Any) -> Any:
    return xp.sign(x) * xp.log1p(4 * abs(x)) / 2
