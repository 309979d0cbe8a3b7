"""The camera's pictures as people are shown them: JPEGs that give away nothing of the room unless asked to."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.frame import Image, Outline
from vision.outline import only_tray
from vision.reading import Die

_WIDEST_VIEW = 960
_WIDEST_CLOSE_UP = 640
_QUALITY = 80
_MARGIN = 1.5  # die widths
_RING_COLOUR = (0, 210, 255)


def around(dice: Sequence[Die]) -> Outline:
    """What can be shown while no outline is set: the ground on which the dice lie."""
    if not dice:
        return ()
    margin = _MARGIN * max(die.size for die in dice)
    left, right = min(die.x for die in dice) - margin, max(die.x for die in dice) + margin
    top, bottom = min(die.y for die in dice) - margin, max(die.y for die in dice) + margin
    return (left, top), (right, top), (right, bottom), (left, bottom)


def jpeg(picture: Image, widest: int = _WIDEST_VIEW) -> bytes:
    height, width = picture.shape[:2]
    if width > widest:
        picture = cv2.resize(picture, (widest, max(1, height * widest // width)), interpolation=cv2.INTER_LINEAR)
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, _QUALITY])[1].tobytes()


def close_up(picture: Image, outline: Outline, ringed: Sequence[Die] = ()) -> bytes:
    """The tray alone, with a ring round each of `ringed`."""
    corners = np.clip(outline or ((0, 0), picture.shape[1::-1]), 0, (picture.shape[1] - 1, picture.shape[0] - 1))
    left, top, width, height = cv2.boundingRect(corners.astype(np.int32))
    view = only_tray(picture[top : top + height, left : left + width], tuple((x - left, y - top) for x, y in outline))
    for die in ringed:
        centre, stroke = (round(die.x - left), round(die.y - top)), max(2, round(die.size / 12))
        cv2.circle(view, centre, round(die.size), (0, 0, 0), stroke * 2, cv2.LINE_AA)
        cv2.circle(view, centre, round(die.size), _RING_COLOUR, stroke, cv2.LINE_AA)
    return jpeg(view, _WIDEST_CLOSE_UP)
