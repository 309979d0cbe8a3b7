"""The players' side of the dice: which are kept, which are to be thrown, and what the next throw will show."""

from collections.abc import Sequence
from random import Random
from typing import Literal

from benchmarks.soak.script import Script
from benchmarks.soak.truth import Landing, Spell
from device.rules.game import Phase
from device.rules.turn import Turn, take_aboard
from device.virtual.die import Die

Keeping = Literal["out", "corner", "leave"]
KEEPINGS: tuple[Keeping, ...] = ("out", "corner", "leave")

LUCKY = 0.3
"""The share of throws that are given the roles they need, so that cargo, stands and ties come up often."""
CHANGES_HABIT = 0.15
LONE_CARGO_S = 3.3
"""After a cargo die thrown alone, another that landed sooner than this would rightly be joined to it."""


class Hands:
    def __init__(self, script: Script, rng: Random) -> None:
        self.script, self.tray, self.rng = script, script.tray, rng
        self.own_dice = rng.random() < 0.25
        self.crew: list[Die] = []
        self.loose: list[Die] = []
        """This turn's dice that lie in the tray and are not aboard."""
        self.holding = False
        """The dice for the next throw have been scooped up already."""
        self.stand_forgotten = False
        self.cluttered = False
        self.lone_cargo_at = -LONE_CARGO_S
        self._keepings = {player.name: rng.choice(KEEPINGS) for player in script.game.players}
        self._unsorted: list[Die] = []

    @property
    def turn(self) -> Turn:
        assert self.script.game.turn
        return self.script.game.turn

    @property
    def count(self) -> int:
        return self.turn.to_throw

    @property
    def opening(self) -> bool:
        """The next throw is the first of a turn, or a single throw for a place."""
        return not self.turn.throws

    @property
    def may_shift(self) -> bool:
        return self.turn.can_stand and self.script.game.rules.may_shift

    @property
    def roles_wanted(self) -> tuple[int, ...]:
        game = self.script.game
        return game.rules.roles[len(self.turn.crew) :] if game.phase is Phase.PLAYING else ()

    def wants_to_stand(self) -> bool:
        to_beat = self.script.game.to_beat
        level = to_beat is not None and to_beat.score == self.turn.score
        return self.turn.can_stand and self.rng.random() < (0.9 if level else 0.4)

    def faces(self, count: int | None = None) -> list[int]:
        faces = [self.rng.randint(1, 6) for _ in range(count or self.count)]
        if count is None and self.rng.random() < LUCKY:
            to_beat = self.script.game.to_beat
            lucky = [*self.roles_wanted, *(to_beat.cargo if to_beat else ())][: len(faces)]
            faces[: len(lucky)] = lucky
            self.rng.shuffle(faces)
        return faces

    def get_ready(self, *, leaving: Sequence[Die] = ()) -> None:
        """Puts the new crew where the player keeps it, and picks up the dice. Then the throw begins."""
        if self.holding:
            self.holding = False
        elif self.opening:
            self.take_over(self.turn.player)
        else:
            if self.rng.random() < 0.5:
                self._sort_crew()
            self.pick_up([die for die in self.loose if die not in leaving])
            self._sort_crew()
        self.script.begin_throw()

    def take_over(self, player: str, *, clear: bool = False) -> None:
        """The player gathers the dice. One who has their own may leave the last player's lying."""
        self.tray.pass_to([seated.name for seated in self.script.game.players].index(player), own_dice=self.own_dice)
        spared = self.crew + self.loose if self.own_dice and not clear and self.rng.random() < 0.6 else []
        self.pick_up([die for die in self.tray.dice + self.tray.outside if die not in spared])
        if spared:
            self.script.tell(f"leave {shown(spared)} lying")
        self.crew, self.loose, self._unsorted = [], [], []

    def pick_up(self, dice: Sequence[Die]) -> None:
        if dice:
            self.script.tell(f"pick up {shown(dice)}")
            self.tray.pick_up(*dice)
        self.crew, self.loose, self._unsorted = (
            [die for die in group if die not in dice] for group in (self.crew, self.loose, self._unsorted)
        )

    def throw(self, faces: Sequence[int]) -> list[Die]:
        if len(faces) == 1 and self.tray.now < self.lone_cargo_at + LONE_CARGO_S:
            self.tray.wait(self.lone_cargo_at + LONE_CARGO_S - self.tray.now)
        return self.thrown(self.tray.throw(*faces))

    def thrown(self, dice: list[Die], how: str = "") -> list[Die]:
        self.script.tell(f"throw {shown(dice)}{how} (rest at {self.tray.rested_at:.1f})")
        return dice

    def count_throw(self, dice: Sequence[Die], keep: Die | None = None, landing: Landing = "flat") -> None:
        """The dice make a throw: it goes into the truth, and those that come aboard join the crew."""
        faces = tuple(die.face for die in dice)
        self.loose = [*dice, *([keep] if keep else [])]
        for role in take_aboard(self.roles_wanted, faces)[0]:
            die = next(die for die in self.loose if die.face == role)
            self.loose.remove(die)
            self.crew.append(die)
            self._unsorted.append(die)
        self.script.end_throw(dice, keep, landing)
        self.stand_forgotten = False

    def go_blind(self, at_least: float = 2.2) -> float:
        """The camera shows nothing new from now until the time returned."""
        verbs = {"blackout": self.tray.black_out, "gap": self.tray.lose_frames, "freeze": self.tray.freeze}
        name = self.rng.choice(list(verbs))
        seconds = self.rng.uniform(5, 10) if name == "blackout" else at_least + self.rng.uniform(0, 3)
        verbs[name](seconds)
        self.script.tell(f"{name} for {seconds:.1f} s")
        self.script.blind.append(Spell(self.tray.now, self.tray.now + seconds, name))
        return self.tray.now + seconds

    def first_part(self) -> int:
        """How many dice of a throw come ahead of the rest."""
        return self.rng.randint(1, self.count - 1)

    def _sort_crew(self) -> None:
        keeping = self.rng.choice(KEEPINGS) if self.rng.random() < CHANGES_HABIT else self._keepings[self.turn.player]
        if self._unsorted and keeping != "leave":
            self.script.tell(f"set {shown(self._unsorted)} aside, {keeping}")
            self.tray.set_aside(*self._unsorted, where=keeping)
        self._unsorted = []


def shown(dice: Sequence[Die]) -> str:
    return "".join(str(die.face) for die in dice)
