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
from vision.inspector import close_up
from vision.reading import Pip

SIDE = 36  # pixels across the face in the crop
CROP = 46
LEVELS = (0.42, 0.62)  # shares of the strongest spot's contrast; the count must be the same at both
LEAST_CONTRAST = 10  # grey levels

# Lengths are in sides.
REACH = 0.5  # the centre of every pip is at least this near the face's centre
INNER_REACH = 0.36  # anything this near is on the top face, and must be a pip
RADII = (0.04, 0.28)
OFF_CENTRE = 0.12
LAYOUT_SLACK = 0.06
CORNER_DISTANCES = (0.18, 0.5)
LEAST_ROUNDNESS = 0.56  # a spot's area over that of the circle round it
MOST_SIZE_RATIO = 1.5

_PAST_A_PIP = np.ones((21, 21), np.uint8)
_MIDDLE = (CROP - 1) / 2
_FROM_MIDDLE = np.hypot(*(np.mgrid[:CROP, :CROP] - _MIDDLE)) / SIDE
_FACE = (_FROM_MIDDLE < INNER_REACH).astype(np.uint8)
_FACE_AND_RIM = _FROM_MIDDLE < 0.45


class _Spot(NamedTuple):
    place: complex
    radius: float


def count_pips(picture: Image, x: float, y: float, size: float) -> tuple[Pip, ...]:
    """The pips of the face centred at a point, or none if they do not plainly form a layout."""
    grey = cv2.cvtColor(close_up(picture, x, y, size / SIDE, np.eye(2), CROP), cv2.COLOR_BGR2GRAY)
    grey = cv2.GaussianBlur(grey, (3, 3), 0)
    # A pip differs both from its surroundings and from the face as a whole; the gap between four pips does not.
    body = np.full_like(grey, np.median(grey[_FACE_AND_RIM]))
    dark = _steady_layout(cv2.min(cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, _PAST_A_PIP), cv2.subtract(body, grey)))
    light = _steady_layout(cv2.min(cv2.morphologyEx(grey, cv2.MORPH_TOPHAT, _PAST_A_PIP), cv2.subtract(grey, body)))
    # A glint in each dark pip makes a light layout too, but a smaller one.
    spots = max(dark, light, key=lambda spots: sum(spot.radius**2 for spot in spots))
    return tuple(Pip(x + spot.place.real * size, y + spot.place.imag * size, spot.radius * size) for spot in spots)


def _steady_layout(contrast: Image) -> list[_Spot]:
    strongest = cv2.minMaxLoc(contrast, _FACE)[1]
    if strongest < LEAST_CONTRAST:
        return []
    generous = _spots(contrast, strongest * LEVELS[0])
    if _is_layout(generous) and len(_spots(contrast, strongest * LEVELS[1])) == len(generous):
        return generous
    return []


def _spots(contrast: Image, level: float) -> list[_Spot]:
    """The round spots on the face; none if something else lies on it too."""
    mask = cv2.threshold(contrast, level, 1, cv2.THRESH_BINARY)[1]
    spots, explained = [], 0.0
    for contour in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]:
        (x, y), around = cv2.minEnclosingCircle(contour)
        area = cv2.contourArea(contour) + len(contour) / 2 + 1  # the contour runs through the middle of edge pixels
        spot = _Spot(complex(x - _MIDDLE, y - _MIDDLE) / SIDE, math.sqrt(area / math.pi) / SIDE)
        is_round = area > LEAST_ROUNDNESS * math.pi * (around + 0.5) ** 2
        if is_round and abs(spot.place) < REACH and RADII[0] < spot.radius < RADII[1]:
            spots.append(spot)
            explained += area
            cv2.drawContours(mask, [contour], 0, (0,), -1)
    unexplained = cv2.countNonZero(cv2.bitwise_and(mask, _FACE))
    return spots if unexplained * len(spots) < explained * 0.3 else []


def _is_layout(spots: list[_Spot]) -> bool:
    """Every layout is symmetric about its centre, which holds however the face is turned or foreshortened."""
    if not 1 <= len(spots) <= 6:
        return False
    centre = sum(spot.place for spot in spots) / len(spots)
    radii = [spot.radius for spot in spots]
    if abs(centre) > OFF_CENTRE or max(radii) > MOST_SIZE_RATIO * min(radii):
        return False
    places = sorted((spot.place - centre for spot in spots), key=abs)
    if any(min(abs(place + other) for other in places) > LAYOUT_SLACK * 2 for place in places):
        return False
    ring = places[len(places) % 2 :]
    if len(ring) == 6:
        return _has_two_columns(ring)
    if len(ring) == 4 and min(abs(a - b) for a, b in itertools.combinations(ring, 2)) < abs(ring[-1]):
        return False
    return all(CORNER_DISTANCES[0] < abs(place) < CORNER_DISTANCES[1] for place in ring)


def _has_two_columns(places: list[complex]) -> bool:
    """The two pips nearest the centre of a six each lie midway between two corners."""
    midpoints = [(a + b) / 2 for a, b in itertools.combinations(places[2:], 2)]
    return all(min(abs(place - midpoint) for midpoint in midpoints) < LAYOUT_SLACK for place in places[:2])
