"""Finds hands, sleeves and cups, by being large and not the tray. Their colour is never assumed.

All of it works on a *view*: a very small colour picture in log brightness, where a die is 5 to 12 px wide.
"""

from collections.abc import Iterable

import cv2
import numpy as np

from vision.frame import Image
from vision.reading import Die
from vision.watch.thumbs import DARK_OFFSET, disc, edges, halve, log_levels

_BODY = 0.9  # die widths from a die's centre that its corners and side faces reach
_DEEPEST_SHADE = 0.35  # of the brightness left
_DIFFERENT = 0.16  # in log brightness, in any one colour
_THINNEST = 0.45  # die widths; thinner changes are edges that a bump of the camera shifted
_PALM = 1.9  # die widths that fit inside a palm or a cup, and not inside a heap of dice
_LEAST_AREA = 9.0  # die faces
_LEAST_AREA_AT_EDGE = 2.0  # die faces; fingers that reach in from outside the picture
_HANDFUL, _SMEARED_DIE, _PART_OF_A_DIE = 14.0, 2.8, 0.35  # die faces
_STIRRED_RIM = 0.35
_SHARP_EDGE = 0.12  # log brightness across 3 px: a thing's edge has it, a soft shadow's does not


def view_of(thumb: Image) -> Image:
    return log_levels(halve(thumb))


def _largest(colours: Image) -> Image:
    blue, green, red = cv2.split(colours)
    return cv2.max(cv2.max(blue, green), red)


def relit(floor: Image, view: Image) -> Image:
    """`floor` as it would look under the light of `view`."""
    gain = np.median((view[::4, ::4] - floor[::4, ::4]).reshape(-1, 3), axis=0)
    return cv2.transform(floor, np.column_stack([np.eye(3), gain]))


def differs(view: Image, floor: Image) -> Image:
    """1 where `view` shows something that `floor` does not."""
    mask: Image = (_largest(cv2.absdiff(view, relit(floor, view))) > _DIFFERENT).view(np.uint8)
    return mask


def large_things(changed: Image, die: float) -> Image:
    """The parts of a mask that are too large to be dice, with their fingers and shadows."""
    solid = cv2.morphologyEx(changed, cv2.MORPH_CLOSE, disc(3))
    solid = cv2.morphologyEx(solid, cv2.MORPH_OPEN, disc(max(3, _THINNEST * die)))
    count, labels, stats, _ = cv2.connectedComponentsWithStats(solid)
    area, at_edge = stats[:, cv2.CC_STAT_AREA], _at_edge(stats, solid)
    thick = np.bincount(labels[cv2.erode(solid, disc(_PALM * die)) > 0], minlength=count) > 0
    large = (thick & (area >= _LEAST_AREA * die**2)) | (at_edge & (area >= _LEAST_AREA_AT_EDGE * die**2))
    large[0] = False
    mask: Image = large[np.asarray(labels)].view(np.uint8)
    return mask


def larger_than_a_die(changed: Image, die: float) -> Image:
    _, labels, stats, _ = cv2.connectedComponentsWithStats(changed)
    large = stats[:, cv2.CC_STAT_AREA] > _SMEARED_DIE * die**2
    large[0] = False
    mask: Image = large[np.asarray(labels)].view(np.uint8)
    return mask


def has_loose_things(changed: Image, moving: Image, die: float) -> bool:
    """Whether part of a mask is free of any arm, no larger than a handful of dice, and `moving`."""
    count, labels, stats, _ = cv2.connectedComponentsWithStats(cv2.morphologyEx(changed, cv2.MORPH_CLOSE, disc(3)))
    loose = ~_at_edge(stats, changed) & (stats[:, cv2.CC_STAT_AREA] < _HANDFUL * die**2)
    return bool(np.any(loose[1:] & (np.bincount(labels[moving], minlength=count)[1:] > _PART_OF_A_DIE * die**2)))


def _at_edge(stats: Image, mask: Image) -> Image:
    left, top, width, height, _ = stats.T
    touching: Image = (left == 0) | (top == 0) | (left + width == mask.shape[1]) | (top + height == mask.shape[0])
    return touching


def without_dice(changed: Image, dice: Iterable[Die], scale: float) -> Image:
    """Wipes the dice from a mask, which is `scale` times the size of their picture."""
    for die in dice:
        cv2.circle(changed, (round(die.x * scale), round(die.y * scale)), round(die.size * scale * _BODY), (0,), -1)
    return changed


def in_shade(view: Image, floor: Image) -> Image:
    """True where `view` has the colour of `floor`, and differs only as a shadow on it would."""
    now, lit = np.exp(view), np.exp(relit(floor, view)) - DARK_OFFSET
    share = ((now - DARK_OFFSET) * lit).sum(axis=2) / ((lit * lit).sum(axis=2) + 1)
    shaded = lit * np.clip(share, _DEEPEST_SHADE, 1)[..., None] + DARK_OFFSET
    shade: Image = _largest(cv2.absdiff(view, np.log(shaded))) < _DIFFERENT
    return shade


def standing_cover(large: Image, view: Image, floor: Image, stirred: Image, moving: Image) -> Image:
    """Those of the `large` changes that are things in `view` now.

    A large change is also left by a soft shadow, or by a thing that was in `floor` and has gone. A thing that is
    there is `moving`, or has a rim that is sharper than in `floor`: much sharper, or lately `stirred`.
    """
    if not large.any():
        return large
    count, found = cv2.connectedComponents(large)
    labels, rim = found.astype(np.intp), large > cv2.erode(large, np.ones((3, 3), np.uint8))
    length = np.bincount(labels[rim], minlength=count)
    sharper = np.bincount(labels[rim], (_largest(edges(view)) - _largest(edges(floor)))[rim], count)
    came = np.bincount(labels[rim & stirred], minlength=count) > _STIRRED_RIM * length
    present = sharper > np.where(came, 0, _SHARP_EDGE * length)
    present[labels[moving & (large > 0)]] = True
    mask: Image = present[labels].view(np.uint8)
    return mask


def floor_behind(view: Image, cover: Image, floor: Image) -> Image:
    """The tray as it looks now, with what `cover` hides filled in from the earlier `floor`."""
    if not cover.any():
        return view
    return np.where(cv2.dilate(cover, disc(5))[..., None] > 0, relit(floor, view), view)
