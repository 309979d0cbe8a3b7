"""Runs one of the shipped networks through OpenCV."""

import threading
from pathlib import Path

import cv2
import numpy as np

from vision.frame import Image

MODELS = Path(__file__).parent / "models"


class Network:
    """Loaded on first use. Threads take turns, because OpenCV keeps one set of buffers for a network."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._net: cv2.dnn.Net | None = None
        self._turn = threading.Lock()

    def __call__(self, picture: Image) -> Image:
        """The output maps, as (channel, row, column), for one float picture of (row, column, channel)."""
        blob = np.ascontiguousarray(picture.transpose(2, 0, 1)[None])
        with self._turn:
            if self._net is None:
                self._net = cv2.dnn.readNetFromONNX(np.fromfile(self._path, np.uint8))
            self._net.setInput(blob)
            return np.array(self._net.forward()[0])
