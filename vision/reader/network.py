"""Runs one of the shipped networks through OpenCV."""

import bz2
import threading
from pathlib import Path

import cv2
import numpy as np

from vision.frame import Image

MODELS = Path(__file__).parent / "models"
INPUTS = ("picture", "surroundings")


class Network:
    """Loaded on first use. Threads take turns, because OpenCV keeps one set of buffers for a network."""

    def __init__(self, name: str, folder: Path = MODELS) -> None:
        self.path = folder / f"{name}.onnx.bz2"
        self._net: cv2.dnn.Net | None = None
        self._turn = threading.Lock()

    def __call__(self, *pictures: Image) -> Image:
        """The output maps, as (channel, row, column), for float pictures of (row, column, channel)."""
        with self._turn:
            if self._net is None:
                self._net = cv2.dnn.readNetFromONNX(np.frombuffer(bz2.decompress(self.path.read_bytes()), np.uint8))
            for name, picture in zip(INPUTS, pictures, strict=False):
                self._net.setInput(np.ascontiguousarray(picture.transpose(2, 0, 1)[None]), name)
            return np.array(self._net.forward()[0])
