"""All that a hand does at a virtual tray, short of throwing."""

import math
from collections.abc import Sequence
from typing import Literal

from benchmarks.scripted.clutter import random_clutter
from benchmarks.scripted.floor import random_place, roomy_place
from benchmarks.scripted.grips import POINTING, POINTING_TIP
from benchmarks.scripted.motions import slide
from benchmarks.scripted.places import anywhere, beside, on_the_table
from benchmarks.scripted.stage import Stage
from device.virtual.die import Die
from device.virtual.floor import Floor, step
from device.virtual.hand import CLOSED, OPEN
from device.virtual.timeline import between, eased
from device.virtual.tray import GRASP_S
from vision.frame import Point

Which = int | Die
"""A die, or the face that it shows. Of several with that face, the one thrown last is meant."""
SHOVE_S = 0.25
SCOOP_S = 0.16
FINGERTIP = 2.1
"""Die sides from the grip to a die that a fingertip pushes, leaving half of it in view."""


class Handling(Stage):
    """The hand stays where these verbs leave it until the next `wait` or throw."""

    def scoop(self, *which: Which, after: float = 0.4) -> None:
        """Picks dice up in a hurry: the hand edges along the rim, and darts in `after` seconds from their rest."""
        dice = self._find(which, self.dice) if which else list(self.dice)
        rim, start = self._arm.at_the_rim, self.rested_at + after
        if start > self.now:
            along = step(rim, self._arm.player.seat + math.pi / 2, 0.4 * self.appearance.dice.size)
            self.now = self._arm.move(self.now, along, OPEN, start - self.now)
        self.now = self._arm.move(self.now, min(dice, key=lambda d: math.dist(d.place, rim)).place, OPEN, SCOOP_S)
        self._gather(dice)

    def pick_up(self, *which: Which) -> None:
        """Takes those dice in hand, or with none named, every die in the tray and beside it."""
        self._gather(self._find(which, self.outside + self.dice) if which else self.dice + self.outside)

    def set_aside(self, *which: Which, where: Literal["corner", "out"] = "corner") -> None:
        """Moves dice, the same way up, to a row in the tray's far corner or on the table beside it."""
        if where == "corner":
            super().set_aside(*self._find(which, self.dice))
            return
        self._gather(dice := self._find(which, self.dice))
        for die in dice:
            self._put_by_the_wall(die, on_the_table(die, self.outside, self._shoved_ring(self.appearance.rim_width)))
            self.outside.append(die)

    def wait(self, seconds: float = 1.0, *, hand_stays: bool = False) -> None:
        self.now = (self.now if hand_stays else self._arm.withdraw(self.now)) + seconds

    def put_back(self, *faces: int) -> list[Die]:
        """Lays dice in the tray by hand, one after another."""
        dice = self._new_dice(faces, 0)
        for die in dice:
            die.place = anywhere(die, self.dice, self._floor, self._rng)
            self._put_down(die)
            self._add([die])
        return dice

    def nudge(self, which: Which) -> None:
        """Slides a die a little way with a fingertip."""
        [die] = self._find([which], self.dice)
        self._push(die, beside(die, self._rng.uniform(1, 3), self.dice, self._floor, self._rng))

    def flatten(self) -> None:
        """Lets each cocked die down, and slides each stacked one off, the same way up."""
        for die in [die for die in self.dice if not die.is_flat]:
            place = beside(die, 1.8 if die.on_top_of else 0.5, self.dice, self._floor, self._rng)
            die.lean, die.on_top_of = (0.0, 0.0), None
            self._push(die, place)

    def hover(self, seconds: float = 1.0, *, still: bool = False, over: Which | None = None) -> None:
        """A hand comes over the tray, or `over` one die, touches nothing, and goes."""
        unit = self.appearance.dice.size
        place = (
            random_place(self._floor, self._rng, 2 * unit) if over is None else self._find([over], self.dice)[0].place
        )
        self.now = self._arm.move(self.now, place, OPEN)
        end = self.now + seconds
        while not still and self.now < end - 0.1:
            drift = step(place, self._any_angle(), self._rng.uniform(0.1, 1.2) * unit)
            self.now = self._arm.move(self.now, drift, OPEN, min(0.45, end - self.now))
        self.now = self._arm.withdraw(end)

    def pass_to(self, player: int, *, own_dice: bool = False) -> None:
        """From now on the hand is that player's, counting from 0; with `own_dice`, so are the dice thrown."""
        self.wait(0)
        self._arm.player = thrower = self.appearance.players[player % len(self.appearance.players)]
        self._dice_set = thrower.dice if own_dice else self.appearance.dice

    def snatch(self, *which: Which, after: float = 0.25) -> None:
        """Scoops so soon that the hand is over the dice `after` seconds from their rest."""
        self.scoop(*which, after=after - SCOOP_S)

    def point_at(self, which: Which, seconds: float = 1.0) -> None:
        """Holds a fingertip over the die's nearest corner, where it hides a pip."""
        [die] = self._find([which], self.dice)
        self.now = self._arm.move(self.now, self._over_a_pip(die), POINTING) + seconds

    def fiddle(self, which: Which) -> None:
        """Turns a die on the spot, the same way up."""
        [die] = self._find([which], self.dice)
        die.yaw += self._rng.choice((-1, 1)) * self._rng.uniform(0.5, 2)
        self._push(die, die.place)

    def put_clutter(self) -> None:
        """Leaves a coin, a button or a scrap of paper in the tray, in place of any that was there."""
        self.take_clutter()
        size, (dx, dy) = self.appearance.dice.size, self.shoved
        x, y = roomy_place(self._floor, self._rng, size, [die.place for die in self.dice], 2 * size)
        self.now = self._arm.move(self.now, (x, y), CLOSED) + GRASP_S
        self._room.clutter.hold(self.now, random_clutter((x - dx, y - dy), size, self._rng))

    def take_clutter(self) -> None:
        if thing := self._room.clutter.at(math.inf):
            place = (thing.place[0] + self.shoved[0], thing.place[1] + self.shoved[1])
            self.now = self._arm.move(self.now, place, OPEN) + GRASP_S
            self._room.clutter.hold(self.now, None)

    def shove(self, dx: int = 14, dy: int = -12) -> None:
        """The tray slides that many pixels with all that is in it. The table, and dice set aside on it, stay."""
        start = self.shoved
        end = (start[0] + dx, start[1] + dy)

        def sliding(share: float) -> tuple[int, int]:
            x, y = between(start, end, eased(share))
            return round(x), round(y)

        self._room.shove.change(self.now, SHOVE_S, sliding, then=end)
        self._floor = self._arm.floor = self._shoved_ring(-self.appearance.wall_width)
        for die in self.dice:
            slide(die, self.now, (die.place[0] + dx, die.place[1] + dy), SHOVE_S)
        self.now += SHOVE_S

    def _find(self, which: Sequence[Which], among: Sequence[Die]) -> list[Die]:
        found: list[Die] = []
        for wanted in which:
            matches = [die for die in among if wanted in (die, die.face) and die not in found]
            if not matches:
                raise ValueError(f"There is no {wanted} to take among {[die.face for die in among]}")
            found.append(matches[-1])
        return found

    def _shoved_ring(self, outwards: float) -> Floor:
        dx, dy = self.shoved
        return Floor(tuple((x + dx, y + dy) for x, y in self.appearance.ring(outwards)))

    def _over_a_pip(self, die: Die) -> Point:
        seat = self._arm.player.seat
        corners = (die.yaw + math.pi / 4 + quarter * math.pi / 2 for quarter in range(4))
        pip = step(die.place, max(corners, key=lambda corner: math.cos(corner - seat)), 0.4 * die.size)
        return step(pip, seat, (POINTING_TIP + 0.05) * self.appearance.dice.size)

    def _push(self, die: Die, place: Point) -> None:
        seat, reach, seconds = (
            self._arm.player.seat,
            FINGERTIP * self.appearance.dice.size,
            self._rng.uniform(0.25, 0.6),
        )
        self.now = self._arm.move(self.now, step(die.place, seat, reach), CLOSED)
        die.yaw += self._rng.uniform(-0.3, 0.3)
        slide(die, self.now, place, seconds)
        self.now = self._arm.move(self.now, step(place, seat, reach), CLOSED, seconds)

    def _gather(self, dice: Sequence[Die]) -> None:
        super()._gather(dice := list(dice))
        self.outside[:] = [die for die in self.outside if die not in dice]
