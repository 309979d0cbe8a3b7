"""A game as it is stored: its settings, and a log of steps and corrections.

Folding the log gives the moves that count, and replaying those gives the game. A correction is an entry like any other
and leaves the earlier ones alone, so Undo is always the same thing: forget the last entry.
"""

import json
import zlib
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from enum import StrEnum
from functools import cached_property
from typing import Any, Self

from device.rules.correction import replay
from device.rules.errors import IllegalMove
from device.rules.game import Game, Seat
from device.rules.house import HouseRules
from device.rules.moves import Join, Move, Throw, move_from_json, move_to_json
from device.rules.names import name_key
from device.rules.seating import new_game
from device.storage.failures import DamageError

FORMER_PLAYER = "Former player"
_FAST = 1  # zlib's level


class Source(StrEnum):
    CAMERA = "camera"
    """Real dice."""
    VIRTUAL = "virtual"
    BUTTON = "button"
    TABLET = "tablet"

    @property
    def is_filmed(self) -> bool:
        return self in (Source.CAMERA, Source.VIRTUAL)


@dataclass(frozen=True)
class Played:
    """A move that counts, and where it came from."""

    move: Move
    step: int
    """The table's version once it was played."""
    source: Source
    unconfirmed: bool = False
    corrected: bool = False


@dataclass(frozen=True)
class Step:
    """Moves that one Undo takes back."""

    version: int
    moves: tuple[Move, ...]
    source: Source
    unconfirmed: bool = False

    @cached_property
    def played(self) -> tuple[Played, ...]:
        return tuple(
            Played(move, self.version, self.source, self.unconfirmed and isinstance(move, Throw)) for move in self.moves
        )

    @cached_property
    def text(self) -> str:
        moves = [move_to_json(move) for move in self.moves]
        marks = {"unconfirmed": True} if self.unconfirmed else {}
        return json.dumps({"step": self.version, "source": self.source, "moves": moves, **marks})


@dataclass(frozen=True)
class Fix:
    """A correction. Positions count the moves that counted when it was made."""

    position: int
    throw: Throw
    dropped: tuple[int, ...] = ()
    keeps: tuple[tuple[int, int], ...] = ()
    """The positions of later throws that kept the corrected die, each with the face that it keeps now."""

    @cached_property
    def text(self) -> str:
        fix = {"fix": self.position, "throw": move_to_json(self.throw), "dropped": self.dropped}
        return json.dumps(fix | ({"keeps": self.keeps} if self.keeps else {}))

    def apply(self, played: list[Played]) -> None:
        old = played[self.position]
        corrected = old.corrected or old.move != self.throw
        played[self.position] = Played(self.throw, old.step, old.source, corrected=corrected)
        for at, keep in self.keeps:
            if isinstance(throw := played[at].move, Throw):
                played[at] = replace(played[at], move=replace(throw, keep=keep))
        for at in sorted(self.dropped, reverse=True):
            del played[at]


@dataclass(frozen=True)
class StoredQuestion:
    """Dice that wait outside the log, because the tray has a question about them."""

    id: int
    faces: tuple[int, ...]
    doubts: tuple[str | None, ...]
    """Why each face is in doubt."""
    keep: int | None = None
    missed: bool = False
    """They are a throw only if the turn in play ended unseen."""


@dataclass(frozen=True)
class Finish:
    """The log with which a game finished, before it was undone: so many entries of today's log, and then these."""

    shared: int
    entries: tuple[Step | Fix, ...] = ()


@dataclass(frozen=True)
class GameRecord:
    id: int
    started: str
    """By the wall clock, which may be wrong, so `id` gives the order."""
    names: tuple[str, ...]
    rules: HouseRules
    coach: bool = False
    former: tuple[str, ...] = ()
    """The stand-in names of players who have been deleted."""
    log: tuple[Step | Fix, ...] = ()
    question: StoredQuestion | None = None
    logo: int | None = None
    """The face that a person has said the picture on the dice stands for."""
    finish: Finish | None = None
    ended: str | None = None
    """When it first finished. Formats 1 and 2 did not say."""
    season: int | None = None
    """The one that was running then."""

    @cached_property
    def played(self) -> tuple[Played, ...]:
        """The moves that count, in order. The rules' record refers to a throw by its position here."""
        played: list[Played] = []
        for entry in self.log:
            if isinstance(entry, Step):
                played += entry.played
            else:
                entry.apply(played)
        return tuple(played)

    @property
    def moves(self) -> list[Move]:
        return [each.move for each in self.played]

    @cached_property
    def everyone(self) -> list[str]:
        """All who ever sat down, apart from former players."""
        entries = self.log + (self.finish.entries if self.finish else ())
        steps = (entry for entry in entries if isinstance(entry, Step))
        joined = [move.name for step in steps for move in step.moves if isinstance(move, Join)]
        return [name for name in (*self.names, *joined) if name not in self.former]

    @cached_property
    def is_practice(self) -> bool:
        return _has_virtual_throw(self.played)

    def stayers(self, game: Game) -> tuple[str, ...]:
        """Who would play a rematch."""
        return tuple(each.name for each in game.players if each.seat is not Seat.LEFT and each.name not in self.former)

    def opening(self) -> Game:
        return new_game(self.names, self.rules)

    def replay(self) -> Game:
        try:
            return replay(self.opening(), self.moves)
        except (IllegalMove, ValueError, IndexError) as error:
            raise DamageError(f"Game {self.id} in the logbook is damaged: its moves do not fit together.") from error

    def with_log(self, log: Iterable[Step | Fix]) -> Self:
        return replace(self, log=tuple(log))

    def with_entry(self, entry: Step | Fix) -> Self:
        """As `with_log`, but what is known of the earlier entries is carried over and not worked out again."""
        record = self.with_log(self.log + (entry,))  # noqa: RUF005 (half the copying)
        if isinstance(entry, Step):
            return self._carry(record, entry, self.played + entry.played)
        played = list(self.played)
        entry.apply(played)
        return self._carry(record, entry, tuple(played))

    def without_last_entry(self) -> Self:
        record, last = self.with_log(self.log[:-1]), self.log[-1]
        if isinstance(last, Fix):
            return record
        return self._carry(record, last, self.played[: len(self.played) - len(last.moves)])

    def _carry(self, record: Self, entry: Step | Fix, played: tuple[Played, ...]) -> Self:
        vars(record)["played"] = played
        if isinstance(entry, Fix) or not any(isinstance(move, Join) for move in entry.moves):
            vars(record)["everyone"] = self.everyone
        if isinstance(entry, Step) and not _has_virtual_throw(entry.played):
            vars(record)["is_practice"] = self.is_practice
        return record

    def shared_entries(self, other: "GameRecord") -> int:
        """How many entries both logs begin with. A log changes only at its end, or else is made anew throughout."""
        same = min(len(self.log), len(other.log))
        while same and self.log[same - 1] is not other.log[same - 1]:
            same -= 1
        return same

    def remembering_finish(self, before: "GameRecord") -> Self:
        """`before` is this game a change ago. It had finished then, or else remembers how it had."""
        finish = before.finish or Finish(len(before.log))
        shared = min(finish.shared, self.shared_entries(before))
        finish = Finish(shared, before.log[shared : finish.shared] + finish.entries)
        return self if finish == self.finish else replace(self, finish=finish)

    def as_it_finished(self) -> Self:
        assert self.finish
        return replace(self, log=self.log[: self.finish.shared] + self.finish.entries, finish=None, question=None)

    def without(self, name: str) -> Self:
        """The same game, with a stand-in wherever this player is named."""
        stand_in = stand_in_among([*self.everyone, *self.former])
        return replace(self.renamed(name, stand_in), former=(*self.former, stand_in))

    def renamed(self, name: str, to: str) -> Self:
        def in_entry(entry: Step | Fix) -> Step | Fix:
            if isinstance(entry, Fix):
                return replace(entry)
            moves = (move_from_json(rename_in_move(move_to_json(move), name, to)) for move in entry.moves)
            return replace(entry, moves=tuple(moves))

        names = tuple(to if name_key(each) == name_key(name) else each for each in self.names)
        finish = self.finish and replace(self.finish, entries=tuple(map(in_entry, self.finish.entries)))
        return replace(self, names=names, log=tuple(map(in_entry, self.log)), finish=finish)

    def pack(self) -> bytes:
        """Lines of JSON, compressed: the settings, then the log. The compression's checksum shows up damage."""
        settings: dict[str, Any] = {
            "started": self.started,
            "names": self.names,
            "rules": self.rules.to_json(),
            "coach": self.coach,
            "former": self.former,
            **({"question": asdict(self.question)} if self.question else {}),
            **({"logo": self.logo} if self.logo else {}),
            **({"ended": self.ended, "season": self.season} if self.ended else {}),
        }
        if self.finish:
            settings["finish"] = [self.finish.shared, *(json.loads(entry.text) for entry in self.finish.entries)]
        return zlib.compress("\n".join([json.dumps(settings), *(entry.text for entry in self.log)]).encode(), _FAST)

    @classmethod
    def unpack(cls, game_id: int, packed: bytes, later: Iterable[str] = ()) -> Self:
        """`later` are lines of the log that follow the packed ones."""
        try:
            settings, *log = map(json.loads, [*zlib.decompress(packed).decode().splitlines(), *later])
            return cls(
                game_id,
                settings["started"],
                tuple(settings["names"]),
                HouseRules.parse(settings["rules"]),
                settings["coach"],
                tuple(settings["former"]),
                tuple(map(_entry, log)),
                _asked(settings["question"]) if "question" in settings else None,
                settings.get("logo"),
                Finish(finish[0], tuple(map(_entry, finish[1:]))) if (finish := settings.get("finish")) else None,
                settings.get("ended"),
                settings.get("season"),
            )
        except (zlib.error, ValueError, KeyError, TypeError) as error:
            raise DamageError(f"Game {game_id} in the logbook is damaged and cannot be read.") from error


def stand_in_among(names: Iterable[str]) -> str:
    taken = set(map(name_key, names))
    numbered = (f"{FORMER_PLAYER} {number}" for number in range(2, len(taken) + 3))
    return next(each for each in (FORMER_PLAYER, *numbered) if name_key(each) not in taken)


def rename_in_move(move: dict[str, Any], name: str, to: str) -> dict[str, Any]:
    """For a move of any kind, as JSON."""
    return move | {key: to for key in ("name", "player") if key in move and name_key(move[key]) == name_key(name)}


def _asked(data: dict[str, Any]) -> StoredQuestion:
    return StoredQuestion(data["id"], Throw(data["faces"]).faces, tuple(data["doubts"]), data["keep"], data["missed"])


def _entry(data: dict[str, Any]) -> Step | Fix:
    if "fix" in data:
        throw, keeps = Throw(data["throw"]["faces"], data["throw"].get("keep")), data.get("keeps", ())
        return Fix(data["fix"], throw, tuple(data["dropped"]), tuple((at, keep) for at, keep in keeps))
    return Step(data["step"], tuple(map(move_from_json, data["moves"])), Source(data["source"]), "unconfirmed" in data)


def stamp_of(time: datetime) -> str:
    """As the journal and the API have it."""
    return time.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def _has_virtual_throw(played: Iterable[Played]) -> bool:
    return any(each.source is Source.VIRTUAL and isinstance(each.move, Throw) for each in played)
