"""The pip counter: finds round spots on one top face and fits them to the six layouts.

It is plain geometry and has learned nothing, so it fails in other ways than the networks do. It
would rather say nothing than guess.
"""

import itertools
import math
from typing import NamedTuple

import cv2
import numpy as np

from vision.frame import Image
from vision.reader.area import Place
from vision.reader.inspector import square_crop
from vision.reading import Pip

SIDE = 36  # pixels across the face in the crop
CROP = 46
LEVELS = (0.36, 0.55, 0.72)  # shares of the strongest spot's contrast, tried in turn
LEAST_CONTRAST = 10  # grey levels

# Lengths are in sides.
REACH = 0.5  # the centre of every pip is at least this near the face's centre
INNER_REACH = 0.36  # anything this near is on the top face, and must be a pip
RADII = (0.04, 0.28)
OFF_CENTRE = 0.12
LAYOUT_SLACK = 0.12
CORNER_DISTANCES = (0.13, 0.5)  # the pips of some twos nearly touch
LEAST_ROUNDNESS = 0.56  # a spot's area over that of the circle round it
MOST_SIZE_RATIO, MOST_CONTRAST_RATIO = 1.5, 1.15  # a middle spot that is fainter may be print or a glint

_PAST_A_PIP = np.ones((21, 21), np.uint8)
_MIDDLE = (CROP - 1) / 2
_FROM_MIDDLE = np.hypot(*(np.mgrid[:CROP, :CROP] - _MIDDLE)) / SIDE
_FACE = (_FROM_MIDDLE < INNER_REACH).astype(np.uint8)
_FACE_AND_RIM = np.flatnonzero(_FROM_MIDDLE < 0.45)


class Spot(NamedTuple):
    place: complex
    radius: float
    contrast: float


def count_pips(picture: Image, place: Place) -> tuple[Pip, ...]:
    """The pips of the face at a place, or none if they do not plainly form a layout."""
    crop = square_crop(picture, place, SIDE, CROP)
    clearest = int(cv2.meanStdDev(crop, mask=_FACE)[1].argmax())  # yellow pips on red hardly show in grey
    face = cv2.GaussianBlur(cv2.extractChannel(crop, clearest), (3, 3), 0)
    shades = np.sort(face.take(_FACE_AND_RIM), kind="stable")
    darkest, lightest = cv2.minMaxLoc(face, _FACE)[:2]
    body = int(shades[len(shades) // 2])
    if lightest - body > body - darkest:
        face, body = cv2.bitwise_not(face), 255 - body
    # A pip differs both from its surroundings and from the face as a whole; the gap between four pips does not.
    around = np.minimum(cv2.morphologyEx(face, cv2.MORPH_CLOSE, _PAST_A_PIP), body)
    spots, x, y, size = _layout(cv2.subtract(around, face)), place.x, place.y, place.size
    return tuple(Pip(x + spot.place.real * size, y + spot.place.imag * size, spot.radius * size) for spot in spots)


def _layout(contrast: Image) -> list[Spot]:
    strongest = cv2.minMaxLoc(contrast, _FACE)[1]
    if strongest < LEAST_CONTRAST:
        return []
    most = 0  # a stricter level may part pips that touch, but must not lose faint ones
    for level in LEVELS:
        spots, alone = _spots(contrast, strongest * level)
        if alone and len(spots) >= most and _is_layout(spots):
            return spots
        most = max(most, len(spots))
    return []


def _spots(contrast: Image, level: float) -> tuple[list[Spot], bool]:
    """The round spots on the face, and whether little else lies on it."""
    mask = cv2.threshold(contrast, level, 1, cv2.THRESH_BINARY)[1]
    contours, family = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)
    spots, explained = [], 0.0
    for number, contour in enumerate(contours):
        (x, y), around = cv2.minEnclosingCircle(contour)
        place = complex(x - _MIDDLE, y - _MIDDLE) / SIDE
        if abs(place) > REACH or family[0, number, 3] >= 0:  # off the face, or the hole that a glint makes
            continue
        area = cv2.contourArea(contour) + len(contour) / 2 + 1  # the contour runs through the middle of edge pixels
        radius = math.sqrt(area / math.pi) / SIDE
        if area > LEAST_ROUNDNESS * math.pi * (around + 0.5) ** 2 and RADII[0] < radius < RADII[1]:
            spots.append(Spot(place, radius, cv2.getRectSubPix(contrast, (round(area**0.5),) * 2, (x, y)).mean()))
            explained += area
            cv2.drawContours(mask, [contour], 0, (0,), -1)
    unexplained = cv2.countNonZero(cv2.bitwise_and(mask, _FACE))
    return spots, unexplained * len(spots) < explained * 0.3


def _is_layout(spots: list[Spot]) -> bool:
    """Every layout is symmetric about its centre, which holds however the face is turned or foreshortened."""
    if not 1 <= len(spots) <= 6:
        return False
    centre = sum(spot.place for spot in spots) / len(spots)
    radii = [spot.radius for spot in spots]
    middle, *others = spots = sorted(spots, key=lambda spot: abs(spot.place - centre))
    faint = len(spots) in (3, 5) and middle.contrast * MOST_CONTRAST_RATIO < min(spot.contrast for spot in others)
    if abs(centre) > OFF_CENTRE or max(radii) > MOST_SIZE_RATIO * min(radii) or faint:
        return False
    places = [spot.place - centre for spot in spots]
    if any(min(abs(place + other) for other in places) > LAYOUT_SLACK for place in places):
        return False
    ring = places[len(places) % 2 :]
    if len(ring) == 4 and min(abs(a - b) for a, b in itertools.combinations(ring, 2)) < abs(ring[-1]):
        return False
    return len(ring) == 6 or all(CORNER_DISTANCES[0] < abs(place) < CORNER_DISTANCES[1] for place in ring)
