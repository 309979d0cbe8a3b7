"""The virtual tray: a script of what a player does, and the pictures of it.

Each action happens at `now` and moves `now` on to its end. Nothing is drawn until a picture is asked for.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from random import Random

from device.virtual.appearance import DEFAULT_APPEARANCE, Appearance
from device.virtual.die import Die
from device.virtual.floor import Floor
from device.virtual.hand import CLOSED, OPEN, Arm
from device.virtual.renderer import Renderer
from device.virtual.throwing import MOST_DICE, Plan, in_the_corner, plan_throw
from device.virtual.timeline import Scene
from vision.frame import Image, Outline, Point

GRASP_S = 0.08
WITHIN_GRASP = 0.9
"""Die sides from the grip within which a die is wholly under the hand."""
SHAKE_S = 0.25


class VirtualTray:
    """The same seed and script give the same pictures."""

    def __init__(self, seed: int = 0, appearance: Appearance = DEFAULT_APPEARANCE, *, fps: float = 15) -> None:
        self.appearance, self.fps = appearance, fps
        self.now = 0.0
        self.rested_at = 0.0
        """When the latest throw lay still with no hand over it."""
        self.dice: list[Die] = []
        """Those in the tray, oldest first."""
        self._seed, self._rng = seed, Random(seed)
        self._floor = Floor(appearance.floor)
        self._dice_set = appearance.dice
        self._arm = Arm(self._floor, appearance)
        self._filmed: list[Die] = []

    @property
    def outline(self) -> Outline:
        """The inner rim."""
        return self.appearance.outline

    def picture(self, t: float | None = None) -> Image:
        """What the camera sees at `t`, or `now`. It must not be written to."""
        t = self.now if t is None else t
        return self._renderer.render(self.scene(t), t)

    def scene(self, t: float) -> Scene:
        return Scene(tuple(pose for die in self._filmed if (pose := die.timeline.at(t))), self._arm.timeline.at(t))

    def forget(self, before: float) -> None:
        """Frees what only earlier pictures need."""
        self._filmed = [die for die in self._filmed if not die.timeline.is_over(before)]
        for die in self._filmed:
            die.timeline.forget(before)
        self._arm.timeline.forget(before)

    def throw(self, *faces: int, count: int = 0) -> list[Die]:
        """Throws dice that will show `faces`, and `count` more at random. Ends as they come to rest."""
        dice = self._new_dice(faces, count)
        plan = plan_throw(self._floor, self._arm.player.seat, len(dice), self._dice_set.size, self.dice, self._rng)
        self.wait(SHAKE_S if self._arm.place else 0)
        released = self._release(plan.release)
        self.now = self.rested_at = max(self._arm.withdraw(released), self._roll(dice, plan, released))
        return dice

    def pick_up(self, *dice: Die) -> None:
        """Takes those dice in hand, or with none named, all of them."""
        self._gather(dice or self.dice)

    def set_aside(self, *dice: Die) -> None:
        """Moves dice, the same way up, to a row in the tray's far corner."""
        self._gather(dice)
        for die in dice:
            self._put_by_the_wall(die, in_the_corner(die, self.dice, self._floor, self._arm.player.seat))
            self.dice.append(die)

    def wait(self, seconds: float = 1.0) -> None:
        """The hand leaves, and then nobody does anything."""
        self.now = self._arm.withdraw(self.now) + seconds

    @cached_property
    def _renderer(self) -> Renderer:
        return Renderer(self.appearance, self._seed)

    def _put_by_the_wall(self, die: Die, place: Point) -> None:
        wall = self._floor.nearest_wall(place)
        die.place, die.yaw = place, math.atan2(wall[1], wall[0]) + self._rng.uniform(-0.06, 0.06)
        self._put_down(die)

    def _new_dice(self, faces: Sequence[int], count: int) -> list[Die]:
        faces = [*faces, *(self._rng.randint(1, 6) for _ in range(count))]
        if not 1 <= len(faces) <= MOST_DICE or not set(faces) <= set(range(1, 7)):
            raise ValueError(f"A hand holds 1 to {MOST_DICE} dice with faces from 1 to 6, not {faces}")
        return [Die(self._dice_set, face, self._floor.centre, self._any_angle()) for face in faces]

    def _add(self, dice: Sequence[Die]) -> None:
        self.dice += dice
        self._filmed += dice

    def _gather(self, dice: Sequence[Die]) -> None:
        """Goes from die to nearest die, and closes on all those under the hand."""
        left = list(dice)
        while left:
            start = self._arm.place or self._arm.at_the_rim
            place = min((die.place for die in left), key=lambda place: math.dist(place, start))
            self.now = self._arm.move(self.now, place, OPEN if len(left) == len(dice) else CLOSED)
            for die in [die for die in left if math.dist(die.place, place) <= WITHIN_GRASP * die.size]:
                die.vanish(self.now)
                die.lean, die.on_top_of = (0.0, 0.0), None
                left.remove(die)
        self.dice[:] = [die for die in self.dice if die not in dice]
        self.now += GRASP_S

    def _put_down(self, die: Die) -> None:
        self.now = self._arm.move(self.now, die.place, CLOSED)
        die.appear(self.now)
        self.now += GRASP_S

    def _release(self, place: Point) -> float:
        """Brings the closed hand to `place`, opens it and draws it back. Returns when the dice leave it."""
        released = self._arm.move(self.now, place, CLOSED)
        self._arm.move(released + GRASP_S, self._arm.at_the_rim, OPEN)
        return released

    def _roll(self, dice: list[Die], plan: Plan, released: float) -> float:
        rests = [released]
        for die, path in zip(dice, plan.paths, strict=False):
            die.place = path[-1]
            rests.append(die.roll(released, path, self._rng))
        self._add(dice)
        return max(rests)

    def _any_angle(self) -> float:
        return self._rng.uniform(0, math.tau)
