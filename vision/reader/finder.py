"""The finder: a light network that sweeps a shrunken picture and proposes where dice may be.

It would rather propose too much than miss a die; the inspector then looks at each proposal closely.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.frame import Image, resized
from vision.reader.area import SearchArea
from vision.reader.network import Network

STRIDE = 8  # pixels from one of the network's cells to the next
BEST_SIZE = 15.0  # it knows dice of 8.5 to 26 pixels, so one sweep covers an octave with room to spare
LEAST_PIXELS = 16  # a smaller die cannot be read
CONTRAST_WINDOW = (11, 11)  # at a quarter of the size
GAIN, CONTRAST_FLOOR = 0.6, 4.0  # the floor, in grey levels, keeps the noise on a plain floor from being stretched
SAME_BOX = 0.35  # intersection over union

network = Network("finder")


@dataclass(frozen=True)
class Proposal:
    x: float
    y: float
    size: float
    score: float


def normalise(picture: Image) -> Image:
    """Each pixel's difference from its surroundings, over the contrast there, so that light does not matter."""
    height, width = picture.shape[:2]
    small = resized(picture, width // 4, height // 4)
    mean = cv2.resize(cv2.blur(small, CONTRAST_WINDOW), (width, height))
    spread = resized(cv2.cvtColor(cv2.absdiff(picture, mean), cv2.COLOR_BGR2GRAY), width // 4, height // 4)
    gain = cv2.resize(GAIN / (cv2.blur(spread.astype(np.float32), CONTRAST_WINDOW) + CONTRAST_FLOOR), (width, height))
    return cv2.multiply(cv2.subtract(picture, mean, dtype=cv2.CV_32F), cv2.merge([gain] * 3))


def decode(maps: Image, scale_x: float, scale_y: float, least_score: float) -> list[Proposal]:
    """The proposals in the network's output, for a picture that is so many times larger than its input."""
    rows, columns = np.nonzero(maps[0] > math.log(least_score / (1 - least_score)))
    logit, across, down, growth = maps[:, rows, columns].astype(float)
    x = (columns + 0.5 + across) * STRIDE * scale_x - 0.5
    y = (rows + 0.5 + down) * STRIDE * scale_y - 0.5
    size = BEST_SIZE * np.exp(np.clip(growth, -1, 1)) * (scale_x + scale_y) / 2
    return [Proposal(*row) for row in np.stack([x, y, size, 1 / (1 + np.exp(-logit))], axis=1).tolist()]


def propose(area: SearchArea, sizes: Sequence[float], least_score: float, same_box: float = SAME_BOX) -> list[Proposal]:
    """Where new dice may be, best first, after one sweep for each of `sizes` (a die's side in pixels)."""
    left, top, region = area.to_search(sizes)
    height, width = region.shape[:2]
    found: list[Proposal] = []
    for size in sorted(max(size, LEAST_PIXELS) for size in sizes if min(height, width) >= LEAST_PIXELS):
        columns, rows = (max(2, round(length * BEST_SIZE / size / STRIDE)) * STRIDE for length in (width, height))
        region = resized(region, columns, rows)
        found += decode(network(normalise(region)), width / columns, height / rows, least_score)
    boxes = [(each.x - each.size / 2, each.y - each.size / 2, each.size, each.size) for each in found]
    distinct = (found[best] for best in cv2.dnn.NMSBoxes(boxes, [each.score for each in found], 0, same_box))
    placed = (replace(each, x=each.x + left, y=each.y + top) for each in distinct)
    return [each for each in placed if area.holds(each, slack=each.size / 3) and area.has_changed(each)]
