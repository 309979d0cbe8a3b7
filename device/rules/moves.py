"""Everything a table can do to a game. A move checks its own form as it is made, so a malformed one cannot exist."""

from collections.abc import Mapping
from dataclasses import MISSING, dataclass, fields
from typing import Any

from device.rules.errors import BadInput, quote
from device.rules.house import FACES
from device.rules.names import clean_name


def _check_face(face: object, what: str) -> None:
    if type(face) is not int or face not in FACES:
        raise BadInput(f"{what} must be a whole number from 1 to 6, not {quote(face)}.")


@dataclass(frozen=True)
class Throw:
    faces: tuple[int, ...]
    """The dice thrown, not the kept ones."""
    keep: int | None = None
    """When one cargo die is thrown alone, the one that stays. None keeps the higher."""

    def __post_init__(self) -> None:
        if not isinstance(self.faces, list | tuple) or not self.faces:
            raise BadInput('"faces" must list the dice thrown, such as [6, 5, 2, 2, 1].')
        for face in self.faces:
            _check_face(face, 'Each die in "faces"')
        if self.keep is not None:
            _check_face(self.keep, 'The die to "keep"')
        object.__setattr__(self, "faces", tuple(self.faces))


@dataclass(frozen=True)
class Stand:
    """Ends the turn with the cargo as it lies."""


@dataclass(frozen=True)
class Skip:
    """Ends the turn, or passes a throw in a roll-off, for 0."""

    unseen: bool = False
    """The turn was played out, but the tray missed its end."""


@dataclass(frozen=True)
class EndEarly:
    """Voids the unfinished round. The leaders win."""

    needs_a_round: bool = False
    """Nobody wins unless a round has been finished. Games stored without this key crown everybody instead."""


@dataclass(frozen=True)
class _TurnMove:
    player: str

    def __post_init__(self) -> None:
        object.__setattr__(self, "player", clean_name(self.player))


@dataclass(frozen=True)
class _SeatMove:
    name: str

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", clean_name(self.name))


@dataclass(frozen=True)
class ChooseStarter(_TurnMove):
    """The admiral names who opens the next round."""


@dataclass(frozen=True)
class HandTurn(_TurnMove):
    """Gives a turn to the player who really threw it. `handover` says which turn, and who may have it."""


@dataclass(frozen=True)
class Join(_SeatMove):
    must_throw: bool = False
    """They cannot win before they have thrown. Games stored without this key let them."""


@dataclass(frozen=True)
class Leave(_SeatMove):
    """Their total stays on the sheet."""


@dataclass(frozen=True)
class SitOut(_SeatMove):
    away: bool = True
    """False to come back."""


@dataclass(frozen=True)
class Rebuy(_SeatMove):
    must_throw: bool = False


@dataclass(frozen=True)
class CallLastRound:
    """Makes the round in play the round limit."""


Move = Throw | Stand | Skip | EndEarly | ChooseStarter | HandTurn | Join | Leave | SitOut | Rebuy | CallLastRound

# Journals and exports store these words, so they never change.
_KINDS: dict[str, type[Move]] = {
    "throw": Throw,
    "stand": Stand,
    "skip": Skip,
    "end": EndEarly,
    "starter": ChooseStarter,
    "hand": HandTurn,
    "join": Join,
    "leave": Leave,
    "sit_out": SitOut,
    "rebuy": Rebuy,
    "last_round": CallLastRound,
}
_WORDS = {kind: word for word, kind in _KINDS.items()}


def move_to_json(move: Move) -> dict[str, Any]:
    """For example `{"move": "throw", "faces": [5], "keep": 4}`."""
    given = {each.name: value for each in fields(move) if (value := getattr(move, each.name)) != each.default}
    if isinstance(move, Throw):
        given["faces"] = list(move.faces)
    return {"move": _WORDS[type(move)], **given}


def move_from_json(data: object) -> Move:
    """Reads what `move_to_json` writes, ignoring keys that are not the move's own."""
    if not isinstance(data, Mapping) or not isinstance(word := data.get("move"), str) or word not in _KINDS:
        raise BadInput(f'A move is an object whose "move" is one of {", ".join(_KINDS)}.')
    values = {}
    for field in fields(_KINDS[word]):
        if field.name in data:
            values[field.name] = data[field.name]
        elif field.default is MISSING:
            raise BadInput(f'This move needs "{field.name}".')
    return _KINDS[word](**values)
