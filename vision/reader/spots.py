"""The pip counter's own search: groups of like round spots, wherever they are. It needs no outline of a die."""

import cv2
import numpy as np

from vision.frame import Image, resized
from vision.reader.finder import Proposal
from vision.reader.pips import Spot, is_layout

SIDE = 20.0  # pixels across a die in the shrunken picture
LEAST_STRENGTH = 7  # grey levels between a spot's middle and its blurred surroundings
LEAST_RING = 18  # grey levels between a spot's middle and every part of a ring round it
RINGS = (2.6, 3.6, 5.6)  # pixels: between the pips of a six, round most pips, and round the large pip of some ones
MOST_SPOTS = 200
SAME_FACE = 0.85  # sides between neighbouring pips; those of a two are furthest apart
ALIKE = 1.6  # the ratio of strengths within one face
CORNER = 0.35  # sides from a face's centre to a corner pip
MOST_GROUPS, MOST_LONE_SPOTS = 8, 4

_ROUND = np.outer(np.exp(2j * np.pi * np.arange(12) / 12), RINGS)[..., None]
_RING_COLUMNS, _RING_ROWS = np.rint([_ROUND.real, _ROUND.imag]).astype(int)
_BORDER = int(max(RINGS)) + 1
_NEIGHBOURS = np.ones((5, 5), np.uint8)


def propose_from_pips(picture: Image, sizes: list[float]) -> list[Proposal]:
    """Places where spots lie as the pips of a die of about one of `sizes` would. Their `score` is 0."""
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    height, width = grey.shape
    groups: list[tuple[float, Proposal]] = []
    lone: list[tuple[float, Proposal]] = []
    for size in sorted(sizes):
        scale = size / SIDE
        if min(width, height) / scale <= 2 * _BORDER + 1:
            break
        grey = resized(grey, round(width / scale), round(height / scale))
        places, strengths = _spots(grey)
        for members in _groups(places, strengths):
            group = places[members]
            centre = complex(group.mean())
            side = float(abs(group - centre).max()) / CORNER or SIDE
            if is_layout([Spot((place - centre) / side, 1) for place in group.tolist()]):
                x, y = (centre.real + 0.5) * width / grey.shape[1], (centre.imag + 0.5) * height / grey.shape[0]
                found = float(abs(strengths[members]).sum()), Proposal(x - 0.5, y - 0.5, side * scale, 0.0)
                (groups if len(members) > 1 else lone).append(found)
    return _strongest(groups, MOST_GROUPS) + _strongest(lone, MOST_LONE_SPOTS)


def _strongest(found: list[tuple[float, Proposal]], most: int) -> list[Proposal]:
    return [proposal for _, proposal in sorted(found, key=lambda pair: -pair[0])[:most]]


def _spots(grey: Image) -> tuple[Image, Image]:
    """The places of round spots, as complex numbers, and their strengths: negative for dark ones."""
    fine = cv2.GaussianBlur(grey, (3, 3), 0)
    around = cv2.blur(grey, (9, 9))
    relief = cv2.absdiff(fine, around)
    peaks = (relief == cv2.dilate(relief, _NEIGHBOURS)) & (relief > LEAST_STRENGTH)
    inner = peaks[_BORDER:-_BORDER, _BORDER:-_BORDER]
    rows, columns = np.array(np.divmod(np.flatnonzero(inner), inner.shape[1])) + _BORDER
    middle = fine[rows, columns].astype(int)
    sign = np.sign(middle - around[rows, columns])
    steps = (middle - fine[rows + _RING_ROWS, columns + _RING_COLUMNS]) * sign
    least, usual = steps.min(axis=0), steps.mean(axis=0)
    usual = np.where((least > LEAST_RING) & (least > usual * 0.4), usual, 0).max(axis=0)
    round_ones = np.flatnonzero(usual)
    kept = round_ones[np.argsort(-usual[round_ones], kind="stable")[:MOST_SPOTS]]
    places, strengths = (columns + 1j * rows)[kept], (usual * sign)[kept]
    twins = np.tril(abs(places[:, None] - places) < RINGS[1], -1).any(axis=1)  # a flat top has several peaks
    return places[~twins], strengths[~twins]


def _groups(places: Image, strengths: Image) -> list[list[int]]:
    """Chains of neighbouring like spots. A dotted floor makes one long chain, which is no layout."""
    ratio = strengths[:, None] / strengths
    linked = (abs(places[:, None] - places) < SAME_FACE * SIDE) & (ratio > 1 / ALIKE) & (ratio < ALIKE)
    left, groups = set(range(len(places))), []
    while left:
        group = [left.pop()]
        for member in group:
            joining = left.intersection(np.flatnonzero(linked[member]).tolist())
            left -= joining
            group += joining
        groups.append(group)
    return groups
