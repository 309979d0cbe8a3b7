"""The tray's floor as geometry: its walls, and the places along them."""

import math
from collections.abc import Iterator

from vision.frame import Outline, Point

APART = 1.36
"""Die sides between the centres of two dice that cannot overlap however they are turned, corners being rounded."""
OFF_WALL = 0.72
"""Die sides from a wall to the centre of a die that touches it with a corner."""


class NoRoomError(ValueError):
    """The dice that lie in the tray leave no way to do what the script asks."""


class Floor:
    """A convex floor."""

    def __init__(self, corners: Outline) -> None:
        self.corners = corners
        self.centre = (sum(x for x, _ in corners) / len(corners), sum(y for _, y in corners) / len(corners))
        self.walls = [self._wall(a, b) for a, b in zip(corners, corners[1:] + corners[:1], strict=True)]
        """Each is (x, y, offset) of an inward unit normal: a point's distance from it is a dot product."""

    def clearance(self, place: Point) -> float:
        """The distance to the nearest wall, negative outside."""
        return min(nx * place[0] + ny * place[1] + offset for nx, ny, offset in self.walls)

    def nearest_wall(self, place: Point) -> Point:
        """The inward normal of the nearest wall."""
        return min(self.walls, key=lambda wall: wall[0] * place[0] + wall[1] * place[1] + wall[2])[:2]

    def edge(self, angle: float, inset: float = 0.0) -> Point:
        """Where a line from the centre comes to within `inset` of a wall."""
        (x, y), dx, dy = self.centre, math.cos(angle), math.sin(angle)
        reach = min(
            (nx * x + ny * y + offset - inset) / -(nx * dx + ny * dy)
            for nx, ny, offset in self.walls
            if nx * dx + ny * dy < -1e-6
        )
        return x + dx * reach, y + dy * reach

    def along_wall(self, angle: float, inset: float) -> Iterator[Point]:
        """Closely spaced places beside the wall, once round the tray from the direction `angle`."""
        steps = 720
        return (self.edge(angle + math.tau * step / steps, inset) for step in range(steps))

    def _wall(self, a: Point, b: Point) -> tuple[float, float, float]:
        length = math.dist(a, b)
        nx, ny = (a[1] - b[1]) / length, (b[0] - a[0]) / length
        if nx * (self.centre[0] - a[0]) + ny * (self.centre[1] - a[1]) < 0:
            nx, ny = -nx, -ny
        return nx, ny, -(nx * a[0] + ny * a[1])


def step(place: Point, angle: float, distance: float) -> Point:
    return place[0] + math.cos(angle) * distance, place[1] + math.sin(angle) * distance


def bearing(start: Point, end: Point) -> float:
    return math.atan2(end[1] - start[1], end[0] - start[0])
