"""Pictures as people are shown them: marked with a reading, and with nothing of the room unless it is asked for."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.frame import Image, Outline
from vision.outline import only_tray
from vision.reading import Die, Reading, Reason

_WIDEST_VIEW = 960
_WIDEST_CLOSE_UP = 640
_QUALITY = 80
_MARGIN = 1.5  # die widths
_RING_COLOUR = (0, 210, 255)
SURE = (80, 220, 60)
DOUBTED = (0, 150, 255)
PIP = (255, 60, 230)
_BACKING = (20, 20, 20)
_RING = 0.78  # of a side: just clear of a face's corners
_FONT = cv2.FONT_HERSHEY_SIMPLEX

_WORDS = {Reason.HIDDEN: "partly hidden", Reason.STRAY_PIPS: "stray pips", Reason.COUNT: "wrong number of dice"}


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


def annotate(picture: Image, reading: Reading) -> Image:
    """A copy with sure dice ringed in green, doubts in orange with their reason, and counted pips circled."""
    canvas = picture.copy()
    pen = max(1, round(max(canvas.shape[:2]) / 500))
    for die in reading.dice:
        for pip in die.pips:
            _ring(canvas, pip.x, pip.y, pip.radius + pen, PIP, max(1, pen // 2))
        if not die.doubt:
            _ring(canvas, die.x, die.y, die.size * _RING, SURE, pen)
    for doubt in reading.doubts:
        if doubt.reason is not Reason.COUNT:
            _ring(canvas, doubt.x, doubt.y, doubt.size * _RING, DOUBTED, pen * 2)
        words = _WORDS.get(doubt.reason, doubt.reason)
        _label(canvas, words, doubt.x, doubt.y + doubt.size * _RING + 7 * pen, DOUBTED, pen)
    for die in reading.dice:
        text, colour = (f"{die.value}?", DOUBTED) if die.doubt else (str(die.value), SURE)
        _label(canvas, text, die.x, die.y - die.size * _RING - 4 * pen, colour, pen)
    return canvas


def _ring(canvas: Image, x: float, y: float, radius: float, colour: tuple[int, int, int], pen: int) -> None:
    cv2.circle(canvas, (round(x), round(y)), round(radius), colour, pen, cv2.LINE_AA)


def _label(canvas: Image, text: str, x: float, y: float, colour: tuple[int, int, int], pen: int) -> None:
    """Text on a dark backing, centred on a point but kept inside the picture."""
    scale, pad = 0.2 + 0.22 * pen, 2 * pen
    (width, height), _ = cv2.getTextSize(text, _FONT, scale, pen)
    left = max(pad, min(round(x - width / 2), canvas.shape[1] - width - pad))
    bottom = max(height + pad, min(round(y + height / 2), canvas.shape[0] - pad))
    cv2.rectangle(canvas, (left - pad, bottom - height - pad), (left + width + pad, bottom + pad), _BACKING, -1)
    cv2.putText(canvas, text, (left, bottom), _FONT, scale, colour, pen, cv2.LINE_AA)
