"""Every way of throwing dice into the virtual tray."""

import math
from typing import Literal

from benchmarks.scripted.floor import distance_to, random_place, roomy_place
from benchmarks.scripted.grips import CUP, CUP_RADIUS, PALM, PALM_SCALE, POINTING, OnPalm
from benchmarks.scripted.handling import Handling, Which
from benchmarks.scripted.motions import skid, spin
from benchmarks.scripted.places import cock, on_the_table, stack
from benchmarks.scripted.throwing import DROP_SPEEDS, POUR_SPEEDS, diverted, out_of_the_tray, plan_drop, plan_knock
from device.virtual.die import STEP_S, Die
from device.virtual.floor import NoRoomError, step
from device.virtual.hand import CLOSED, OPEN
from device.virtual.throwing import path_of, plan_throw
from device.virtual.timeline import Grip, Pose, between
from device.virtual.tray import GRASP_S, SHAKE_S
from vision.frame import Point
from vision.render.paint import lying

_ON_THE_PALM = [(-0.62, 0.5), (0.65, 0.55), (-0.6, 1.8), (0.68, 1.85), (0.0, -0.75), (0.0, 3.05)]
"""Where dice lie, across and towards the wrist, in die sides."""


class ScriptedTray(Handling):
    """The ways of throwing are here, those for handling dice in `Handling`, and the room and the film in `Stage`."""

    def throw(
        self,
        *faces: int,
        count: int = 0,
        quick: bool = False,
        lands: Literal["flat", "cocked", "stacked"] = "flat",
        spins: float = 0.0,
        lost: int = 0,
        knocks: Which | None = None,
        over_to: int | None = None,
        glancing: bool = True,
    ) -> list[Die]:
        """Throws dice that will show `faces`, and `count` more at random. Ends as they come to rest.

        When `quick`, the hand leaves the picture neither before nor after. The last die `lands` as told, or first
        `spins` on a corner for some seconds. Another `lost` dice bounce out on to the floor. The throw `knocks` a
        lying die along, perhaps `over_to` another face. A `glancing` blow leaves it the nearest die to its old place.
        """
        dice = self._new_dice(faces, count)
        target = None if knocks is None else self._find([knocks], self.dice)[0]
        seat, size = self._arm.player.seat, self._dice_set.size
        table = self._floor, seat, len(dice), size, self.dice
        plan, knock = (
            plan_knock(*table, target, self._rng, glancing) if target else (plan_throw(*table, self._rng), None)
        )
        paths = plan.paths
        for die, path in zip(dice, paths, strict=True):
            die.place = path[-1]
        if lands == "cocked":
            cock(dice[-1], self.dice + dice, self._floor, self._rng)
            paths[-1] = diverted(paths[-1], dice[-1].place)
        elif lands == "stacked":
            stack(dice[-1], dice[:-1] or self.dice, self._rng)
            paths[-1] = diverted(max(paths, key=len), dice[-1].place)

        if quick:
            self.now = self._arm.move(self.now, self._arm.at_the_rim, CLOSED)
        else:
            self.wait(SHAKE_S if self._arm.place else 0)
        released = self._release(plan.release)
        if not quick:
            self._arm.withdraw(released)
        rests = [die.roll(released, path, self._rng) for die, path in zip(dice, paths, strict=True)]
        if spins:
            rests.append(spin(dice[-1], rests[-1] - 0.2, spins))
        if target and knock:
            target.place, target.face = knock.place, over_to or target.face
            target.yaw += self._rng.uniform(-0.7, 0.7)
            delay = (knock.path.count(knock.path[0]) - 1) * STEP_S
            rests.append(skid(target, released + delay, path_of(knock)))
        rests += [self._lose_a_die(released, plan.release) for _ in range(lost)]
        self._add(dice)
        self.now = self.rested_at = max(*rests, self._arm.free_at)
        return dice

    def throw_from_cup(self, *faces: int, count: int = 0) -> list[Die]:
        """Sets a cup down and lifts it off dice that were never seen to move."""
        dice, unit = self._new_dice(faces, count), self.appearance.dice.size
        radius, taken = CUP_RADIUS * unit, [die.place for die in self.dice]
        centre = roomy_place(self._floor, self._rng, radius, taken, radius + unit)
        if distance_to(centre, taken) < radius + 0.8 * unit:
            raise NoRoomError("There is no room in the tray to set a cup down")
        ring, turned = min(1.35 * self._dice_set.size, radius - 0.75 * self._dice_set.size), self._any_angle()
        self.wait(SHAKE_S)
        self.now = self._arm.move(self.now, centre, CUP)
        for index, die in enumerate(dice):
            angle = turned + math.tau * index / max(5, len(dice)) + self._rng.uniform(-0.06, 0.06)
            die.place = step(centre, angle, ring)
            die.appear(self.now)
        self._add(dice)
        self.now = self.rested_at = self._arm.withdraw(self.now + self._rng.uniform(0.2, 0.8))
        return dice

    def throw_from_palm(self, *faces: int, count: int = 0, shows: float = 1.0) -> list[Die]:
        """Holds the dice over the tray on an open palm for `shows` seconds, with other faces up, and then throws."""
        dice, unit = self._new_dice(faces, count), self.appearance.dice.size
        self.wait(SHAKE_S if self._arm.place else 0)
        start, place = self.now, random_place(self._floor, self._rng, 3.5 * unit)
        self.now = self._arm.move(start, place, PALM, 0.5)
        drift = step(place, self._any_angle(), self._rng.choice((0, 0.05, 0.3)) * unit)
        self.now = self._arm.move(self.now, drift, PALM, shows)
        for die, slot in zip(self._new_dice([], len(dice)), _ON_THE_PALM, strict=False):
            self._carry(die, slot, start)
        return self._toss(dice)

    def shake_and_throw(self, *faces: int, count: int = 0, shakes: float = 1.0) -> list[Die]:
        """Shakes the closed hand over the tray for `shakes` seconds first."""
        dice, unit = self._new_dice(faces, count), self.appearance.dice.size
        place, heading = random_place(self._floor, self._rng, 3 * unit), self._any_angle()
        self.now = self._arm.move(self.now, place, CLOSED)
        for stroke in range(round(shakes / 0.11)):
            self.now = self._arm.move(self.now, step(place, heading, (-1) ** stroke * 0.8 * unit), CLOSED, 0.11)
        return self._toss(dice)

    def drop(self, *faces: int, count: int = 0, lingers: float = 1.0, fingertip: bool = False) -> list[Die]:
        """Drops dice from low down. The hand `lingers` over them, or with a `fingertip` over a pip of the nearest."""
        dice = self._new_dice(faces, count)
        release, rested = self._let_go(dice, DROP_SPEEDS, CLOSED)
        if fingertip:
            towards = step(release, self._arm.player.seat, 1000)
            nearest = min(dice, key=lambda die: math.dist(die.place, towards))
            self._arm.move(self.now + GRASP_S, self._over_a_pip(nearest), POINTING)
        else:
            back = self._rng.uniform(0, 2) * self.appearance.dice.size
            self._arm.move(self.now + GRASP_S, step(release, self._arm.player.seat, back), OPEN, 0.3)
        self.now = self.rested_at = self._arm.withdraw(rested + lingers)
        return dice

    def pour(self, *faces: int, count: int = 0, lingers: float = 0.8) -> list[Die]:
        """Pours dice from a cup, which then `lingers` over those nearest the player."""
        dice, seat = self._new_dice(faces, count), self._arm.player.seat
        release, rested = self._let_go(dice, POUR_SPEEDS, CUP)
        hidden = min(dice, key=lambda die: math.dist(die.place, step(release, seat, 1000)))
        back = self._rng.uniform(-0.5, 2) * self.appearance.dice.size
        self._arm.move(self.now + GRASP_S, step(hidden.place, seat, back), CUP, 0.3)
        self.now = self.rested_at = self._arm.withdraw(rested + lingers)
        return dice

    def bounce_out(self, *faces: int, count: int = 0) -> list[Die]:
        """Throws, and the last die jumps the rim and stops on the table, among those `outside`."""
        dice = self._new_dice(faces, count)
        self.wait(SHAKE_S if self._arm.place else 0)
        self._toss(dice[:-1], stray=dice[-1])
        return dice

    def hand_back(self, *which: Which) -> list[Die]:
        """Gathers dice and drops them into the tray for the next player, any way up. It is no throw."""
        dice = self._find(which, self.outside + self.dice)
        self._gather(dice)
        dropped = self._new_dice([], len(dice))
        rested = self._let_go(dropped, DROP_SPEEDS, CLOSED)[1]
        self.now = max(rested, self._arm.withdraw(self.now + GRASP_S))
        return dropped

    def _toss(self, dice: list[Die], stray: Die | None = None) -> list[Die]:
        """Throws from wherever the hand is. A `stray` die leaves the tray."""
        seat, size = self._arm.player.seat, self._dice_set.size
        plan = plan_throw(self._floor, seat, max(1, len(dice)), size, self.dice, self._rng)
        released = self._release(plan.release)
        rests = [self._arm.withdraw(released), self._roll(dice, plan, released)]
        if stray:
            stray.place = on_the_table(stray, self.outside, self._shoved_ring(self.appearance.rim_width + 0.3 * size))
            path = [between(plan.release, stray.place, 1 - (1 - index / 72) ** 2) for index in range(73)]
            rests.append(stray.roll(released, path, self._rng))
            self.outside.append(stray)
            self._filmed.append(stray)
        self.now = self.rested_at = max(rests)
        return dice

    def _let_go(self, dice: list[Die], speeds: Point, grip: Grip) -> tuple[Point, float]:
        """Ends as the dice leave the hand or cup. Returns where that is, and when they come to rest."""
        seat, size = self._arm.player.seat, self._dice_set.size
        plan = plan_drop(self._floor, seat, len(dice), size, self.dice, speeds, self._rng)
        self.now = self._arm.move(self.now, self._arm.at_the_rim, grip)
        self.now = self._arm.move(self.now, plan.release, grip)
        return plan.release, self._roll(dice, plan, self.now)

    def _carry(self, die: Die, slot: Point, start: float) -> None:
        """The die lies on the palm from `start` until now."""
        seat, unit, seconds = self._arm.player.seat, PALM_SCALE * die.size, self.now - start
        rotation, yaw = lying(die.face), seat + self._rng.uniform(-0.3, 0.3)

        def pose(share: float) -> Pose | None:
            if not (hand := self._arm.timeline.at(start + share * seconds)):
                return None
            x, y = step(step(hand.place, seat - math.pi / 2, slot[0] * unit), seat, slot[1] * unit)
            return OnPalm(die.dice_set, (round(x), round(y)), rotation, moving=True, yaw=yaw)

        die.timeline.change(start, seconds, pose, then=None)
        self._filmed.append(die)

    def _lose_a_die(self, released: float, place: Point) -> float:
        [die] = self._new_dice([], 1)
        path = out_of_the_tray(place, self._arm.player.seat, die.size, self._rng)
        die.place = path[-1]
        gone = die.roll(released, path, self._rng)
        die.vanish(gone)
        self._filmed.append(die)
        return gone
