"""The one hand that is over the table: where it is at each moment."""

import math

from device.cameras.virtual.floor import Floor, step
from device.cameras.virtual.hand_sprite import REACH
from device.cameras.virtual.look import HEIGHT, WIDTH, Player
from device.cameras.virtual.timeline import Grip, HandPose, Track, between, eased
from vision.frame import Point

SPEED = 2200.0
"""Pixels a second, about 0.75 m/s."""
SHORTEST_MOVE_S = 0.14


class Arm:
    """Each movement is given the time at which it may begin, and returns the time at which it ends."""

    def __init__(self, floor: Floor, player: Player, unit: float) -> None:
        self.track: Track[HandPose | None] = Track(None)
        self.player = player
        self.place: Point | None = None
        """Where the last movement leaves it; None is out of the picture."""
        self.free_at = 0.0
        self._floor = floor
        self._unit = unit
        self._grip = Grip.OPEN

    @property
    def at_the_rim(self) -> Point:
        """Where the fingertips are over the player's side of the rim, and hide no die."""
        return step(self._floor.edge(self.player.seat), self.player.seat, (REACH + 0.3) * self._unit)

    def move(self, t: float, place: Point, grip: Grip, seconds: float | None = None) -> float:
        start, t, player = self.place or self._offstage(place), max(t, self.free_at), self.player
        seconds = seconds or SHORTEST_MOVE_S + math.dist(start, place) / SPEED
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

    def _offstage(self, place: Point) -> Point:
        """The nearest place towards the seat where neither the hand nor its shadow is in the picture."""
        margin = (REACH + 2) * self._unit
        while -margin < place[0] < WIDTH + margin and -margin < place[1] < HEIGHT + margin:
            place = step(place, self.player.seat, 20)
        return place
