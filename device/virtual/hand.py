"""The one hand that is over the table: where it is at each moment, and how it is drawn.

Its shape is in die sides, from the grip, with the arm pointing along +y.
"""

import math

import cv2
import numpy as np

from device.virtual.appearance import Appearance, Player
from device.virtual.floor import Floor, step
from device.virtual.sprite import Sprite, with_shadow
from device.virtual.timeline import Grip, HandPose, Limb, Timeline, between, eased
from vision.frame import Image, Point
from vision.render.paint import Colour

SPEED = 2200.0
"""Pixels a second in a picture of the usual size, about 0.75 m/s."""
SHORTEST_MOVE_S = 0.14
REACH = 3.3
"""From the grip to the furthest fingertip, or to the far side of a cup."""

_OPEN: list[Limb] = [
    [(1.25, 0.6, 0.47), (1.62, -0.75, 0.41), (1.78, -1.7, 0.34)],
    [(0.5, 0.1, 0.5), (0.68, -1.5, 0.45), (0.74, -2.6, 0.38)],
    [(-0.35, 0.0, 0.52), (-0.33, -1.7, 0.47), (-0.3, -2.9, 0.39)],
    [(-1.15, 0.2, 0.52), (-1.35, -1.4, 0.46), (-1.38, -2.5, 0.38)],
    [(-1.0, 2.6, 0.8), (-2.15, 1.35, 0.56), (-2.6, 0.15, 0.42)],
]
_CLOSED: list[Limb] = [
    [(1.25, 0.6, 0.48), (1.36, -0.45, 0.44), (1.15, -0.85, 0.38)],
    [(0.5, 0.1, 0.52), (0.56, -1.0, 0.48), (0.42, -1.45, 0.4)],
    [(-0.35, 0.0, 0.54), (-0.33, -1.2, 0.5), (-0.33, -1.7, 0.41)],
    [(-1.15, 0.2, 0.54), (-1.22, -1.0, 0.49), (-1.05, -1.55, 0.4)],
    [(-1.0, 2.6, 0.8), (-1.95, 1.2, 0.58), (-1.85, -0.1, 0.43)],
]
OPEN, CLOSED = Grip(_OPEN), Grip(_CLOSED)
_BACK: list[Limb] = [
    [(-0.85, 0.35, 0.85), (-0.45, 3.0, 1.0)],
    [(0.0, 0.2, 0.9), (0.1, 3.0, 1.0)],
    [(0.95, 0.65, 0.8), (0.55, 3.0, 0.95)],
    [(0.05, 3.3, 1.25), (0.1, 4.6, 1.15), (0.25, 10, 1.6), (0.4, 24, 1.9)],
]
_SLEEVE: Limb = [(0.15, 7.0, 1.6), (0.25, 10, 1.9), (0.4, 24, 2.3)]
_CUFF_Y = 5.8
_COARSE = 2
"""Drawn at half size and enlarged: a hand is nearer than the plane in focus."""


class Arm:
    """Each movement is given the time at which it may begin, and returns the time at which it ends."""

    def __init__(self, floor: Floor, appearance: Appearance) -> None:
        self.timeline: Timeline[HandPose | None] = Timeline(None)
        self.player = Player()
        self.place: Point | None = None
        """Where the last movement leaves it; None is out of the picture."""
        self.free_at = 0.0
        self.floor = floor
        self._appearance = appearance
        self._unit = appearance.dice.size
        self._grip = OPEN

    @property
    def at_the_rim(self) -> Point:
        """Where the fingertips are over the player's side of the rim, and hide no die."""
        return step(self.floor.edge(self.player.seat), self.player.seat, (REACH + 0.3) * self._unit)

    def move(self, t: float, place: Point, grip: Grip, seconds: float | None = None) -> float:
        start, t, player = self.place or self._offstage(place), max(t, self.free_at), self.player
        seconds = seconds or SHORTEST_MOVE_S + math.dist(start, place) / (SPEED * self._appearance.scale)
        self.timeline.change(
            t,
            seconds,
            lambda share: HandPose(player, between(start, place, eased(share)), grip),
            then=HandPose(player, place, grip),
        )
        self.place, self._grip, self.free_at = place, grip, t + seconds
        return self.free_at

    def withdraw(self, t: float) -> float:
        if self.place:
            self.timeline.hold(self.move(t, self._offstage(self.place), self._grip), None)
            self.place = None
        return max(t, self.free_at)

    def _offstage(self, place: Point) -> Point:
        """The nearest place towards the seat where neither the hand nor its shadow is in the picture."""
        margin, (width, height) = (REACH + 2) * self._unit, self._appearance.picture_size
        while -margin < place[0] < width + margin and -margin < place[1] < height + margin:
            place = step(place, self.player.seat, 20)
        return place


def draw_hand(player: Player, grip: Grip, unit: float, shadow_direction: Point) -> Sprite:
    """The hand coming from the player's seat, with its shadow; `unit` is a die's side in pixels."""
    canvas = _Canvas(player.seat, unit * grip.scale / _COARSE)
    if grip.holds:
        shape, colour = grip.holds
        canvas.paint(canvas.relief([shape], flat_above=0.9), colour)
    canvas.paint(np.maximum(canvas.relief(grip.fingers), canvas.relief(_BACK, as_one=True)), player.skin)
    if player.sleeve:
        canvas.paint(canvas.relief([_SLEEVE]) * canvas.beyond(_CUFF_Y), player.sleeve)
    offset = (shadow_direction[0] * canvas.unit, shadow_direction[1] * canvas.unit)
    layer = with_shadow(canvas.layer, offset, round(canvas.unit * 0.6), darkness=0.42)
    anchor = (canvas.origin[0] * _COARSE, canvas.origin[1] * _COARSE)
    return Sprite.of(cv2.resize(layer, None, fx=_COARSE, fy=_COARSE), anchor)


class _Canvas:
    def __init__(self, seat: float, unit: float) -> None:
        self.unit = unit
        self._axes = np.array([[math.sin(seat), -math.cos(seat)], [math.cos(seat), math.sin(seat)]]) * unit
        corners = np.array([(-4.6, -4.9), (4.6, -4.9), (-4.6, 24), (4.6, 24)]) @ self._axes
        self.origin = -corners.min(axis=0)
        width, height = np.ceil(corners.max(axis=0) + self.origin).astype(int)
        self.layer = np.zeros((height, width, 4), np.uint8)

    def relief(self, limbs: list[Limb], *, as_one: bool = False, flat_above: float = 9.0) -> Image:
        """The height of the limbs in pixels, each rounded by itself unless they are `as_one`."""
        height = np.zeros(self.layer.shape[:2], np.float32)
        for group in [limbs] if as_one else [[limb] for limb in limbs]:
            mask = np.zeros(height.shape, np.uint8)
            for limb in group:
                self._fill(mask, limb)
            left, top, width, tall = cv2.boundingRect(mask)
            box = np.s_[max(top - 1, 0) : top + tall + 1, max(left - 1, 0) : left + width + 1]
            depth = np.minimum(cv2.distanceTransform(mask[box], cv2.DIST_L2, 5), flat_above * self.unit)
            height[box] = np.maximum(height[box], np.sqrt(depth * (2 * depth.max() - depth)) * 0.7)
        return height

    def beyond(self, y: float) -> Image:
        mask = np.zeros(self.layer.shape[:2], np.uint8)
        corners = np.array([(-9, y), (9, y), (9, 30), (-9, 30)]) @ self._axes + self.origin
        cv2.fillConvexPoly(mask, corners.astype(np.int32), 1)
        return mask

    def paint(self, height: Image, colour: Colour) -> None:
        smooth = cv2.GaussianBlur(height, (0, 0), 1.6)
        dx, dy = cv2.Sobel(smooth, -1, 1, 0, scale=1 / 8), cv2.Sobel(smooth, -1, 0, 1, scale=1 / 8)
        shade = 0.42 + 0.58 * (1 + 0.25 * dx + 0.3 * dy) / np.sqrt(1 + dx * dx + dy * dy)
        # Light that has been through skin comes out red, so blue falls off fastest in the creases.
        channels = [
            cv2.convertScaleAbs(shade, alpha=level * slope, beta=level * (1 - slope))
            for level, slope in zip(colour, (1.12, 1.06, 0.9), strict=True)
        ]
        opacity = cv2.blur((height > 0).astype(np.float32), (2, 2))
        solid = cv2.merge([*channels, np.full(height.shape, 255, np.uint8)])
        self.layer = cv2.blendLinear(solid, self.layer, opacity, 1 - opacity)

    def _fill(self, mask: Image, limb: Limb) -> None:
        turn = np.linspace(0, math.tau, 32, endpoint=False)
        circle = np.column_stack([np.cos(turn), np.sin(turn)])
        joints = [(circle * radius + (x, y)) @ self._axes + self.origin for x, y, radius in limb]
        for near, far in zip(joints, joints[1:] or joints, strict=False):
            cv2.fillConvexPoly(mask, cv2.convexHull(np.round(np.vstack([near, far])).astype(np.int32)), 255)
