"""A game as an immutable value: who is playing, where play stands, and the record of all that led there."""

from dataclasses import dataclass, field
from enum import StrEnum

from device.rules.house import THROWS, HouseRules
from device.rules.names import name_key
from device.rules.ranking import Places, RollOff, Stake, rank
from device.rules.turn import Turn, TurnEnd

MOST_PLAYERS = 20


class Phase(StrEnum):
    FIRST_PLAYER = "first_player"
    PLAYING = "playing"
    ROLL_OFF = "roll_off"
    CHOOSING = "choosing"
    OVER = "over"


class Ending(StrEnum):
    """Why a game is over."""

    TARGET = "target"
    BEST_SCORE = "best_score"
    ROLL_OFF = "roll_off"
    LAST_IN = "last_in"
    OTHERS_LEFT = "others_left"
    ENDED_EARLY = "ended_early"
    ROUND_LIMIT = "round_limit"


class Seat(StrEnum):
    IN = "in"
    OUT = "out"
    """Out of chips."""
    LEFT = "left"


class RoundState(StrEnum):
    OPEN = "open"
    FINISHED = "finished"
    CUT_SHORT = "cut_short"
    """The game was won before everyone had played. Its scores count."""
    VOID = "void"


@dataclass(frozen=True)
class Player:
    name: str
    total: int
    seat: Seat = Seat.IN
    away: bool = False
    """Sitting out."""
    waiting: bool = False
    """Plays from the next round that opens."""
    must_throw: bool = False
    """Has had no turn since sitting down, and so cannot lead."""

    @property
    def is_playing(self) -> bool:
        return self.seat is Seat.IN and not self.away and not self.waiting


@dataclass(frozen=True)
class Toss:
    """A throw in a roll-off or for high die. It has no faces if it was skipped."""

    move: int
    round: int
    stake: Stake
    player: str
    faces: tuple[int, ...]


@dataclass(frozen=True)
class Round:
    number: int
    starter: str
    antes: tuple[str, ...] = ()
    """Who put a chip in the pot."""
    turns: tuple[Turn, ...] = ()
    """Finished turns, in the order played."""
    state: RoundState = RoundState.OPEN
    winners: tuple[str, ...] = ()
    awards: tuple[tuple[str, int], ...] = ()
    """The tokens, points or chips won, by name."""
    totals: tuple[tuple[str, int], ...] = ()
    """Everybody's total as the round closed, by name."""
    leavers: tuple[str, ...] = ()
    """Who left after it had begun."""
    rebuys: tuple[str, ...] = ()

    @property
    def scoring_turns(self) -> list[Turn]:
        """The turns that take a place: those with a full crew, of players who have not left."""
        return [turn for turn in self.turns if turn.score and turn.player not in self.leavers]

    @property
    def places(self) -> Places:
        """By score, before any roll-off."""
        return rank({turn.player: turn.score for turn in self.scoring_turns})

    @property
    def limit(self) -> int | None:
        """How many throws the first player used, or may have used unseen. A skipped turn is not the first."""
        played = (turn for turn in self.turns if turn.unseen or turn.end is not TurnEnd.SKIPPED)
        return next((turn.rolls_allowed if turn.unseen else turn.rolls_used for turn in played), None)


@dataclass(frozen=True)
class Game:
    rules: HouseRules
    players: tuple[Player, ...]
    """In seat order, with those who are out or have left."""
    phase: Phase = Phase.FIRST_PLAYER
    turn: Turn | None = None
    """None only when the game is over."""
    pot: int = 0
    rounds: tuple[Round, ...] = ()
    """Every round that has opened; the last may be in play."""
    roll_off: RollOff | None = None
    tosses: tuple[Toss, ...] = ()
    winners: tuple[str, ...] = ()
    ending: Ending | None = None
    moves_played: int = 0
    before_scoring: "Game | None" = field(default=None, repr=False, compare=False)
    """If the last move ended a turn, the game with that turn not yet scored, so that it can still change hands."""

    @property
    def round(self) -> int:
        """The number of the latest round to open, and 1 during the high-die throw."""
        return len(self.rounds) or 1

    @property
    def is_last_round(self) -> bool:
        """Also true of any extra round that level leaders play."""
        return 0 < self.rules.round_limit <= self.round

    @property
    def still_in(self) -> tuple[Player, ...]:
        return tuple(player for player in self.players if player.seat is Seat.IN)

    @property
    def present(self) -> tuple[str, ...]:
        """The players still in who are not sitting out."""
        return tuple(player.name for player in self.still_in if not player.away)

    @property
    def leaders(self) -> tuple[str, ...]:
        """The players still in who have the highest total."""
        contenders = [player for player in self.still_in if not player.must_throw] or self.still_in
        return rank({player.name: player.total for player in contenders})[0]

    @property
    def last_turn(self) -> Turn | None:
        """The most recently finished turn."""
        return next((round_.turns[-1] for round_ in reversed(self.rounds) if round_.turns), None)

    @property
    def owed(self) -> tuple[str, ...]:
        """Who has yet to finish a turn in the round being played, in seat order from its starter."""
        if self.phase is not Phase.PLAYING:
            return ()
        due = {player.name for player in self.players if player.is_playing}
        due -= {turn.player for turn in self.rounds[-1].turns}
        return tuple(name for name in self.seats_from(self.rounds[-1].starter) if name in due)

    @property
    def throws_allowed(self) -> int:
        """For a turn that would begin now."""
        return (self.rounds[-1].limit if self.rules.first_sets_limit else None) or THROWS

    @property
    def to_beat(self) -> Turn | None:
        """The best turn so far of the round being played, if anybody has scored."""
        scored = self.rounds[-1].scoring_turns if self.phase is Phase.PLAYING else []
        return max(scored, key=lambda turn: turn.score, default=None)

    @property
    def between_rounds(self) -> bool:
        """Play moves straight on to the next round, so this lasts until somebody throws in it."""
        if self.phase is Phase.PLAYING and self.turn:
            return not any(turn.throws for turn in (*self.rounds[-1].turns, self.turn))
        return self.phase is Phase.CHOOSING or (self.phase is Phase.FIRST_PLAYER and not self.tosses)

    def player(self, name: str) -> Player | None:
        """Finds a player, whatever the case of the name."""
        key = name_key(name)
        return next((player for player in self.players if name_key(player.name) == key), None)

    def seats_from(self, name: str) -> tuple[str, ...]:
        """The players still in, going round the table from this player's seat."""
        at = [player.name for player in self.players].index(name)
        return tuple(player.name for player in self.players[at:] + self.players[:at] if player.seat is Seat.IN)
