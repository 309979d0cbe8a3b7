"""The players' own record of a game, written as they act it out. It knows nothing of what the tray decides."""

from collections.abc import Sequence
from dataclasses import replace

from benchmarks.scripted.tray import ScriptedTray
from benchmarks.soak.truth import Action, Cue, Landing, Spell, TrueMove, TrueThrow, Truth
from device.rules.engine import play
from device.rules.house import HouseRules
from device.rules.moves import Move, Throw
from device.rules.seating import new_game
from device.virtual.die import Die

HINT_S = 1.5
"""How long players look at dice that do not count."""


class Script:
    def __init__(self, tray: ScriptedTray, names: Sequence[str], rules: HouseRules) -> None:
        self.tray = tray
        self.game = new_game(names, rules)
        self.habit = "plain"
        self.throws: list[TrueThrow] = []
        self.blind: list[Spell] = []
        self._moves: list[TrueMove] = []
        self._implied: list[Move] = []
        self._cues: list[Cue] = []
        self._events: list[Spell] = []
        self._uncounted: list[Spell] = []
        self._story: list[tuple[float, str]] = []
        self._began: float | None = None
        self._also: list[str] = []

    @property
    def deeds(self) -> int:
        return len(self._story)

    def tell(self, deed: str) -> None:
        self._story.append((self.tray.now, deed))

    def begin_throw(self) -> None:
        """The first call since the last throw was complete is the one that counts."""
        self._began = self.tray.now if self._began is None else self._began

    def end_throw(self, dice: Sequence[Die], keep: Die | None, landing: Landing) -> None:
        assert self._began is not None
        assert self.game.turn
        faces, rested, (dx, dy) = tuple(die.face for die in dice), self.tray.rested_at, self.tray.shift
        places = tuple((die.place[0] + dx, die.place[1] + dy) for die in dice)
        habits = (self.habit, *self._also)
        self.throws.append(
            TrueThrow(self._began, rested, rested, self.game.turn.player, faces, places, habits, landing)
        )
        self.record(Throw(faces, keep.face if keep else None), rested)
        self._began, self._also = None, []

    def settle_throw(self) -> None:
        """Until now the players were busy with the dice, and answered no question."""
        self.throws[-1] = replace(self.throws[-1], settled=self.tray.now)

    def record(self, move: Move, t: float | None = None) -> None:
        t = self.tray.now if t is None else t
        self._moves += [TrueMove(t, each) for each in (*self._implied, move)]
        self.game, self._implied = play(self.game, move), []

    def imply(self, move: Move) -> None:
        """A move that only the next throw will show."""
        self._implied.append(move)
        self.game = play(self.game, move)

    def cue(self, action: Action, move: Move | None = None, *, at: float | None = None) -> None:
        self._cues.append(Cue(self.tray.now if at is None else at, action, move))
        self._story.append((self._cues[-1].t, f"{action} {move}" if move else f"press {action}"))

    def note(self, name: str, since: float) -> None:
        self._events.append(Spell(since, self.tray.now, name))
        self._also.append(name)

    def look_for_hint(self) -> None:
        """Dice have been thrown that must not count."""
        self.tray.wait(HINT_S)
        self._uncounted.append(Spell(self.tray.rested_at, self.tray.now, self.habit))

    def truth(self, seed: int, room: Sequence[str]) -> Truth:
        return Truth(
            seed,
            tuple(player.name for player in self.game.players),
            self.game.rules,
            self.tray.outline,
            self.tray.fps,
            self.tray.now,
            tuple(room),
            tuple(self.throws),
            tuple(self._moves),
            tuple(sorted(self._cues, key=lambda cue: cue.t)),
            tuple(self._events),
            tuple(self.blind),
            tuple(self._uncounted),
            tuple(sorted(self._story, key=lambda line: line[0])),
        )
