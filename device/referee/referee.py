"""All that the referee remembers, as one immutable value."""

import math
from dataclasses import dataclass
from enum import Enum, auto
from typing import TypeAlias

from device.live.status import Question
from device.referee import words
from device.referee.events import Action
from device.referee.ledger import Ledger
from device.referee.proposal import Proposal
from device.referee.stories import Story
from device.rules import Game, play
from device.table import Snapshot
from vision.watch.evidence import Activity


class Stage(Enum):
    WATCHING = auto()
    SHORT = auto()
    ASKING = auto()
    UNDONE = auto()
    REREADING = auto()


@dataclass(frozen=True)
class HeldStand:
    t: float
    turn: object
    """Whose turn it was."""


@dataclass(frozen=True)
class Referee:
    table: Snapshot
    stage: Stage = Stage.WATCHING
    t: float = -math.inf
    activity: Activity = Activity.STILL
    ledger: Ledger = Ledger()  # noqa: RUF009 (frozen, so safe to share)
    """The dice, taking `proposal` as counted."""
    hint: str | None = None
    proposal: Proposal | None = None
    """The throw asked about while ASKING, and otherwise the last one played."""
    questions: int = 0
    rested_at: float = -math.inf
    overthrown: frozenset[int] = frozenset()
    """Dice that a player threw after their turn was over."""
    held: HeldStand | None = None
    told: tuple[int, ...] = ()
    """Faces that a person has tapped in or agreed to, of dice that the tray has yet to see."""
    told_at: float = -math.inf
    stood_at: float = -math.inf
    earlier: Ledger | None = None
    """The dice without `proposal`, for as long as the tray may still change its mind about that."""
    playing: bool = False
    """`proposal` is on its way to the table."""
    stories: tuple[Story, ...] = ()
    """The best explanations of the new dice, the best first."""
    waiting: Proposal | None = None
    """A complete throw beside a hand that may yet show more."""
    passed_over: Proposal | None = None
    """The likeliest throw that was not counted, in case the next dice fit only if it was one."""
    under_cover: tuple[bool, ...] = ()
    """For each of the last few throws, whether no die was seen rolling."""
    logo: int | None = None
    """The face that a person has said the dice's logo stands for."""

    @property
    def game(self) -> Game | None:
        return None if self.table.paused else self.table.game

    @property
    def question(self) -> Question | None:
        proposal = self.proposal
        if self.stage is not Stage.ASKING or self.game is None or proposal is None:
            return None
        game = proposal.game
        turn = (play(game, proposal.before) if proposal.before else game).turn or game.turn or game.last_turn
        player = turn.player if turn else ""
        doubtful = tuple(index for index, die in enumerate(proposal.dice) if die.die.doubt)
        return Question(self.questions, words.question(proposal, player), player, proposal.faces, doubtful)

    @property
    def can_reread(self) -> bool:
        passed, here = self.passed_over, self.ledger.in_view
        offered = self.stage is Stage.WATCHING and passed is not None and all(die.id in here for die in passed.dice)
        return offered or self.stage is Stage.UNDONE


Result: TypeAlias = tuple[Referee, Action | None]
