"""The usual recipe for reading dice, as a yardstick: OpenCV's blob detector with its defaults, then clustering."""

import math
from statistics import median

import cv2

from vision.frame import Image

SAME_DIE = 4.0  # pip diameters; the two pips of a two are about this far apart


def read_blobs(picture: Image) -> list[int]:
    """The sorted sizes of the clusters of dark blobs."""
    detector = cv2.SimpleBlobDetector_create()  # type: ignore[attr-defined]
    blobs = detector.detect(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY))
    if not blobs:
        return []
    reach = SAME_DIE * median(blob.size for blob in blobs)
    clusters: list[list[tuple[float, float]]] = []
    for blob in blobs:
        near = [cluster for cluster in clusters if any(math.dist(blob.pt, other) < reach for other in cluster)]
        clusters = [cluster for cluster in clusters if cluster not in near]
        clusters.append([blob.pt, *(point for cluster in near for point in cluster)])
    return sorted(map(len, clusters))
