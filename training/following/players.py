"""The people at a simulated game: whose dice are where, and the truth of what they throw and press."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from device.referee.wanted import moves_of
from device.rules.correction import replay
from device.rules.game import Game, Phase
from device.rules.house import DICE
from device.rules.moves import Move, Throw
from device.rules.turn import Turn, take_aboard
from training.following.hands import Hands, Person
from training.following.styles import STYLES
from training.following.world import Die, World
from vision.watch.detection import Colour

LONE_CARGO_S = 3.3
"""After a cargo die thrown alone, another that landed sooner than this would rightly be joined to it."""


@dataclass(eq=False)
class Attempt:
    """Dice thrown as one throw, or as the beginning of one. Those that are taken back leave it."""

    began: float
    game: Game
    habit: str
    dice: list[Die] = field(default_factory=list)
    next_die_at: float = -math.inf
    rested: float = math.inf
    """When it was complete and could be seen, if it ever made a throw."""
    moves: tuple[Move, ...] = ()
    lie: Literal["flat", "cocked", "stacked"] = "flat"
    answers: float = 0.6
    """The chance that a question about it is answered."""

    def hides(self, die: Die) -> bool:
        """Whether it landed under another. Dice that a player piles up afterwards have been seen."""
        return self.lie == "stacked" and die.covered > 0

    def leaves_unclear(self, die: Die) -> bool:
        return self.hides(die) or (self.lie == "stacked" if die.lie == "stacked" else die.lie != "flat")


class Cue(NamedTuple):
    """Something done with the buttons or the tablet, and the game afterwards."""

    t: float
    action: Literal["stand", "type in", "undo", "pause"]
    moves: tuple[Move, ...]
    game: Game


class Players:
    def __init__(self, world: World, game: Game, people: dict[str, Person], *, own_dice: bool) -> None:
        self.world, self.rng, self.game, self.people, self.own_dice = world, world.rng, game, people, own_dice
        self.hands = Hands(world, people[self.turn.player])
        self.crew: list[Die] = []
        self.loose: list[Die] = []
        self.unsorted: list[Die] = []
        """Crew that still lies where it fell."""
        self.attempts: list[Attempt] = []
        self.cues: list[Cue] = []
        self.blind: list[tuple[float, float]] = []
        self.story: list[tuple[float, str]] = []
        self.habit, self.holding, self.handing_over = "", False, False
        """`handing_over`: the player has stood without pressing Stand."""
        self._lone_cargo_at = -LONE_CARGO_S
        self._last_faces: list[int] = []
        self._thrower, self._sets = self.turn.player, dict[str, list[Die]]()
        self._sets_stay = own_dice and self.rng.happens(0.25)
        """Each player's dice lie in the tray until their next turn."""

    @property
    def turn(self) -> Turn:
        assert self.game.turn
        return self.game.turn

    @property
    def opening(self) -> bool:
        return self.handing_over or not self.turn.throws

    @property
    def count(self) -> int:
        return DICE if self.handing_over else self.turn.to_throw

    @property
    def roles(self) -> tuple[int, ...]:
        """The faces that have yet to come aboard."""
        return self.game.rules.roles[0 if self.opening else len(self.turn.crew) :]

    @property
    def may_shift(self) -> bool:
        return not self.opening and self.turn.can_stand and self.game.rules.may_shift

    @property
    def lying(self) -> list[Die]:
        """The dice on the tray's floor, or on one that is."""
        return [die for die in self.world.dice if die.likeness == 1 and (not die.raised or die.lie == "stacked")]

    def tell(self, words: str) -> None:
        self.story.append((self.world.t, words))

    def cue(self, action: Literal["stand", "type in", "undo", "pause"], *moves: Move) -> None:
        self.game = replay(self.game, moves)
        self.cues.append(Cue(self.world.t, action, moves, self.game))

    def may_hurry(self, chance: float) -> None:
        """Until the throw, or the fidget's end, the player is very quick or the camera loses frames unnoticed."""
        if self.rng.happens(chance):
            self.world.hurry = self.rng.scale(1.5, self.rng.choice([5, 60]))

    def get_ready(self, leaving: Sequence[Die] = ()) -> None:
        """Puts the new crew where the player keeps it, and picks up the dice."""
        self.may_hurry(0.08 if self.handing_over else 0.02)
        if self.holding:
            self.holding = False
        elif self.opening:
            self.take_over(leaving)
        else:
            if self.rng.happens(0.5):
                self.sort_crew()
            self.pick_up([die for die in self.loose if die not in leaving])
            if self.rng.happens(0.95):
                self.sort_crew()
        if self.rng.happens(0.7):
            self.hands.leave()
            self.hands.pause(0.05, 1.5)

    def take_over(self, leaving: Sequence[Die] = ()) -> None:
        """The next player gathers the dice. One who has their own may leave the last player's lying."""
        names = list(self.people)
        player = names[(names.index(self.turn.player) + self.handing_over) % len(names)]
        self.hands.leave()
        self.hands.pass_to(self.people[player])
        spare = self.count < DICE and self.rng.happens(0.4)
        dice = [die for die in self.world.dice if die.likeness == 1]
        spared = self.crew + self.loose if self.own_dice and self.rng.happens(0.8) else self.crew if spare else []
        self._sets[self._thrower], self._thrower = self.crew + self.loose, player
        if self._sets_stay:
            spared = [die for name, its in self._sets.items() if name != player for die in its]
        self.pick_up([die for die in dice if die not in spared and die not in leaving])
        self.crew, self.loose, self.unsorted = [], [], []

    def pick_up(self, dice: Sequence[Die], seconds: float | None = None) -> None:
        self.hands.gather(dice, seconds)
        for group in (self.crew, self.loose, self.unsorted):
            group[:] = [die for die in group if die not in dice]

    def take_back(self, dice: Sequence[Die]) -> None:
        """Picks up dice that were thrown, and do not count."""
        dice, attempt = list(dice), self.attempts[-1]
        self.pick_up(dice)
        attempt.dice = [die for die in attempt.dice if die not in dice]

    def sort_crew(self) -> None:
        hands, world, rng, room = self.hands, self.world, self.rng, self.world.room
        keeps = rng.choice(["out", "corner", "leave"]) if rng.happens(0.12) else hands.person.keeps
        dice, self.unsorted = [die for die in self.unsorted if die in world.dice], []
        if not dice or keeps == "leave":
            return
        x, y = world.inside(
            hands.person.corner[0] * room.width, hands.person.corner[1] * room.height, rng.uniform(0.7, 2)
        )
        if keeps == "row" or (keeps == "corner" and rng.happens(0.6)):
            step = math.copysign(rng.uniform(1.1, 1.4), room.width / 2 - x) if keeps == "row" else 0
            for die in dice:
                hands.shift(die, *world.free_spot(x + step * self.crew.index(die), y, 0.05 if step else 0.2, but=die))
            return
        hands.gather(dice)
        if keeps == "corner":
            hands.put_down(dice, *world.free_spot(x, y, 0.2))
            return
        for die in dice if keeps == "rim" or room.margin else ():
            seat = hands.person.seat + 0.5 + 0.16 * self.crew.index(die)
            hands.put_down([die], *hands.off_tray(rng.uniform(0.1, 0.7) if keeps == "rim" else 2.5, seat))

    def return_crew(self) -> None:
        """Puts kept dice that are out of the tray back in it."""
        out = [die for die in self.crew if die not in self.lying]
        self.hands.gather(out)
        self.hands.put_down(out, *self.world.free_spot(*self.world.spot(1), 0.1))

    def begin(self) -> None:
        """The next dice that are let go begin a new attempt."""
        if self.count <= 2:
            self.world.wait(max(0, self._lone_cargo_at + LONE_CARGO_S - self.world.t) * self.world.hurry)
        self.attempts.append(Attempt(self.world.t, self.game, self.habit))

    def faces(self, count: int, *, gentle: bool) -> list[int]:
        """Luck is helped, so that cargo and repeated faces come up often. Less so if they could pass for tidying."""
        faces = [self.rng.randint(1, 6) for _ in range(count)]
        if not self.opening and self.turn.cargo and self.rng.happens(0.05 if gentle else 0.12):
            return [*self.turn.cargo, *faces][:count]
        if self.rng.happens(0.015 if gentle else 0.07) and len(lay := self._last_faces[-count:]) == count:
            return lay
        return [*self.roles, *faces][:count] if self.rng.happens(0.2) else faces

    def throw(
        self, count: int, style: str | None = None, aim: tuple[float, float] | None = None, *, lost: int = 0
    ) -> list[Die]:
        """Lets go of that many dice, as part of the latest attempt, and starts to take the hand away."""
        hands, attempt, styles = self.hands, self.attempts[-1], self.hands.person.styles
        style = style or self.rng.choices(list(styles), list(styles.values()))[0]
        faces = self.faces(count, gentle=style in ("slam", "drop", "pour"))
        size, ratio = hands.person.die_size, 1 + hands.person.mismatch
        dice = [
            Die(face, size * self.rng.scale(1 / ratio, ratio), colour=colour)
            for face, colour in zip(faces, self._colours(), strict=False)
        ]

        def release(die: Die, next_in: float) -> None:
            attempt.dice += [die] if dice.index(die) >= lost else []
            attempt.next_die_at, self.world.hurry = self.world.t + next_in, 1.0
            if self.world.room.wobble and die is dice[0]:
                self.world.shaken = self.world.t, self.world.room.wobble

        self.tell(f"{style} {''.join(str(die.face) for die in dice)}")
        STYLES[style][0](hands, dice, release, aim or self.world.spot())
        hands.leave(wait=False)
        return dice

    def _colours(self) -> list[Colour]:
        """Of the player's dice, beginning with those that are neither in the tray nor kept."""
        colours = self.rng.sample(self.hands.person.colours, DICE)
        taken = [die.colour for die in (*self.world.dice, *self.crew)]
        return sorted(colours, key=taken.count)

    def come_to_rest(self) -> None:
        """Waits until the dice have stopped and the hand, or cup, has gone."""
        world = self.world
        world.settle()
        world.wait(
            max(
                0,
                world.hand.path[1] - 0.1 - world.t,
                *(each.end - world.t for each in world.covers if each.end < world.t + 9),
            )
        )

    def complete(self, keep: Die | None = None, kept_face: int | None = None) -> None:
        """The attempt's dice are a throw: it goes into the game, and those that come aboard join the crew."""
        self.come_to_rest()
        attempt, roles = self.attempts[-1], self.roles
        faces = tuple(die.face for die in attempt.dice)
        attempt.rested, attempt.moves = self.world.t, moves_of(Throw(faces, kept_face), self.game)
        self.loose = [*attempt.dice, *([keep] if keep else [])]
        for role in take_aboard(roles if self.game.phase is not Phase.ROLL_OFF else (), faces)[0]:
            die = next(die for die in self.loose if die.face == role)
            self.loose.remove(die)
            self.crew.append(die)
            self.unsorted.append(die)
        self._last_faces = [die.face for die in self.crew + self.loose]
        self._lone_cargo_at = self.world.t if keep else self._lone_cargo_at
        self.game, self.handing_over = replay(self.game, attempt.moves), False

    def look(self) -> None:
        """Reads the dice, and thinks."""
        self.world.wait(0.45)
        self.hands.pause(0.05, 25 if self.rng.happens(0.1) else 1.5)

    def go_blind(self, seconds: float) -> None:
        self.world.blind_until = self.world.t + seconds
        self.blind.append((self.world.t, self.world.blind_until))
