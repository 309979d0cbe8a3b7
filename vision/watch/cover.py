"""Finds hands, sleeves and cups, by being large and not the tray. Their colour is never assumed.

All of it works on a *view*: a very small colour picture in log brightness, where a die is 5 to 12 px wide.
"""

from collections.abc import Iterable

import cv2
import numpy as np

from vision.frame import Image
from vision.reading import Die
from vision.watch.thumbs import DARK_OFFSET, Blob, blobs, disc, edges, filled, halve, log_levels, only

_BODY = 0.9  # die widths from a die's centre that its corners and side faces reach
_DEEPEST_SHADE = 0.35  # of the brightness left
_DIFFERENT = 0.16  # in log brightness, in any one colour
_THINNEST = 0.45  # die widths; thinner changes are edges that a bump of the camera shifted
_PALM = 1.9  # die widths that fit inside a palm or a cup, and not inside a heap of dice
_LEAST_AREA = 9.0  # die faces
_LEAST_AREA_AT_EDGE = 2.0  # die faces; fingers that reach in from outside the picture
_HANDFUL, _SMEARED_DIE, _PART_OF_A_DIE = 14.0, 2.8, 0.35  # die faces
_LEAST_OUTLINE = 2.0  # die widths
_SHARP_EDGE = 0.12  # log brightness across 3 px: a thing's edge has it, a soft shadow's does not
_SUM = np.ones((1, 3), np.float32)


def view_of(thumb: Image) -> Image:
    return log_levels(halve(thumb))


def largest(colours: Image) -> Image:
    blue, green, red = cv2.split(colours)
    return cv2.max(cv2.max(blue, green), red)


def relit(floor: Image, view: Image) -> Image:
    """`floor` as it would look under the light of `view`."""
    gains = np.sort((view[::6, ::6] - floor[::6, ::6]).reshape(-1, 3).T)
    return cv2.transform(floor, np.column_stack([np.eye(3), gains[:, gains.shape[1] // 2]]))


def differs(view: Image, floor: Image) -> Image:
    """1 where `view` shows something that `floor` does not."""
    mask: Image = (largest(cv2.absdiff(view, relit(floor, view))) > _DIFFERENT).view(np.uint8)
    return mask


def follow_light(floor: Image, view: Image) -> tuple[Image, Image]:
    """`floor` with the small, smooth changes that `view` shows, and 1 where `view` still differs from that.

    Frame by frame, this keeps up with a soft shadow.
    """
    lit = relit(floor, view)
    slight = (largest(cv2.absdiff(view, lit)) < _DIFFERENT).view(np.uint8)
    total, share = _smooth(cv2.subtract(view, lit, mask=slight)), _smooth(slight.astype(np.float32))
    lit = cv2.add(lit, cv2.resize(total / (share[..., None] + np.float32(0.1)), lit.shape[1::-1]))
    return lit, (largest(cv2.absdiff(view, lit)) > _DIFFERENT).view(np.uint8)


def _smooth(image: Image) -> Image:
    return cv2.GaussianBlur(halve(halve(image)), (3, 3), 0)


def large_things(changed: Image, die: float) -> Image:
    """The parts of a mask that are too large to be dice, with their fingers and shadows."""
    solid = cv2.morphologyEx(changed, cv2.MORPH_CLOSE, disc(3))
    solid = cv2.morphologyEx(solid, cv2.MORPH_OPEN, disc(max(3, _THINNEST * die)))

    def is_large(blob: Blob) -> bool:
        if blob.at_edge or blob.area < _LEAST_AREA * die**2:
            return blob.at_edge and blob.area >= _LEAST_AREA_AT_EDGE * die**2
        return bool(cv2.erode(solid[blob.box], disc(_PALM * die), borderValue=(0,)).any())

    return only(solid, filter(is_large, blobs(solid)))


def larger_than_a_die(changed: Image, die: float) -> Image:
    return only(changed, (blob for blob in blobs(changed) if blob.area > _SMEARED_DIE * die**2))


def has_loose_things(changed: Image, moving: Image, die: float) -> bool:
    """Whether part of a mask is free of any arm, no larger than a handful of dice, and `moving`."""
    things = blobs(cv2.morphologyEx(changed, cv2.MORPH_CLOSE, disc(3)))
    loose = (blob for blob in things if not blob.at_edge and blob.area < _HANDFUL * die**2)
    return any(np.count_nonzero(moving[blob.box]) > _PART_OF_A_DIE * die**2 for blob in loose)


def without_dice(changed: Image, dice: Iterable[Die], scale: float) -> Image:
    """Wipes the dice from a mask, which is `scale` times the size of their picture."""
    for die in dice:
        cv2.circle(changed, (round(die.x * scale), round(die.y * scale)), round(die.size * scale * _BODY), (0,), -1)
    return changed


def in_shade(view: Image, floor: Image) -> Image:
    """True where `view` has the colour of `floor`, and differs only as a shadow that came or went would make it."""
    now, lit = (cv2.exp(each) - np.float32(DARK_OFFSET) for each in (view, relit(floor, view)))
    share = cv2.transform(now * lit, _SUM) / (cv2.transform(lit * lit, _SUM) + 1)
    shaded = lit * cv2.merge([np.clip(share, _DEEPEST_SHADE, 0.7 / _DEEPEST_SHADE)] * 3) + DARK_OFFSET
    shade: Image = largest(cv2.absdiff(view, cv2.log(shaded))) < _DIFFERENT
    return shade


def solid_things(large: Image, view: Image, floor: Image, die: float) -> Image:
    """Large things without their shadows."""
    return large_things((large > in_shade(view, floor)).view(np.uint8), die) & large


def standing_cover(large: Image, view: Image, floor: Image, moving: Image, tray: Image, die: float) -> Image:
    """Those of the `large` changes that are things in `view` now.

    A large change is also left by a soft shadow, or by a thing that was in `floor` and has gone. A thing that is
    there is `moving`, or has gained more sharp outline than it has lost. It may lie wholly within a shadow.
    """
    if not large.any():
        return large
    count, found = cv2.connectedComponents(large)
    labels, sharper = found.astype(np.intp), largest(edges(view)) - largest(edges(floor))
    gained, present = np.sign(sharper) * (abs(sharper) > _SHARP_EDGE), np.zeros(count, bool)
    open_ground = cv2.erode(tray, disc(5)) > 0  # the tray's rim has edges of its own, which a hand hides
    for thing in (large, solid_things(large, view, floor, die)):
        whole = filled(thing, blobs(thing)) > 0
        rim = (thing > cv2.erode(whole.view(np.uint8), np.ones((3, 3), np.uint8))) & open_ground
        present |= np.bincount(labels[rim], gained[rim], count) > _LEAST_OUTLINE * die
    present[labels[moving & (large > 0)]] = True
    mask: Image = present[labels].view(np.uint8)
    return mask


def floor_behind(view: Image, cover: Image, floor: Image) -> Image:
    """The tray as it looks now, with what `cover` hides filled in from the earlier `floor`."""
    if not cover.any():
        return view
    return np.where(cv2.dilate(cover, disc(5))[..., None] > 0, relit(floor, view), view)


def has_come(changed: Image, view: Image, floor: Image, die: float) -> bool:
    """Whether a mask holds about a die's worth of something that has come. What has gone leaves fewer edges."""
    if np.count_nonzero(changed) < _PART_OF_A_DIE * die**2:
        return False
    sharper = largest(edges(view)) - largest(edges(floor)) > 2 * _SHARP_EDGE
    thick = cv2.erode((changed & sharper).view(np.uint8), np.ones((3, 3), np.uint8))
    return bool(cv2.countNonZero(thick) >= _PART_OF_A_DIE * die**2)


def share_round(mask: Image, die: Die, others: Iterable[Die], scale: float) -> float:
    """How much of the ground just outside a die is in the mask, which is `scale` times the size of its picture."""
    ring = complex(die.x, die.y) + die.size * 1.15 * _BODY * np.exp(np.linspace(0, 2j * np.pi, 24, False))
    for other in others:
        ring = ring[abs(ring - complex(other.x, other.y)) > other.size * _BODY * 1.1]
    rows, columns = np.clip(np.array([ring.imag, ring.real]).T * scale, 0, np.array(mask.shape) - 1).astype(int).T
    return float(np.count_nonzero(mask[rows, columns]) / max(len(ring), 6))
