"""The one hand that is over the table: where it is at each moment."""

import math

from device.virtual.floor import Floor, step
from device.virtual.hand_sprite import REACH
from device.virtual.look import Look
from device.virtual.timeline import Grip, HandPose, Track, between, eased
from vision.frame import Point

SPEED = 2200.0
"""Pixels a second in a picture of the usual size, about 0.75 m/s."""
SHORTEST_MOVE_S = 0.14


class Arm:
    """Each movement is given the time at which it may begin, and returns the time at which it ends."""

    def __init__(self, floor: Floor, look: Look) -> None:
        self.track: Track[HandPose | None] = Track(None)
        self.player = look.players[0]
        self.place: Point | None = None
        """Where the last movement leaves it; None is out of the picture."""
        self.free_at = 0.0
        self.floor = floor
        self._look = look
        self._unit = look.dice.size
        self._grip = Grip.OPEN

    @property
    def at_the_rim(self) -> Point:
        """Where the fingertips are over the player's side of the rim, and hide no die."""
        return step(self.floor.edge(self.player.seat), self.player.seat, (REACH + 0.3) * self._unit)

    def move(self, t: float, place: Point, grip: Grip, seconds: float | None = None) -> float:
        start, t, player = self.place or self._offstage(place), max(t, self.free_at), self.player
        seconds = seconds or SHORTEST_MOVE_S + math.dist(start, place) / (SPEED * self._look.scale)
        self.track.change(
            t,
            seconds,
            lambda share: HandPose(player, between(start, place, eased(share)), grip),
            then=HandPose(player, place, grip),
        )
        self.place, self._grip, self.free_at = place, grip, t + seconds
        return self.free_at

    def withdraw(self, t: float) -> float:
        if self.place:
            self.track.hold(self.move(t, self._offstage(self.place), self._grip), None)
            self.place = None
        return max(t, self.free_at)

    def share_of_view(self, t: float) -> float:
        """From 0 when the hand is out of the picture to 1 when it is in the middle."""
        hand = self.track.at(t)
        return max(0.0, 1 - math.dist(hand.place, self._look.middle) / self._look.picture_size[0] * 1.5) if hand else 0

    def _offstage(self, place: Point) -> Point:
        """The nearest place towards the seat where neither the hand nor its shadow is in the picture."""
        margin, (width, height) = (REACH + 2) * self._unit, self._look.picture_size
        while -margin < place[0] < width + margin and -margin < place[1] < height + margin:
            place = step(place, self.player.seat, 20)
        return place
